"""An action that may have run is never sent again, and one that surely did not is."""

import threading

import pytest

from tapwright.core.errors import DeviceError, NeedsPerson, NotDelivered
from tapwright.drivers.ios import wda as client
from tapwright.drivers.ios.driver import IosDriver
from testbeds.ios import SimulatedWda
from tests.drivers.ios.helpers import chat, fails, find, hangs_up, labels


@pytest.fixture
def send(driver):
    chat(driver, "hello")
    return find(driver, "Send")


def test_an_evicted_session_is_replaced_and_the_tap_lands_once(driver, wda, truth, send):
    wda.evict()
    driver.tap(send)
    assert truth.sent == [("Bob", "hello")]


def test_an_evicted_session_does_not_break_reads_typing_or_keys(driver, wda, truth, send):
    wda.evict()
    field = find(driver, "Message")
    driver.type(field, "again")
    wda.evict()
    driver.press("enter")
    assert truth.sent == [("Bob", "again")]


def test_a_session_lost_while_typing_costs_a_retry_and_no_text(phone, wda, truth):
    phone.open("Messages")
    phone.tap("Bob")
    wda.mishap("/element/active", lambda run: (run(), wda.evict())[0])
    phone.type("Message", "hello")
    phone.tap("Send")
    assert truth.sent == [("Bob", "hello")]


def test_a_rival_that_keeps_taking_the_session_leaves_the_tap_undelivered(driver, wda, truth, send):
    wda.evict()
    wda.mishap("/appium/settings", lambda run: (run(), wda.evict())[0])
    with pytest.raises(NotDelivered, match="invalid session id"):
        driver.tap(send)
    assert truth.sent == []


@pytest.mark.parametrize("mishap", [hangs_up, fails("session not created")])
def test_a_session_that_cannot_be_made_leaves_the_tap_undelivered(driver, wda, truth, send, mishap):
    wda.evict()
    wda.mishap("/session", mishap)
    with pytest.raises(NotDelivered):
        driver.tap(send)
    assert truth.sent == []
    driver.tap(send)
    assert truth.sent == [("Bob", "hello")]


@pytest.mark.parametrize(
    "mishap",
    [
        hangs_up,
        *(fails(kind, after_running=True) for kind in ("unknown error", "timeout", "invalid element state")),
        fails("unknown error", "invalid session id: Session does not exist", after_running=True),
    ],
)
def test_any_other_failure_leaves_the_tap_in_doubt(driver, wda, truth, send, mishap):
    wda.mishap("/actions", mishap)
    wda.log.clear()
    with pytest.raises(DeviceError) as failure:
        driver.tap(send)
    assert not isinstance(failure.value, NotDelivered)
    assert wda.log == ["POST /actions"]
    assert truth.sent == [("Bob", "hello")]


def test_a_reply_that_never_comes_times_out_in_doubt(driver, wda, truth, send, monkeypatch):
    release = threading.Event()
    wda.mishap("/actions", lambda run: release.wait(30) and run())
    with monkeypatch.context() as patch, pytest.raises(DeviceError, match="ReadTimeout") as failure:  # noqa: PT012
        patch.setattr(client, "REPLY_SECONDS", 0.2)
        driver.tap(send)
    release.set()
    assert not isinstance(failure.value, NotDelivered)
    assert "hello" in labels(driver)  # it did run, late
    assert truth.sent == [("Bob", "hello")]


def test_wda_that_has_stopped_surely_got_nothing(truth, home):
    with SimulatedWda(truth) as wda:
        driver = IosDriver(wda.url, home)
        chat(driver, "hello")
        send = find(driver, "Send")
    with pytest.raises(NotDelivered, match="not running"):
        driver.tap(send)
    driver.close(keep=False)


def test_a_look_that_fails_before_a_key_leaves_no_doubt(driver, wda, send):
    wda.mishap("/source", hangs_up)
    with pytest.raises(NotDelivered):
        driver.press("back")
    assert "Send" in labels(driver)


def test_a_send_that_shows_nothing_waits_for_a_person(phone, wda, truth):
    phone.open("Messages")
    phone.tap("Bob")
    phone.type("Message", "hello")
    wda.mishap("/actions", fails("unknown error"))
    wda.log.clear()
    with pytest.raises(NeedsPerson):
        phone.tap("Send", timeout=0.3)
    assert "POST /actions" not in wda.log


def test_a_failure_to_type_quotes_no_part_of_the_text(driver, wda):
    chat(driver)
    wda.mishap("/wda/keys", fails("invalid element state", "Failed to synthesize Type 'correct hors…'"))
    with pytest.raises(DeviceError, match="could not type") as failure:
        driver.type(find(driver, "Message"), "correct horse battery")
    assert "correct" not in str(failure.value)
    assert failure.value.__suppress_context__
