import time
import traceback
from types import SimpleNamespace

import pytest

from tapwright.core.errors import ModelError, SetupError, TapwrightError
from tapwright.semantic import connection
from tapwright.semantic.llm_client import Usage
from tests.scripted_model import Disconnect, Failure, Hang
from tests.semantic.asking import JPEG, OK, ask

KEY_VARIABLES = {"openai": "OPENAI_API_KEY", "anthropic": "ANTHROPIC_API_KEY", "gemini": "GOOGLE_API_KEY"}


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The back-offs that were asked for, none of which is sat through."""
    asked = []
    monkeypatch.setattr(connection, "time", SimpleNamespace(time=time.time, sleep=asked.append))
    return asked


def test_passing_failures_are_retried_with_growing_waits(serve, wire, waits):
    _, client = serve(wire, [Failure(429), Failure(500), Disconnect(), Failure(503), OK])
    usage = Usage()
    assert ask(client, usage=usage) == OK
    assert usage.calls == 5
    assert waits == pytest.approx([0.5, 1, 2, 4], rel=0.26)


@pytest.mark.parametrize(("failure", "cause"), [(Failure(503), "HTTP 503"), (Disconnect(), "not be reached")])
def test_retries_are_bounded(serve, wire, failure, cause):
    server, client = serve(wire, [failure] * 9)
    with pytest.raises(ModelError, match=cause):
        ask(client)
    assert len(server.requests) == 5


def test_retry_after_is_honoured(serve, wire, waits):
    _, client = serve(wire, [Failure(429, headers={"Retry-After": 7}), OK])
    assert ask(client) == OK
    assert waits == [7]


@pytest.mark.parametrize(("retry_after", "time_left"), [(3_600, 9_000), (50, 40)])
def test_a_wait_that_is_too_long_or_past_the_deadline_is_not_begun(serve, waits, retry_after, time_left):
    _, client = serve("url", [Failure(429, headers={"Retry-After": retry_after}), OK])
    with pytest.raises(ModelError, match=f"Try again in {retry_after} s"):
        ask(client, deadline=time.time() + time_left)
    assert waits == []


def test_a_silent_model_times_out(serve, wire):
    _, client = serve(wire, [Hang()], timeout=0.2)
    usage = Usage()
    with pytest.raises(ModelError, match=r"did not reply in 0\.2 s"):
        ask(client, usage=usage)
    assert usage.calls == 1


def test_the_deadline_cuts_a_request_short_and_the_client_lives_on(serve, wire):
    hang = Hang()
    _, client = serve(wire, [OK, hang, OK], timeout=3_600)
    ask(client)
    with pytest.raises(ModelError, match="did not reply"):
        ask(client, deadline=time.time() + 1)
    assert hang.reached.wait(30)
    assert ask(client) == OK


def test_nothing_is_sent_after_the_deadline(serve):
    server, client = serve("url", [OK])
    with pytest.raises(ModelError, match="Time ran out"):
        ask(client, deadline=time.time() - 1)
    assert server.requests == []


@pytest.mark.parametrize("status", [401, 402, 403, 404])
def test_a_set_up_fault_names_what_to_fix_and_is_not_retried(serve, wire, status):
    server, client = serve(wire, [Failure(status), OK])
    with pytest.raises(SetupError) as raised:
        ask(client)
    assert ("some-model" if status == 404 else KEY_VARIABLES[wire]) in raised.value.hint
    assert len(server.requests) == 1


def test_gemini_reports_a_bad_key_as_400(serve):
    reason = {"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "API_KEY_INVALID"}
    error = {"code": 400, "message": "API key not valid.", "status": "INVALID_ARGUMENT", "details": [reason]}
    _, client = serve("gemini", [Failure(400, body={"error": error}), OK])
    with pytest.raises(SetupError, match="GOOGLE_API_KEY"):
        ask(client, image=JPEG)


@pytest.mark.parametrize("status", [400, 401, 403, 500])
def test_a_key_that_the_server_quotes_is_in_no_traceback(serve, wire, status):
    key = f"scripted-{wire}-key"
    _, client = serve(wire, [Failure(status, f"Bad key {key}")] * 5)
    with pytest.raises(TapwrightError, match=f"HTTP {status}") as raised:
        ask(client)
    assert key not in "".join(traceback.format_exception(raised.value))


@pytest.mark.parametrize("refusals", [[400], [404], [500, 500]], ids=str)
def test_a_refused_image_is_left_out_from_then_on(serve, wire, refusals):
    server, client = serve(wire, [*map(Failure, refusals), "not JSON", OK])
    assert ask(client, image=JPEG) == OK
    assert [request.has_image for request in server.requests] == [True] * len(refusals) + [False, False]
    assert "No image is attached" in server.prompts[-1]


def test_a_passing_failure_keeps_the_image(serve):
    server, client = serve("url", [Failure(500), Failure(429), OK])
    ask(client, image=JPEG)
    assert server.requests[-1].has_image


def test_a_refusal_that_is_not_about_the_image_is_reported(serve, wire):
    server, client = serve(wire, [Failure(400, "schema\x1b too odd")] * 3)
    with pytest.raises(ModelError, match="HTTP 400: schema  too odd"):
        ask(client, image=JPEG)
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    "response",
    [
        Failure(200, body=b"<html>", headers={"Content-Type": "text/html"}),
        Failure(200, body=[]),
        Failure(200, body={"choices": [{}], "content": [3], "candidates": 3}),
        Failure(200, body=b"plain", headers={"Content-Encoding": "gzip"}),
        Failure(307, headers={"Location": "/elsewhere"}),
    ],
    ids=["page", "list", "wrong shape", "bad gzip", "redirect"],
)
def test_a_server_that_is_no_model_is_a_model_error(serve, wire, response):
    server, client = serve(wire, [response] * 5)
    with pytest.raises(ModelError):
        ask(client)
    assert "/elsewhere" not in [request.path for request in server.requests]
