"""Android's window dump as a Scene, whether uiautomator, its resident server or Appium wrote it."""

from lxml import etree

from tapwright.core.errors import DeviceError
from tapwright.core.scene import CONTROLS, Bounds, Scene
from tapwright.perception import android_windows
from tapwright.perception.android_views import RETAKE, Tag, bounds_of, is_shown, read_window
from tapwright.perception.cover import expose
from tapwright.perception.tree import Node, flatten


class UiautomatorProvider:
    def perceive(self, raw: bytes) -> Scene:
        root = _parse(raw)
        windows = [w for w in root if is_shown(w) and bounds_of(w).area and w.get("display-id", "0") == "0"]
        if not windows:
            raise DeviceError("the screen dump holds no window", "Wake and unlock the phone.")
        width = max(_number(root, "width"), *(bounds_of(each).right for each in windows))
        height = max(_number(root, "height"), *(bounds_of(each).bottom for each in windows))
        screen = Bounds(0, 0, width, height)
        stack = android_windows.arrange(windows)

        roots = []
        for place, window in enumerate(stack.windows, 1):
            is_dialog = stack.has_dialog and place == 1
            node = read_window(window, screen, is_dialog=is_dialog)
            expose(node, [*map(bounds_of, stack.windows[place:]), *stack.keyboards, *stack.bars])
            roots.append(Node(node.bounds, "dialog", children=[node]) if is_dialog else node)
        if not any(_has_content(node, screen) for each in roots for node in each.walk()):
            roots = [Node(screen, "canvas")]
        roots += (Node(keys, "keyboard") for keys in stack.keyboards)
        app = stack.windows[0].get("package", "") if stack.windows else ""
        return Scene("android", app, (width, height), flatten(roots))


def _has_content(node: Node, screen: Bounds) -> bool:
    """A game's one touchable view is no content."""
    is_part = "tappable" in node.flags and node.bounds.area * 2 < screen.area
    return node.is_named or is_part or node.role in CONTROLS or node.role in ("canvas", "dialog")


def _parse(raw: bytes) -> Tag:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(raw, parser)
    except etree.XMLSyntaxError as error:
        raise DeviceError(f"the screen dump is cut short or is not XML: {error.msg}", RETAKE) from error
    if root.tag != "hierarchy":
        raise DeviceError(f"this is not an Android screen dump: its root is <{root.tag[:80]}>", RETAKE)
    if root.getroottree().docinfo.internalDTD is not None:
        raise DeviceError("this is not an Android screen dump: it has a DOCTYPE", RETAKE)
    return root


def _number(tag: Tag, name: str) -> int:
    text = tag.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 10 else 0
