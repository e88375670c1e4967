import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel

from tapwright.core.errors import ModelError
from tapwright.semantic.llm_client import BadReply, Usage
from tapwright.semantic.reply import Reply
from tests.scripted_model import INPUT_TOKENS, Failure, Truncated
from tests.semantic.asking import OK, PROMPT, ask


def nested(depth):
    return '{"answer":' * depth + "1" + "}" * depth


FAULTS = {
    "prose": ("Sure! I will tap Send.", "not JSON"),
    "empty": (" ", "empty"),
    "unfinished": ('{"answer": "do', "not JSON"),
    "nan": ('{"answer": NaN}', "not JSON"),
    "half an emoji": ('{"answer": "\\ud83d"}', "not JSON"),
    "cut off": (Truncated({"steps": []}), "cut off"),
    "huge": ({"answer": "x" * 300_000}, "characters long"),
    "deep": (json.loads(nested(60)), "levels deep"),
    "bottomless": (nested(10_000), "refused"),
    "bottomless response": (Failure(200, body=nested(10_000).encode()), "levels deep"),
}


@pytest.mark.parametrize(("reply", "complaint"), FAULTS.values(), ids=FAULTS)
def test_a_malformed_reply_is_corrected(serve, wire, reply, complaint):
    server, client = serve(wire, [reply, OK])
    assert ask(client) == OK
    assert server.prompts[1].startswith(PROMPT.text)
    assert complaint in server.prompts[1]
    assert len(json.dumps(server.requests[1].body)) < 10_000


@pytest.mark.parametrize("wrapping", ["```json\n%s\n```", " ```\n%s```\n", "<think>{hm}</think>\n%s"])
def test_wrapped_json_needs_no_correction(serve, wire, wrapping):
    _, client = serve(wire, [wrapping % json.dumps(OK)])
    assert ask(client) == OK


def test_a_validation_error_names_the_field(serve):
    class Plan(BaseModel):
        steps: list[int]

    server, client = serve("url", [{"steps": [1, "two"]}, {"steps": [1, 2]}])
    assert ask(client, Plan.model_validate) == Plan(steps=[1, 2])
    assert "steps.1: Input should be a valid integer" in server.prompts[1]
    assert server.requests[1].body["messages"][2] == {"role": "assistant", "content": '{"steps": [1, "two"]}'}


@pytest.mark.parametrize("corrections", [0, 2])
def test_corrections_are_bounded_and_counted(serve, wire, corrections):
    def refuse(_):
        raise BadReply("there is no element 9")

    server, client = serve(wire, [OK] * 5, corrections=corrections)
    usage = Usage()
    with pytest.raises(ModelError, match="there is no element 9"):
        ask(client, refuse, usage=usage)
    assert server.prompts[-1].count("there is no element 9") == corrections
    assert len(server.requests) == usage.calls == corrections + 1
    assert usage.input_tokens == usage.calls * INPUT_TOKENS


def test_a_bug_in_parse_is_not_blamed_on_the_model(serve):
    server, client = serve("url", [OK, OK])
    with pytest.raises(KeyError):
        ask(client, lambda value: value["missing"])
    assert len(server.requests) == 1


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from(["```", "json", "<think>", "</think>", "\n", '"', "\\", "é"])).map("".join))
def test_unwrapping_never_changes_the_text_inside(text):
    reply = Reply(f"<think></think>```json\n{json.dumps({'answer': text})}\n```")
    assert reply.read(dict) == {"answer": text}
