"""The views of one Android window as Nodes: what each widget is, says and holds."""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import islice

from lxml import etree

from tapwright.core.errors import DeviceError
from tapwright.core.scene import CONTROLS, Bounds, Flag, Role
from tapwright.perception.tree import Node

Tag = etree._Element
RETAKE = "Take it again with: adb shell uiautomator dump"

# By the end of the class name, so that subclasses count too. The first match wins.
_ROLES: dict[tuple[str, ...], Role] = {
    ("EditText", "AutoCompleteTextView", "SearchAutoComplete"): "field",
    ("Switch", "SwitchCompat", "SwitchMaterial", "ToggleButton"): "switch",
    ("CheckBox",): "checkbox",
    ("RadioButton",): "radio",
    ("CheckedTextView",): "option",
    ("Spinner",): "select",
    ("SeekBar", "RatingBar", "Slider"): "slider",
    ("$Tab", "TabView"): "tab",
    ("Button",): "button",
    ("ImageView", ".Image"): "image",
    ("RecyclerView", "ListView", "GridView"): "list",
}
_STATES: dict[str, Flag] = {
    "clickable": "tappable",
    "long-clickable": "tappable",
    "checked": "checked",
    "selected": "selected",
    "focused": "focused",
    "password": "password",
    "content-invalid": "invalid",
}
_SURFACES = (
    "WebView",
    "SurfaceView",
    "TextureView",
    "FlutterView",
    "ComposeView",
    "VideoView",
    "UnityPlayer",
)
_SIDEWAYS = ("HorizontalScrollView", "ViewPager", "Gallery")
_BOUNDS = re.compile(r"\[(-?\d{1,10}),(-?\d{1,10})\]" * 2)
_ERROR_ID = re.compile(r"(?:^|[/_])error(?![a-z])|[a-z]Error(?![a-z])")
_SWITCH_STATE = re.compile(r"(?:^|\s)(?:ON|OFF)$")


def read_window(window: Tag, screen: Bounds, *, is_dialog: bool) -> Node:
    box = bounds_of(window).overlap(screen)
    reader = _Reader(screen, is_dialog)
    root = Node(box, children=[node] if (node := reader.read(window, box)) else [])
    reader.finish(root)
    return root


def is_shown(tag: Tag) -> bool:
    return tag.get("visible-to-user") != "false" and tag.get("displayed") != "false"


def bounds_of(tag: Tag) -> Bounds:
    if not (match := _BOUNDS.fullmatch(tag.get("bounds", ""))):
        raise DeviceError(f"the screen dump has a node with no bounds, on line {tag.sourceline}", RETAKE)
    return Bounds._make(map(int, match.groups()))


@lru_cache(maxsize=512)
def widget_role(widget: str) -> Role | None:
    return next((role for endings, role in _ROLES.items() if widget.endswith(endings)), None)


class _Reader:
    def __init__(self, screen: Bounds, is_dialog: bool) -> None:
        self._area, self._is_dialog = screen.area, is_dialog
        self._drawings: list[Node] = []  # large plain views, which may draw something or be a backdrop
        self._fields: dict[Tag, Node] = {}
        self._complaints: list[Tag] = []

    def read(self, tag: Tag, clip: Bounds) -> Node | None:
        """None if nothing in it shows, says or does anything."""
        if not is_shown(tag):
            return None
        whole = box = bounds_of(tag)
        if box[0] < clip[0] or box[1] < clip[1] or box[2] > clip[2] or box[3] > clip[3]:
            box = whole.overlap(clip)
        if box[0] >= box[2] or box[1] >= box[3]:
            # Web pages and React Native show children of a parent that has no size.
            children = [] if whole.area else self._children(tag, clip)
            return Node(clip, children=children) if children else None
        widget = tag.get("class", tag.tag)
        node = _plain_node(tag, widget, box)
        if box is not whole:
            node.flags.add("clipped")
        if len(tag):
            node.children = self._children(tag, box if node.role == "list" else clip)
        self._shape(node, tag, widget)
        return node if node.children or node.is_named or node.is_control or self._is_area(node) else None

    def finish(self, root: Node) -> None:
        """What can only be told once the whole window is read."""
        for message in self._complaints:  # Material shows an error in a layout that holds no other field
            layouts = islice(message.iterancestors(), 4)
            around = ([self._fields[e] for e in layout.iter() if e in self._fields] for layout in layouts)
            if len(fields := next(filter(None, around), [])) == 1:
                fields[0].flags.add("invalid")
        if self._drawings:
            taken = [each.bounds.centre for each in root.walk() if each.is_named or each.role == "canvas"]
            for node in reversed(self._drawings):
                if not any(node.bounds.contains(*place) for place in taken):
                    node.role = "canvas"
                    taken.append(node.bounds.centre)

    def _children(self, tag: Tag, clip: Bounds) -> list[Node]:
        return [child for each in tag if (child := self.read(each, clip))]

    def _is_area(self, node: Node) -> bool:
        return node.role in ("list", "canvas") or (bool(self._drawings) and self._drawings[-1] is node)

    def _shape(self, node: Node, tag: Tag, widget: str) -> None:
        if widget.endswith(_SURFACES) and node.bounds.area * 8 > self._area and _is_opaque(node):
            node.role, node.description = "canvas", node.description or node.text
            node.text, node.children = "", []
        elif node.role == "list":
            _as_list(node, widget, scrolls=tag.get("scrollable") == "true", is_menu=self._is_dialog)
        elif node.role == "field" or "password" in node.flags:
            _as_field(node, tag)
            self._fields[tag] = node
        elif node.role:
            _as_control(node)
        elif node.children:
            _as_group(node, widget)
        elif node.text and _ERROR_ID.search(node.id):
            node.flags.add("invalid")
            self._complaints += [tag] * node.id.endswith("/textinput_error")
        elif widget == "android.view.View" and node.bounds.area * 4 > self._area and not node.is_control:
            self._drawings.append(node)


def _plain_node(tag: Tag, widget: str, box: Bounds) -> Node:
    get = tag.get
    identifier, layer = get("resource-id", ""), get("drawing-order", "")
    node = Node(box, widget_role(widget), get("text", ""), get("content-desc", ""), id=identifier)
    node.kind = f"{widget} {identifier}"
    node.layer = int(layer) if layer.isdecimal() and len(layer) < 10 else 0
    node.flags = {flag for name, flag in _STATES.items() if get(name) == "true"}
    if get("enabled") == "false":
        node.flags.add("disabled")
    if get("error"):
        node.flags.add("invalid")
    if node.role not in CONTROLS:
        # Flutter says that a row scrolls if its name can slide.
        is_row = node.role is None and node.is_named and node.is_control and box.height * 4 < box.width
        if get("scrollable") == "true" and not is_row:
            node.role = "list"
        elif node.role != "list" and get("checkable") == "true":
            node.role = "checkbox"
        elif node.role is None and get("heading") == "true":
            node.role = "heading"
    return node


def _is_opaque(surface: Node) -> bool:
    """Whether it tells nothing of what it shows, but for a title."""
    return not any(
        each.is_named or (each.is_control and each.bounds.area * 2 < surface.bounds.area)
        for child in surface.children
        for each in child.walk()
    )


def _as_field(node: Node, tag: Tag) -> None:
    """An empty field reports its hint as its text."""
    text, hint = node.text, tag.get("hint", "")
    if tag.get("showing-hint", "true" if text == hint else "false") == "true":
        text, hint = "", hint or text
    node.role, node.text, node.hint = "field", "", hint
    if node.description == text:  # a draft is not a name
        node.description = ""
    node.value = "•" * len(text) if "password" in node.flags else text


def _as_control(node: Node) -> None:
    if node.role == "button" and not (node.is_named or node.children or node.flags):
        node.role = None  # Compose states a control's role by an empty child that takes no touch
    elif node.role in ("select", "slider"):
        shown = next((each for each in node.walk() if each.text), node)
        node.value, shown.text = shown.text, ""
        if shown is not node:
            shown.role, shown.flags = None, set()
    elif node.role == "switch":
        node.text = _SWITCH_STATE.sub("", node.text)


def _as_group(node: Node, widget: str) -> None:
    if widget.endswith("DrawerLayout"):  # an open drawer takes every touch, also beside it
        box = node.bounds
        drawers = [
            e for e in node.children if e.bounds.width < box.width and e.bounds.height * 2 > box.height
        ]
        if len(drawers) < len(node.children):
            node.children = drawers or node.children
    if any("tappable" in each.flags for each in node.children):
        for each in node.children:  # the current tab stops being clickable, but is a tab like the others
            if "selected" in each.flags and "selected" not in node.flags:
                each.flags.add("tappable")
    if "selected" in node.flags and not node.is_named:
        for each in node.children:
            each.flags.add("selected")


def _as_list(node: Node, widget: str, *, scrolls: bool, is_menu: bool) -> None:
    rows = node.children
    abreast = len(rows) > 1 and all(each.bounds.level_with(rows[0].bounds) for each in rows)
    sideways = widget.endswith(_SIDEWAYS) or (abreast and not widget.endswith("GridView"))
    # These two handle the touches on their rows, which older versions do not report as clickable.
    takes_touches = (is_menu or node.is_control) and widget.endswith(("ListView", "GridView"))
    node.flags.discard("tappable")
    if scrolls:  # a dump does not say which way there is more
        node.flags.update(("more_left", "more_right") if sideways else ("more_up", "more_down"))
    if len(rows) == 1 and widget.endswith(("ScrollView", "ViewPager", "WebView")):
        return  # its one child is the whole page
    takes_touches = takes_touches and not node.holds_control
    for row in rows:
        row.flags.update(("row", "tappable") if takes_touches else ("row",))
    if scrolls:
        _mark_cut_rows(node, sideways)


def _mark_cut_rows(holder: Node, sideways: bool) -> None:
    """A dump gives only the visible part, so a cut row is one at the edge that is smaller than its like."""

    def span(node: Node) -> tuple[int, ...]:
        return node.bounds[0::2] if sideways else node.bounds[1::2]

    first, last = span(holder)
    inner: dict[str, list[tuple[int, Node]]] = defaultdict(list)
    at_edge: dict[str, list[tuple[int, Node]]] = defaultdict(list)
    for row in holder.children:
        start, end = span(row)
        (inner if first < start and end < last else at_edge)[row.kind].append((end - start, row))
    for kind, rows in at_edge.items():
        usual = min(size for size, _ in inner[kind]) if kind in inner else max(size for size, _ in rows)
        for size, row in rows:
            if size + 1 < usual:
                row.flags.add("clipped")
