"""Playwright's life: from an address to a connected browser, and back. Its errors stop here."""

import asyncio
from collections.abc import Awaitable
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import TypeVar

from playwright.async_api import Error, async_playwright

from tapwright.core.errors import DeviceError, SetupError
from tapwright.drivers.web import chromium
from tapwright.drivers.web.attach import attach
from tapwright.drivers.web.browser import Browser
from tapwright.drivers.web.hands import Hands
from tapwright.drivers.web.profile import Endpoint, Profile
from tapwright.drivers.web.reading import Reader
from tapwright.drivers.web.session import Gone
from tapwright.drivers.web.sites import Sites

T = TypeVar("T")

_CONNECT_S = 20
_LET_GO_S = 5


class Connection:
    def __init__(self, address: str, folder: Path) -> None:
        self.started = False
        self._open = False
        self._address = address
        self._profile = None if "://" in address else Profile(folder / (address or "default"))
        self._held = AsyncExitStack()

    async def open(self) -> None:
        try:
            await self._connect()
        except (Error, TimeoutError) as error:
            raise SetupError(
                f"cannot connect to the browser: {_gist(error)}",
                "Close any tab of it that is hung or shows a dialog, and try again.",
            ) from error
        self.reader, self.hands, self.sites = Reader(self.browser), Hands(self.browser), Sites(self.browser)
        self._open = True

    async def guard(self, work: Awaitable[T], timeout: float, *, acting: bool) -> T:
        if acting:
            self.browser.traffic.begin()
        try:
            async with asyncio.timeout(timeout):
                return await work
        except TimeoutError as error:
            raise DeviceError(
                f"the page did not answer within {timeout:g} s", "If it is hung, open it again with restart."
            ) from error
        except (Error, Gone) as error:
            raise DeviceError(
                f"the browser failed: {_gist(error)}", "Look at the page, and try again."
            ) from error

    async def close(self, *, keep: bool) -> None:
        last = False
        with suppress(Error, TimeoutError):
            if self._profile and not keep and not self._open:
                self._profile.abandon()
            elif self._profile and not keep:
                last = (await asyncio.wait_for(self.browser.send("Keeper.end"), _LET_GO_S))["last"]
        with suppress(Error, TimeoutError):
            await asyncio.wait_for(self._held.aclose(), _LET_GO_S)
        if self._profile and last:
            await asyncio.to_thread(self._profile.await_end)

    async def _connect(self) -> None:
        # Each takes some tenths of a second, so Playwright and the browser start side by side.
        reaching = asyncio.create_task(self._reach(None))
        playwright = await self._held.enter_async_context(async_playwright())
        endpoint = await reaching or await self._reach(
            chromium.installed(playwright.chromium.executable_path)
        )
        assert endpoint
        async with asyncio.timeout(_CONNECT_S):
            remote = await playwright.chromium.connect_over_cdp(
                endpoint.url, headers=endpoint.headers, no_defaults=True
            )
            self._held.push_async_callback(remote.close)  # this only disconnects
            self.browser = Browser(remote, kept=self._profile is not None)
            await self.browser.start()

    async def _reach(self, program: str | None) -> Endpoint | None:
        if self._profile is None:
            return await attach(self._address)
        reached = await asyncio.to_thread(self._profile.reach, program or chromium.find_chromium())
        if reached is None:
            return None
        endpoint, self.started = reached
        return endpoint


def _gist(error: Exception) -> str:
    return str(error).partition("\n")[0] or "the page went away or did not answer"
