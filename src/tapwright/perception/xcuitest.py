"""An iOS screen as a Scene, from WebDriverAgent's XML or JSON or from Appium's capture. All is in points."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator

from tapwright.core.scene import CONTROLS, Bounds, Flag, Role, Scene
from tapwright.perception.tree import Node, flatten
from tapwright.perception.wda_source import Source, parse_source

BACK_BUTTON = "BackButton"  # the id that recent iOS gives it, and that it gets here on every version

_TYPES: dict[Role, tuple[str, ...]] = {
    "button": ("Button", "Icon", "MenuItem", "MenuButton", "Key"),
    "link": ("Link",),
    "field": ("TextField", "SecureTextField", "SearchField", "TextView"),
    "switch": ("Switch", "Toggle"),
    "checkbox": ("CheckBox",),
    "radio": ("RadioButton",),
    "select": ("PopUpButton", "ComboBox"),
    "slider": ("Slider", "PickerWheel"),  # a wheel is set to a value, and does not list its choices
    "tab": ("Tab",),
    "image": ("Image",),
    "list": ("Table", "CollectionView", "ScrollView"),
}
_ROLES = {name: role for role, names in _TYPES.items() for name in names}
_TRAITS: dict[str, Role] = {"Button": "button", "Link": "link", "Header": "heading", "Image": "image"}
_BARS = ("NavigationBar", "TabBar", "Toolbar")
_SUGGESTIONS = ("SystemInputAssistantView", "Typing Predictions")  # the strip above the keys
_WORD = re.compile(r"\w+")


class XcuitestProvider:
    def perceive(self, raw: bytes) -> Scene:
        app = parse_source(raw)
        screen = Bounds(0, 0, app.frame.right, app.frame.bottom)
        shown = [
            each for each in app.walk() if not each.denies("visible") and each.frame.overlap(screen).area
        ]
        keyboard = _keyboard(shown, screen)
        clip = screen._replace(bottom=keyboard.top) if keyboard else screen

        if dialogs := [each for each in shown if each.type in ("Alert", "Sheet")]:
            roots = [Node(dialogs[-1].frame.overlap(screen), "dialog", children=_body(dialogs[-1], clip))]
        else:
            roots = _children(app, clip, [each for each in shown if each.type in _BARS])
        _aim_rows(roots)
        if keyboard:
            roots.append(Node(keyboard, "keyboard"))
        return Scene("ios", app["bundleId"] or app["label"] or app["name"], screen[2:], flatten(roots))


def _keyboard(shown: list[Source], screen: Bounds) -> Bounds | None:
    """All that it covers, which is more than its keys."""
    if not (tops := [each.frame.top for each in shown if each.type == "Keyboard"]):
        return None
    tops += (each.frame.top for each in shown if each["name"] in _SUGGESTIONS)
    return screen._replace(top=max(0, min(tops)))


def _body(dialog: Source, clip: Bounds) -> list[Node]:
    """An alert keeps its words and its buttons in scroll views, which seldom have anything to scroll."""
    body = _children(dialog, clip, [])
    for node in _walk(body):
        if node.role == "list" and not any("clipped" in each.flags for each in _walk(node.children)):
            node.role, node.flags = None, set()
    return body


# Nodes


def _children(source: Source, clip: Bounds, bars: list[Source]) -> list[Node]:
    return [node for each in source.children if (node := _node(each, source, clip, bars))]


def _node(source: Source, parent: Source, clip: Bounds, bars: list[Source]) -> Node | None:
    if source.type == "Keyboard" or _is_scroll_bar(source, parent):
        return None
    role = _role(source, parent)
    box = source.frame.overlap(_between(bars, source.frame, clip) if role == "list" else clip)
    if source.denies("visible") or not box.area:
        # A plain container can be hidden or empty while what it holds is in plain sight.
        inside = _children(source, clip, bars) if source.type in ("Other", "Window") else []
        return Node(clip, children=inside) if inside else None

    label, name = source["label"], source["name"]
    node = Node(box, role, id=source["rawIdentifier"] or (name if name != label else ""), kind=source.type)
    node.children = _children(source, box if role == "list" else clip, [] if source in bars else bars)
    node.flags = set(_states(source, box))
    if role == "list":
        _as_list(node, source)
    elif role in CONTROLS:
        _as_control(node, source, parent)
    elif source.type in ("StaticText", "TextView"):
        node.text = label or source["value"]
        node.value = source["value"] if label and source["value"] not in ("", label) else None
    else:
        _as_container(node, source)
    if _echoes(node, source):
        node.text = node.description = ""
    return node


def _role(source: Source, parent: Source) -> Role | None:
    role = _ROLES.get(source.type)
    if role == "button" and parent.type in ("TabBar", "SegmentedControl"):
        return "tab"
    if source.type == "TextView" and _is_prose(source):
        return None
    if source.type == "StaticText" and parent.type == "NavigationBar":
        return "heading"
    if source.type in ("Other", "StaticText", "Image"):
        return next((_TRAITS[each] for each in source.traits if each in _TRAITS), role)
    return role


def _is_prose(view: Source) -> bool:
    """The source does not say whether a text view can be edited. One that cannot is named by its text."""
    named_by_text = view["label"] != "" and view["label"] == view["value"] != view["placeholderValue"]
    return named_by_text or "StaticText" in view.traits or any(each.type == "Link" for each in view.children)


def _is_scroll_bar(source: Source, parent: Source) -> bool:
    """Its label is in the phone's language, so it is known by its shape."""
    thin = min(source.frame.width, source.frame.height) <= 33
    inside = _ROLES.get(parent.type) in ("list", "field")
    return source.type == "Other" and inside and thin and "%" in source["value"]


def _states(source: Source, box: Bounds) -> Iterator[Flag]:
    if source.denies("enabled"):
        yield "disabled"
    if "Selected" in source.traits or (source.type == "Button" and source["value"] == "1"):
        yield "selected"
    if box != source.frame:
        yield "clipped"


def _as_control(node: Node, source: Source, parent: Source) -> None:
    node.description, value = source["label"], source["value"]
    if node.role == "field":
        _as_field(node, source)
    elif node.role in ("switch", "checkbox", "radio"):
        _as_toggle(node, source)
    elif node.role in ("select", "slider"):
        node.value, node.children = value.rstrip("%\xa0 ") if source.type == "Slider" else value, []
    elif node.role == "link" and node.description:
        node.children = []  # its words again, often as a second link
    elif value not in ("", "0", "1", node.description):
        node.value = value
    # A back button is named for the screen before, and is the only one that touches the bar's edge.
    if parent.type == "NavigationBar" and (source.frame.left == parent.frame.left or node.id == BACK_BUTTON):
        node.text, node.description, node.id = node.description, "Back", BACK_BUTTON


def _as_field(node: Node, source: Source) -> None:
    """An empty field reports its placeholder as its value."""
    value, hint = source["value"], source["placeholderValue"]
    if source.type == "SecureTextField":
        node.flags.add("password")
        if "placeholderValue" not in source.attributes and any(map(str.isalnum, value)):
            hint = value  # older sources do not name the placeholder, but a password shows no letters
    value = "" if value == hint else value
    node.value, node.hint = "•" * len(value) if "password" in node.flags else value, hint
    node.children = [each for each in _walk(node.children) if each.role == "button"]  # such as Clear text


def _as_toggle(node: Node, source: Source) -> None:
    """SwiftUI's switch spans its row, and only the knob at its end takes a touch."""
    if source["value"] == "1":
        node.flags.add("checked")
    box = node.bounds
    if knob := next((each for each in _walk(node.children) if each.role == node.role), None):
        node.point = knob.bounds.centre
    elif node.role == "switch" and box.width > 3 * source.frame.height:
        node.point = box.right - source.frame.height, box.centre[1]
    node.children = []


def _as_container(node: Node, source: Source) -> None:
    """A cell, or a view of the app's own, which takes touches if it is one thing to VoiceOver."""
    leaf = not any(each.text or each.description or each.role in CONTROLS for each in _walk(node.children))
    if not (leaf or source.type == "Cell" or source["accessible"] in ("true", "1")):
        return
    node.description = source["label"]
    if leaf and source["value"] not in ("", node.description):
        node.text = "" if node.description else source["value"]
        node.value = source["value"] if node.description else None
    custom = source.type == "Other" and node.role is None and node.description
    if source.type == "Cell" or (custom and not source.denies("accessible")):
        node.flags.add("tappable")


def _echoes(node: Node, source: Source) -> bool:
    """iOS names a container by joining the words inside it, which would say them twice."""
    own = set(_WORD.findall(node.text or node.description))
    if not (own and node.children) or node.role in CONTROLS:
        return False
    inside = [f"{each.text} {each.description}" for each in _walk(node.children)]
    if "clipped" in node.flags:  # the rest of its words are out of view
        inside += (each["label"] for child in source.children for each in child.walk())
    return own <= set(_WORD.findall(" ".join(inside)))


# Lists


def _between(bars: list[Source], frame: Bounds, clip: Bounds) -> Bounds:
    """A list runs on under the bars above and below it, where they would take its touches."""
    for bar in (each.frame for each in bars):
        if bar.overlap(frame).area and bar.left <= frame.centre[0] < bar.right:
            above = bar.centre[1] < frame.centre[1]
            clip = clip.overlap(clip._replace(top=bar.bottom) if above else clip._replace(bottom=bar.top))
    return clip


def _as_list(node: Node, source: Source) -> None:
    rows = [each for each in node.children if each.kind == "Cell"] or node.children
    abreast = len(rows) > 1 and all(each.bounds.level_with(rows[0].bounds) for each in rows)
    sideways = abreast and all(each.frame.height <= source.frame.height for each in source.children)
    cells = [each.frame for each in source.children if each.type == "Cell"]
    node.flags.discard("clipped")
    if sideways:
        node.flags.update(("more_left", "more_right"))
    elif source.type == "Table" and any(not each.overlap(source.frame).area for each in cells):
        # This table lists the rows that are out of view, so it tells which way there are more.
        if cells[0].top < node.bounds.top:
            node.flags.add("more_up")
        if source.children[-1].frame.bottom > node.bounds.bottom or cells[-1].bottom > node.bounds.bottom:
            node.flags.add("more_down")
    else:
        node.flags.update(("more_up", "more_down"))
    for child in node.children:
        if child.kind == "Cell":
            child.flags.add("row")
        elif source.type == "Table":  # a section's header or footer
            for part in _walk([child]):
                if part.kind == "Other":
                    part.flags.discard("tappable")


def _aim_rows(roots: list[Node]) -> None:
    """Touch a row where none of the controls in it or over it would take the touch."""
    nodes = list(_walk(roots))
    rows = sorted((each for each in nodes if each.kind == "Cell"), key=lambda each: each.bounds.centre[1])
    lines = [each.bounds.centre[1] for each in rows]
    crossing: list[list[Bounds]] = [[] for _ in rows]
    for box in (each.bounds for each in nodes if each.role in CONTROLS):
        for level in crossing[bisect_left(lines, box.top) : bisect_left(lines, box.bottom)]:
            level.append(box)
    for row, y, level in zip(rows, lines, crossing, strict=True):
        box = row.bounds
        points = ((box.left + box.width * sixteenths // 16, y) for sixteenths in (8, 4, 12, 1, 15))
        row.point = next((point for point in points if not any(c.contains(*point) for c in level)), None)


def _walk(nodes: Iterable[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        yield from _walk(node.children)
