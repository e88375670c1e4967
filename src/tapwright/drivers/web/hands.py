"""Touching, typing and scrolling in the front tab."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from playwright.async_api import Error

from tapwright.core.errors import DeviceError, NotDelivered, Unsupported, nearest
from tapwright.core.scene import Direction, Element
from tapwright.drivers.web import keyboard
from tapwright.drivers.web.browser import Browser
from tapwright.drivers.web.session import Gone
from tapwright.drivers.web.signals import Interrupted
from tapwright.drivers.web.tab import Tab

T = TypeVar("T")

_AIM_S = 3
_LANDING_S = 0.5
_LONG_PRESS_S = 0.5
_REST_S = 0.1
_SWIPE_STEPS = 8
_SLIDER_STEPS = 1000
_HEADINGS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


@dataclass(frozen=True)
class _Target:
    tab: Tab
    frame: str
    handle: str
    zoom: float  # screen pixels for each of the top page's

    async def do(self, function: str, *arguments: object) -> Any:
        return _accepted(await self.tab.call(self.frame, function, self.handle, *arguments))


class Hands:
    def __init__(self, browser: Browser) -> None:
        self._browser = browser

    async def tap(self, element: Element, count: int, hold: float) -> None:
        if dialog := self._browser.dialog:
            if (part := dialog.part(element)) in ("accept", "cancel"):
                await self._browser.answer(dialog, accept=part == "accept")
            return
        await self._deliver(self._tap(await self._find(element), element.point, count, hold))

    async def type(self, element: Element, text: str) -> None:
        if dialog := self._browser.dialog:
            if dialog.part(element) != "field" or "\n" in text:
                raise Unsupported("only a prompt's field takes text, and only one line")
            dialog.text = text
            self._browser.signals.notify()
            return
        await self._deliver(self._type(await self._find(element), text))

    async def choose(self, element: Element, option: str) -> None:
        await self._deliver(self._choose(await self._find(element), option))

    async def press(self, key: str) -> None:
        if dialog := self._browser.dialog:
            if key not in ("enter", "escape", "back"):
                raise Unsupported(f"a dialog does not take the {key} key", "Answer the dialog first.")
            await self._browser.answer(dialog, accept=key == "enter")
            return
        await self._deliver(keyboard.press(await self._ready(), key))

    async def scroll(self, element: Element, direction: Direction, distance: int) -> None:
        across, down = _HEADINGS[direction]
        target = await self._find(element, aim=False)
        await self._deliver(target.do("scrollList", across * distance, down * distance))

    async def swipe(self, start: tuple[int, int], end: tuple[int, int]) -> None:
        await self._deliver(self._swipe(await self._ready(), start, end))

    async def _ready(self) -> Tab:
        if self._browser.dialog:
            raise NotDelivered("a dialog covers the page", "Answer the dialog first.")
        tab = await self._browser.front()
        if tab.leaving or tab.crashed:
            raise NotDelivered("the page has crashed" if tab.crashed else "another page is loading")
        return tab

    async def _find(self, element: Element, *, aim: bool = True) -> _Target:
        """Follow its handle down through the frames, confirming in each that the point is still its own."""
        try:
            async with asyncio.timeout(_AIM_S):
                return await self._unless_dialog(self._descend(await self._ready(), element, aim))
        except (Error, Gone, Interrupted, TimeoutError) as error:
            raise NotDelivered(f"{element} cannot be reached: its page is gone or not answering") from error

    async def _descend(self, tab: Tab, element: Element, aim: bool) -> _Target:
        handles = element.handle.split("/")
        frame, placed, zoom = tab.frame, None, 0.0
        for outer, handle in zip([None, *handles], handles, strict=False):
            if outer:
                frame = await tab.frame_in(frame, outer)
            if aim:
                found = _accepted(await tab.call(frame, "aim", handle, element.point, placed), str(element))
                placed, zoom = found["placed"], zoom or found["scale"]
        return _Target(tab, frame, handles[-1], zoom)

    def _unless_dialog(self, work: Awaitable[T]) -> Awaitable[T]:
        return self._browser.signals.unless(lambda: self._browser.dialog, work)

    async def _deliver(self, action: Awaitable[object]) -> None:
        """An action that opens a dialog gets no reply until that closes, but it has plainly arrived."""
        with suppress(Interrupted):
            await self._unless_dialog(action)

    async def _tap(self, target: _Target, point: tuple[int, int], count: int, hold: float) -> None:
        tab = target.tab
        longest = (_LANDING_S + hold) * count
        if hold >= _LONG_PRESS_S:
            await tab.call(target.frame, "expectLongPress", round((hold + _AIM_S) * 1000))
        landing = asyncio.create_task(_quietly(tab.call(target.frame, "landing", count, longest * 1000)))
        try:
            await asyncio.sleep(0)  # the page listens before the finger comes down
            for _ in range(count):
                if hold:
                    await _touch(tab, "touchStart", point, target.zoom)
                    await asyncio.sleep(hold)
                    await _touch(tab, "touchEnd")
                else:
                    await asyncio.gather(
                        _touch(tab, "touchStart", point, target.zoom), _touch(tab, "touchEnd")
                    )
            await asyncio.wait([landing], timeout=longest)
        except Error:
            if not tab.page.is_closed():  # as a button in a pop-up may do to it
                raise
        finally:
            landing.cancel()

    async def _swipe(self, tab: Tab, start: tuple[int, int], end: tuple[int, int]) -> None:
        zoom = (await tab.send("Page.getLayoutMetrics"))["cssVisualViewport"]["scale"]
        await _touch(tab, "touchStart", start, zoom)
        for step in range(1, _SWIPE_STEPS + 1):
            x, y = (a + (b - a) * step / _SWIPE_STEPS for a, b in zip(start, end, strict=True))
            await _touch(tab, "touchMove", (x, y), zoom)
        await asyncio.sleep(_REST_S)  # else it is a fling, which the next tap would only stop
        await _touch(tab, "touchEnd")

    async def _type(self, target: _Target, text: str) -> None:
        if (await target.do("beginTyping", text)).get("keyboard"):
            await keyboard.replace_selection(target.tab, text)

    async def _choose(self, target: _Target, option: str) -> None:
        result = await target.do("choose", option)
        if "choices" in result:
            raise Unsupported(f'there is no option "{option}"', nearest(option, result["choices"]))
        if result.get("keyboard"):
            await self._slide(target, float(option))

    async def _slide(self, target: _Target, wanted: float) -> None:
        """A slider that a script draws is moved by its arrow keys, for as long as they bring it nearer."""
        value = await target.tab.call(target.frame, "sliderValue", target.handle)
        for _ in range(_SLIDER_STEPS):
            if value == wanted:
                return
            await keyboard.press(target.tab, "right" if wanted > value else "left")
            before, value = value, await target.tab.call(target.frame, "sliderValue", target.handle)
            if abs(wanted - value) >= abs(wanted - before):
                break
        raise DeviceError(f"the slider stopped at {value:g}, not {wanted:g}", "Choose one of its steps.")


def _accepted(result: dict[str, Any], what: str = "the element") -> dict[str, Any]:
    if "missed" in result:
        raise NotDelivered(f"{what} cannot be reached: {result['missed']}")
    if "refused" in result:
        raise Unsupported(result["refused"], result["hint"])
    return result


async def _touch(tab: Tab, kind: str, point: tuple[float, float] | None = None, zoom: float = 1) -> None:
    fingers = [{"x": point[0] / zoom, "y": point[1] / zoom}] if point else []
    await tab.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})


async def _quietly(call: Awaitable[object]) -> None:
    with suppress(Error, Gone):
        await call
