"""Sites as a phone's apps: each keeps a tab of its own, and comes back as it was left."""

from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import unquote, urldefrag

from tapwright.core.errors import DeviceError, NotDelivered, Unsupported, nearest
from tapwright.drivers.web.addresses import host_of, names_only_a_site, origin_of, site_url
from tapwright.drivers.web.browser import Browser
from tapwright.drivers.web.signals import Interrupted
from tapwright.drivers.web.tab import Tab

_PARSE_S = 5
_PERMISSIONS = {
    "camera": ["camera"],
    "clipboard": ["clipboard-read", "clipboard-write"],
    "geolocation": ["geolocation"],
    "location": ["geolocation"],
    "microphone": ["microphone"],
    "notifications": ["notifications"],
}
_PERMISSIONS["all"] = sorted({each for names in _PERMISSIONS.values() for each in names})


class Sites:
    def __init__(self, browser: Browser) -> None:
        self._browser = browser

    async def open(self, app: str, restart: bool, clear: bool, permissions: Sequence[str]) -> str:
        url, granted = site_url(app), [each for name in permissions for each in _permission(name)]
        browser = self._browser
        if dialog := browser.dialog:
            if not (restart or clear) and _shows(dialog.url, app):
                return host_of(dialog.url)
            await browser.answer(dialog, accept=False)
        await browser.front()
        tabs = self._tabs_of(url)
        tab = next((each for each in tabs if _shows(each.url, app)), tabs[0] if tabs else None)
        if tab and (restart or clear or tab.crashed):
            await browser.close_tabs(tabs if clear else [tab])  # unlike a reload, this ends a hung page too
            tab = None
        tab = tab or await self._blank_tab()
        await browser.raise_tab(tab)
        browser.traffic.leave_page()
        if clear:
            await tab.send("Storage.clearDataForOrigin", {"origin": origin_of(url), "storageTypes": "all"})
        if granted:
            await browser.context.grant_permissions(granted, origin=origin_of(url))
        if tab.failed or not _shows(tab.url, app):
            with suppress(Interrupted):
                await browser.signals.unless(lambda: browser.dialog, self._go(tab, url))
            tab.opened = host_of(url), host_of(tab.url)
        return host_of(tab.url)

    async def stop(self, app: str) -> None:
        url = site_url(app)
        if dialog := self._browser.dialog:
            await self._browser.answer(dialog, accept=False)
        await self._browser.front()
        if tabs := self._tabs_of(url):
            await self._browser.close_tabs(tabs)

    async def home(self) -> None:
        await self._browser.front()
        await self._browser.raise_tab(await self._blank_tab())

    async def back(self) -> None:
        """Through the tab's history, and then from a tab that a page opened to that page."""
        browser = self._browser
        tab = await browser.front()
        history = await tab.send("Page.getNavigationHistory")
        earlier = history["entries"][: history["currentIndex"]]
        if earlier and host_of(earlier[-1]["url"]):
            before = tab.arrivals
            await tab.send("Page.navigateToHistoryEntry", {"entryId": earlier[-1]["id"]})
            await browser.signals.until(lambda: tab.arrivals > before or tab.leaving or browser.dialog, 1)
        elif await tab.page.opener():
            await browser.close_tabs([tab])
        else:
            raise Unsupported("there is no earlier page to go back to", "Open the page that you want.")

    def _tabs_of(self, url: str) -> list[Tab]:
        """The most recent first, then any that are still where this site redirected them."""
        host, recent = host_of(url), self._browser.tabs[::-1]
        own = [tab for tab in recent if host_of(tab.url) == host]
        return own + [tab for tab in recent if tab not in own and tab.opened == (host, host_of(tab.url))]

    async def _blank_tab(self) -> Tab:
        blank = [tab for tab in self._browser.tabs if tab.url in ("about:blank", "chrome://new-tab-page/")]
        return blank[-1] if blank else await self._browser.new_tab()

    async def _go(self, tab: Tab, url: str) -> None:
        before = tab.arrivals
        result = await tab.send("Page.navigate", {"url": url})
        if result.get("isDownload"):
            raise NotDelivered(f"{host_of(url)} sent a file, not a page")
        # An error status with no body is an answer all the same, and the browser shows it as one.
        if (error := result.get("errorText")) and error != "net::ERR_HTTP_RESPONSE_CODE_FAILURE":
            raise DeviceError(
                f"cannot reach {host_of(url)}: {error}", "Check the address, and that the site is up."
            )
        await self._browser.signals.until(
            lambda: tab.arrivals > before and not (tab.leaving or tab.parsing), _PARSE_S
        )


def _shows(current: str, app: str) -> bool:
    """Whether a tab at that URL is what was asked for. A page may add a fragment of its own."""
    wanted = site_url(app)
    if names_only_a_site(app):
        return host_of(current) == host_of(wanted)
    return unquote(wanted) in (unquote(current), unquote(urldefrag(current).url))


def _permission(name: str) -> list[str]:
    if name.lower() not in _PERMISSIONS:
        raise Unsupported(f'a browser has no permission called "{name}"', nearest(name, _PERMISSIONS))
    return _PERMISSIONS[name.lower()]
