"""The Driver for the practice phone. It knows the screen only from the dump, as with a real one."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tapwright.core.errors import DeviceError, InputError, Unsupported, nearest
from tapwright.core.scene import Direction, Element, Scene
from tapwright.drivers.port import Driver, Key, Request
from tapwright.drivers.practice.apps.launcher import APPS
from tapwright.drivers.practice.phone import PracticePhone
from tapwright.perception.uiautomator import UiautomatorProvider


class PracticeDriver(Driver):
    platform = "practice"
    frame = 0  # nothing on it is animated

    def __init__(self, address: str, folder: Path) -> None:
        self.phone = PracticePhone(folder / (self.canonical(address) or "default"))
        self._seen = -1

    @classmethod
    def canonical(cls, address: str) -> str:
        if not re.fullmatch(r"[A-Za-z0-9_-]{0,64}", address):
            raise InputError(
                f'"{address}" cannot name a practice phone',
                "Use up to 64 letters, digits, - and _, as in practice:second.",
            )
        return "" if address.lower() == "default" else address.lower()

    def observe(self) -> Scene:
        self._seen = self.phone.revision  # before the dump, so that no change falls between the two
        return replace(UiautomatorProvider().perceive(self.phone.dump()), platform=self.platform)

    def screenshot(self) -> bytes:
        return self.phone.screenshot()

    def wait(self, timeout: float) -> None:
        self.phone.wait(self._seen, timeout)

    def traffic(self) -> Sequence[Request]:
        return [
            Request(state="answered" if each["status"] else "pending", **each) for each in self.phone.requests
        ]

    def apps(self) -> list[str]:
        return [app.name for app in APPS.values()]

    def identify(self, app: str) -> str:
        for package, each in APPS.items():
            if app.strip().casefold() in (package, each.name.casefold()):
                return package
        raise Unsupported(f'the practice phone has no app called "{app}"', nearest(app, self.apps()))

    def open(self, app: str, *, restart: bool, clear: bool, permissions: Sequence[str]) -> str:
        package = self.identify(app)  # its apps ask for no permission, so there is none to grant
        if clear:
            self.phone.clear(package)
        elif restart:
            self.phone.stop(package)
        self.phone.launch(package)
        return package

    def stop(self, app: str) -> None:
        self.phone.stop(self.identify(app))

    def tap(self, element: Element, *, count: int = 1, hold: float = 0) -> None:
        for _ in range(count):
            self.phone.touch(*element.point, hold)

    def type(self, element: Element, text: str) -> None:
        if element.role != "field":
            raise Unsupported(f"{element} takes no text", "Type into a field.")
        self.phone.touch(*element.point)
        if not any("focused" in each.flags and each.id == element.id for each in self.observe().elements):
            raise DeviceError(f"{element} did not take the focus", "Look at the screen again.")
        self.phone.type(text, replace=True)

    def press(self, key: Key) -> None:
        self.phone.press(key)

    def scroll(self, element: Element, direction: Direction, distance: int) -> None:
        if direction in ("left", "right"):  # the drag would swipe a row away
            raise Unsupported(f"nothing on the practice phone scrolls {direction}", "Scroll up or down.")
        box, x = element.bounds, element.point[0]
        start, sign = (box.bottom - 1, -1) if direction == "down" else (box.top, 1)
        self.phone.swipe((x, start), (x, start + sign * distance))

    def swipe(self, start: tuple[int, int], end: tuple[int, int]) -> None:
        self.phone.swipe(start, end)
