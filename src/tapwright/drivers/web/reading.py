"""Looking at the front tab: its scene, with its frames set in, and its pixels."""

import asyncio
import base64
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from playwright.async_api import Error

from tapwright.core.errors import DeviceError
from tapwright.core.scene import Scene
from tapwright.drivers.web.addresses import host_of
from tapwright.drivers.web.browser import Browser
from tapwright.drivers.web.chromium import SCREEN
from tapwright.drivers.web.session import Gone
from tapwright.drivers.web.signals import Interrupted
from tapwright.drivers.web.tab import Tab
from tapwright.perception.dom import DomProvider

Raw = dict[str, Any]

_PATIENCE_S = 1  # how long a read waits for a page that is on its way, before it says "loading"
_FRAME_S = 1
_SHOT_S = 1.5
_RETRY_S = 0.05
_JPEG = {"format": "jpeg", "quality": 70, "optimizeForSpeed": True}


class Reader:
    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self._signals = browser.signals
        self._serial = 0
        self._last: tuple[str | None, Scene | None] = None, None
        self._camera = asyncio.Lock()

    async def observe(self) -> Scene:
        seen = await self._look()
        if isinstance(seen, Scene):
            return seen
        self._serial = max(self._serial, seen["serial"])
        scene = DomProvider().perceive(seen | {"app": host_of(seen["url"]), "serial": self._serial})
        # A page can vouch that it has not changed, though not that its frames have not.
        self._last = (
            (seen.get("edition"), scene) if not (seen.get("frames") or scene.loading) else (None, None)
        )
        return scene

    async def screenshot(self) -> bytes:
        """A capture that a navigation overtakes fails or never returns, so it is taken again."""
        async with self._camera:
            while not self._browser.dialog:
                with suppress(Error, TimeoutError, Interrupted):
                    tab = await self._front()
                    shot = asyncio.wait_for(tab.send("Page.captureScreenshot", _JPEG), _SHOT_S)
                    return base64.b64decode((await self._signals.unless(self._blocked, shot))["data"])
                await asyncio.sleep(_RETRY_S)
        raise DeviceError(
            "the browser draws nothing while a native dialog is open", "Answer the dialog first."
        )

    def _blocked(self) -> bool:
        return self._browser.dialog is not None

    async def _front(self) -> Tab:
        tab = await self._signals.unless(self._blocked, self._browser.front())
        if tab.crashed:
            raise DeviceError("the page has crashed", "Open it again with restart.")
        return tab

    async def _look(self) -> Raw | Scene:
        clock = asyncio.get_running_loop().time
        deadline = clock() + _PATIENCE_S
        while True:
            self._signals.changed.clear()
            if dialog := self._browser.dialog:
                return dialog.read()
            with suppress(Interrupted):
                tab = await self._front()
                late = clock() > deadline
                if tab.leaving and late:
                    return {"nodes": [], "size": SCREEN, "url": tab.url, "serial": 0, "loading": True}
                if not tab.leaving and (late or not tab.parsing) and (raw := await self._try(tab, late=late)):
                    return raw
            await self._signals.until(self._signals.changed.is_set, _RETRY_S)

    async def _try(self, tab: Tab, *, late: bool) -> Raw | Scene | None:
        """The last scene if that still stands. None if the document went away under the read."""
        edition, scene = self._last
        try:
            read = self._read(tab, tab.frame, None, edition)
            raw = await self._signals.unless(lambda: self._blocked() or tab.leaving or tab.crashed, read)
            # Any client that leaves a browser without a keeper takes the emulation with it.
            if raw and abs(raw["size"][0] - SCREEN[0]) > 1 and not late and await tab.emulate():
                return None
        except (Error, Gone):
            if late and not tab.leaving:
                raise
            return None
        if tab.leaving:
            return None
        return scene if not raw else raw | ({} if host_of(raw["url"]) else {"url": tab.url})

    async def _read(self, tab: Tab, frame: str, placed: Raw | None, known: str | None = None) -> Raw:
        raw: Raw = await tab.call(frame, "read", placed, self._serial, known) or {}
        if raw.get("frames"):
            holes = {node["handle"]: node for node in _every(raw["nodes"]) if node.pop("frame", False)}
            await asyncio.gather(
                *(self._set_in(tab, frame, placed, raw, holes.get(each[0]), *each) for each in raw["frames"])
            )
        return raw

    async def _set_in(
        self, tab: Tab, frame: str, placed: Raw | None, raw: Raw, hole: Raw | None, handle: str, place: Raw
    ) -> None:
        """Read an <iframe> into its hole. One out of view has none, and is read only for its serials."""
        with suppress(Error, Gone, TimeoutError):  # a frame that is loading or hung leaves the rest readable
            async with asyncio.timeout(_FRAME_S):
                inner = await self._read(tab, await tab.frame_in(frame, handle), place)
                raw["serial"] = max(raw["serial"], inner["serial"])
                if hole is None:
                    return
                nodes = list(_every(inner["nodes"]))
                points = [node.get("point") or hole.get("point") for node in nodes]
                clear = await tab.call(frame, "uncovered", handle, points, placed)
            for node, shows in zip(nodes, clear, strict=True):
                node["handle"], node["covered"] = f"{handle}/{node['handle']}", not shows
            hole["children"] = _uncovered(inner["nodes"])


def _every(nodes: list[Raw]) -> Iterator[Raw]:
    for node in nodes:
        yield node
        yield from _every(node["children"])


def _uncovered(nodes: list[Raw]) -> list[Raw]:
    for node in nodes:
        node["children"] = _uncovered(node["children"])
    return [node for node in nodes if not node.pop("covered") or node["children"]]
