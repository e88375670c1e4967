"""The phone's end of adb's wire protocol. Each stream is handed to a service as a socket."""

import itertools
import socket
import struct
import threading
from collections.abc import Callable
from contextlib import suppress

from testbeds.servers import HOST

Service = Callable[[socket.socket], None]

_HEADER = struct.Struct("<4s5I")
_VERSION, _MAX_PAYLOAD = 0x01000001, 256 * 1024
_BANNER = b"device::ro.product.name=practice;ro.product.model=Practice Phone;features=cmd"
_TOKEN = 1


def spawn(target: Callable[..., object], *arguments: object) -> None:
    threading.Thread(target=target, args=arguments, daemon=True).start()


def hang_up(end: socket.socket) -> None:
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)


class Adbd:
    def __init__(self, find_service: Callable[[str], Service | None]) -> None:
        self.plugged = self.authorised = True
        self._find_service = find_service
        self._listener = socket.create_server((HOST, 0))
        self._links: list[socket.socket] = []
        self.address = f"{HOST}:{self._listener.getsockname()[1]}"
        spawn(self._accept)

    def drop(self) -> None:
        while self._links:
            hang_up(self._links.pop())

    def close(self) -> None:
        hang_up(self._listener)
        self._listener.close()
        self.drop()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                wire, _ = self._listener.accept()
                if self.plugged:
                    wire.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    self._links.append(wire)
                    spawn(_Link(wire, self._find_service, self.authorised).run)
                else:
                    wire.close()


class _Link:
    def __init__(
        self, wire: socket.socket, find_service: Callable[[str], Service | None], authorised: bool
    ) -> None:
        self._wire, self._find_service, self._authorised = wire, find_service, authorised
        self._streams: dict[int, tuple[socket.socket, threading.Semaphore]] = {}
        self._ids = itertools.count(1)
        self._writing = threading.Lock()

    def run(self) -> None:
        with self._wire, self._wire.makefile("rb") as reader, suppress(OSError):
            while len(header := reader.read(_HEADER.size)) == _HEADER.size:
                command, theirs, ours, length, *_ = _HEADER.unpack(header)
                self._receive(command, theirs, ours, reader.read(length))
        for ours in list(self._streams):
            self._end(ours)

    def _receive(self, command: bytes, theirs: int, ours: int, payload: bytes) -> None:
        if command == b"CNXN" and self._authorised:
            self._send(b"CNXN", _VERSION, _MAX_PAYLOAD, _BANNER)
        elif command == b"CNXN" or (command == b"AUTH" and theirs != 3):
            self._send(b"AUTH", _TOKEN, 0, bytes(20))  # until adb offers its key, which nobody accepts
        elif command == b"OPEN":
            self._open(theirs, payload.rstrip(b"\0").decode())
        elif command == b"CLSE":
            self._end(ours)
        elif stream := self._streams.get(ours):
            if command == b"OKAY":
                stream[1].release()
            else:
                with suppress(OSError):
                    stream[0].sendall(payload)
                self._send(b"OKAY", ours, theirs)

    def _open(self, theirs: int, name: str) -> None:
        if (service := self._find_service(name)) is None:
            self._send(b"CLSE", 0, theirs)
            return
        ours, (near, far), acknowledged = next(self._ids), socket.socketpair(), threading.Semaphore(0)
        self._streams[ours] = near, acknowledged
        self._send(b"OKAY", ours, theirs)
        spawn(self._serve, service, far)
        spawn(self._forward, near, acknowledged, ours, theirs)

    @staticmethod
    def _serve(service: Service, stream: socket.socket) -> None:
        with stream, suppress(ConnectionError):
            service(stream)

    def _forward(
        self, near: socket.socket, acknowledged: threading.Semaphore, ours: int, theirs: int
    ) -> None:
        with near, suppress(OSError):
            while (data := near.recv(_MAX_PAYLOAD)) and ours in self._streams:
                self._send(b"WRTE", ours, theirs, data)
                acknowledged.acquire()
        if self._streams.pop(ours, None):
            with suppress(OSError):
                self._send(b"CLSE", ours, theirs)

    def _end(self, ours: int) -> None:
        if stream := self._streams.pop(ours, None):
            hang_up(stream[0])
            stream[1].release()

    def _send(self, command: bytes, first: int, second: int, payload: bytes = b"") -> None:
        checksum = sum(payload) if command in (b"CNXN", b"AUTH") else 0  # waived once the version is agreed
        magic = int.from_bytes(command, "little") ^ 0xFFFFFFFF
        with self._writing:
            self._wire.sendall(_HEADER.pack(command, first, second, len(payload), checksum, magic) + payload)
