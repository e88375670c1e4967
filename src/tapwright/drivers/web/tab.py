"""One tab: its sessions, its frames, and whether it is between two documents."""

import asyncio
import math
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from playwright.async_api import Error, Frame, Page

from tapwright.drivers.web.chromium import Commands
from tapwright.drivers.web.session import Gone, Session
from tapwright.drivers.web.signals import Signals
from tapwright.drivers.web.traffic import Traffic

_REQUESTED_S = 0.5  # a navigation that the page asks for starts by then, unless a script cancels it
_POPUP_S = 2
_OUTGOING = ("Network.requestWillBeSent", "Network.webSocketFrameSent")
_NEWS = frozenset({
    "Runtime.bindingCalled", "Runtime.executionContextCreated", "Page.frameNavigated", "Page.windowOpen",
    "Page.navigatedWithinDocument", "Page.frameStartedNavigating", "Page.frameRequestedNavigation",
    "Page.domContentEventFired", "Page.frameStoppedLoading", "Inspector.targetCrashed",
})  # fmt: skip


class Tab:
    def __init__(self, page: Page, signals: Signals, traffic: Traffic, emulation: Commands) -> None:
        self.page = page
        self.url = page.url  # on an error page, the one that could not be reached
        self.frame = ""  # the top frame's id
        self.opened = "", ""  # the host that it was last sent to, and the one that it landed on
        self.arrivals = 0  # how often its URL was set
        self.failed = False  # it shows the browser's error page
        self.crashed = False
        self.parsing = False
        self.in_front: Callable[[], bool] = lambda: True
        self._leaving_until = 0.0
        self._popup_until = 0.0
        self._emulation = emulation
        self._signals = signals
        self._traffic = traffic
        self._remote: dict[Frame, Session] = {}
        self._frames: dict[str, str] = {}  # by the handle of their <iframe>

    async def start(self) -> None:
        self.session = Session(await self.page.context.new_cdp_session(self.page), self._hear)
        self.send = self.session.send
        tree, *_ = await asyncio.gather(self.send("Page.getFrameTree"), self.session.start(), self.emulate())
        self._arrive(tree["frameTree"]["frame"])

    async def emulate(self) -> bool:
        """Make it a phone, unless a keeper does. Returns whether there was anything to do."""
        if self._emulation:
            afresh = [("Emulation.clearDeviceMetricsOverride", {}), *self._emulation]
            await asyncio.gather(*(self.send(*each) for each in afresh))
        return bool(self._emulation)

    @property
    def leaving(self) -> bool:
        """What shows now is about to be replaced, by another document or another tab."""
        until = max(self._leaving_until, self._popup_until)
        return time.monotonic() < until or self.frame not in self.session.worlds

    def opened_tab(self) -> None:
        self._popup_until = 0

    async def call(self, frame: str, function: str, *arguments: object) -> Any:
        return await self._session_of(frame).call(frame, function, *arguments)

    async def frame_in(self, frame: str, handle: str) -> str:
        """The frame that an <iframe> holds, ready to be called."""
        if handle not in self._frames:
            self._frames[handle] = await self._session_of(frame).frame_in(frame, handle)
        try:
            self._session_of(self._frames[handle])
        except Gone:
            await asyncio.gather(*map(self._attach, self.page.frames[1:]))
        return self._frames[handle]

    def _session_of(self, frame: str) -> Session:
        for session in (self.session, *self._remote.values()):
            if frame in session.worlds:
                return session
        raise Gone

    async def _attach(self, frame: Frame) -> None:
        """A frame from another site runs in another process, and needs a session of its own."""
        if frame not in self._remote or self._remote[frame].closed:
            with suppress(Error):  # it shares its parent's
                cdp = await self.page.context.new_cdp_session(frame)
                self._remote[frame] = Session(cdp, self._hear)
                await self._remote[frame].start()

    def _arrive(self, frame: dict[str, Any]) -> None:
        self.frame = frame["id"]
        self.url = frame.get("unreachableUrl") or frame["url"] + frame.get("urlFragment", "")
        self.failed = "unreachableUrl" in frame
        self.arrivals += 1
        self._leaving_until, self.crashed = 0, False
        self._frames.clear()
        self._remote.clear()

    def _hear(self, method: str, params: dict[str, Any]) -> None:
        if method == "Page.frameNavigated" and not params["frame"].get("parentId"):
            self._arrive(params["frame"])
            self.parsing = params["type"] == "Navigation"
        elif method == "Page.domContentEventFired":
            self.parsing = False
        elif method == "Page.windowOpen":
            self._popup_until = time.monotonic() + _POPUP_S
        elif method == "Inspector.targetCrashed":
            self.crashed = True
        elif method.startswith("Page.") and params.get("frameId") == self.frame:
            self._follow(method, params)
        if method in _OUTGOING and not self.in_front():
            return  # what a tab does in the background is no action's doing
        if self._traffic.hear(method, params, self.url, self.frame) or method in _NEWS:
            self._signals.notify()

    def _follow(self, method: str, params: dict[str, Any]) -> None:
        if method == "Page.frameRequestedNavigation" and params["disposition"] == "currentTab":
            self._leaving_until = max(self._leaving_until, time.monotonic() + _REQUESTED_S)
        elif (
            method == "Page.frameStartedNavigating" and "samedocument" not in params["navigationType"].lower()
        ):
            self._leaving_until = math.inf
        elif method == "Page.navigatedWithinDocument":
            self.url = params["url"]
            self.arrivals += 1
            if self._leaving_until != math.inf:
                self._leaving_until = 0
        elif method == "Page.frameStoppedLoading":
            self._leaving_until, self.parsing = 0, False
