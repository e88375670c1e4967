"""The Driver for the practice phone. It knows the screen only from the dump, as with a real one."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tapwright.core.errors import DeviceError, Unsupported, nearest
from tapwright.core.scene import Direction, Element, Scene
from tapwright.drivers.port import Driver, Key, Request
from tapwright.drivers.practice.apps.launcher import APPS
from tapwright.drivers.practice.phone import PracticePhone, folder_name
from tapwright.perception.uiautomator import UiautomatorProvider


class PracticeDriver(Driver):
    platform = "practice"
    frame: float = 0  # except while something slides

    def __init__(self, address: str, folder: Path) -> None:
        self.phone = PracticePhone(folder / folder_name(address))
        self._seen = -1  # the revisions at the last look and at the start of the last action
        self._began = self.phone.revision

    @classmethod
    def canonical(cls, address: str) -> str:
        return "" if (name := folder_name(address)) == folder_name("") else name

    def observe(self) -> Scene:
        self._seen = self.phone.revision  # before the dump, so that no change falls between the two
        self.frame = Driver.frame if self.phone.moving else 0
        return replace(UiautomatorProvider().perceive(self.phone.dump()), platform=self.platform)

    def screenshot(self) -> bytes:
        return self.phone.screenshot()

    def wait(self, timeout: float) -> None:
        self.phone.wait(self._seen, timeout)

    def traffic(self) -> Sequence[Request]:
        return [
            Request(each["method"], each["url"], "answered" if each["status"] else "pending", each["status"])
            for each in self.phone.requests
            if each["revision"] >= self._began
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
        phone = self._begin()
        if clear:
            phone.clear(package)
        elif restart:
            phone.stop(package)
        phone.launch(package)
        return package

    def stop(self, app: str) -> None:
        self._begin().stop(self.identify(app))

    def tap(self, element: Element, *, count: int = 1, hold: float = 0) -> None:
        phone = self._begin()
        for _ in range(count):
            phone.touch(*element.point, hold)

    def type(self, element: Element, text: str) -> None:
        if element.role != "field":
            raise Unsupported(f"{element} takes no text", "Type into a field.")
        self._begin().touch(*element.point)
        if not any("focused" in each.flags and each.id == element.id for each in self.observe().elements):
            raise DeviceError(f"{element} did not take the focus", "Look at the screen again.")
        self.phone.type(text, replace=True)

    def press(self, key: Key) -> None:
        self._begin().press(key)

    def scroll(self, element: Element, direction: Direction, distance: int) -> None:
        if direction in ("left", "right"):  # the drag would swipe a row away
            raise Unsupported(f"nothing on the practice phone scrolls {direction}", "Scroll up or down.")
        box, x = element.bounds, element.point[0]
        start, sign = (box.bottom - 1, -1) if direction == "down" else (box.top, 1)
        self._begin().swipe((x, start), (x, start + sign * distance))

    def swipe(self, start: tuple[int, int], end: tuple[int, int]) -> None:
        self._begin().swipe(start, end)

    def _begin(self) -> PracticePhone:
        self._began = self.phone.revision
        return self.phone
