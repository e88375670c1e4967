from pathlib import Path
from xml.sax.saxutils import quoteattr

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tapwright.core.errors import DeviceError
from tapwright.core.scene import Bounds
from tapwright.perception.uiautomator import UiautomatorProvider

SCREENS = Path(__file__).parents[3] / "shared" / "screens" / "android"
FULL = (0, 0, 1000, 2000)
real_screens = pytest.mark.skipif(not SCREENS.is_dir(), reason="the captured screens are not here")


def node(widget, box, *children, **attributes):
    named = {"class": f"android.widget.{widget}", "package": "app", "bounds": "[{},{}][{},{}]".format(*box)}
    named |= {
        name.replace("_", "-"): "true" if value is True else value for name, value in attributes.items()
    }
    return f"<node {' '.join(f'{k}={quoteattr(v)}' for k, v in named.items())}>{''.join(children)}</node>"


def text(words, box, **attributes):
    return node("TextView", box, text=words, **attributes)


def button(words, box):
    return node("Button", box, text=words, clickable=True)


def dump(*windows):
    return f"<hierarchy rotation='0'>{''.join(windows)}</hierarchy>".encode()


def perceive(*windows):
    return UiautomatorProvider().perceive(dump(*windows))


def screen(*children):
    return perceive(node("FrameLayout", FULL, *children))


def labels(scene):
    return [each.label for each in scene.elements if each.label]


def rows(*spans):
    return [node("LinearLayout", (0, a, 1000, b), text(f"at {a}", (0, a, 500, b))) for a, b in spans]


@pytest.mark.parametrize(
    ("attributes", "hint", "value"),
    [
        ({"text": "Name", "hint": "Name"}, "Name", ""),
        ({"text": "Ann", "hint": "Name"}, "Name", "Ann"),
        ({"text": "Name", "showing_hint": True}, "Name", ""),
        ({"text": "Name", "hint": "Name", "showing_hint": "false"}, "Name", "Name"),
        ({"text": "hunter2", "hint": "PIN", "password": True}, "PIN", "•••••••"),
        ({"text": "PIN", "hint": "PIN", "password": True}, "PIN", ""),
    ],
)
def test_a_field_keeps_hint_and_value_apart(attributes, hint, value):
    (field,) = screen(node("EditText", (0, 0, 500, 100), **attributes)).elements
    assert (field.role, field.label, field.hint, field.value) == ("field", "", hint, value)


@pytest.mark.parametrize(
    ("widget", "role"),
    [("ImageButton", "button"), ("SwitchCompat", "switch"), ("RadioButton", "radio"), ("SeekBar", "slider")],
)
def test_roles_come_from_classes(widget, role):
    (element,) = screen(node(widget, (0, 0, 99, 99), content_desc="It", enabled="false")).elements
    assert (element.role, element.label) == (role, "It")
    assert "disabled" in element.flags


def test_a_spinner_is_a_select_though_it_says_that_it_scrolls():
    box = (0, 0, 500, 100)
    (select,) = screen(node("Spinner", box, text("Red", box), scrollable=True)).elements
    assert (select.role, select.value) == ("select", "Red")


def test_appium_names_its_tags_for_classes():
    raw = b"""<hierarchy width="1000" height="2000"><android.widget.FrameLayout package="app"
        bounds="[0,0][1000,1900]"><android.widget.Button text="Go" bounds="[0,0][99,99]"/>
        <android.widget.Button text="Gone" displayed="false" bounds="[0,0][99,99]"/>
        </android.widget.FrameLayout></hierarchy>"""
    scene = UiautomatorProvider().perceive(raw)
    assert (scene.app, scene.size, [*map(str, scene.elements)]) == ("app", (1000, 2000), ['button "Go"'])


def test_only_rows_that_the_edge_cuts_are_clipped():
    spans = (100, 300), (300, 500), (500, 700), (700, 750)
    holder, *found = screen(node("ListView", (0, 100, 1000, 750), *rows(*spans), scrollable=True)).elements
    assert (holder.role, holder.flags) == ("list", {"more_up", "more_down"})
    assert [each.flags for each in found] == [{"row"}, {"row"}, {"row"}, {"row", "clipped"}]


def test_a_row_that_reaches_past_its_list_is_trimmed():
    _, row = screen(node("ListView", (0, 100, 1000, 200), *rows((0, 150), (300, 400)))).elements
    assert (row.bounds, row.point) == ((0, 100, 1000, 150), (500, 125))
    assert "clipped" in row.flags


def test_a_list_of_things_abreast_scrolls_sideways():
    cards = text("a", (0, 0, 500, 99)), text("b", (500, 0, 1000, 99))
    holder = screen(node("RecyclerView", (0, 0, 1000, 99), *cards, scrollable=True)).elements[0]
    assert holder.flags == {"more_left", "more_right"}


def test_the_page_in_a_scroll_view_is_no_row():
    page = node("LinearLayout", FULL, text("a", (0, 0, 99, 99)), text("b", (0, 99, 99, 199)))
    scene = screen(node("ScrollView", FULL, page, scrollable=True))
    assert [each.role for each in scene.elements] == ["list", "text", "text"]


def test_an_error_marks_its_own_field_alone():
    def layout(top, *more):
        field = node("EditText", (0, top, 1000, top + 99), hint=f"field {top}")
        return node("LinearLayout", (0, top, 1000, top + 200), node("FrameLayout", FULL, field), *more)

    message = text("Too short", (0, 100, 500, 150), resource_id="app:id/textinput_error")
    appium = node("EditText", (0, 900, 1000, 999), hint="third", error="Required")
    other = text("Fine", (0, 1500, 99, 1599), resource_id="app:id/terror_level")
    scene = screen(layout(0, message), layout(400), appium, other)
    assert [e.hint or e.label for e in scene.elements if "invalid" in e.flags] == [
        "field 0",
        "Too short",
        "third",
    ]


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


boxes = st.builds(lambda x, y, w, h: Bounds(x, y, x + w, y + h), *[st.integers(1, 400)] * 4)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(boxes, max_size=4), st.lists(boxes, max_size=4))
def test_a_point_is_on_no_nested_or_overlapping_control(nested, above):
    card = node("CardView", (0, 0, 600, 600), *(button("in", box) for box in nested), clickable=True)
    target = screen(card, *(button("over", box) for box in above)).elements[0]
    assert target.bounds == (0, 0, 600, 600)
    assert target.bounds.contains(*target.point)
    assert not any(box.contains(*target.point) for box in nested + above)


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (b"", "not XML"),
        (b"ERROR: could not get idle state.", "not XML"),
        (dump(node("FrameLayout", FULL))[:-20], "cut short"),
        (dump("<node bounds='[0,0][9,9]'>" * 5000 + "</node>" * 5000), "not XML"),
        (b"<AppiumAUT/>", "its root is <AppiumAUT>"),
        (dump(), "no window"),
        (dump("<node bounds='wide'/>"), "no bounds"),
        (
            b"<!DOCTYPE hierarchy [<!ENTITY a 'b'>]>" + dump("<node text='&a;' bounds='[0,0][9,9]'/>"),
            "DOCTYPE",
        ),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_bad_dump_is_never_an_empty_screen(raw, cause):
    with pytest.raises(DeviceError, match=cause):
        UiautomatorProvider().perceive(raw)


@real_screens
def test_every_captured_screen_is_readable_and_within_bounds():
    paths = sorted(SCREENS.glob("*.xml"))
    assert paths
    for path in paths:
        scene = UiautomatorProvider().perceive(path.read_bytes())
        assert scene.readable, path.name
        for each in scene.elements:
            assert each.bounds.overlap(Bounds(0, 0, *scene.size)) == each.bounds, (path.name, each)
            assert each.bounds.contains(*each.point), (path.name, each)


@real_screens
def test_a_captured_switch_takes_the_name_of_its_row():
    scene = UiautomatorProvider().perceive((SCREENS / "shirates_networkandinternetscreen.xml").read_bytes())
    assert 'switch "Airplane mode"' in map(str, scene.elements)
