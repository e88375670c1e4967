"""A screen as a tree of Android views. Touches, the dump and the pixels all come from this one tree."""

import re
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, replace
from typing import NamedTuple

from lxml import etree

from tapwright.core.scene import Bounds
from tapwright.drivers.practice.state import Call

SCREEN = Bounds(0, 0, 400, 840)
INK, GREY, PALE, WHITE, BLUE, RED = "#1b1f27", "#687083", "#eef1f7", "#ffffff", "#2f5fe0", "#c62828"

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Scroll(NamedTuple):
    offset: int
    limit: int
    rest: int  # where it stays until it is moved


@dataclass(slots=True)
class View:
    widget: str  # a class in android.widget, or a full class name
    box: Bounds
    id: str = ""
    text: str = ""
    _: KW_ONLY
    children: tuple["View", ...] = ()
    description: str = ""
    hint: str = ""
    checked: bool | None = None
    focused: bool = False
    password: bool = False
    # Behaviour
    tap: Call | None = None
    hold: Call | None = None
    swipe: Call | None = None
    enter: Call | None = None
    field: str = ""  # the name under which its page keeps its text
    scroll: Scroll | None = None
    # Looks
    fill: str = ""
    radius: int = 0
    ink: str = INK
    size: int = 16
    bold: bool = False
    align: float = 0  # from 0, left, to 1, right
    padding: int = 0
    lines: tuple[str, ...] = ()  # what is drawn, if not its text
    icon: str = ""
    drawn: bool = False  # its children are in the pixels and not in the dump

    def walk(self) -> Iterator["View"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def under(self, x: int, y: int) -> Iterator["View"]:
        """The views at a point, topmost first."""
        if self.box.contains(x, y):
            for child in reversed(self.children):
                yield from child.under(x, y)
            yield self

    def lowered(self, pixels: int) -> "View":
        box = self.box._replace(top=self.box.top + pixels, bottom=self.box.bottom + pixels)
        return replace(self, box=box, children=tuple(each.lowered(pixels) for each in self.children))

    @property
    def labels(self) -> list[str]:
        return [word for v in self.walk() for word in (v.text, v.description, v.hint, v.field) if word]


class Window(NamedTuple):
    package: str
    root: View


def to_xml(windows: list[Window]) -> bytes:
    """What uiautomator2's server reports: every window, and of each view only the visible part."""
    root = etree.Element("hierarchy", rotation="0")
    for window in windows:
        _describe(window.root, 0, window.package, SCREEN, root)
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, standalone=True)


def _describe(view: View, index: int, package: str, clip: Bounds, parent: etree._Element) -> None:
    box = view.box.overlap(clip)
    if not box.area:
        return
    states = {
        "checkable": view.checked is not None,
        "checked": view.checked,
        "clickable": view.tap or view.field,
        "enabled": True,
        "focusable": view.tap or view.field or view.scroll,
        "focused": view.focused,
        "scrollable": view.scroll and view.scroll.limit,
        "long-clickable": view.hold or view.field,
        "password": view.password,
        "selected": False,
        "visible-to-user": True,
    }
    attributes = {
        "index": str(index),
        "text": _NOT_XML.sub(".", view.text or view.hint),
        "resource-id": f"{package}:id/{view.id}" if view.id and ":" not in view.id else view.id,
        "class": view.widget if "." in view.widget else f"android.widget.{view.widget}",
        "package": package,
        "content-desc": view.description,
        **{name: "true" if holds else "false" for name, holds in states.items()},
        "bounds": "[{},{}][{},{}]".format(*box),
        "hint": view.hint,
    }
    node = etree.SubElement(parent, "node", attributes)
    for place, child in enumerate(() if view.drawn else view.children):
        _describe(child, place, package, box, node)
