"""Streams and shell commands to one phone, each telling whether it can have arrived."""

import shlex
import socket
import time
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from adbutils import AdbConnection  # type: ignore[import-untyped]

from tapwright.core.errors import DeviceError, NotDelivered, Unsupported
from tapwright.drivers.android import phones
from tapwright.drivers.android.phones import ADB_FAILURES, TIMEOUT

REPLUG = 5.0  # seconds for which a phone that has gone is waited for

CHECK_CABLE = "Check its cable or its Wi-Fi."
_LONGEST = 60_000  # bytes; a request gives its length in four hex digits
_STATUS = "tapwright-status:"


class Output(NamedTuple):
    status: int
    data: bytes  # standard output and standard error

    @property
    def text(self) -> str:
        return self.data.decode(errors="replace").strip()


class Adb:
    """No command or text passes through a process on this computer, and no error quotes one."""

    def __init__(self, serial: str) -> None:
        self.serial = serial
        self._client = phones.client()
        self._gone_since: float | None = None

    def run(self, *words: str | int, timeout: float = TIMEOUT) -> Output:
        return self.script(shlex.join(map(str, words)), timeout)

    def script(self, script: str, timeout: float = TIMEOUT) -> Output:
        """Only the status at the end tells a command that finished from a stream that was cut."""
        with self.start(f'{script}; echo "{_STATUS}$?"') as stream:
            stream.settimeout(timeout)
            try:
                with stream.makefile("rb") as reader:
                    data, _, status = reader.read().rpartition(_STATUS.encode())
            except OSError as error:
                raise self._silent() from error
        if not status.strip().isdigit():
            raise self._silent()
        return Output(int(status), data)

    def start(self, script: str) -> socket.socket:
        """A command's input and output. Closing the stream ends the command."""
        if not script.isprintable() or len(script.encode()) > _LONGEST:
            raise Unsupported(
                "adb cannot carry a name or link that is so long, or that holds control characters",
                "Shorten it, or percent-encode them.",
            )
        try:
            return self._open(f"exec:{script}")
        except ADB_FAILURES as error:  # the phone may have begun it, and then lost the cable
            raise self._silent() from error

    def connect(self, port: int) -> socket.socket:
        try:
            return self._open(f"tcp:{port}")
        except ADB_FAILURES as error:
            raise NotDelivered(f"the server on {self.serial} cannot be reached", CHECK_CABLE) from error

    def push(self, source: Path, destination: str) -> None:
        try:
            self._client.device(self.serial).sync.push(source, destination, mode=0o644)
        except ADB_FAILURES as error:
            raise DeviceError(f"{source.name} could not be copied to {self.serial}: {error}") from error

    def _open(self, service: str) -> socket.socket:
        connection = self._transport()
        with ExitStack() as unless_opened:
            stream: socket.socket = unless_opened.enter_context(connection.conn)
            connection.send_command(service)
            connection.check_okay()
            unless_opened.pop_all()
        return stream

    def _transport(self) -> AdbConnection:
        """adbutils' own device calls ask for the server's version first, and sleep 10 ms at every close."""
        while True:
            try:
                with ExitStack() as unless_opened:
                    connection = self._client.make_connection()
                    unless_opened.enter_context(connection.conn)
                    connection.conn.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    connection.send_command(f"host:transport:{self.serial}")
                    connection.check_okay()
                    unless_opened.pop_all()
            except ADB_FAILURES as error:
                since = self._gone_since = self._gone_since or time.monotonic()
                if time.monotonic() - since >= REPLUG:
                    said = str(error).partition("\n")[0]
                    raise NotDelivered(f"the phone {self.serial} is gone: {said}", CHECK_CABLE) from error
                time.sleep(0.05)
            else:
                self._gone_since = None
                return connection

    def _silent(self) -> DeviceError:
        return DeviceError(f"the phone {self.serial} stopped answering", CHECK_CABLE)
