"""The entry.jar that ships, run on a JVM as a phone's server.

Its HTTP server is the real one, from uiautomator2's jar. The rest is android/standins.
"""

import socket
import subprocess
from contextlib import suppress
from pathlib import Path

from android import build, dalvik
from tapwright.drivers.android.launch import ENTRY_JAR, SERVER_JAR
from testbeds.android.adbd import hang_up, spawn
from testbeds.android.handset import Handset
from testbeds.android.resident import Resident
from testbeds.servers import HOST
from testbeds.supplies import program


def prepare_classes(folder: Path) -> None:
    build.javac(build.STANDINS, folder, folder)
    dalvik.translate(SERVER_JAR, "fi/iki/elonen/", folder)
    dalvik.translate(ENTRY_JAR, "", folder)


class JvmResident(Resident):
    def __init__(self, handset: Handset, classes: Path) -> None:
        super().__init__(handset, startable=True)
        self._command = [program("java", "Install a JDK."), "-cp", str(classes), "dev.tapwright.Main"]

    def run(self, stream: socket.socket) -> tuple[int, str]:
        with subprocess.Popen(
            self._command, stdin=stream, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        ) as java:
            for line in java.stdout:
                if line.startswith(b"listening "):
                    self.port, self.token = int(line.split()[1]), line.split()[2].decode()
                with suppress(OSError):
                    stream.sendall(line)
        self.port = None
        return java.returncode, ""

    def sockets(self) -> str:
        return "".join(table.read_text() for table in Path("/proc/net").glob("tcp*"))

    def serve(self, stream: socket.socket) -> None:
        with socket.create_connection((HOST, self.port)) as server:
            spawn(_copy, stream, server)
            _copy(server, stream)


def _copy(source: socket.socket, sink: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(65536):
            sink.sendall(data)
    hang_up(sink)
