"""The connection to a browser: its tabs, which of them is in front, and any dialog over them."""

import asyncio
from contextlib import suppress
from typing import Any

from playwright import async_api as playwright

from tapwright.core.errors import DeviceError, NotDelivered
from tapwright.drivers.web import chromium
from tapwright.drivers.web.dialog import Dialog
from tapwright.drivers.web.session import Gone
from tapwright.drivers.web.signals import Signals
from tapwright.drivers.web.tab import Tab
from tapwright.drivers.web.traffic import Traffic

_ADOPT_S = 5


class Browser:
    def __init__(self, remote: playwright.Browser, *, kept: bool) -> None:
        """`kept`: a keeper stands between us and it."""
        self.signals = Signals()
        self.traffic = Traffic()
        self.tabs: list[Tab] = []  # the front one last
        self.context = remote.contexts[0]
        self.kept = kept
        self._remote = remote
        self._emulation = [] if kept else chromium.emulation(remote.version)
        self._dialogs: dict[playwright.Dialog | None, Dialog] = {}  # None: one from before we came
        self._arriving: set[asyncio.Task[None]] = set()
        self._ordered = False
        self.context.on("dialog", self._on_dialog)  # unheard, Playwright would dismiss it
        self.context.on("dialogclosed", self.forget_dialog)
        self.context.on("page", self._on_page)
        remote.on("disconnected", lambda _: self.signals.notify())

    async def start(self) -> None:
        for page in self.context.pages:
            self._on_page(page)
        self.send = (await self._remote.new_browser_cdp_session()).send
        if self.kept and (found := await self.send("Keeper.dialog")):
            shown = found["type"], found["message"], found.get("defaultPrompt", ""), found["url"]
            self._dialogs[None] = Dialog(*shown, self._answer_by_keeper)

    @property
    def dialog(self) -> Dialog | None:
        return next(iter(self._dialogs.values()), None)

    async def front(self) -> Tab:
        if not self._remote.is_connected():
            raise NotDelivered("the browser has closed", "Run again to start it.")
        if self._arriving or None in self._dialogs:
            await self.signals.until(lambda: not (self._arriving or None in self._dialogs), _ADOPT_S)
        if not self.tabs:
            return await self.new_tab()
        if not self._ordered:
            await self._order_tabs()
        return self.tabs[-1]

    async def new_tab(self) -> Tab:
        page = await self.context.new_page()
        await self.signals.until(lambda: any(tab.page is page for tab in self.tabs), _ADOPT_S)
        for tab in self.tabs:
            if tab.page is page:
                return tab
        raise DeviceError("the browser did not open a tab", "Try again.")

    async def raise_tab(self, tab: Tab) -> None:
        if tab is not self.tabs[-1]:
            await tab.page.bring_to_front()
            self.tabs.sort(key=lambda each: each is tab)
            self.signals.notify()

    async def close_tabs(self, tabs: list[Tab]) -> None:
        if len(tabs) == len(self.tabs):
            await self.new_tab()  # a browser ends with its last tab
        await asyncio.gather(*(tab.page.close() for tab in tabs))
        await self.tabs[-1].page.bring_to_front()

    async def answer(self, dialog: Dialog, *, accept: bool) -> None:
        await dialog.reply(accept, dialog.text)
        await self.signals.until(lambda: self.dialog is not dialog, _ADOPT_S)

    def forget_dialog(self, source: playwright.Dialog | None) -> None:
        self._dialogs.pop(source, None)
        self.signals.notify()

    async def _answer_by_keeper(self, accept: bool, text: str) -> None:
        await self.send("Keeper.answer", {"accept": accept, "promptText": text})

    def _on_dialog(self, source: playwright.Dialog) -> None:
        def reply(accept: bool, text: str) -> Any:
            return source.accept(text) if accept else source.dismiss()

        url = source.page.url if source.page else ""
        self._dialogs.pop(None, None)
        self._dialogs[source] = Dialog(source.type, source.message, source.default_value, url, reply)
        self.signals.notify()

    def _on_page(self, page: playwright.Page) -> None:
        def arrived(task: asyncio.Task[None]) -> None:
            self._arriving.remove(task)
            self.signals.notify()

        self._arriving.add(task := asyncio.create_task(self._adopt(page)))
        task.add_done_callback(arrived)
        self.forget_dialog(None)  # the keeper tells of tabs only once that dialog has closed

    async def _adopt(self, page: playwright.Page) -> None:
        tab = Tab(page, self.signals, self.traffic, self._emulation)
        tab.in_front = lambda: tab not in self.tabs[:-1]
        page.on("close", lambda _: self._drop(tab))
        with suppress(playwright.Error):  # it closed at once
            await tab.start()
            if opener := await page.opener():
                self.traffic.tab_opened()
                for each in self.tabs:
                    if each.page is opener:
                        each.opened_tab()
            if not page.is_closed():
                self.tabs.append(tab)

    def _drop(self, tab: Tab) -> None:
        self.tabs = [each for each in self.tabs if each is not tab]
        self._dialogs = {
            source: dialog
            for source, dialog in self._dialogs.items()
            if not source or source.page is not tab.page
        }
        self.signals.notify()

    async def _order_tabs(self) -> None:
        """Find the front tab. Each window has an active one; among those, it is the one last used."""
        if len(self.tabs) > 1:
            targets = (await self.send("Target.getTargets", {"filter": [{"type": "tab"}]}))["targetInfos"]
            active = {each["url"] for each in targets if each.get("embedderData", {}).get("tabActive")}
            tabs = list(self.tabs)
            used = dict(zip(tabs, await asyncio.gather(*map(_last_used, tabs)), strict=True))
            self.tabs.sort(key=lambda tab: (tab.url in active, used.get(tab, 0)))
        self._ordered = True


async def _last_used(tab: Tab) -> float:
    with suppress(playwright.Error, Gone, TimeoutError):
        return float(await asyncio.wait_for(tab.call(tab.frame, "lastUsed"), 1))
    return 0
