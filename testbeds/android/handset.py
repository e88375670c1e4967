"""What Android adds around the practice phone's apps: a lock, a keyboard, rotation, toasts and dialogs."""

import io
import threading
import time
from collections import Counter
from functools import lru_cache

from lxml import etree
from PIL import Image

from tapwright.core.scene import Bounds
from tapwright.drivers.practice import widgets
from tapwright.drivers.practice.phone import PracticePhone
from tapwright.drivers.practice.system import System
from tapwright.drivers.practice.view import SCREEN, View, Window, to_xml

KEYS = {3: "home", 4: "back", 61: "tab", 66: "enter", 67: "backspace", 111: "escape"}
KEYBOARD_SHARE = 0.35  # of the screen's height


class Handset:
    def __init__(self, phone: PracticePhone) -> None:
        self.phone = phone
        self.calls: Counter[str] = Counter()
        self.read_time = 0.0  # seconds that reading the tree takes
        self.awake = True
        self.lock: str | None = None  # "swipe" or "pin"
        self.rotated = False
        self.keyboard: str | None = None  # "resizing" the app, or "covering" it
        self.toast = ""
        self.asking: str | None = None  # the question of a permission dialog
        self.answers: list[str] = []
        self.granted: set[tuple[str, str]] = set()
        self.links: list[str] = []
        self.rival = False  # another automation client holds the phone
        self.restless = False  # an endless animation
        self.secure = False  # the window forbids screenshots
        self.foldable = False
        self.hints = True  # `uiautomator dump` gives a field's hint, as older versions do not
        self._changes = 0
        self._guard = threading.Lock()

    def count(self, call: str) -> None:
        with self._guard:
            self.calls[call] += 1

    def change(self, **state: object) -> None:
        for name, value in state.items():
            getattr(self, name)  # a misspelt name is an error
            setattr(self, name, value)
        self._changes += 1

    @property
    def revision(self) -> int:
        return self.phone.revision + self._changes

    @property
    def size(self) -> tuple[int, int]:
        return (SCREEN.height, SCREEN.width) if self.rotated else (SCREEN.width, SCREEN.height)

    @property
    def keys(self) -> Bounds | None:
        width, height = self.size
        return Bounds(0, round(height * (1 - KEYBOARD_SHARE)), width, height) if self.keyboard else None

    # Output

    def tree(self, *, every_window: bool) -> bytes:
        self.count("dump")
        time.sleep(self.read_time)
        xml = to_xml([window]) if (window := self._system_window()) else self.phone.dump()
        if b'focused="true"' not in xml and self.keyboard == "resizing":
            self.keyboard = None
        if every_window and self.awake and self._scale == (1, 1):
            return xml
        try:
            root = etree.fromstring(xml)
        except etree.XMLSyntaxError:  # one of the practice phone's faults
            return xml
        root[:] = [] if not self.awake else root[:] if every_window else root[-1:]
        root.set("rotation", str(int(self.rotated)))
        across, down = self._scale
        for node in root.iter("node"):
            left, top, right, bottom = map(int, node.get("bounds").replace("][", ",").strip("[]").split(","))
            edges = map(round, (left * across, top * down, right * across, bottom * down))
            node.set("bounds", "[{},{}][{},{}]".format(*edges))
            if not (self.hints or every_window):
                del node.attrib["hint"]
        return etree.tostring(root, encoding="UTF-8", xml_declaration=True, standalone=True)

    def picture(self, kind: str) -> bytes:
        self.count("screenshot")
        painted = None if self.secure or not self.awake else self.phone.screenshot()
        return _encoded(painted, self.size, self._scale, kind)

    # Input

    def touch(self, x: float, y: float, hold: float = 0) -> None:
        self.count("tap")
        point = self._on_practice_screen(x, y)
        if self.keys and self.keys.contains(x, y):
            self.count("touch on the keyboard")
        elif window := self._system_window():
            if answer := next((each.text for each in window.root.under(*point) if each.tap), None):
                self.change(asking=None, answers=[*self.answers, answer])
        elif self.awake:
            on_field = self.field_at(x, y)
            self.phone.touch(*point, hold)
            if on_field and not self.keyboard:
                self.change(keyboard="resizing")

    def swipe(self, start: tuple[float, float], end: tuple[float, float]) -> None:
        self.count("swipe")
        if self._in_app:
            self.phone.swipe(self._on_practice_screen(*start), self._on_practice_screen(*end))

    def key(self, code: int) -> None:
        self.count("key")
        if KEYS.get(code) == "back" and self.keyboard:
            self.change(keyboard=None)
        elif code in KEYS and self._in_app:
            self.phone.press(KEYS[code])

    def type(self, text: str) -> None:
        self.count("type")
        if self._in_app:
            self.phone.type(text)

    def fill(self, x: int, y: int, text: str) -> bool:
        self.count("type")
        if filled := self._in_app and self.field_at(x, y):
            self.phone.touch(*self._on_practice_screen(x, y))  # its only way to move the focus
            self.phone.type(text, replace=True)
        return filled

    def field_at(self, x: float, y: float) -> bool:
        with self.phone._now() as state:  # a dump would use up a fault that is meant for the driver
            views = System(state).windows()[-1].root.under(*self._on_practice_screen(x, y))
            return any(each.field for each in views)

    @property
    def _in_app(self) -> bool:
        return self.awake and not (self.lock or self.asking)

    @property
    def _scale(self) -> tuple[float, float]:
        """The practice phone has one layout, which is stretched over the room that the app has."""
        width, height = self.size
        room = self.keys.top if self.keyboard == "resizing" else height
        return width / SCREEN.width, room / SCREEN.height

    def _on_practice_screen(self, x: float, y: float) -> tuple[int, int]:
        across, down = self._scale
        return round(x / across), round(y / down)

    def _system_window(self) -> Window | None:
        if self.lock:
            clock = View("TextView", Bounds(100, 200, 300, 280), "clock", "9:41")
            return Window("com.android.systemui", View("FrameLayout", SCREEN, children=(clock,)))
        if self.asking:
            choices = [
                (each, ["answer"]) for each in ("While using the app", "Only this time", "Don't allow")
            ]
            package = "com.google.android.permissioncontroller"
            spec = {"package": package, "title": self.asking, "choices": choices, "button_id": "permission"}
            return widgets.dialog(spec)
        return None


@lru_cache(maxsize=4)
def _encoded(painted: bytes | None, size: tuple[int, int], scale: tuple[float, float], kind: str) -> bytes:
    screen, buffer = Image.new("RGB", size), io.BytesIO()
    if painted:
        room = round(SCREEN.width * scale[0]), round(SCREEN.height * scale[1])
        screen.paste(Image.open(io.BytesIO(painted)).resize(room))
    screen.save(buffer, kind, compress_level=1)
    return buffer.getvalue()
