import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tapwright.core.scene import Bounds
from tests.perception.views import FULL, button, labels, named, node, perceive, screen, text


def test_what_cannot_be_seen_is_left_out():
    bar = node("FrameLayout", (0, 0, 1000, 60), text("9:41", (0, 0, 99, 60)), package="com.android.systemui")
    hidden = text("hidden", (0, 0, 99, 99), visible_to_user="false")
    nowhere = text("off", (0, 2000, 99, 2099)), text("flat", (0, 0, 0, 0))
    scene = perceive(bar, node("FrameLayout", FULL, text("here", (0, 99, 99, 199)), hidden, *nowhere))
    assert (scene.app, labels(scene)) == ("app", ["here"])


@pytest.mark.parametrize("order", [1, -1])
def test_a_dialog_hides_the_app_whichever_is_listed_first(order):
    app = node("FrameLayout", FULL, button("Pay", (0, 0, 99, 99)))
    dialog = node("FrameLayout", (50, 800, 950, 1200), button("OK", (99, 900, 300, 999)), package="android")
    scene = perceive(*[app, dialog][::order])
    assert (scene.app, [*map(str, scene.elements)]) == ("android", ["dialog", 'button "OK"'])


def test_a_floating_bubble_hides_only_what_is_under_it():
    app = node("FrameLayout", FULL, button("Pay", (0, 0, 99, 99)), button("Under", (900, 900, 950, 950)))
    scene = perceive(node("FrameLayout", (850, 850, 1000, 1000), package="chat.heads"), app)
    assert (scene.app, labels(scene)) == ("app", ["Pay"])


def test_a_keyboard_covers_as_far_as_its_keys_reach():
    keys = button("q", (0, 1400, 500, 1500)), button("p", (500, 1400, 1000, 1500))
    area = node("FrameLayout", (0, 60, 1000, 2000), *keys, resource_id="android:id/inputArea")
    buttons = (
        button("Top", (0, 99, 99, 199)),
        button("Half", (0, 1300, 99, 1600)),
        button("Low", (0, 1800, 99, 1900)),
    )
    scene = perceive(node("FrameLayout", (0, 60, 1000, 2000), area), node("FrameLayout", FULL, *buttons))
    _, half, keyboard = scene.elements
    assert labels(scene) == ["Top", "Half"]
    assert (half.bounds.bottom, half.point[1]) == (1400, 1350)
    assert (keyboard.role, keyboard.bounds) == ("keyboard", (0, 1400, 1000, 2000))


def test_suggestions_under_a_field_leave_the_field_in_view():
    field = node("EditText", (0, 100, 1000, 200), hint="To", focused=True)
    app = node("FrameLayout", FULL, field, button("Under", (0, 250, 99, 299)))
    box = (0, 200, 1000, 400)
    scene = perceive(node("FrameLayout", box, node("ListView", box, text("Ann", box))), app)
    assert [name for each in scene.elements for name in each.names] == ["To", "Ann"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_sheet_in_a_window_as_large_as_the_app_hides_it(order):
    app = node("FrameLayout", FULL, button("Pay", (0, 0, 99, 99), focused=True))
    scrim = node("View", FULL, clickable=True, resource_id="app:id/touch_outside")
    sheet = node("FrameLayout", FULL, scrim, button("Share", (0, 1800, 1000, 1900)))
    assert labels(perceive(*[app, sheet][::order])) == ["touch outside", "Share"]


def test_landscape_has_its_bar_at_the_side_and_narrow_dialogs():
    back = button("Back", (1900, 0, 2000, 99))
    bar = node("FrameLayout", (1900, 0, 2000, 1000), back, package="com.android.systemui")
    app = node("FrameLayout", (0, 0, 2000, 1000), button("Edge", (1800, 0, 2000, 99)))
    scene = perceive(bar, app)
    assert (scene.size, labels(scene), scene.elements[0].point) == ((2000, 1000), ["Edge"], (1850, 49))
    dialog = node(
        "FrameLayout", (600, 200, 1400, 800), button("Allow", (700, 600, 900, 700)), package="android"
    )
    assert labels(perceive(dialog, bar, app)) == ["Allow"]


def test_a_keyboard_that_fills_a_landscape_screen_shows_its_own_editor():
    wide = (0, 0, 2000, 1000)
    field = node("EditText", (0, 0, 1700, 400), text="Hi", resource_id="android:id/inputExtractEditText")
    editor = node("LinearLayout", (0, 0, 2000, 400), field, button("Done", (1700, 0, 2000, 400)))
    keys = (0, 400, 2000, 1000)
    area = node("FrameLayout", keys, button("q", keys), resource_id="android:id/inputArea")
    scene = perceive(node("FrameLayout", wide, editor, area), node("FrameLayout", wide, button("Pay", wide)))
    assert [(e.role, e.shown) for e in scene.elements] == [
        ("field", "Hi"),
        ("button", "Done"),
        ("keyboard", ""),
    ]


@pytest.mark.parametrize("left", [0, 200], ids=["left to right", "right to left"])
def test_an_open_drawer_hides_the_page_beside_it_too(left):
    page = node("FrameLayout", FULL, button("Left", (0, 0, 99, 99)), button("Right", (900, 0, 999, 99)))
    drawer = node("FrameLayout", (left, 0, left + 800, 2000), button("Inbox", (200, 500, 800, 600)))
    assert labels(screen(node("DrawerLayout", FULL, page, drawer))) == ["Inbox"]
    assert labels(screen(node("DrawerLayout", FULL, page))) == ["Left", "Right"]


@pytest.mark.parametrize("marks", [{"clickable": True}, {"resource_id": "app:id/design_bottom_sheet"}])
def test_a_sheet_hides_what_is_under_it(marks):
    page = node("FrameLayout", FULL, button("Top", (0, 0, 99, 99)), text("Low", (0, 1500, 99, 1599)))
    sheet = node("FrameLayout", (0, 1000, 1000, 2000), button("Share", (0, 1100, 500, 1200)), **marks)
    assert set(labels(screen(page, sheet))) == {"Top", "Share"}


@pytest.mark.parametrize(("layers", "seen"), [("12", "Second"), ("21", "First")])
def test_drawing_order_says_which_page_is_on_top(layers, seen):
    pages = (
        node("FrameLayout", FULL, text(words, (0, 0, 99, 99)), clickable=True, drawing_order=layer)
        for words, layer in zip(("First", "Second"), layers, strict=True)
    )
    assert labels(screen(*pages)) == [seen]


def test_a_card_scrolled_under_a_toolbar_does_not_hide_it():
    toolbar = node("Toolbar", (0, 0, 1000, 200), button("Back", (0, 50, 99, 150)))
    card = node("CardView", (0, 0, 1000, 1500), text("Post", (0, 900, 99, 999)), clickable=True)
    assert labels(screen(toolbar, node("RecyclerView", FULL, card))) == ["Back", "Post"]


def test_a_floating_button_hides_a_control_and_turns_a_touch_on_words_aside():
    star, time = button("Star", (900, 1800, 950, 1850)), text("9:41", (900, 1860, 950, 1890))
    row = node(
        "LinearLayout", (0, 1800, 1000, 1900), time, star, text("Ann", (0, 1800, 99, 1900)), clickable=True
    )
    floating = Bounds(850, 1750, 1000, 1950)
    scene = screen(node("ListView", FULL, row), button("Compose", floating))
    assert "Star" not in labels(scene)
    assert not floating.contains(*named(scene, "9:41").point)


def test_a_bare_strip_across_a_toolbar_hides_nothing():
    page = node("FrameLayout", FULL, button("Close", (0, 0, 99, 99)))
    assert labels(screen(page, node("FrameLayout", (0, 0, 1000, 200), clickable=True))) == ["Close"]


def test_a_page_that_swallows_touches_does_not_make_its_words_tappable():
    parts = text("Title", (0, 0, 500, 99)), button("Save", (900, 0, 999, 99))
    scene = screen(node("FrameLayout", FULL, *parts, clickable=True))
    assert "tappable" not in named(scene, "Title").flags


def test_a_wrapper_and_the_control_that_fills_it_are_one():
    box = (0, 0, 200, 99)
    wrapper = node(
        "FrameLayout", box, node("Switch", box, checkable=True), clickable=True, content_desc="Wi-Fi"
    )
    assert [*map(str, screen(wrapper).elements)] == ['switch "Wi-Fi"']


boxes = st.builds(lambda x, y, w, h: Bounds(x, y, x + w, y + h), *[st.integers(1, 400)] * 4)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(boxes, max_size=4), st.lists(boxes, max_size=4))
def test_a_point_is_on_no_nested_or_overlapping_control(nested, above):
    card = node("CardView", (0, 0, 600, 600), *(button("in", box) for box in nested), clickable=True)
    target = screen(card, *(button("over", box) for box in above)).elements[0]
    assert target.bounds == (0, 0, 600, 600)
    assert target.bounds.contains(*target.point)
    assert not any(box.contains(*target.point) for box in nested + above)


@settings(max_examples=150)
@given(st.lists(boxes, min_size=1, max_size=8), st.randoms(use_true_random=False))
def test_a_touch_on_each_point_reaches_its_own_control(places, random):
    layers = random.sample(range(1, len(places) + 1), len(places))
    drawn = dict(sorted(zip(layers, places, strict=True)))
    scene = screen(*(button(str(layer), drawn[layer], drawing_order=str(layer)) for layer in layers))

    def top(x, y):
        return max(layer for layer, box in drawn.items() if box.contains(x, y))

    assert all(top(*each.point) == int(each.label) for each in scene.elements)
    assert {str(top(*box.centre)) for box in places} <= set(labels(scene))
