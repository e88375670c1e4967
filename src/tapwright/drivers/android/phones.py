"""The phones that the adb server knows, and why one cannot be used."""

import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager

from adbutils import AdbClient, AdbError  # type: ignore[import-untyped]

from tapwright.core.errors import InputError, SetupError
from tapwright.drivers.port import Attached

TIMEOUT = 10.0
ADB_FAILURES = (AdbError, OSError, subprocess.TimeoutExpired)

_PLUG_IN = "Plug it in with a data cable, and turn on USB debugging in its Developer options."
_NETWORK_ADDRESS = re.compile(r".+:\d+")
_PROBLEMS = {
    "unauthorized": (
        "has not authorised this computer",
        'Unlock it and accept "Allow USB debugging?". If it does not ask, plug it in again.',
    ),
    "offline": ("is offline", "Plug it in again, or run `adb reconnect offline`."),
    "no": (  # the first word of "no permissions (...)"
        "cannot be opened: this user has no permissions for it",
        "Install the udev rules (apt install android-sdk-platform-tools-common), join the group plugdev, "
        "and plug it in again.",
    ),
}


def client() -> AdbClient:
    """It starts the adb server when none is running."""
    try:
        return AdbClient(socket_timeout=TIMEOUT)
    except ValueError:
        raise SetupError("ANDROID_ADB_SERVER_PORT is not a number", "Correct it, or unset it.") from None


def attached() -> list[Attached]:
    with _asking_adb():
        listed = client().list(extended=True)
    return [
        Attached(each.serial, each.tags.get("model", "").replace("_", " "), problem(each.serial, each.state))
        for each in listed
    ]


def problem(serial: str, state: str) -> SetupError | None:
    if state == "device":
        return None
    cause, hint = _PROBLEMS.get(state, (f"is not ready: adb calls it {state}", "Let it start Android."))
    return SetupError(f"the phone {serial} {cause}", hint)


def serial_of(address: str) -> str:
    """The serial that is given, or else that of adb's own ANDROID_SERIAL, or of the only phone."""
    if address := address or os.environ.get("ANDROID_SERIAL", ""):
        if not re.fullmatch(r"[!-~]{1,200}", address):
            raise InputError(f'"{address[:200]}" is not a serial', "`adb devices` lists them.")
        return address
    serials = [each.address for each in attached()]
    if not serials:
        raise SetupError("no Android phone is attached", _PLUG_IN)
    if len(serials) > 1:
        raise SetupError(f"{len(serials)} Android phones are attached", _choose(serials))
    return serials[0]


def require(serial: str) -> None:
    """Raise SetupError unless the phone can be used. HOST:PORT is connected to first, if need be."""
    phones = {each.address: each for each in attached()}
    hint = _choose(list(phones)) if phones else _PLUG_IN
    if serial not in phones and _NETWORK_ADDRESS.fullmatch(serial):
        with _asking_adb():
            said = client().connect(serial)
        phones = {each.address: each for each in attached()}
        hint = f"Turn on its Wireless debugging, and pair it once with `adb pair`. adb said: {said.strip()}"
    if serial not in phones:
        raise SetupError(f"the phone {serial} is not attached", hint)
    if fault := phones[serial].problem:
        raise fault


def _choose(serials: list[str]) -> str:
    return f"Choose a phone with --device: {', '.join(f'android:{each}' for each in serials)}."


@contextmanager
def _asking_adb() -> Iterator[None]:
    try:
        yield
    except ADB_FAILURES as error:
        raise SetupError(
            f"adb is not running and cannot be started: {error}",
            "Install Android's platform-tools, and put adb on PATH or name it in ADBUTILS_ADB_PATH.",
        ) from error
