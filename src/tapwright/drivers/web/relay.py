"""The keeper's work: one pipe shared among clients, and each tab held as a phone between them.

Each client gets a browser session of its own, which to it is the root. Clients may also call:

    Keeper.dialog   the native dialog that was open when the client came, if it still is
    Keeper.answer   answer that dialog, as Page.handleJavaScriptDialog does
    Keeper.end      end the browser once every client has left; replies whether this is the last
"""

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass, field

from websockets.asyncio.server import ServerConnection, broadcast
from websockets.exceptions import ConnectionClosed

from tapwright.drivers.web import chromium
from tapwright.drivers.web.pipe import Message, Pipe, PipeError

_HUNG_S = 3
# Most of a page load's events, and of no use to the driver. Each would be parsed twice more on its way.
_NOISE = frozenset({
    "Network.dataReceived", "Network.requestServedFromCache",
    "Network.requestWillBeSentExtraInfo", "Network.responseReceivedExtraInfo",
})  # fmt: skip


@dataclass(eq=False)
class _Client:
    socket: ServerConnection
    root: str
    # Playwright cannot connect while a dialog blocks a tab, so it hears of the tabs only afterwards.
    held_back: list[Message] = field(default_factory=list)

    def send(self, message: Message, raw: bytes | None = None) -> None:
        if message.get("sessionId") == self.root:
            del message["sessionId"]
            raw = None
        broadcast([self.socket], raw.decode(errors="replace") if raw else json.dumps(message))


class Relay:
    def __init__(self, pipe: Pipe) -> None:
        self.ending = asyncio.Event()
        self._pipe = pipe
        self._clients: set[_Client] = set()
        self._owners: dict[str, _Client] = {}  # by session
        self._tabs: set[str] = set()  # our own session on each
        self._dialogs: dict[str, Message] = {}  # by those sessions
        self._emulation: chromium.Commands = []
        self._end_when_alone = False

    async def start(self) -> None:
        self._emulation = chromium.emulation((await self._pipe.call("Browser.getVersion"))["product"])
        attach = {"autoAttach": True, "waitForDebuggerOnStart": True, "flatten": True}
        await self._pipe.call("Target.setAutoAttach", attach | {"filter": [{"type": "page"}]})

    async def serve(self, socket: ServerConnection) -> None:
        with suppress(PipeError, ConnectionClosed):
            if not self._clients and not self._dialogs:
                await asyncio.gather(*map(self._revive, self._tabs))
            client = _Client(socket, (await self._pipe.call("Target.attachToBrowserTarget"))["sessionId"])
            self._clients.add(client)
            self._owners[client.root] = client
            try:
                async for text in socket:
                    self._from_client(client, json.loads(text))
            finally:
                await self._part_with(client)

    def from_browser(self, message: Message, raw: bytes) -> None:
        method, params = message.get("method", ""), message.get("params", {})
        client = self._owners.get(message.get("sessionId", ""))
        if client is None:
            self._hear(method, params, message.get("sessionId", ""))
            return
        if method in _NOISE:
            return
        if method == "Target.attachedToTarget":
            self._owners[params["sessionId"]] = client
            if self._dialogs and message["sessionId"] == client.root and not params["waitingForDebugger"]:
                client.held_back.append(message)
                return
        elif method == "Target.detachedFromTarget":
            self._owners.pop(params["sessionId"], None)
        client.send(message, raw)

    def _from_client(self, client: _Client, message: Message) -> None:
        session = message.setdefault("sessionId", client.root)
        result: Message = {}
        match message["method"]:
            case "Keeper.dialog":
                result = next(iter(self._dialogs.values()), {}) if client.held_back else {}
            case "Keeper.answer":
                for tab in list(self._dialogs)[:1]:
                    self._pipe.post("Page.handleJavaScriptDialog", message["params"], tab)
            case "Keeper.end":
                self._end_when_alone = True
                result = {"last": len(self._clients) == 1}
            case "Network.enable" if not message.get("params"):
                pass  # Playwright's own, which would report each request again and keep its body
            case _:
                self._pipe.write(message)
                return
        client.send({"id": message["id"], "sessionId": session, "result": result})

    def _hear(self, method: str, params: Message, session: str) -> None:
        """An event on one of our own sessions."""
        if method == "Target.attachedToTarget" and params["targetInfo"]["type"] == "page":
            self._tabs.add(tab := params["sessionId"])
            self._emulate(tab)
            self._pipe.post("Page.enable", session=tab)
            self._pipe.post("Runtime.runIfWaitingForDebugger", session=tab)
        elif method == "Target.detachedFromTarget":
            self._tabs.discard(params["sessionId"])
            self._forget_dialog(params["sessionId"])
        elif method == "Page.javascriptDialogOpening" and session in self._tabs:
            self._dialogs[session] = params
        elif method == "Page.javascriptDialogClosed":
            self._forget_dialog(session)

    def _forget_dialog(self, tab: str) -> None:
        if self._dialogs.pop(tab, None) and not self._dialogs:
            for client in self._clients:
                while client.held_back:
                    client.send(client.held_back.pop(0))

    def _emulate(self, tab: str) -> None:
        for method, params in self._emulation:
            self._pipe.post(method, params, tab)

    async def _revive(self, tab: str) -> None:
        """A script that never yields would keep every client from connecting."""
        try:
            await asyncio.wait_for(self._pipe.call("Runtime.evaluate", {"expression": "0"}, tab), _HUNG_S)
        except TimeoutError:
            self._pipe.post("Runtime.terminateExecution", session=tab)
        except PipeError:
            pass  # closed or crashed, which stops nobody

    async def _part_with(self, client: _Client) -> None:
        self._clients.remove(client)
        self._owners = {session: owner for session, owner in self._owners.items() if owner is not client}
        if self._end_when_alone and not self._clients:
            self.ending.set()
        await self._pipe.call("Target.detachFromTarget", {"sessionId": client.root})
        for tab in self._tabs:  # a session that ends takes some of the emulation with it, whoever set it
            self._emulate(tab)
