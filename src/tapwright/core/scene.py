"""What is on a screen, in the same terms for every platform."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

Role = Literal[
    "button", "link", "field", "switch", "checkbox", "radio", "select", "slider", "tab", "option",
    "text", "heading", "image", "canvas", "row", "list", "dialog", "alert", "keyboard",
]  # fmt: skip
TOGGLES = frozenset({"switch", "checkbox", "radio"})
CONTROLS = TOGGLES | {"button", "link", "field", "select", "slider", "tab", "option"}

Direction = Literal["up", "down", "left", "right"]

Flag = Literal[
    "tappable",  # reacts to a touch, itself or as part of a control
    "disabled",
    "checked",
    "selected",
    "focused",
    "expanded",
    "password",  # its value is a row of bullets, one for each character
    "invalid",  # the app marks it as wrong: a rejected field, an error message
    "submits",  # touching it, or filling it in, is known to send a form
    "row",  # one of a list's rows or cards
    "borrowed",  # its label is that of a child or a neighbour
    "clipped",  # part of it is scrolled out of view
    "more_up",  # a list that can be scrolled this way
    "more_down",
    "more_left",
    "more_right",
]


class Bounds(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def area(self) -> int:
        return max(self.width, 0) * max(self.height, 0)

    @property
    def centre(self) -> tuple[int, int]:
        return (self.left + self.right) // 2, (self.top + self.bottom) // 2

    def contains(self, x: int, y: int) -> bool:
        return self.left <= x < self.right and self.top <= y < self.bottom

    def overlap(self, other: "Bounds") -> "Bounds":
        """What the two share. It has no area if they are apart."""
        return Bounds(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def level_with(self, other: "Bounds") -> bool:
        """Whether the two stand side by side on one line."""
        return self.top <= other.centre[1] < self.bottom or other.top <= self.centre[1] < other.bottom


@dataclass(slots=True)
class Element:
    ref: int  # its place in the scene's elements
    role: Role
    label: str
    bounds: Bounds  # the part that is on screen
    point: tuple[int, int]  # where a touch reaches this element and no other
    parent: int | None = None
    flags: frozenset[Flag] = frozenset()
    value: str | None = None  # a field's text, a select's choice
    hint: str = ""
    aliases: tuple[str, ...] = ()  # other names that it answers to
    id: str = ""
    options: tuple[str, ...] = ()
    offset: int | None = None  # how far down a list is scrolled, where the device says
    serial: int = 0  # grows with the time at which it first showed this text; 0 where unknown
    pixels: int = 0  # of a canvas: a digest of what is drawn on it
    handle: str = ""  # the driver's own way back to it

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.label, self.hint, *self.aliases)))

    @property
    def shown(self) -> str:
        """What a person reads there."""
        return self.label if self.value is None else self.value

    @property
    def content(self) -> tuple[str, str, str | None, frozenset[Flag]]:
        """What it says and the state that it is in, whatever its place or focus."""
        return self.role, self.label, self.value, self.flags & _STATES

    def __str__(self) -> str:
        return f'{self.role} "{self.label}"' if self.label else self.role

    def to_dict(self) -> dict[str, Any]:
        """Less what is at its default, which keeps the journal small."""
        data = {name: value for name, default in _DEFAULTS if (value := getattr(self, name)) != default}
        return data | {"flags": sorted(self.flags)}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        return cls(**data | {name: shape(data[name]) for name, shape in _SHAPES.items() if name in data})


_STATES: frozenset[Flag] = frozenset({"disabled", "checked", "selected", "expanded", "invalid"})
_COUNTS = re.compile(r"\(\d+\)|\d\d?:\d\d(:\d\d)?|^\d+$")  # "Inbox (3)", a clock, a badge
_DIGITS = re.compile(r"[\d()]")
_DEFAULTS = tuple((field.name, field.default) for field in fields(Element))
_SHAPES: dict[str, Callable[[Any], Any]] = {
    "bounds": Bounds._make,
    "point": tuple,
    "flags": frozenset,
    "aliases": tuple,
    "options": tuple,
}


@dataclass(frozen=True)
class Scene:
    """One look at the screen: only what a person could see, in reading order, parents first."""

    platform: str
    app: str  # a package, a bundle id or a site's host
    size: tuple[int, int]
    elements: tuple[Element, ...]
    location: str = ""  # where in the app, if the device says: a URL, an activity
    serial: int = 0  # whatever existed at this look, in view or not, has a serial no higher
    loading: bool = False  # the screen is still being built, so it proves no absence
    busy: bool = False  # nor does one whose content has been asked for and has yet to come
    partial: bool = False  # nor does one that has drawn words that could not be read

    def ancestors(self, element: Element) -> Iterator[Element]:
        """From its parent outward."""
        while element.parent is not None:
            element = self.elements[element.parent]
            yield element

    def inside(self, element: Element) -> Iterator[Element]:
        """Its descendants, which follow it directly."""
        for ref in range(element.ref + 1, len(self.elements)):
            other = self.elements[ref]
            if other.parent is None or other.parent < element.ref:
                return
            yield other

    def rows_of(self, element: Element) -> list[Element]:
        """The rows and cards that it is or sits in, innermost first."""
        return [each for each in (element, *self.ancestors(element)) if "row" in each.flags]

    def list_of(self, element: Element) -> Element | None:
        return next((each for each in self.ancestors(element) if each.role == "list"), None)

    @cached_property
    def top_line(self) -> list[Element]:
        """What stands level with the topmost words: a title, and the buttons beside it."""
        holders = {each.parent for each in self.elements}
        words = [each for each in self.elements if each.label and each.ref not in holders]
        topmost = min(words, key=lambda each: each.bounds.top, default=None)
        return [each for each in words if topmost and each.bounds.level_with(topmost.bounds)]

    @cached_property
    def title(self) -> str:
        """In a chat, who it is with. Where the title is itself a button, the whole top line stands for it."""
        plain = [each for each in self.top_line if each.role in ("text", "heading")]
        return " ".join(each.label for each in plain[:1] or self.top_line)

    @cached_property
    def place(self) -> tuple[str, str, str]:
        """The app, the location and the title, less its counts. A title that scrolls away is left out."""
        worded = any(each.role in ("text", "heading") for each in self.top_line)
        title = (_COUNTS if worded else _DIGITS).sub("", self.title).strip()
        return self.app, self.location, "" if any(map(self.list_of, self.top_line)) else title

    @property
    def shows_all(self) -> bool:
        """Whether what it does not show is known not to be there."""
        return self.readable and not (self.busy or self.partial)

    @property
    def readable(self) -> bool:
        return not self.loading and any(each.label or each.value for each in self.elements)

    @cached_property
    def content(self) -> tuple[Any, ...]:
        """Equal for two scenes that say the same."""
        return self.app, self.location, *(each.content for each in self.elements)

    @cached_property
    def layout(self) -> tuple[Any, ...]:
        """Equal for two scenes that say the same in the same places."""
        return self.content, *((each.bounds, each.offset, each.pixels) for each in self.elements)

    def text_of(self, element: Element) -> str:
        """What a person reads there; for a row, all of it."""
        if element.value is None and "borrowed" in element.flags:
            parts = [
                each.shown for each in self.inside(element) if each.value or "borrowed" not in each.flags
            ]
            return " ".join(filter(None, parts)) or element.label
        return element.shown

    def to_dict(self) -> dict[str, Any]:
        data = {field.name: getattr(self, field.name) for field in fields(self)}
        return data | {"elements": [each.to_dict() for each in self.elements]}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        rebuilt: dict[str, Any] = {
            "size": tuple(data["size"]),
            "elements": tuple(map(Element.from_dict, data["elements"])),
        }
        return cls(**data | rebuilt)
