"""The practice phone's screen as XCTest would show it on an iPhone, with a keyboard."""

import io
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, field

from lxml import etree
from PIL import Image

from tapwright.core.scene import Bounds
from tapwright.drivers.practice.apps.launcher import APPS
from tapwright.drivers.practice.view import SCREEN, View, Window
from tapwright.drivers.practice.widgets import BODY

SCALE = 2  # pixels to a point
SPRINGBOARD = "com.apple.springboard"
# The apps that an iPhone has too go by Apple's ids. Shop is somebody else's, as it would be there.
BUNDLES = {package: package for package in APPS} | {
    "dev.tapwright.launcher": SPRINGBOARD,
    "dev.tapwright.messages": "com.apple.MobileSMS",
    "dev.tapwright.calendar": "com.apple.mobilecal",
    "dev.tapwright.settings": "com.apple.Preferences",
}
FIELDS = ("TextField", "SecureTextField", "SearchField", "TextView")
KEYBOARD = 260  # its height
_FOOT = 680  # what an app has below this line rides up on the keyboard
_TYPES = {
    "TextView": "StaticText", "Button": "Button", "ImageButton": "Button", "CheckedTextView": "Button",
    "ImageView": "Image", "Switch": "Switch", "CheckBox": "Switch", "Spinner": "PopUpButton",
    "ScrollView": "ScrollView", "RecyclerView": "CollectionView", "EditText": "TextField",
}  # fmt: skip


@dataclass(eq=False)
class Widget:
    type: str
    frame: Bounds
    label: str = ""
    value: str = ""
    _: KW_ONLY
    identifier: str = ""
    placeholder: str = ""
    visible: bool = True
    focused: bool = False
    children: list["Widget"] = field(default_factory=list)

    def walk(self) -> Iterator["Widget"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def at(self, x: int, y: int) -> "Widget | None":
        """The last one drawn there."""
        return next((w for w in reversed([*self.walk()]) if w.visible and w.frame.contains(x, y)), None)

    @property
    def rect(self) -> dict[str, int]:
        box = self.frame
        return {"x": box.left, "y": box.top, "width": box.width, "height": box.height}

    @property
    def reported_value(self) -> str:
        """As in XCUIElement+FBWebDriverAttributes.m."""
        value = "•" * len(self.value) if self.type == "SecureTextField" else self.value
        return value or (self.label if self.type == "StaticText" else self.placeholder)


def to_xml(app: Widget, bundle: str | None) -> str:
    """As in FBXPath.m, which leaves out what is nil and says nothing of the focus."""

    def tag(widget: Widget, index: int) -> etree._Element:
        attributes = {
            "type": f"XCUIElementType{widget.type}",
            "value": widget.reported_value,
            "name": widget.identifier or widget.label,
            "label": widget.label,
            "enabled": "true",
            "visible": str(widget.visible).lower(),
            "accessible": str(bool(widget.label and not widget.children)).lower(),
            **{name: str(number) for name, number in widget.rect.items()},
            "index": str(index),
            "placeholderValue": widget.placeholder,
        }
        made = etree.Element(attributes["type"], {name: text for name, text in attributes.items() if text})
        made.extend(tag(child, place) for place, child in enumerate(widget.children))
        return made

    root = tag(app, 0)
    if bundle:
        root.attrib.update({"processId": "4242", "bundleId": bundle})
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + etree.tostring(root, encoding="unicode")


def keyboard(screen: Bounds) -> Widget:
    """In a window of its own. Its strip of suggestions lies outside the Keyboard element."""
    whole = screen._replace(top=screen.bottom - KEYBOARD)
    strip = Widget("Other", whole._replace(bottom=whole.top + 44), identifier="SystemInputAssistantView")
    top = strip.frame.bottom
    keys = [Widget("Key", Bounds(40 * n, top, 40 * n + 40, top + 54), c) for n, c in enumerate("qwertyuiop")]
    board = Widget("Keyboard", whole._replace(top=top, bottom=whole.bottom - 40), children=keys)
    return Widget("Window", screen, children=[Widget("Other", whole, children=[strip, board])])


def alert(title: str, buttons: list[str]) -> Widget:
    rows = [Widget("Button", Bounds(65, 400 + 44 * n, 335, 444 + 44 * n), b) for n, b in enumerate(buttons)]
    box = Bounds(65, 320, 335, rows[-1].frame.bottom)
    words = Widget("StaticText", Bounds(81, 340, 319, 380), title)
    parts = [
        Widget("ScrollView", box._replace(bottom=400), children=[words]),
        Widget("ScrollView", box._replace(top=400), children=rows),
    ]
    return Widget("Alert", box, title, children=parts)


class Layout:
    """One moment of the practice phone. While the keyboard is up, the app makes room for it."""

    def __init__(self, windows: list[Window], *, keyboard_hidden: bool) -> None:
        _, self._app, *self._dialogs = windows
        views = list(self._app.root.walk())
        self.bundle = BUNDLES[self._app.package]
        self.typing = not (keyboard_hidden or self._dialogs) and any(each.focused for each in views)
        self._lift = KEYBOARD if self.typing else 0
        last_row = max((row.box.bottom for each in views if each.scroll for row in each.children), default=0)
        self._push = max(0, min(self._lift, last_row - (_FOOT - self._lift)))  # keeps a chat's end in view

    def application(self) -> Widget:
        name = APPS[self._app.package].name
        window = Widget("Window", SCREEN, children=[self._widget(self._app.root, None, SCREEN)])
        window.children += (self._dialog(each.root) for each in self._dialogs)
        return Widget("Application", SCREEN, name, children=[window, *[keyboard(SCREEN)] * self.typing])

    def on_the_phone(self, x: int, y: int) -> tuple[int, int]:
        return x, y + (0 if y < BODY.top else self._push if y < _FOOT - self._lift else self._lift)

    def picture(self, png: bytes) -> Image.Image:
        flat = Image.open(io.BytesIO(png))
        image, width = flat.copy(), SCREEN.right
        if self.typing:
            image.paste(flat.crop((0, BODY.top + self._push, width, SCREEN.bottom)), (0, BODY.top))
            image.paste(flat.crop((0, _FOOT, width, SCREEN.bottom)), (0, _FOOT - KEYBOARD))
            image.paste("#d1d4db", (0, SCREEN.bottom - KEYBOARD, width, SCREEN.bottom))
        return image

    def _widget(self, view: View, holder: View | None, clip: Bounds, shift: int | None = None) -> Widget:
        kind = _TYPES.get(view.widget.rpartition(".")[2], "Other")
        up = shift if shift is not None else self._lift if view.box.top >= _FOOT else 0
        frame = view.box._replace(top=view.box.top - up, bottom=view.box.bottom - up)
        made = Widget(kind, frame, view.text or view.description, identifier=view.id.rpartition("/")[2])
        if kind in ("CollectionView", "ScrollView"):  # it runs on under the navigation bar
            clip = made.frame = frame._replace(top=0, bottom=frame.bottom - self._lift)
            shift = self._push
        made.visible = bool(frame.overlap(clip).area)
        made.children = [self._widget(each, view, clip, shift) for each in view.children]
        words = [each.label for each in made.walk() if each.type == "StaticText"]
        if holder and holder.scroll:
            made.type, made.label = "Cell", ", ".join(words)
        elif view.id == "toolbar":
            made.type = "NavigationBar"
        elif view.id == "icon":
            made.type, made.label, made.identifier, made.children = "Icon", words[0], words[0], []
        elif view.icon == "back":  # named for the screen that it leads to
            made.frame, made.label = frame._replace(left=0), APPS[self._app.package].name
        elif view.field:
            made.type = "SecureTextField" if view.password else "TextField"
            made.label, made.value, made.placeholder, made.focused = "", view.text, view.hint, view.focused
        elif view.checked is not None:
            made.value = "1" if view.checked else "0" * (kind == "Switch")
        elif kind == "PopUpButton":
            made.value, made.children = words[0], []
        return made

    def _dialog(self, root: View) -> Widget:
        """A list of choices is an action sheet, which has a Cancel button."""
        body, bottom = self._widget(root, None, SCREEN), root.box.bottom
        if not any(each.checked is not None for each in root.walk()):
            return Widget("Alert", root.box, children=[body])
        cancel = Widget("Button", root.box._replace(top=bottom + 8, bottom=bottom + 52), "Cancel")
        return Widget("Sheet", root.box._replace(bottom=cancel.frame.bottom), children=[body, cancel])
