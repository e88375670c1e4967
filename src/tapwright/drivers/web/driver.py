"""The Driver port for Chromium. Each call blocks while its work runs on the driver's own event loop."""

from collections.abc import Coroutine, Sequence
from concurrent.futures import CancelledError
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar, get_args

from tapwright.core.errors import DeviceError, NotDelivered, Unsupported, nearest
from tapwright.core.loop import LoopThread
from tapwright.core.scene import Direction, Element, Scene
from tapwright.drivers.port import Driver, Key, Request
from tapwright.drivers.web import addresses

T = TypeVar("T")

_CALL_S = 10
_LOAD_S = 20


class WebDriver(Driver):
    platform = "web"

    def __init__(self, address: str, folder: Path) -> None:
        from tapwright.drivers.web.connection import Connection  # Playwright is slow to import

        self._web = Connection(self.canonical(address), folder)
        self._loop = LoopThread()
        self._closed = False
        try:
            self._loop.run(self._web.open())
        except BaseException:
            self.close(keep=False)
            raise
        self.started = self._web.started

    @classmethod
    def canonical(cls, address: str) -> str:
        return addresses.canonical(address)

    def observe(self) -> Scene:
        busy = self._web.browser.traffic.busy  # an answer that comes during the read may not be drawn yet
        scene = self._run(self._web.reader.observe(), acting=False)
        return replace(scene, busy=True) if busy or self._web.browser.traffic.busy else scene

    def screenshot(self) -> bytes:
        return self._run(self._web.reader.screenshot(), acting=False)

    def wait(self, timeout: float) -> None:
        self._web.browser.signals.changed.wait(timeout)

    def traffic(self) -> Sequence[Request]:
        return self._web.browser.traffic.requests

    def identify(self, app: str) -> str:
        return addresses.host_of(addresses.site_url(app))

    def open(self, app: str, *, restart: bool, clear: bool, permissions: Sequence[str]) -> str:
        return self._run(self._web.sites.open(app, restart, clear, permissions), longer=_LOAD_S)

    def stop(self, app: str) -> None:
        self._run(self._web.sites.stop(app))

    def tap(self, element: Element, *, count: int = 1, hold: float = 0) -> None:
        self._run(self._web.hands.tap(element, count, hold), longer=hold * count)

    def type(self, element: Element, text: str) -> None:
        self._web.browser.traffic.typed.note(text)
        self._run(self._web.hands.type(element, text))

    def choose(self, element: Element, option: str) -> None:
        self._run(self._web.hands.choose(element, option))

    def press(self, key: Key) -> None:
        if key not in get_args(Key):
            raise Unsupported(f'there is no key called "{key}"', nearest(key, get_args(Key)))
        if key in ("back", "home") and not self._web.browser.dialog:
            self._run(self._web.sites.back() if key == "back" else self._web.sites.home())
        else:
            self._run(self._web.hands.press(key))

    def scroll(self, element: Element, direction: Direction, distance: int) -> None:
        self._run(self._web.hands.scroll(element, direction, distance))

    def swipe(self, start: tuple[int, int], end: tuple[int, int]) -> None:
        self._run(self._web.hands.swipe(start, end))

    def close(self, *, keep: bool) -> None:
        if not self._closed:
            self._closed = True
            try:
                self._loop.run(self._web.close(keep=keep))
            finally:
                self._loop.close()

    def _run(self, work: Coroutine[Any, Any, T], longer: float = 0, *, acting: bool = True) -> T:
        if self._closed:
            work.close()
            raise NotDelivered("the connection to the browser is closed", "Connect again.")
        try:
            return self._loop.run(self._web.guard(work, _CALL_S + longer, acting=acting))
        except CancelledError as error:  # another thread closed us
            raise DeviceError("the connection to the browser closed", "Connect again.") from error
