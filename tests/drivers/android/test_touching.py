import pytest
from hypothesis import given
from hypothesis import strategies as st

from tapwright.core.errors import Unsupported
from tapwright.core.scene import Bounds, Element
from tapwright.drivers.android.strokes import SHORTEST, scrolling


def test_nothing_that_the_keyboard_covers_is_offered_to_a_touch(android, chat):
    android.show_keyboard()
    scene = chat.observe()
    assert [each.role for each in scene.elements if android.handset.keys.contains(*each.point)] == [
        "keyboard"
    ]
    assert not chat.all("Send")
    chat.press("back")
    assert chat.all("Send")


def test_geometry_belongs_to_each_look(android, phone):
    phone.open("Settings")
    before = android.phone.settings
    android.rotate()
    phone.tap("Bluetooth")
    android.rotate()
    phone.tap("Location")
    changed = {name for name, value in android.phone.settings.items() if value != before[name]}
    assert changed == {"Bluetooth", "Location"}


def test_double_taps_long_presses_and_swipes(android, driver):
    android.phone.stock([("Tea", 2), ("Jam", 3)])
    driver.show("Shop")
    tea, jam = driver.all("Add")
    driver.tap(tea, count=2)
    assert android.calls["tap"] == 2
    driver.tap(jam)
    driver.tap(next(each for each in driver.observe().elements if each.label.startswith("Cart")))
    driver.tap(driver.find("Jam"), hold=0.8)
    assert not driver.all("Jam")
    rows, y = len(driver.observe().elements), driver.find("Tea").point[1]
    driver.swipe((350, y), (50, y))
    assert len(driver.observe().elements) < rows


def test_a_list_scrolls_by_the_distance_and_never_sideways(android, driver):
    android.phone.stock([(f"Item {number}", 1) for number in range(40)])
    driver.show("Shop")
    (view,), top = driver.roles("list"), driver.find("Item 4").bounds.top
    driver.scroll(view, "down", 1000)
    driver.scroll(view, "up", 900)
    assert driver.find("Item 4").bounds.top == top - 100
    with pytest.raises(Unsupported):
        driver.scroll(view, "left", 100)


def test_enter_and_home(android, chat):
    chat.type(chat.field, "Hi!")
    chat.press("backspace")
    chat.press("enter")
    chat.press("home")
    assert (android.phone.sent, chat.observe().app) == ([("Bob", "Hi")], "dev.tapwright.launcher")


@given(
    st.integers(100, 2000),
    st.integers(1, 2000),
    st.sampled_from(["up", "down", "left", "right"]),
    st.integers(0, 10**6),
)
def test_a_scroll_starts_in_its_list_and_is_never_a_tap(corner, side, direction, distance):
    box = Bounds(corner, corner, corner + side, corner + side)
    view = Element(0, "list", "", box, box.centre, flags=frozenset({"more_left"}))
    for start, end in scrolling(view, direction, distance):
        assert box.contains(*start)
        moved = {"down": start[1] - end[1], "up": end[1] - start[1], "right": start[0] - end[0]}
        assert moved.get(direction, end[0] - start[0]) >= SHORTEST
