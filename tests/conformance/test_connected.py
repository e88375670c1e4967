"""The same steps on every device through `tapwright.connect`, judged by what the app itself recorded."""

from contextlib import suppress

import pytest

from tapwright import NeedsPerson, StepFailed, secret
from tapwright.cli.commands import DEMO
from tests.conformance.hands import labels
from tests.conformance.rigs import PRODUCTS

REMOVALS = {"long_press": "Tea", "swipe": {"direction": "left", "on": "Tea"}}


@pytest.fixture
def start(phone, rig):
    return lambda name: phone.open({"app": rig.app(name), "restart": True})


@pytest.fixture
def cart(phone, start):
    start("Shop")
    for name in ("Tea", "Honey"):
        phone.tap({"text": "Add", "in_row": name})
    phone.tap("Cart")


def test_a_message_goes_to_the_right_contact(phone, rig, start):
    start("Messages")
    phone.tap("Ann", expect={"visible": "Message"})
    phone.type("Message", "#1 costs $5 & 100%s")
    phone.open(rig.app("Settings"))
    phone.open(rig.app("Messages"))
    phone.tap("Send", expect={"new": "#1 costs $5 & 100%s"})
    phone.tap("Back", expect={"visible": "Anna"})
    assert rig.sent == [("Ann", "#1 costs $5 & 100%s")]


def test_unicode_is_sent_or_the_step_fails(phone, rig, kind, start):
    start("Messages")
    phone.tap("Bob")
    if kind == "android-adb":
        with pytest.raises(StepFailed, match="ASCII"):
            phone.type("Message", "Grüße 你好 👋")
        assert rig.sent == []
    else:
        phone.type("Message", "Grüße 你好 👋")
        phone.press("enter", expect={"new": {"contains": "Grüße 你好"}})
        assert rig.sent == [("Bob", "Grüße 你好 👋")]


def test_switches_and_choices_are_set_and_stay_set(phone, rig, start):
    start("Settings")
    before = dict(rig.settings)
    wanted = {"Bluetooth": True, "Wi-Fi": False, "Battery percentage": True, "Language": "Deutsch"}
    for name, state in [*wanted.items(), ("Bluetooth", True)]:
        phone.set(name, state)
    assert rig.settings == before | wanted


def test_a_far_row_is_scrolled_to_and_a_secret_stays_one(phone, rig, start, monkeypatch):
    monkeypatch.setenv("TAPWRIGHT_SECRET_PIN", "s3cr&t pin")
    start("Shop")
    phone.tap({"text": "Add", "in_row": "Umbrella"}, expect={"visible": "1 item"})
    phone.tap("Cart")
    phone.tap("Checkout")
    phone.type("Address", "1 High St")
    phone.type("Card PIN", secret("PIN"))
    assert "s3cr" not in str(phone.look().to_dict())
    phone.tap("Pay", expect={"visible": "Order placed"})
    [placed] = rig.orders
    assert (placed["items"], placed["pin"]) == (["Umbrella"], "s3cr&t pin")


def test_a_whole_list_is_read_with_its_duplicates(phone, start):
    start("Shop")
    rows = phone.read({"all": {"id": "name"}, "fields": {"name": {"id": "name"}, "price": {"id": "price"}}})
    assert rows == [{"name": name, "price": f"${price:.2f}"} for name, price in PRODUCTS]


@pytest.mark.parametrize("gesture", REMOVALS)
def test_a_gesture_removes_its_own_row(phone, rig, cart, gesture):
    phone.act({gesture: REMOVALS[gesture], "expect": {"not_visible": "Tea"}})
    assert rig.cart == ["Honey"]


@pytest.mark.parametrize("gesture", REMOVALS)
def test_a_tap_straight_after_a_gesture_lands(phone, cart, gesture):
    phone.act({gesture: REMOVALS[gesture], "expect": {"not_visible": "Tea"}})
    phone.tap("Checkout", expect={"visible": "Payment"})


def test_a_swipe_up_brings_later_rows(phone, start):
    start("Shop")
    phone.swipe("up", expect={"not_visible": "Tea"})
    assert "Item 15" in labels(phone.look())


def test_back_stop_and_an_unknown_app(phone, rig, start):
    start("Messages")
    phone.tap("Bob", expect={"visible": "Message"})
    phone.press("back", expect={"visible": "Anna"})
    with pytest.raises(StepFailed, match="Nonesuch"):
        phone.open("Nonesuch")
    phone.stop(rig.app("Messages"))
    assert "Anna" not in labels(phone.look())


def test_a_lost_reply_sends_once(phone, rig, start):
    start("Messages")
    phone.tap("Bob")
    phone.type("Message", "once")
    rig.lose_reply()
    with suppress(NeedsPerson):  # where nothing on the screen shows that it arrived
        phone.tap("Send", expect={"new": "once"})
    assert rig.sent == [("Bob", "once")]


def test_the_demo_workflow_runs_unchanged(phone, rig, kind):
    if kind == "web":
        pytest.skip("the demo opens an app by name, and a browser opens sites")
    run = phone.run(DEMO)
    assert run.completed, run.failure_reason
    assert (run.variables["answer"], rig.sent) == ("Re: yes", [("Bob", "Coffee at five?")])
