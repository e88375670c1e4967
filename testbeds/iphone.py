"""What iOS does with a touch or a key, in front of the practice phone."""

import io
import re

from PIL import Image

from tapwright.core.scene import Bounds
from tapwright.drivers.practice.phone import PracticePhone
from tapwright.drivers.practice.system import System
from tapwright.drivers.practice.view import SCREEN
from testbeds import ios_screen
from testbeds.ios_screen import BUNDLES, FIELDS, SCALE, SPRINGBOARD, Layout, Widget

Point = tuple[int, int]

PAGE = "com.example.page"
_KEYS = {"\n": "enter", "\t": "tab", "\b": "backspace"}
_PACKAGES = {bundle: package for package, bundle in BUNDLES.items()}
_EDGE = 20  # a swipe from this near the left edge goes back


class Iphone:
    def __init__(self, phone: PracticePhone) -> None:
        self.phone = phone
        self.locked = False
        self.keyboard_can_hide = False  # an iPad's can
        self.links: dict[str, str] = {}  # the bundle that opens each URL scheme
        self.answers: list[str] = []  # to system alerts
        self.touched: list[str] = []  # the labels of what touches on a page or on the keyboard have hit
        self._alert: Widget | None = None
        self._page: Widget | None = None
        self._keyboard_hidden = False

    # Set-up

    def ask(self, title: str, *buttons: str) -> None:
        """Put up a system alert, which belongs to SpringBoard and not to the app."""
        self._alert = ios_screen.alert(title, list(buttons))

    def show(self, *widgets: Widget, screen: Bounds = SCREEN) -> None:
        """Bring to the front a page of controls that the practice phone lacks. It ignores the keyboard."""
        self._page = Widget("Window", screen, children=list(widgets))

    # Output

    def front(self) -> tuple[Widget, str]:
        """The active application and its bundle id."""
        if self._alert:
            window = Widget("Window", SCREEN, children=[self._alert])
            return Widget("Application", SCREEN, " ", children=[window]), SPRINGBOARD
        if page := self._page:
            typing = not self._keyboard_hidden and any(each.focused for each in page.walk())
            windows = [page, *[ios_screen.keyboard(page.frame)] * typing]
            return Widget("Application", page.frame, "Page", children=windows), PAGE
        layout = self._layout()
        return layout.application(), layout.bundle

    def focus(self) -> Widget | None:
        return next((each for each in self.front()[0].walk() if each.focused), None)

    def screenshot(self) -> bytes:
        if self._page:
            image = Image.new("RGB", self._page.frame[2:], "white")
        else:
            image = self._layout().picture(self.phone.screenshot())
        png = io.BytesIO()
        image.resize((image.width * SCALE, image.height * SCALE), Image.Resampling.NEAREST).save(
            png, "PNG", compress_level=1
        )
        return png.getvalue()

    # Input

    def touch(self, point: Point, hold: float = 0) -> None:
        app, _ = self.front()
        window, *keyboard = app.children
        hit = window.at(*point) or window
        if keyboard and keyboard[0].children[0].frame.contains(*point):
            self.touched.append("the keyboard")
        elif self._alert:
            if hit.type == "Button":
                self.answers.append(hit.label)
                self._alert = None
        elif self._page:
            self.touched.append(hit.label)
            if hit.type in FIELDS:
                for each in window.walk():
                    each.focused = each is hit
        elif hit.label == "Cancel" and any(each.type == "Sheet" for each in window.children):
            self.phone.press("escape")
        else:
            self.phone.touch(*self._layout().on_the_phone(*point), hold)
        self._keyboard_hidden &= hit.type not in FIELDS

    def drag(self, start: Point, end: Point, *, fling: bool) -> None:
        app, _ = self.front()
        if start[0] < _EDGE and end[0] > app.frame.centre[0]:
            bars = (each for each in app.walk() if each.type == "NavigationBar")
            if self._page:
                self._page = None
            elif any(item.frame.left == 0 for bar in bars for item in bar.children):
                self.phone.press("back")
        elif not (self._page or self._alert):
            x, y = self._layout().on_the_phone(*start)
            self.phone.swipe((x, y), (end[0], y + (end[1] - start[1]) * (2 if fling else 1)))

    def type(self, text: str) -> None:
        if self._page and (field := self.focus()):
            field.value += text
            return
        for part in filter(None, re.split("([\n\t\b])", text)):
            self.phone.press(_KEYS[part]) if part in _KEYS else self.phone.type(part)

    def clear(self, field: Widget) -> None:
        if self._page:
            field.value = ""
        else:
            self.type("\b" * len(field.value))

    def hide_keyboard(self) -> bool:
        self._keyboard_hidden = self.keyboard_can_hide
        return len(self.front()[0].children) == 1

    def launch(self, bundle: str) -> bool:
        if self.locked or bundle not in _PACKAGES:
            return False
        self._page = None
        self.phone.launch(_PACKAGES[bundle])
        return True

    def terminate(self, bundle: str) -> bool:
        if bundle in _PACKAGES:
            self.phone.stop(_PACKAGES[bundle])
        return bundle in _PACKAGES

    def home(self) -> None:
        self._page = None
        self.phone.press("home")

    def _layout(self) -> Layout:
        with self.phone._now() as state:  # its views, since iOS gives whole frames and a dump does not
            return Layout(System(state).windows(), keyboard_hidden=self._keyboard_hidden)
