"""WebDriverAgent's page source, as XML or JSON, read into one tree."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from lxml import etree

from tapwright.core.errors import DeviceError
from tapwright.core.scene import Bounds

XML_ROOTS = ("AppiumAUT", "XCUIElementTypeApplication")
_MAX_DEPTH = 200  # WebDriverAgent stops at 50 unless told otherwise
_RETAKE = "Take it again from WebDriverAgent's /source."
_JSON_NAMES = {"isVisible": "visible", "isEnabled": "enabled", "isAccessible": "accessible"}


@dataclass(slots=True, eq=False)
class Source:
    """One XCUIElement. Its attributes go by their names in the XML."""

    type: str  # short, as in Button
    frame: Bounds  # in points, and whole even where it is scrolled out of view
    attributes: Mapping[str, str]
    children: list["Source"]

    def __getitem__(self, name: str) -> str:
        return self.attributes.get(name, "")

    def denies(self, name: str) -> bool:
        """An attribute can be left out of the source, and then it denies nothing."""
        return self[name] in ("false", "0")

    @property
    def traits(self) -> list[str]:
        return self["traits"].split(", ")

    def walk(self) -> Iterator["Source"]:
        pending = [self]
        while pending:
            yield (each := pending.pop())
            pending += reversed(each.children)


def parse_source(raw: bytes) -> Source:
    """The application, from the source itself or from the whole reply that carried it."""
    app = _read_json(raw) if is_json(raw) else _read_xml(raw)
    if not app.frame.area:
        raise DeviceError("the screen dump holds no window", "Wake and unlock the phone.")
    return app


def is_json(raw: bytes) -> bool:
    return raw.lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"{", b"["))


def frame_of(rect: Mapping[str, Any]) -> Bounds:
    """An element that has no usable frame gets one with no area."""
    try:
        x, y, width, height = (round(float(rect[name])) for name in ("x", "y", "width", "height"))
    except (KeyError, TypeError, ValueError, OverflowError):
        return Bounds(0, 0, 0, 0)
    return Bounds(x, y, x + width, y + height)


def _read_xml(raw: bytes) -> Source:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(raw, parser)
    except etree.XMLSyntaxError as error:
        raise DeviceError(f"the screen dump is cut short or is not XML: {error.msg}", _RETAKE) from error
    if root.getroottree().docinfo.internalDTD is not None:
        raise DeviceError("this is not an iOS screen dump: it has a DOCTYPE", _RETAKE)
    if root.tag not in XML_ROOTS:
        raise DeviceError(f"this is not an iOS screen dump: its root is <{root.tag[:80]}>", _RETAKE)
    if (app := next(root.iter("XCUIElementTypeApplication"), None)) is None:
        raise DeviceError("the screen dump holds no application", _RETAKE)
    return _from_tag(app, 0)


def _from_tag(tag: etree._Element, depth: int) -> Source:
    _check_depth(depth)
    attributes: dict[Any, Any] = dict(tag.items())
    children = [_from_tag(each, depth + 1) for each in tag]
    return Source(tag.tag.removeprefix("XCUIElementType"), frame_of(attributes), attributes, children)


def _read_json(raw: bytes) -> Source:
    try:
        data = json.loads(raw)
    except (ValueError, RecursionError) as error:
        raise DeviceError(f"the screen dump is cut short or is not JSON: {error}", _RETAKE) from error
    if isinstance(data, dict) and "type" not in data:
        data = data.get("value")
    if isinstance(data, str):
        return _read_xml(data.encode(errors="replace"))
    if not (isinstance(data, dict) and data.get("type") == "Application"):
        raise DeviceError("this JSON is not WebDriverAgent's source: its root is no Application", _RETAKE)
    return _from_object(data, 0)


def _from_object(data: object, depth: int) -> Source:
    _check_depth(depth)
    if not (isinstance(data, dict) and isinstance(inner := data.get("children") or [], list)):
        raise DeviceError("the screen dump has a node that is not an element", _RETAKE)
    attributes = {
        _JSON_NAMES.get(name, str(name)): str(value).lower() if isinstance(value, bool) else _printable(value)
        for name, value in data.items()
        if isinstance(value, str | int | float)
    }
    children = [_from_object(each, depth + 1) for each in inner]
    return Source(attributes.get("type", ""), frame_of(data.get("rect", {})), attributes, children)


def _printable(value: object) -> str:
    """JSON can hold half of a surrogate pair, which no terminal or database takes."""
    return str(value).encode(errors="replace").decode()


def _check_depth(depth: int) -> None:
    if depth > _MAX_DEPTH:
        raise DeviceError(f"the screen dump is nested more than {_MAX_DEPTH} deep", _RETAKE)
