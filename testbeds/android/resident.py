"""The server on the phone, after android/src. jvm.py runs the real one."""

import base64
import itertools
import secrets
import select
import socket
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from urllib.parse import quote_plus

from tapwright.core.errors import DeviceError, NotDelivered
from tapwright.drivers.practice.apps.launcher import APPS
from testbeds.android.adbd import hang_up
from testbeds.android.handset import Handset

_PORTS = itertools.count(40001)
_REGISTERED = (
    "java.lang.IllegalStateException: UiAutomationService "
    "android.accessibilityservice.IAccessibilityServiceClient$Stub$Proxy@7e3e486already registered!\n"
)


class Resident:
    def __init__(self, handset: Handset, *, startable: bool) -> None:
        self.handset, self.startable = handset, startable
        self.address = "0000000000000000FFFF00000100007F"  # where it listens, as /proc/net/tcp6 has it
        self.checks_token = True
        self.sets_text = True  # not every field lets an accessibility service do that
        self.faults: dict[
            str, str
        ] = {}  # the next call of a name: "hang", "drop" or "fail", once it has acted
        self.port: int | None = None
        self.token = ""
        self._stream: socket.socket | None = None
        self._registration = threading.Lock()

    @property
    def running(self) -> bool:
        """It ends with its stream, though the thread that waits for that may not have woken yet."""
        with suppress(ValueError):
            return self._stream is not None and not select.select([self._stream], [], [], 0)[0]
        return False

    def run(self, stream: socket.socket) -> tuple[int, str]:
        if not self.startable:
            return (
                1,
                "java.lang.NoSuchMethodError: No virtual method connect(I)V\n\tat dev.tapwright.Main.main\n",
            )
        if self.handset.rival or not self._registration.acquire(timeout=0.1):
            return 1, _REGISTERED
        try:
            self.handset.count("server start")
            self.port, self.token, self._stream = next(_PORTS), secrets.token_hex(20), stream
            stream.sendall(
                f"[server] INFO: clipboardManager inited\nlistening {self.port} {self.token}\n".encode()
            )
            stream.recv(1)
        finally:
            self.port = self._stream = None
            self._registration.release()
        return 0, ""

    def sockets(self) -> str:
        heading = "  sl  local_address remote_address st tx_queue rx_queue\n"
        return f"{heading}   0: {self.address}:{self.port or 0:04X} {'0' * 32}:0000 0A 00000000:00000000\n"

    def kill(self) -> None:
        if self._stream:
            hang_up(self._stream)

    def serve(self, stream: socket.socket) -> None:
        _Request(stream, ("", 0), self)


class _Request(BaseHTTPRequestHandler):
    server: Resident
    wbufsize = -1

    def do_GET(self) -> None:
        _, name, *numbers = self.path.split("/")
        self._extra: dict[str, object] = {}
        if self.server.checks_token and self.headers["Authorization"] != f"Bearer {self.server.token}":
            return self._reply(401, "")
        if self.command == "POST":
            self.server.handset.toast = ""
        if (call := getattr(self, f"call_{name}", None)) is None:
            return self._reply(404, "")
        try:
            answer = call(*map(int, numbers))
        except NotDelivered:  # the practice phone's faults, as they would show on a real one
            return self._reply(403, "java.lang.SecurityException")
        except DeviceError:
            return None
        match self.server.faults.pop(name, None):
            case "hang":
                self.rfile.read(1)
            case "fail":
                self._reply(500, "android.os.DeadObjectException")
            case None:
                self._reply(200, "true" if answer is None else answer)
        return None

    do_POST = do_GET  # noqa: N815

    def call_screen(self) -> bytes:
        handset = self.server.handset
        revision, xml = handset.revision, handset.tree(every_window=True)
        self._extra = {
            "Revision": revision,
            "Awake": str(handset.awake).lower(),
            "Keyboard": "[{},{}][{},{}]".format(*handset.keys) if handset.keys else "",
            "Toast": quote_plus(handset.toast),
        }
        return xml.replace(b"<hierarchy", b'<hierarchy width="%d" height="%d"' % handset.size, 1)

    def call_change(self, seen: int, milliseconds: int) -> str:
        deadline = time.monotonic() + milliseconds / 1000
        while self.server.handset.revision == seen:
            if time.monotonic() >= deadline:
                return "false"
            time.sleep(0.005)
        return "true"

    def call_picture(self, quality: int) -> bytes:
        return base64.encodebytes(self.server.handset.picture("JPEG"))

    def call_apps(self) -> str:
        return "".join(f"{package}/{package}.Main {app.name}\n" for package, app in APPS.items())

    def call_begin(self) -> None:
        """Any POST forgets the toast."""

    def call_tap(self, x: int, y: int, milliseconds: int, count: int) -> None:
        for _ in range(count):
            self.server.handset.touch(x, y, milliseconds / 1000)

    def call_stroke(self, steps: int, *points: int) -> None:
        self.server.handset.swipe(points[:2], points[-2:])

    def call_key(self, code: int) -> None:
        self.server.handset.key(code)

    def call_fill(self, x: int, y: int) -> str:
        text = self.rfile.read(int(self.headers["Content-Length"])).decode()
        return str(self.server.sets_text and self.server.handset.fill(x, y, text)).lower()

    def _reply(self, status: int, answer: str | bytes) -> None:
        body = answer.encode() if isinstance(answer, str) else answer
        self.send_response_only(status)
        for name, value in (self._extra | {"Content-Length": len(body)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)
