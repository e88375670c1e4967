"""The testbed: a private adb server, the phone that is plugged into it, and what a test can do to them."""

import os
import socket
import struct
from collections import Counter
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from unittest import mock

from adbutils import AdbClient, AdbError, adb_path

from tapwright.drivers.practice.phone import PracticePhone
from testbeds import Unavailable
from testbeds.android import programs
from testbeds.android.adbd import Adbd, Service
from testbeds.android.handset import Handset
from testbeds.android.resident import Resident
from testbeds.android.shell import run_script
from testbeds.base import Testbed
from testbeds.servers import HOST, free_ports, server_process, wait_until

_NO_SCANNING = ("ADB_EMU=0", "ADB_MDNS=0", "ADB_USB=0", "ADB_LOCAL_TRANSPORT_MAX_PORT=0")


class SimulatedAndroid(Testbed):
    """With `server=False` the jar cannot start, so a driver falls back on plain adb.

    Set `environment` before connecting to `device`. Rarer states are on `handset` and `resident`.
    """

    def __init__(self, phone: PracticePhone, server: bool = True) -> None:
        self.phone = phone
        self.handset = Handset(phone)
        self.resident = Resident(self.handset, startable=server)
        self.files: dict[str, bytes] = {}
        self.scripts: list[str] = []  # all that its shell was given

    @property
    def calls(self) -> Counter[str]:
        """How often it did each of: dump, screenshot, tap, swipe, key, type, push, server start."""
        return self.handset.calls

    def pull_cable(self) -> None:
        self._adbd.plugged = False
        self._adbd.drop()
        self.forget()

    def forget(self) -> None:
        """As a phone on Wi-Fi that adb has not been told about."""
        self._adb.disconnect(self.serial)
        wait_until(lambda: self._state() is None, "adb to lose the phone")

    def replug(self, *, authorised: bool = True) -> None:
        self._adbd.plugged, self._adbd.authorised = True, authorised
        if authorised:
            self._adb.connect(self.serial)
        else:
            with self._adb.make_connection() as connection:  # whose answer would take 10 s
                connection.send_command(f"host:connect:{self.serial}")
        wanted = "device" if authorised else "unauthorized"
        wait_until(lambda: self._state() == wanted, f"adb to list the phone as {wanted}")

    def unauthorise(self) -> None:
        self.pull_cable()
        self.replug(authorised=False)

    def hold_by_another_client(self, held: bool = True) -> None:
        self.handset.change(rival=held)

    def kill_server(self) -> None:
        self.resident.kill()
        wait_until(lambda: self.resident.port is None, "the server to end")

    def sleep(self) -> None:
        self.handset.change(awake=False)

    def lock(self, *, pin: bool = False) -> None:
        self.handset.change(awake=False, lock="pin" if pin else "swipe")

    def unlock(self) -> None:
        self.handset.change(awake=True, lock=None)

    def rotate(self) -> None:
        """To landscape, or back."""
        self.handset.change(rotated=not self.handset.rotated)

    def show_keyboard(self) -> None:
        """Over the foot of the app. One that comes up for a touched field makes the app shorter instead."""
        self.handset.change(keyboard="covering")

    def toast(self, text: str) -> None:
        self.handset.change(toast=text)

    def ask_permission(self, question: str = "Allow this app to take pictures?") -> None:
        """The button that is touched goes to `handset.answers`."""
        self.handset.change(asking=question)

    def _start(self, folder: Path, stack: ExitStack) -> None:
        (port,) = free_ports(1)
        settings = (f"HOME={folder}", f"TMPDIR={folder}", f"ANDROID_ADB_SERVER_PORT={port}", *_NO_SCANNING)
        command = ["env", "-i", *settings, _adb_program(), "-P", str(port), "server", "nodaemon"]
        stack.enter_context(server_process(command, ports=[port], cwd=folder, log=folder / "adb.log"))
        self._adb = AdbClient(HOST, port, socket_timeout=30)
        self._adbd = Adbd(self._service)
        stack.callback(self._adbd.close)
        self.serial = self._adbd.address
        self.device = f"android:{self.serial}"
        self.environment = {
            "ANDROID_ADB_SERVER_HOST": HOST,
            "ANDROID_ADB_SERVER_PORT": str(port),
            "ANDROID_SERIAL": "",
            "ADBUTILS_ADB_PATH": os.devnull,  # so that nobody starts another server once this one has gone
        }
        self.replug()

    def _state(self) -> str | None:
        return next((each.state for each in self._adb.list() if each.serial == self.serial), None)

    def _service(self, name: str) -> Service | None:
        kind, _, rest = name.partition(":")
        if kind in ("exec", "shell"):
            return partial(self._shell, rest)
        if kind == "tcp" and rest == str(self.resident.port):
            return self.resident.serve
        return self._sync if kind == "sync" else None

    def _shell(self, script: str, stream: socket.socket) -> None:
        self.scripts.append(script)
        run_script(
            script, stream, programs.NAMES, programs.Programs(self.handset, self.resident, self.files, stream)
        )

    def _sync(self, stream: socket.socket) -> None:
        path, content = "", bytearray()
        with stream.makefile("rb") as reader:
            while len(header := reader.read(8)) == 8:
                verb, number = struct.unpack("<4sI", header)
                if verb == b"STAT":
                    reader.read(number)
                    stream.sendall(b"STAT" + bytes(12))
                elif verb == b"SEND":
                    path, content = reader.read(number).decode().rpartition(",")[0], bytearray()
                elif verb == b"DATA":
                    content += reader.read(number)
                elif verb == b"DONE":
                    self.files[path] = bytes(content)
                    self.handset.count("push")
                    stream.sendall(b"OKAY" + bytes(4))


@cache
def _adb_program() -> str:
    """adbutils' own copy where it has one, whatever a test has set to keep adb from being started."""
    with mock.patch.dict(os.environ, ADBUTILS_ADB_PATH=""):
        try:
            return adb_path()
        except AdbError:
            raise Unavailable("adb was not found. Install it: apt install adb") from None
