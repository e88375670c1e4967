"""Each action, through the Python API, judged by the practice phone's truth."""

import random

import pytest

from tapwright import StepFailed


def test_a_name_selects_that_contact_and_not_a_longer_one(phone, truth):
    phone.open("Messages")
    phone.tap("ann", repeatable=True, expect={"visible": "Message"})
    phone.type("Message", "007 é 😀")
    result = phone.tap("Send", expect={"new": "007 é 😀"})
    assert result.verdict == "achieved"
    assert truth.sent == [("Ann", "007 é 😀")]


def test_two_matches_are_an_error_that_lists_both_and_touches_neither(phone, truth):
    truth.stock([("Tea", 2), ("Jam", 3)])
    phone.open("Shop")
    before = phone.look().content
    with pytest.raises(StepFailed) as failure:
        phone.tap("Add")
    assert 'button "Add" in the row "Tea"' in str(failure.value)
    assert 'button "Add" in the row "Jam"' in str(failure.value)
    assert 'in_row: "Tea"' in str(failure.value)
    assert phone.look().content == before


def test_a_missing_target_names_the_nearest(phone):
    phone.open("Settings")
    with pytest.raises(StepFailed, match='Did you mean "Bluetooth"'):
        phone.tap("Blutooth", timeout=0.1)


def test_a_target_is_scrolled_to_in_either_direction_and_bought(phone, truth):
    truth.stock([(f"Item {n}", n) for n in range(60)])
    phone.open("Shop")
    for name in ("Item 57", "Item 2"):
        phone.tap({"text": "Add", "in_row": name}, timeout=10)
    phone.tap({"contains": "Cart"})
    phone.tap("Checkout")
    phone.type("Address", "1 High St")
    phone.type("Card PIN", "4321")
    phone.tap("Pay", expect={"new": {"contains": "Order number"}})
    assert [(order["items"], order["pin"]) for order in truth.orders] == [(["Item 57", "Item 2"], "4321")]
    assert phone.read({"contains": "Order number", "extract": r"(\d+)"}) == str(truth.orders[0]["number"])


def test_a_target_that_is_slow_to_come_is_waited_for(phone, truth):
    phone.open("Messages")
    phone.tap("Bob")
    truth.receive("Bob", "code 4711", after=0.4)
    assert phone.read({"contains": "code", "extract": r"\d+"}, timeout=5) == "4711"


def test_an_optional_action_is_skipped_without_scrolling(phone, truth):
    truth.stock([(f"Item {n}", n) for n in range(60)])
    phone.open("Shop")
    before = phone.look().layout
    assert phone.tap("Item 57", optional=True).verdict == "skipped"
    assert phone.look().layout == before


@pytest.mark.parametrize(
    ("target", "to", "expected"),
    [
        ("Bluetooth", "on", True),
        ("Bluetooth", False, False),
        ("Wi-Fi", "off", False),
        ("Battery percentage", "Yes", True),
        ("Language", "deutsch", "Deutsch"),
    ],
)
def test_setting_twice_is_setting_once(phone, truth, target, to, expected):
    phone.open("Settings")
    phone.set(target, to)
    assert "already" in phone.set(target, to).reason
    assert truth.settings[target] == expected


def test_a_switch_takes_only_on_or_off(phone, truth):
    phone.open("Settings")
    before = dict(truth.settings)
    with pytest.raises(StepFailed, match="Use on or off"):
        phone.set("Wi-Fi", "maybe")
    assert truth.settings == before


@pytest.mark.parametrize("remove", [{"long_press": "Tea"}, {"swipe": {"direction": "left", "on": "Tea"}}])
def test_a_long_press_and_a_swipe_reach_their_row(phone, truth, remove):
    truth.stock([("Tea", 2), ("Jam", 3)])
    phone.open("Shop")
    for name in ("Tea", "Jam"):
        phone.tap({"text": "Add", "in_row": name})
    phone.tap({"contains": "Cart"})
    phone.act(remove | {"expect": {"not_visible": "Tea"}})
    assert phone.read({"all": {"id": "name"}}) == ["Jam"]


def test_a_double_tap_is_two_touches(phone, truth):
    truth.stock([("Tea", 2)])
    phone.open("Shop")
    phone.double_tap("Add")
    phone.tap({"contains": "Cart"})
    assert phone.read({"all": {"id": "name"}}) == ["Tea", "Tea"]


def test_keys_and_stopping(phone, truth):
    phone.open("Messages")
    phone.tap("Bob")
    phone.type("Message", "hi")
    phone.press("Enter", expect={"new": "hi"})
    phone.press("back", expect={"visible": "Anna"})
    app = phone.look().app
    phone.stop("Messages")
    assert truth.sent == [("Bob", "hi")]
    assert phone.look().app != app


def test_scrolling_moves_the_list_and_its_end_is_no_failure(phone, truth):
    truth.stock([(f"Item {n}", n) for n in range(30)])
    phone.open("Shop")
    phone.scroll("down")
    phone.expect({"not_visible": "Item 0"})
    phone.scroll({"to": "Item 29"}, timeout=10)
    assert phone.scroll("down").success
    phone.expect({"visible": "Item 29"})


def test_an_unknown_app_fails_with_the_nearest(phone):
    with pytest.raises(StepFailed, match="Messages"):
        phone.open("Mesages")


@pytest.mark.parametrize("count", [0, 3, 40, 1000])
def test_a_whole_list_is_read_with_its_true_duplicates(phone, truth, count):
    chance, products = random.Random(count), []
    while len(products) < count:
        products += [(f"Item {chance.randrange(20)}", chance.randrange(1, 4))] * chance.choice([1, 1, 2, 3])
    truth.stock(products[:count])
    phone.open("Shop")
    phone.scroll("down")
    rows = phone.read({"all": {"id": "name"}, "fields": {"name": {"id": "name"}, "price": {"id": "price"}}})
    assert [(row["name"], float(row["price"].lstrip("$"))) for row in rows] == products[:count]


def test_a_run_of_duplicates_longer_than_the_screen_is_counted(phone, truth):
    names = ["First"] * 3 + ["Same"] * 40 + [f"Item {n}" for n in range(20)]
    truth.stock([(name, 1) for name in names])
    phone.open("Shop")
    assert phone.read({"all": {"id": "name"}}) == names


def test_a_list_that_cannot_be_counted_says_so_and_never_guesses(phone, truth):
    truth.stock([("Same", 1)] * 41)
    phone.open("Shop")
    with pytest.raises(StepFailed, match="cannot be counted"):
        phone.read({"all": {"id": "name"}})
