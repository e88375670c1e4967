"""A dump as a Scene, with what the tree leaves out: the keyboard, a toast, the size of the display."""

from collections.abc import Container
from dataclasses import replace

from tapwright.core.scene import Bounds, Element, Scene
from tapwright.drivers.android.route import Dump
from tapwright.perception.uiautomator import UiautomatorProvider

TOAST = "android:id/toast"

# The keyboard's window as Android gives it, without its keys.
_KEYBOARD = '<node bounds="{0}"><node resource-id="android:id/inputArea" bounds="{0}"/></node></hierarchy>'


class Scenes:
    def __init__(self) -> None:
        self.typed: set[str] = set()  # what has been typed key by key
        self._last: tuple[Dump, Scene] | None = None

    def of(self, dump: Dump) -> Scene:
        """Two of a verified tap's three reads find the screen as it was, and need no parsing."""
        last = self._last
        if last is None or last[0] != dump:
            last = self._last = dump, _scene(dump, self.typed)
        return last[1]


def _scene(dump: Dump, typed: Container[str]) -> Scene:
    xml = dump.xml
    if dump.size:
        xml = xml.replace(b"<hierarchy", b'<hierarchy width="%d" height="%d"' % dump.size, 1)
    if dump.keyboard and dump.keyboard.area:
        xml = xml.replace(b"</hierarchy>", _KEYBOARD.format("[{},{}][{},{}]".format(*dump.keyboard)).encode())
    scene = UiautomatorProvider().perceive(xml)
    if b' hint="' not in xml:
        scene = replace(scene, elements=tuple(_named_by_its_text(each, typed) for each in scene.elements))
    return replace(scene, elements=(*scene.elements, _toast(dump.toast, scene))) if dump.toast else scene


def _named_by_its_text(element: Element, typed: Container[str]) -> Element:
    """Older versions of `uiautomator dump` give an empty field's hint as its text, and do not say so."""
    if element.role != "field" or not element.value or element.value in typed or "password" in element.flags:
        return element
    return replace(element, aliases=(*element.aliases, element.value))


def _toast(text: str, scene: Scene) -> Element:
    """Android does not say where a toast is. These bounds are where it usually is."""
    width, height = scene.size
    bounds = Bounds(0, height * 3 // 4, width, height * 19 // 20)
    return Element(len(scene.elements), "alert", " ".join(text.split()), bounds, bounds.centre, id=TOAST)
