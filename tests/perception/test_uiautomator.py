import pytest

from tapwright.core.errors import DeviceError
from tapwright.perception.text import scene_text
from tapwright.perception.uiautomator import UiautomatorProvider
from tests.perception.views import FULL, button, dump, labels, node, perceive, screen, text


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


def lines(scene):
    return scene_text(scene).splitlines()[1:]


def test_a_row_takes_its_first_words_and_lends_them_to_its_switch():
    parts = text("Wi-Fi", (0, 0, 500, 50)), text("Home", (0, 50, 500, 99))
    switch = node("Switch", (800, 0, 1000, 99), text="ON", checkable=True, checked=True)
    scene = screen(node("LinearLayout", (0, 0, 1000, 99), *parts, switch, clickable=True))
    assert lines(scene) == ['[0] row "Wi-Fi" "Home" [3] switch "Wi-Fi" on']


def test_a_switch_on_the_left_of_right_to_left_words_takes_them():
    def line(words, top):
        return text(words, (500, top, 1000, top + 99)) + node(
            "Switch", (0, top, 99, top + 99), checkable=True
        )

    scene = screen(line("מצב טיסה", 0), line("מיקום", 100))
    assert [each.label for each in scene.elements if each.role == "switch"] == ["מצב טיסה", "מיקום"]


@pytest.mark.parametrize(
    ("identifier", "words_at", "label"),
    [
        ("app:id/fab", (100, 210, 200, 250), "Share"),
        ("app:id/sendButton", (300, 100, 900, 200), "send button"),
        ("app:id/0_resource_name_obfuscated", (300, 100, 900, 200), ""),
    ],
)
def test_an_icon_is_named_by_the_words_under_it_or_by_its_id(identifier, words_at, label):
    icon = node("ImageView", (100, 100, 200, 200), clickable=True, resource_id=identifier)
    assert screen(icon, text("Share", words_at)).elements[0].label == label


def test_a_named_row_that_says_it_scrolls_is_still_a_row():
    menu = node("Button", (900, 0, 1000, 80), clickable=True)
    scene = screen(node("View", (0, 0, 1000, 80), menu, content_desc="lib", clickable=True, scrollable=True))
    assert lines(scene) == ['[0] row "lib" [1] button']


def test_the_current_tab_is_a_target_though_it_takes_no_touch():
    home = node("View", (0, 0, 500, 99), text("Home", (0, 0, 500, 99)), selected=True)
    mail = node("View", (500, 0, 1000, 99), text("Mail", (500, 0, 1000, 99)), clickable=True)
    assert lines(screen(home, mail)) == ['[0] button "Home" selected', '[1] button "Mail"']


def test_the_rows_of_an_old_menu_are_targets():
    box = (500, 70, 990, 270)
    menu = node("ListView", box, text("Import", (500, 70, 990, 170)), text("Help", (500, 170, 990, 270)))
    assert lines(perceive(node("FrameLayout", box, menu))) == ["dialog", '[2] row "Import"', '[3] row "Help"']


def test_a_picture_with_no_name_in_a_grid_is_a_target():
    cells = [node("FrameLayout", (x, 0, x + 500, 500), clickable=True) for x in (0, 500)]
    assert lines(screen(node("GridView", FULL, *cells), text("Photos", (0, 1900, 99, 1999))))[:2] == [
        "[1] row",
        "[2] row",
    ]


def test_children_of_a_parent_with_no_size_are_seen():
    assert labels(screen(node("View", (0, 0, 0, 0), button("Go", (0, 0, 99, 99))))) == ["Go"]


@pytest.mark.parametrize("widget", ["WebView", "SurfaceView", "TextureView", "FlutterView"])
def test_a_large_surface_that_tells_nothing_is_a_canvas(widget):
    box = (0, 200, 1000, 2000)
    surface = node(widget, box, node("View", box), scrollable=True)
    scene = screen(button("Back", (0, 0, 99, 99)), node(widget, (900, 0, 999, 99)), surface)
    assert [(each.role, each.bounds) for each in scene.elements[1:]] == [("canvas", box)]


def test_a_web_view_with_content_and_a_backdrop_are_no_canvas():
    backdrop = node("View", FULL, **{"class": "android.view.View"})
    scene = screen(backdrop, node("WebView", FULL, text("Hello", FULL)))
    assert [each.role for each in scene.elements] == ["text"]


def test_a_large_plain_view_with_no_words_on_it_is_a_canvas():
    chart = node("View", (0, 200, 1000, 1200), **{"class": "android.view.View"})
    assert [each.role for each in screen(text("Sales", (0, 0, 99, 99)), chart).elements] == ["text", "canvas"]


@pytest.mark.parametrize("inside", ["", node("View", FULL, clickable=True), node("ListView", FULL)])
def test_a_window_with_no_content_is_one_canvas(inside):
    assert [(each.role, each.bounds) for each in screen(inside).elements] == [("canvas", FULL)]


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
