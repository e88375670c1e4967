"""An action goes once, and NotDelivered is said only when it surely did not go."""

import threading

import pytest

from tapwright.core.errors import DeviceError, NotDelivered
from tapwright.drivers.android import adb, server
from testbeds.servers import wait_until
from tests.drivers.android.harness import on_server


@pytest.fixture
def send(chat):
    chat.type(chat.field, "Hi")
    button = chat.find("Send")
    return lambda: chat.tap(button)


def in_doubt(action):
    with pytest.raises(DeviceError) as raised:
        action()
    return not isinstance(raised.value, NotDelivered)


def test_with_the_cable_out_nothing_goes_and_with_it_back_all_works(android, chat, send, route, caplog):
    was = chat.route
    android.pull_cable()
    assert not in_doubt(send)
    with pytest.raises(DeviceError, match="cable"):
        chat.observe()
    chat.wait(0.01)
    android.replug()
    assert android.phone.sent == []
    send()
    assert android.phone.sent == [("Bob", "Hi")]
    assert chat.route == was
    assert not caplog.records


def test_a_cable_that_is_put_back_soon_is_waited_for(android, send, monkeypatch):
    monkeypatch.setattr(adb, "REPLUG", 30)
    android.pull_cable()
    replugging = threading.Timer(0.2, android.replug)
    replugging.start()
    send()
    replugging.join()
    assert android.phone.sent == [("Bob", "Hi")]


def test_a_lost_reply_is_in_doubt_and_not_sent_again(android, chat, send):
    android.phone.inject("lost_reply", on="Send")
    taps = android.calls["tap"]
    assert in_doubt(send)
    assert chat.all("Hi")
    assert (android.phone.sent, android.calls["tap"]) == ([("Bob", "Hi")], taps + 1)


def test_a_phone_that_forbids_input_says_how_to_allow_it(android, send):
    android.phone.inject("not_delivered", on="Send")
    with pytest.raises(NotDelivered, match="Security settings"):
        send()
    assert android.phone.sent == []


@on_server
@pytest.mark.parametrize("fault", ["hang", "drop", "fail"])
def test_a_server_that_fails_after_acting_is_replaced_and_not_asked_again(
    android, chat, send, fault, monkeypatch
):
    android.resident.faults["tap"] = fault
    with monkeypatch.context() as patch:
        patch.setattr(server, "CALL_TIMEOUT", 0.5)
        assert in_doubt(send)
    assert chat.all("Hi")
    assert (android.phone.sent, android.calls["server start"]) == ([("Bob", "Hi")], 2)


@on_server
def test_a_cable_pulled_during_a_call_leaves_it_in_doubt(android, send):
    android.resident.faults["tap"] = "hang"
    pulling = threading.Thread(
        target=lambda: (wait_until(lambda: android.phone.sent, "the tap"), android.pull_cable())
    )
    pulling.start()
    assert in_doubt(send)
    pulling.join()


@on_server
def test_a_dead_server_is_restarted_with_a_new_token(android, chat, send):
    token = android.resident.token
    android.kill_server()
    wait_until(lambda: not chat._route.alive, "the news to cross adb")
    send()
    assert android.phone.sent == [("Bob", "Hi")]
    assert android.resident.token != token


@on_server
def test_a_server_that_will_not_restart_gives_way_to_plain_adb(android, phone, caplog):
    phone.open("Messages")
    android.resident.startable = False
    android.kill_server()
    phone.tap("Bob", expect={"visible": "Message"})
    assert caplog.text.count("Using plain adb") == 1


def test_typing_that_fails_after_its_first_touch_is_in_doubt(android, chat):
    android.resident.sets_text = False
    android.phone.inject("not_delivered", on="Message")
    assert in_doubt(lambda: chat.type(chat.field, "Hi"))


def test_a_run_proves_a_send_whose_reply_was_lost(android, phone):
    phone.open("Messages")
    phone.tap("Bob")
    phone.type("Message", "Once")
    android.phone.inject("lost_reply", on="Send")
    phone.tap("Send", expect={"new": "Once"})
    assert android.phone.sent == [("Bob", "Once")]
