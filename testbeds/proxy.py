"""A loopback proxy that makes a web app misbehave from outside: on the wire, and by a script in its pages."""

import json
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect
from websockets.sync.server import ServerConnection, serve

from testbeds.base import Testbed
from testbeds.servers import HOST, PATIENCE, Site, server_thread

ANALYTICS = ("/collect", "/analytics/event", "/api/telemetry", "/ingest/e", "/api/v2/rum")

_ANY_ORIGIN = ("Access-Control-Allow-Origin", "*")
_OVERLAY = Path(__file__).with_name("overlay.js").read_text()
_PER_HOP = {"connection", "content-length", "transfer-encoding", "keep-alive", "date", "server"}


@dataclass
class Wire:
    """What befalls the next form post or chat message."""

    delay: float = 0
    arrives: bool = True
    rewrite: Callable[[str], str] = str
    answer: Callable[[str], str] | None = None  # a frame for the client, from the one that it sent
    status: int | None = None  # in place of the server's reply
    cut: bool = False  # the connection breaks
    stops: bool = False  # and no later one is taken


@dataclass
class Orders:
    """One spell of misbehaviour. `trick` and `noise` are for overlay.js, which describes them."""

    wire: Wire | None = None
    trick: dict[str, Any] | None = None
    noise: dict[str, Any] | None = None
    serial: int = field(default_factory=time.monotonic_ns)
    struck: bool = False
    stopped: bool = False
    taken: threading.Event = field(default_factory=threading.Event)  # a page has them
    over: threading.Event = field(default_factory=threading.Event)

    def for_page(self) -> str:
        orders = {"serial": str(self.serial), "trick": self.trick, "noise": self.noise}
        return json.dumps(orders).replace("<", "\\u003c")

    def strike(self) -> Wire | None:
        wire, self.wire = self.wire, None
        if wire:
            self.struck, self.stopped = True, wire.stops
            self.over.wait(wire.delay)
        return wire


class Proxy(Testbed):
    """`url` stands for the app's. `elsewhere` is another origin, whose analytics always fail."""

    def __init__(self, url: str, websocket_url: str = "") -> None:
        self.app, self._websocket_url, self._own_websocket_url = urlsplit(url), websocket_url, ""
        self.orders = Orders()

    def order(self, orders: Orders) -> None:
        """End the last spell, dropping whatever it held back, and begin this one."""
        last, self.orders = self.orders, orders
        last.over.set()

    def dress(self, page: str) -> str:
        script = f"<script>({_OVERLAY})({self.orders.for_page()}, {json.dumps(self.elsewhere)})</script>"
        page = page.replace(self._websocket_url, self._own_websocket_url)
        page = page.replace("default-src ", f"default-src {self.elsewhere} ")
        return page.replace("</title>", f"</title>{script}", 1)

    def _start(self, folder: Path, stack: ExitStack) -> None:
        self.url = stack.enter_context(server_thread(partial(_Handler, self))) + self.app.path
        self.elsewhere = stack.enter_context(server_thread(partial(_Handler, self)))
        if self._websocket_url:
            self._own_websocket_url = stack.enter_context(self._websockets())
        stack.callback(lambda: self.orders.over.set())

    @contextmanager
    def _websockets(self) -> Iterator[str]:
        with serve(self._relay, HOST, 0, subprotocols=["xmpp"], compression=None) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            yield f"ws://{HOST}:{server.socket.getsockname()[1]}/"

    def _relay(self, client: ServerConnection) -> None:
        if self.orders.stopped:
            return
        with connect(self._websocket_url, subprotocols=["xmpp"], proxy=None) as server:

            def downward() -> None:
                with suppress(ConnectionClosed):
                    for frame in server:
                        client.send(frame)

            threading.Thread(target=downward, daemon=True).start()
            with suppress(ConnectionClosed):
                for frame in client:
                    wire = ("<body>" in frame and self.orders.strike()) or Wire()
                    if wire.arrives:
                        server.send(wire.rewrite(frame))
                    if wire.answer:
                        client.send(wire.answer(frame))
                    if wire.cut:
                        client.close(1011)


class _Handler(Site):
    def __init__(self, proxy: Proxy, *arguments: Any) -> None:
        self._proxy = proxy
        with suppress(ConnectionError):  # the browser has left the page
            super().__init__(*arguments)

    def _serve(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        orders = self._proxy.orders
        if self.path.startswith("/_/"):
            self._serve_overlay(orders, *self.path.split("/")[2:])
        elif self.path in ANALYTICS:
            self._reply(orders.noise["status"] if orders.noise else 404, [_ANY_ORIGIN], b"{}")
        elif self.path == "/updates":
            orders.over.wait(orders.noise["poll"] if orders.noise else 0)
            self._reply(200, [], b"{}")
        elif orders.stopped:
            self.close_connection = True
        elif wire := self.command == "POST" and orders.strike():
            self._misbehave(wire, body)
        else:
            self._reply(*self._forward(body))

    do_GET = do_POST = _serve  # noqa: N815

    def _serve_overlay(self, orders: Orders, name: str, serial: str) -> None:
        if serial == str(orders.serial):
            if name == "struck":
                orders.struck = True
            else:
                orders.taken.set()
                orders.over.wait()
        self._reply(200, [], self._proxy.orders.for_page().encode())

    def _misbehave(self, wire: Wire, body: bytes) -> None:
        reply = self._forward(wire.rewrite(body.decode()).encode()) if wire.arrives else None
        if wire.status:
            phrase = self.responses[wire.status][0]
            page = f'<meta name="viewport" content="width=device-width"><h1>{wire.status} {phrase}</h1>'
            self._reply(wire.status, [("Content-Type", "text/html")], page.encode())
        elif reply and not wire.cut:
            self._reply(*reply)
        else:
            self.close_connection = True
            if reply:  # given no bytes at all, Chromium itself would post again
                self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 999\r\n\r\n")

    def _forward(self, body: bytes) -> tuple[int, list[tuple[str, str]], bytes]:
        headers = {name: value for name, value in self.headers.items() if name.lower() not in _PER_HOP}
        with closing(HTTPConnection(self._proxy.app.netloc, timeout=PATIENCE)) as app:
            app.request(self.command, self.path, body or None, headers)
            response = app.getresponse()
            content = response.read()
        kept = [(name, value) for name, value in response.getheaders() if name.lower() not in _PER_HOP]
        if response.getheader("Content-Type", "").startswith("text/html"):
            content = self._proxy.dress(content.decode()).encode()
            kept = [each for each in kept if each[0] != "Last-Modified"]  # a kept page would hold old orders
        return response.status, kept, content

    def _reply(self, status: int, headers: list[tuple[str, str]], body: bytes) -> None:
        self.send_response(status)
        for name, value in (*headers, ("Content-Length", str(len(body)))):
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
