"""Starting the server on the phone, through the entry point in entry.jar."""

import hashlib
import re
import socket
import time
from contextlib import ExitStack
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

from tapwright.core.errors import DeviceError
from tapwright.drivers.android.adb import Adb
from tapwright.drivers.android.holders import held

ENTRY_JAR = Path(__file__).with_name("entry.jar")
SERVER_JAR = Path(str(distribution("uiautomator2").locate_file("uiautomator2/assets/u2.jar")))
START_TIMEOUT = 30.0
HANDOVER = 1.5  # seconds for the server of a process that has just ended to let go

_ON_PHONE = {"/data/local/tmp/tapwright-entry.jar": ENTRY_JAR, "/data/local/tmp/tapwright-u2.jar": SERVER_JAR}
_COMMAND = f"CLASSPATH={':'.join(_ON_PHONE)} app_process / dev.tapwright.Main"
# From Android 12 on, the jar swallows the first of these and fails later with the second.
_TAKEN = re.compile("already registered|Got null UiAutomation")
_LOOPBACK = {"0100007F", "0000000000000000FFFF00000100007F"}  # 127.0.0.1 as /proc/net writes it
_LISTENING = "0A"


class NoServer(DeviceError):
    """It cannot start, or cannot be shown to be private. Plain adb may still work."""

    code = "no_server"


class Process(NamedTuple):
    stream: socket.socket  # the server ends when this closes, whether we do it or a crash or the cable
    port: int
    token: str


def launch(adb: Adb) -> Process:
    _copy_jars(adb)
    deadline = time.monotonic() + HANDOVER
    while (process := _start(adb)) is None:
        if time.monotonic() >= deadline:
            raise held(adb)
        time.sleep(0.2)
    return process


def listens_on_loopback_alone(tables: str, port: int) -> bool:
    """According to the kernel's tables of sockets, /proc/net/tcp and tcp6."""
    addresses = set(re.findall(rf"^\s*\d+: (\w+):{port:04X} \S+ {_LISTENING} ", tables, re.MULTILINE))
    return bool(addresses) and addresses <= _LOOPBACK


def _copy_jars(adb: Adb) -> None:
    present = adb.run("md5sum", *_ON_PHONE).text
    for destination, source in _ON_PHONE.items():
        if hashlib.md5(source.read_bytes(), usedforsecurity=False).hexdigest() not in present:
            try:
                adb.push(source, destination)
            except DeviceError as error:
                raise NoServer(error.cause) from error


def _start(adb: Adb) -> Process | None:
    """None if another client is in the way."""
    said = ""
    with ExitStack() as unless_started:
        stream = unless_started.enter_context(adb.start(_COMMAND))
        stream.settimeout(START_TIMEOUT)
        try:
            while chunk := stream.recv(65536):
                said += chunk.decode(errors="replace")
                if ready := re.search(r"^listening (\d+) (\w+)\s", said, re.MULTILINE):
                    unless_started.pop_all()
                    return Process(stream, int(ready[1]), ready[2])
        except OSError as error:
            raise NoServer(f"it did not start: {error}") from error
    if _TAKEN.search(said):
        return None
    reason = re.search(r"^\S*(?:Exception|Error)\b.*|\S.*\Z", said.strip(), re.MULTILINE)
    raise NoServer(f"it did not start: {reason[0][:200] if reason else 'it said nothing'}")
