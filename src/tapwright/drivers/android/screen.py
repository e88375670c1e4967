"""A dump as a Scene, with what the tree leaves out: the keyboard, a toast, the size of the display."""

from dataclasses import replace

from tapwright.core.scene import Bounds, Element, Scene
from tapwright.drivers.android.route import Dump
from tapwright.perception.uiautomator import UiautomatorProvider

TOAST = "android:id/toast"

# The keyboard's window as Android gives it, without its keys.
_KEYBOARD = '<node bounds="{0}"><node resource-id="android:id/inputArea" bounds="{0}"/></node></hierarchy>'


def scene_of(dump: Dump) -> Scene:
    xml = dump.xml
    if dump.size:
        xml = xml.replace(b"<hierarchy", b'<hierarchy width="%d" height="%d"' % dump.size, 1)
    if dump.keyboard and dump.keyboard.area:
        xml = xml.replace(b"</hierarchy>", _KEYBOARD.format("[{},{}][{},{}]".format(*dump.keyboard)).encode())
    scene = UiautomatorProvider().perceive(xml)
    return replace(scene, elements=(*scene.elements, _toast(dump.toast, scene))) if dump.toast else scene


def _toast(text: str, scene: Scene) -> Element:
    """Android does not say where a toast is. These bounds are where it usually is."""
    width, height = scene.size
    bounds = Bounds(0, height * 3 // 4, width, height * 19 // 20)
    return Element(len(scene.elements), "alert", " ".join(text.split()), bounds, bounds.centre, id=TOAST)
