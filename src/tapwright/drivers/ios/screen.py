"""Reading the screen, and finding what WebDriverAgent calls the things on it."""

import base64
import re
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple, Self

from tapwright.core.errors import DeviceError
from tapwright.core.scene import Bounds, Element, Scene
from tapwright.drivers.ios.wda import Refused, Wda
from tapwright.perception.wda_source import frame_of
from tapwright.perception.xcuitest import XcuitestProvider

BUNDLE_ID = re.compile(r"[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+")
PATIENCE = 3.0  # seconds for a keyboard or an app to come up
_PICTURES = (b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff")


class Found(NamedTuple):
    """An element in WebDriverAgent's cache, which lasts as long as the session."""

    path: str
    type: str
    label: str
    frame: Bounds

    @classmethod
    def of(cls, reply: dict[str, Any]) -> Self:
        kind = reply.get("type", "").removeprefix("XCUIElementType")
        return cls(
            f"/element/{reply['ELEMENT']}", kind, reply.get("label") or "", frame_of(reply.get("rect", {}))
        )

    def among(self, elements: list[Element]) -> Element | None:
        """The one that is most nearly in its place."""
        inside = [each for each in elements if self.frame.contains(*each.bounds.centre)]
        return max(inside, key=lambda each: each.bounds.overlap(self.frame).area, default=None)


class Screen:
    def __init__(self, wda: Wda) -> None:
        self._wda = wda

    def scene(self) -> Scene:
        """The source does not say which field has the focus, so that is asked while the keyboard is up."""
        scene = self.tree()
        if shows(scene, "keyboard") and shows(scene, "field"):
            mark_focus(scene, self.focus())
        return scene

    def tree(self) -> Scene:
        scene = XcuitestProvider().perceive(str(self._wda.call("GET", "/source")).encode(errors="replace"))
        # The source names the app's bundle only when XCTest is already tracking its process.
        return scene if BUNDLE_ID.fullmatch(scene.app) else replace(scene, app=self.front())

    def picture(self) -> bytes:
        """In pixels: two or three to each point of the scene."""
        try:
            picture = base64.b64decode(self._wda.call("GET", "/screenshot"))
        except (ValueError, TypeError):
            picture = b""
        if not picture.startswith(_PICTURES):
            raise DeviceError("WebDriverAgent's screenshot is not a picture", "Restart WebDriverAgent.")
        return picture

    def front(self) -> str:
        return str(self._wda.call("GET", "/wda/activeAppInfo")["bundleId"])

    def locked(self) -> bool:
        return bool(self._wda.call("GET", "/wda/locked"))

    def focus(self) -> Found | None:
        try:
            return Found.of(self._wda.peek("/element/active"))
        except Refused as error:
            if error.kind != "no such element":
                raise
            return None

    def every(self, kind: str) -> list[Found]:
        """All of one XCUIElement type, in view or not."""
        query = {"using": "class name", "value": f"XCUIElementType{kind}"}
        return list(map(Found.of, self._wda.act("/elements", query)))


def shows(scene: Scene, role: str) -> bool:
    return any(each.role == role for each in scene.elements)


def mark_focus(scene: Scene, focus: Found | None) -> None:
    if focus and (field := focus.among([each for each in scene.elements if each.role == "field"])):
        field.flags |= {"focused"}


def patiently() -> Iterator[None]:
    """One turn for each look at something that is on its way."""
    deadline = time.monotonic() + PATIENCE
    yield
    while time.monotonic() < deadline:
        time.sleep(0.05)
        yield
