"""Reaching a Chromium that someone else started, with a debugging port."""

import asyncio
import json
import urllib.request
from contextlib import suppress
from http.client import HTTPException
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from tapwright.core.errors import SetupError
from tapwright.drivers.web.profile import Endpoint

_ANSWER_S = 5
_BLOCKED_S = 1.5


async def attach(address: str) -> Endpoint:
    try:
        url = await asyncio.to_thread(_debugger_url, address)
        async with asyncio.timeout(_ANSWER_S), connect(url, proxy=None, max_size=None) as socket:
            targets = (await _call(socket, "Target.getTargets"))["targetInfos"]
    except (OSError, HTTPException, WebSocketException, ValueError, LookupError, TypeError) as error:
        raise SetupError(
            f"no Chromium answers at {address}",
            "Start one with --remote-debugging-port and --user-data-dir, or use --device web.",
        ) from error
    pages = url.partition("/devtools/")[0] + "/devtools/page/"
    unwatched = [each for each in targets if each["type"] == "page" and not each["attached"]]
    await asyncio.gather(*(_unblock(pages + each["targetId"], each["url"]) for each in unwatched))
    return Endpoint(url)


def _debugger_url(address: str) -> str:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"{address}/json/version", timeout=_ANSWER_S) as reply:
        return str(json.load(reply)["webSocketDebuggerUrl"])


async def _unblock(debugger: str, url: str) -> None:
    """Only the client that saw a dialog open can answer it, and Playwright cannot connect past one.

    Any navigation cancels the dialog, and one to a fragment leaves the page as it is.
    """
    with suppress(OSError, WebSocketException):
        async with asyncio.timeout(_ANSWER_S), connect(debugger, proxy=None) as socket:
            try:
                await asyncio.wait_for(_call(socket, "Runtime.evaluate", expression="0"), _BLOCKED_S)
            except TimeoutError:
                await _call(socket, "Page.navigate", url=url if "#" in url else f"{url}#")


async def _call(socket: ClientConnection, method: str, **params: str) -> Any:
    await socket.send(json.dumps({"id": 1, "method": method, "params": params}))
    return json.loads(await socket.recv()).get("result")
