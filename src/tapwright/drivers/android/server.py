"""The fast way: calls to the server on the phone. Each goes once, on a stream of its own.

A stream that opens shows that the phone and the server are there, so a call that fails before that
surely did not arrive. The other end is android/src/dev/tapwright/Calls.java.
"""

import base64
import re
from email.message import Message
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from typing import NamedTuple
from urllib.parse import unquote_plus

from tapwright.core.errors import DeviceError, NotDelivered
from tapwright.core.scene import Bounds
from tapwright.drivers.android import pictures
from tapwright.drivers.android.adb import CHECK_CABLE, Adb
from tapwright.drivers.android.launch import NoServer, launch, listens_on_loopback_alone
from tapwright.drivers.android.route import Dump, Point, input_denied

CALL_TIMEOUT = 20.0  # Android waits 5 s for each window whose app has hung
TOUCH = 0.04  # seconds for which a tap stays down: two frames, for apps that poll


class Reply(NamedTuple):
    status: int
    headers: Message
    body: bytes


class Server:
    name = "uiautomator2 server"

    def __init__(self, adb: Adb) -> None:
        """Start it, and confirm on the phone that nobody else can use it."""
        self._adb, self._revision = adb, 0
        self._stream, self._port, self._token = launch(adb)
        self._stream.setblocking(False)
        try:
            self._confirm()
        except DeviceError as error:
            self.close()
            raise NoServer(error.cause) from error

    @property
    def alive(self) -> bool:
        try:
            while self._stream.recv(65536):
                pass  # its log, which would block it if nobody read
        except BlockingIOError:
            return True
        except OSError:
            return False
        return False

    def dump(self) -> Dump:
        _, headers, xml = self._call("GET", "screen")
        self._revision = int(headers["Revision"])
        edges = re.findall(r"-?\d+", headers.get("Keyboard", ""))
        keyboard = Bounds(*map(int, edges)) if edges else None
        return Dump(xml, headers["Awake"] == "true", keyboard, unquote_plus(headers.get("Toast", "")))

    def wait(self, timeout: float) -> None:
        self._call("GET", "change", self._revision, round(timeout * 1000), seconds=timeout)

    def picture(self) -> bytes:
        return base64.b64decode(self._call("GET", "picture", 80).body) or pictures.screencap(self._adb)

    def labels(self) -> dict[str, str]:
        """Some phones deny the shell their apps' resources, which is no fault of the server's."""
        status, _, body = self._exchange("GET", "/apps", self._token)
        lines = body.decode(errors="replace").split("\n") if status == HTTPStatus.OK else []
        return dict(line.split(" ", 1) for line in lines if " " in line)

    def begin(self) -> None:
        self._call("POST", "begin")

    def tap(self, point: Point, count: int, hold: float) -> None:
        self._act("tap", *point, round((hold or TOUCH) * 1000), count, seconds=hold)

    def stroke(self, start: Point, end: Point, *, fling: bool) -> None:
        """A step takes 5 ms or more. A finger that has rested for 100 ms lifts with no speed."""
        self._act("stroke", *((12, *start, *end) if fling else (24, *start, *end, *end)))

    def key(self, code: int) -> None:
        self._act("key", code)

    def fill(self, point: Point, text: str) -> bool:
        return self._call("POST", "fill", *point, body=text.encode()).body == b"true"

    def close(self) -> None:
        self._stream.close()

    def _confirm(self) -> None:
        tables = self._adb.run("cat", "/proc/net/tcp", "/proc/net/tcp6").text
        if not listens_on_loopback_alone(tables, self._port):
            raise DeviceError("the phone does not show that it listens on loopback alone")
        if self._exchange("GET", "/screen", "none").status != HTTPStatus.UNAUTHORIZED:
            raise DeviceError("it answers without its token")
        self.dump()

    def _act(self, name: str, *numbers: int, seconds: float = 0) -> None:
        if self._call("POST", name, *numbers, seconds=seconds).body != b"true":
            raise DeviceError(f"Android did not confirm the {name}", "Look at whether the app took it.")

    def _call(self, method: str, *path: str | int, body: bytes = b"", seconds: float = 0) -> Reply:
        reply = self._exchange(method, "".join(f"/{each}" for each in path), self._token, body, seconds)
        if reply.status == HTTPStatus.FORBIDDEN and path[0] in ("tap", "stroke", "key"):
            raise input_denied()
        if reply.status != HTTPStatus.OK:
            self.close()  # it may have lost its hold on Android, so the next call gets a new one
            reason = reply.body[:200].decode(errors="replace")
            raise DeviceError(f"the server on the phone failed: HTTP {reply.status} {reason}".strip())
        return reply

    def _exchange(self, method: str, path: str, token: str, body: bytes = b"", seconds: float = 0) -> Reply:
        head = f"{method} {path} HTTP/1.1\r\nAuthorization: Bearer {token}\r\nContent-Length: {len(body)}\r\n"
        try:
            with self._adb.connect(self._port) as stream, HTTPResponse(stream) as response:
                stream.settimeout(CALL_TIMEOUT + seconds)
                stream.sendall(f"{head}\r\n".encode() + body)
                response.begin()
                return Reply(response.status, response.headers, response.read())
        except NotDelivered:
            self.close()
            raise
        except (OSError, HTTPException) as error:
            self.close()
            raise DeviceError(f"the server on {self._adb.serial} did not answer", CHECK_CABLE) from error
