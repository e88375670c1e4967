"""Android's window dump as a Scene, whether uiautomator, its resident server or Appium wrote it."""

import re
from collections.abc import Iterator
from functools import lru_cache

from lxml import etree

from tapwright.core.errors import DeviceError
from tapwright.core.scene import CONTROLS, Bounds, Flag, Role, Scene
from tapwright.perception.tree import Node, flatten

Tag = etree._Element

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
_SIDEWAYS = ("HorizontalScrollView", "ViewPager", "Gallery")
_SYSTEM_UI = "com.android.systemui"
_BOUNDS = re.compile(r"\[(-?\d{1,10}),(-?\d{1,10})\]" * 2)
_ERROR_ID = re.compile(r"(?:^|[/_])error(?![a-z])|[a-z]Error(?![a-z])")
_RETAKE = "Take it again with: adb shell uiautomator dump"


class UiautomatorProvider:
    def perceive(self, raw: bytes) -> Scene:
        root = _parse(raw)
        windows = [w for w in root if _shown(w) and _bounds(w).area and w.get("display-id", "0") == "0"]
        if not windows:
            raise DeviceError("the screen dump holds no window", "Wake and unlock the phone.")
        width = max(_number(root, "width"), *(_bounds(each).right for each in windows))
        height = max(_number(root, "height"), *(_bounds(each).bottom for each in windows))
        screen = Bounds(0, 0, width, height)

        windows = [each for each in windows if not _is_bar(each, screen)] or windows
        keyboards = {each: keys for each in windows if (keys := _keys(each))}
        stack = sorted((each for each in windows if each not in keyboards), key=_height_in_stack)
        if not stack:
            raise DeviceError("the screen dump holds only the keyboard", _RETAKE)
        dialog = next((each for each in reversed(stack) if _is_dialog(each, stack)), None)
        stack = stack[0 if dialog is None else stack.index(dialog) :]

        roots = []
        for place, window in enumerate(stack, 1):
            _blame_fields(window)
            if node := _node(window, _bounds(window).overlap(screen)):
                covers = [*map(_bounds, stack[place:]), *keyboards.values()]
                if covers:
                    _uncover(node, covers)
                _aim(node, [], covers)
                roots.append(Node(node.bounds, "dialog", children=[node]) if window is dialog else node)
        roots += (Node(keys, "keyboard") for keys in keyboards.values())
        return Scene("android", stack[0].get("package", ""), (width, height), flatten(roots))


def _parse(raw: bytes) -> Tag:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(raw, parser)
    except etree.XMLSyntaxError as error:
        raise DeviceError(f"the screen dump is cut short or is not XML: {error.msg}", _RETAKE) from error
    if root.tag != "hierarchy":
        raise DeviceError(f"this is not an Android screen dump: its root is <{root.tag[:80]}>", _RETAKE)
    if root.getroottree().docinfo.internalDTD is not None:
        raise DeviceError("this is not an Android screen dump: it has a DOCTYPE", _RETAKE)
    return root


# Windows


def _is_bar(window: Tag, screen: Bounds) -> bool:
    """The status bar or the navigation bar."""
    return window.get("package") == _SYSTEM_UI and _bounds(window).area * 10 < screen.area


def _keys(window: Tag) -> Bounds | None:
    """The part of a keyboard's window that takes touches, for the window may span the screen."""
    area = window.find(".//*[@resource-id='android:id/inputArea']")
    if area is None:
        return None
    keys = [_bounds(each) for each in window.iterfind(".//*[@clickable='true']") if _shown(each)]
    return _hull(keys or [_bounds(area)])._replace(bottom=_bounds(window).bottom)


def _height_in_stack(window: Tag) -> tuple[int, bool]:
    """A dump lists windows in no order, but a smaller one can only be seen if it is on top."""
    return -_bounds(window).area, window.find(".//*[@focused='true']") is not None


def _is_dialog(window: Tag, stack: list[Tag]) -> bool:
    """Whether it takes every touch, as against a bubble or a banner that only covers its own place."""
    box, base = _bounds(window), _bounds(stack[0])
    if window is stack[0]:
        return box.left > 0 and box.top > 0
    if box.overlap(base) != box or window.get("package") == _SYSTEM_UI:
        return False
    return box.width * (4 if window.get("package") == stack[0].get("package") else 2) > base.width


# Nodes


def _node(tag: Tag, clip: Bounds) -> Node | None:
    whole = _bounds(tag)
    box = whole.overlap(clip)
    if not _shown(tag) or not box.area:
        return None
    widget, identifier = tag.get("class", tag.tag), tag.get("resource-id", "")
    node = Node(box, _role(tag, widget), tag.get("text", ""), tag.get("content-desc", ""), id=identifier)
    node.kind = f"{widget} {identifier}"
    node.flags = {flag for name, flag in _STATES.items() if tag.get(name) == "true"}
    if tag.get("enabled") == "false":
        node.flags.add("disabled")
    if box != whole:
        node.flags.add("clipped")
    if tag.get("error") or (node.text and node.role is None and _ERROR_ID.search(identifier)):
        node.flags.add("invalid")
    inner = box if node.role == "list" else clip
    node.children = [child for each in tag if (child := _node(each, inner))]
    if node.role == "button" and not (node.text or node.description or node.children or node.flags):
        return None  # Compose states a control's role by an empty child that takes no touch
    if node.role == "list":
        _as_list(node, widget, scrolls=tag.get("scrollable") == "true")
    elif node.role == "field" or "password" in node.flags:
        _as_field(node, tag)
    elif node.role in ("select", "slider"):
        node.value = node.text or next((each.text for each in _walk(node) if each.text), "")
        node.text, node.children = "", []
    elif node.role == "switch" and node.text in ("ON", "OFF"):
        node.text = ""  # its state, not its name
    return node


@lru_cache(maxsize=512)
def _widget_role(widget: str) -> Role | None:
    return next((role for endings, role in _ROLES.items() if widget.endswith(endings)), None)


def _role(tag: Tag, widget: str) -> Role | None:
    role = _widget_role(widget)
    if role not in CONTROLS and tag.get("scrollable") == "true":
        return "list"
    if role in (None, "image") and tag.get("checkable") == "true":
        return "checkbox"
    return "heading" if role is None and tag.get("heading") == "true" else role


def _as_field(node: Node, tag: Tag) -> None:
    """An empty field reports its hint as its text."""
    text, hint = node.text, tag.get("hint", "")
    if tag.get("showing-hint", "true" if text == hint else "false") == "true":
        text, hint = "", hint or text
    node.role, node.text, node.hint = "field", "", hint
    node.value = "•" * len(text) if "password" in node.flags else text


def _blame_fields(window: Tag) -> None:
    """Material shows a field's error as a text beside it, in a layout that holds no other field."""
    for message in window.iterfind(".//*[@resource-id][@text]"):
        if message.get("text") and message.get("resource-id", "").endswith("/textinput_error"):
            around = (
                [each for each in layout.iter() if _widget_role(each.get("class", "")) == "field"]
                for layout in message.iterancestors()
            )
            if len(fields := next(filter(None, around), [])) == 1:
                fields[0].set("content-invalid", "true")


def _as_list(node: Node, widget: str, *, scrolls: bool) -> None:
    rows = node.children
    abreast = len(rows) > 1 and all(each.bounds.level_with(rows[0].bounds) for each in rows)
    sideways = widget.endswith(_SIDEWAYS) or (abreast and not widget.endswith("GridView"))
    node.flags.discard("tappable")
    if scrolls:  # a dump does not say which way there is more
        node.flags.update(("more_left", "more_right") if sideways else ("more_up", "more_down"))
    if len(rows) == 1 and widget.endswith(("ScrollView", "ViewPager", "WebView")):
        return  # its one child is the whole page
    for row in rows:
        row.flags.add("row")
        if scrolls and _is_cut(row, node, sideways):
            row.flags.add("clipped")


def _is_cut(row: Node, holder: Node, sideways: bool) -> bool:
    """A dump gives only the visible part, so a cut row is one at the edge that is smaller than its like."""

    def span(node: Node) -> tuple[int, ...]:
        return node.bounds[0::2] if sideways else node.bounds[1::2]

    (start, end), (first, last) = span(row), span(holder)
    if first < start and end < last:
        return False
    like = [span(each) for each in holder.children if each.kind == row.kind and each is not row]
    whole = [(a, b) for a, b in like if first < a and b < last] or like
    return end - start + 1 < min((b - a for a, b in whole), default=0)


# What lies over what


def _uncover(node: Node, covers: list[Bounds]) -> None:
    """Drop what other windows hide, and trim what they hide in part."""
    node.children = [child for child in node.children if _free(child.bounds, covers)]
    for child in node.children:
        seen = _hull(_free(child.bounds, covers))
        if seen != child.bounds:
            child.bounds = seen
            child.flags.add("clipped")
        _uncover(child, covers)


def _aim(node: Node, controls: list[Bounds], covers: list[Bounds]) -> None:
    """Give each node a point that no control drawn after it would take. `controls` gathers those."""
    later = len(controls)
    for child in reversed(node.children):
        _aim(child, controls, covers)
    for obstacles in (controls + covers, controls[:later] + covers, covers):
        if parts := _free(node.bounds, obstacles):
            node.point = max(parts, key=lambda part: (min(part.width, part.height), part.area)).centre
            break
    if "tappable" in node.flags or node.role in CONTROLS:
        controls.append(node.bounds)


def _free(box: Bounds, obstacles: list[Bounds]) -> list[Bounds]:
    """Rectangles that make up what the obstacles leave of a box."""
    parts, (left, top, right, bottom) = [box], box
    for obstacle in obstacles:
        if (
            obstacle.top < bottom
            and top < obstacle.bottom
            and obstacle.left < right
            and left < obstacle.right
        ):
            parts = [rest for part in parts for rest in _without(part, obstacle)]
    return parts


def _without(box: Bounds, obstacle: Bounds) -> list[Bounds]:
    hole = box.overlap(obstacle)
    if not hole.area:
        return [box]
    around = (
        box._replace(bottom=hole.top),
        hole._replace(left=box.left, right=hole.left),
        hole._replace(left=hole.right, right=box.right),
        box._replace(top=hole.bottom),
    )
    return [each for each in around if each.area]


def _hull(boxes: list[Bounds]) -> Bounds:
    left, top, right, bottom = zip(*boxes, strict=True)
    return Bounds(min(left), min(top), max(right), max(bottom))


def _walk(node: Node) -> Iterator[Node]:
    yield node
    for child in node.children:
        yield from _walk(child)


def _shown(tag: Tag) -> bool:
    return "false" not in (tag.get("visible-to-user"), tag.get("displayed"))


def _bounds(tag: Tag) -> Bounds:
    if not (match := _BOUNDS.fullmatch(tag.get("bounds", ""))):
        raise DeviceError(f"the screen dump has a node with no bounds, on line {tag.sourceline}", _RETAKE)
    return Bounds(*map(int, match.groups()))


def _number(tag: Tag, name: str) -> int:
    text = tag.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 10 else 0
