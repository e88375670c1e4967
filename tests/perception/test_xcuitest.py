import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from tapwright.core.errors import DeviceError
from tapwright.core.matching import select, selector_for
from tapwright.core.scene import CONTROLS, Bounds
from tapwright.perception.xcuitest import XcuitestProvider

SCREENS = Path(__file__).parents[3] / "shared" / "screens" / "ios"
FULL = (0, 0, 390, 844)
real_screens = pytest.mark.skipif(not SCREENS.is_dir(), reason="the captured screens are not here")
perceive = XcuitestProvider().perceive


def node(kind, frame, *children, **attributes):
    """As in WebDriverAgent's JSON, from which `as_xml` makes the other dialect."""
    rect = dict(zip(("x", "y", "width", "height"), frame, strict=True))
    blank = {"rawIdentifier": None, "label": None, "value": None, "isEnabled": "1", "isVisible": "1"}
    made = {"type": kind, "rect": rect, "name": attributes.get("rawIdentifier") or attributes.get("label")}
    return made | blank | attributes | ({"children": list(children)} if children else {})


def as_xml(data):
    tag = etree.Element(f"XCUIElementType{data['type']}", {k: str(v) for k, v in data["rect"].items()})
    for name, value in data.items():
        if name.startswith("is"):
            tag.set(name[2:].lower(), "true" if value == "1" else "false")
        elif isinstance(value, str) and name != "rawIdentifier":
            tag.set(name, value)
    tag.extend(map(as_xml, data.get("children", ())))
    return tag


def scene_of(*children):
    """Every dialect has to agree."""
    app = node("Application", FULL, node("Window", FULL, *children), label="App")
    xml = etree.tostring(as_xml(app))
    dialects = (xml, b"<AppiumAUT>%s</AppiumAUT>" % xml, app, {"value": app}, {"value": xml.decode()})
    first, *others = (
        perceive(each if isinstance(each, bytes) else json.dumps(each).encode()) for each in dialects
    )
    assert all(each == first for each in others)
    return first


def text(words, top, **attributes):
    return node("StaticText", (20, top, 200, 20), label=words, value=words, **attributes)


def cell(words, top, *more, **attributes):
    return node("Cell", (0, top, 390, 44), text(words, top + 12), *more, label=words, **attributes)


def outline(scene):
    return [str(each) for each in scene.elements]


def named(scene, name):
    return [each for each in scene.elements if name in each.names][-1]


@pytest.mark.parametrize(
    ("kind", "attributes", "value", "hint"),
    [
        ("TextField", {"value": "Email", "placeholderValue": "Email"}, "", "Email"),
        ("TextField", {"value": "a@b.c", "placeholderValue": "Email"}, "a@b.c", "Email"),
        ("SecureTextField", {"value": "Password", "placeholderValue": "Password"}, "", "Password"),
        ("SecureTextField", {"value": "Password"}, "", "Password"),
        ("SecureTextField", {"value": "••••"}, "••••", ""),
        ("SecureTextField", {"value": "leak", "placeholderValue": "PIN"}, "••••", "PIN"),
    ],
)
def test_a_placeholder_is_kept_apart_from_the_value(kind, attributes, value, hint):
    (field,) = scene_of(node(kind, (20, 100, 350, 44), **attributes)).elements
    assert (field.role, field.value, field.hint) == ("field", value, hint)
    assert ("password" in field.flags) == (kind == "SecureTextField")


def test_states_and_ids_are_kept():
    scene = scene_of(
        node("Switch", (300, 100, 51, 31), label="On", value="1", rawIdentifier="wifi"),
        node("Switch", (300, 150, 51, 31), label="Off", value="0"),
        node("Button", (20, 200, 80, 44), label="Save", isEnabled="0"),
        node("Slider", (20, 300, 300, 30), label="Volume", value="40%"),
        node("TabBar", (0, 761, 390, 83), node("Button", (0, 761, 90, 48), label="Home", value="1")),
    )
    assert [(each.role, each.flags - {"tappable"}, each.value, each.id) for each in scene.elements] == [
        ("switch", {"checked"}, None, "wifi"),
        ("switch", set(), None, ""),
        ("button", {"disabled"}, None, ""),
        ("slider", set(), "40", ""),
        ("tab", {"selected"}, None, ""),
    ]


@pytest.mark.parametrize("inner", [[], [node("Switch", (319, 106, 51, 31), value="0")]])
def test_a_switch_that_spans_its_row_is_touched_on_its_knob(inner):
    (switch,) = scene_of(node("Switch", (0, 100, 390, 44), *inner, label="Wi-Fi", value="0")).elements
    assert Bounds(319, 106, 370, 137).contains(*switch.point)


def test_a_row_is_touched_beside_the_button_in_its_middle():
    scene = scene_of(node("Table", FULL, cell("Tea", 100, node("Button", (150, 100, 90, 44), label="Buy"))))
    row = next(each for each in scene.elements if each.role == "row")
    assert row.bounds.contains(*row.point)
    assert not named(scene, "Buy").bounds.contains(*row.point)


def test_a_list_ends_at_the_bars_that_it_runs_under():
    rows = [cell(f"Row {n}", 44 * n) for n in range(19)]
    scene = scene_of(
        node("NavigationBar", (0, 47, 390, 53)),
        node("Table", FULL, *rows),
        node("Toolbar", (0, 760, 390, 49)),
    )
    shown = [each for each in scene.elements if each.role == "row"]
    assert (shown[0].label, shown[-1].bounds.bottom) == ("Row 2", 760)
    assert all(100 <= each.point[1] < 760 for each in shown)
    assert "clipped" in shown[0].flags - shown[1].flags


@pytest.mark.parametrize(
    ("kind", "tops", "more"),
    [
        ("Table", (0, 900), {"more_down"}),
        ("Table", (-90, 0), {"more_up"}),
        ("Table", (0, 44), {"more_up", "more_down"}),
        ("CollectionView", (0, 900), {"more_up", "more_down"}),
    ],
)
def test_a_list_rules_out_a_direction_only_on_evidence(kind, tops, more):
    scene = scene_of(node(kind, FULL, *(cell(f"At {top}", top) for top in tops)))
    assert scene.elements[0].flags == more


def test_what_is_hidden_or_off_screen_is_dropped():
    scene = scene_of(
        text("Hidden", 100, isVisible="0"),
        text("Below", 900),
        node("Other", (0, 0, 0, 0), text("Shown", 200), isVisible="0"),
        node("ScrollView", (0, 300, 390, 300), node("Other", (357, 300, 30, 300), label="Bar", value="0%")),
    )
    assert [each.label for each in scene.elements if each.label] == ["Shown"]


def test_an_alert_covers_everything_else():
    ok = node("ScrollView", (60, 400, 270, 44), node("Button", (60, 400, 270, 44), label="OK"))
    scene = scene_of(
        node("Alert", (60, 340, 270, 104), text("Done", 360), ok, label="Done"), text("Under", 99)
    )
    assert outline(scene) == ["dialog", 'text "Done"', 'button "OK"']


def test_the_keyboard_is_one_element_that_covers_what_is_under_it():
    keys = node("Keyboard", (0, 553, 390, 233), node("Key", (0, 560, 39, 54), label="q"))
    strip = node("Other", (0, 508, 390, 45), rawIdentifier="SystemInputAssistantView")
    scene = scene_of(
        text("Above", 400), text("Under the strip", 520), text("Under the globe", 800), strip, keys
    )
    assert outline(scene) == ['text "Above"', "keyboard"]


def test_words_that_ios_repeats_in_a_container_are_said_once():
    inner = [text("Tea", 100), text("$3", 124)]
    scene = scene_of(node("Other", (0, 100, 390, 44), *inner, label="Tea, $3", isAccessible="1"))
    assert [each.label for each in scene.elements if "borrowed" not in each.flags] == ["Tea", "$3"]
    assert "tappable" in scene.elements[0].flags


def test_a_row_that_is_cut_off_shows_only_the_words_in_view():
    row = node("Cell", (0, -30, 390, 60), text("Tea", -26), text("$3", 4), label="Tea, $3")
    assert outline(scene_of(node("Table", FULL, row))) == ["list", 'row "$3"']


def test_a_text_view_is_a_field_unless_it_is_named_by_its_text():
    bubble = node("TextView", (20, 100, 200, 40), label="Hello", value="Hello")
    scene = scene_of(bubble, node("TextView", (20, 700, 200, 40), label="Message", value="Hello"))
    assert outline(scene) == ['text "Hello"', 'field "Message"']


def test_only_a_real_back_button_answers_to_back():
    def names(left):
        button = node("Button", (left, 47, 80, 44), label="Inbox")
        return scene_of(node("NavigationBar", (0, 47, 390, 44), button)).elements[0].names

    assert (names(0), names(8)) == (("Inbox", "Back"), ("Inbox",))


@pytest.mark.parametrize(
    "raw",
    [
        b"",
        b"<AppiumAUT/>",
        b"<hierarchy/>",
        b"<XCUIElementTypeApplication/>",
        b'<XCUIElementTypeApplication x="0" y="0" width="inf" height="nan"/>',
        b'<!DOCTYPE a [<!ENTITY b "c">]><AppiumAUT>&b;</AppiumAUT>',
        b'{"value": {"error": "unknown error"}}',
        b'{"type": "Application", "children": [3]}',
        b'{"type": "Application", "rect": 3}',
        b'{"type": "Application", "children": [' * 250 + b"]}" * 250,
        b"[" * 100_000,
    ],
    ids=lambda raw: raw[:40].decode(),
)
def test_what_cannot_be_read_is_an_error(raw):
    with pytest.raises(DeviceError):
        perceive(raw)


_frames = st.tuples(*[st.integers(-100, 900)] * 4)
_kinds = st.sampled_from(
    ["Other", "Cell", "Table", "Button", "Switch", "TextField", "Alert", "Keyboard", "Toolbar"]
)
_trees = st.recursive(
    st.builds(node, _kinds, _frames, label=st.sampled_from([None, "a", "b c"])),
    lambda inner: st.builds(
        lambda k, f, held: node(k, f, *held), _kinds, _frames, st.lists(inner, max_size=4)
    ),
    max_leaves=12,
)


@settings(max_examples=100)
@given(st.lists(_trees, max_size=3))
def test_every_point_is_on_the_screen_and_in_its_element(trees):
    for each in scene_of(*trees).elements:
        assert Bounds(*FULL).contains(*each.point)
        assert each.bounds.contains(*each.point)


@real_screens
def test_a_real_settings_screen():
    scene = perceive((SCREENS / "shirates_keyboardscreen.xml").read_bytes())
    switches = {each.label: "checked" in each.flags for each in scene.elements if each.role == "switch"}
    assert (scene.app, scene.size, scene.title) == ("Settings", (390, 844), "Keyboards")
    assert (len(switches), switches["Auto-Correction"], switches["Smart Punctuation"]) == (10, False, True)
    assert named(scene, "Back").label == "General"
    assert not any("Memoji" in each.label or each.label == "chevron" for each in scene.elements)


@real_screens
@pytest.mark.parametrize("path", sorted(SCREENS.glob("*.xml")), ids=lambda path: path.stem)
def test_real_screens_keep_their_words_and_each_control_can_be_named(path):
    scene = perceive(path.read_bytes())
    kinds = " or ".join(f"self::XCUIElementType{each}" for each in ("StaticText", "Button", "Switch", "Link"))
    words = etree.parse(path).xpath(f"//*[{kinds}][@visible='true']/@label")
    assert {" ".join(each.split()) for each in words} <= {
        name for each in scene.elements for name in each.names
    }
    for control in (each for each in scene.elements if each.role in CONTROLS):
        assert select(scene, selector_for(scene, control)) == [control]
