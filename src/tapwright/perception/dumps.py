"""A saved dump as a Scene, whichever platform and tool it is from."""

import io
from pathlib import Path

from lxml import etree

from tapwright.core.errors import DeviceError, InputError
from tapwright.core.scene import Scene
from tapwright.perception.provider import PerceptionProvider
from tapwright.perception.uiautomator import UiautomatorProvider
from tapwright.perception.wda_source import XML_ROOTS, is_json
from tapwright.perception.xcuitest import XcuitestProvider

MAX_BYTES = 20_000_000
_REMEDY = "Give a whole dump: Android's from `uiautomator dump`, or iOS's from WebDriverAgent's /source."


def read_dump(path: Path) -> Scene:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
        if len(raw) > MAX_BYTES:
            raise InputError(f"{path} is larger than {MAX_BYTES:,} bytes", "Give the dump of one screen.")
        return _provider(raw).perceive(raw)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}", "Check the path.") from None
    except DeviceError as error:
        raise InputError(f"{path}: {error.cause}", _REMEDY) from None


def _provider(raw: bytes) -> PerceptionProvider[bytes]:
    if is_json(raw) or (root := _root(raw)) in XML_ROOTS:
        return XcuitestProvider()
    if root == "hierarchy":
        return UiautomatorProvider()
    raise DeviceError(f"this is not an Android or iOS screen dump: its root is <{root[:80]}>")


def _root(raw: bytes) -> str:
    try:
        _, root = next(etree.iterparse(io.BytesIO(raw), ("start",), resolve_entities=False, no_network=True))
    except etree.XMLSyntaxError as error:
        raise DeviceError("this is not a screen dump: it does not begin as XML or JSON does") from error
    return str(root.tag)
