"""Typing key by key, for plain adb and for a field that takes text in no other way."""

import re
import time
from collections.abc import Callable

from tapwright.core.errors import DeviceError, Unsupported
from tapwright.core.scene import Element, Scene
from tapwright.drivers.android.plain import Plain
from tapwright.drivers.android.route import partway
from tapwright.drivers.port import Key
from tapwright.perception.difference import counterpart

KEY_CODES: dict[Key, int] = {
    "home": 3, "back": 4, "up": 19, "down": 20, "left": 21, "right": 22,
    "tab": 61, "enter": 66, "backspace": 67, "escape": 111, "delete": 112,
}  # fmt: skip
FOCUS_TIMEOUT = 2.0

_END_OF_LINE = 123
_AT_ONCE = 200  # characters or keys in one command, which old phones limit to 4 kB


def type_keys(plain: Plain, field: Element, text: str, observe: Callable[[], Scene]) -> None:
    commands = pieces(text)
    keyboard_was_up = plain.keyboard_is_up()
    if "focused" not in field.flags:
        plain.tap(field.point, 1, 0)
    with partway():
        # Keys go to whatever has the focus, where a space would press a button.
        keys = _erasing(_focused(field, observe).value or "")
        for start in range(0, len(keys), _AT_ONCE):
            plain.input("keyevent", *keys[start : start + _AT_ONCE])
        for piece in commands:
            plain.input("text", piece)
        # Back leaves the screen if the keyboard is down, and a search box gives up the focus to it.
        if not keyboard_was_up and "search" not in field.id.lower() and plain.keyboard_is_up():
            plain.key(KEY_CODES["back"])


def pieces(text: str) -> list[str]:
    """Arguments for `input text`, which reads %s as a space and has no escape for it."""
    if not re.fullmatch(r"[ -~]*", text):
        raise Unsupported(
            "only printable ASCII, with no line break or tab, can be typed here",
            "Other text needs the server on the phone, and a field that accepts text from it. "
            "`tapwright doctor` says why the server is not in use.",
        )
    parts = re.split(r"(?<=%)(?=s)", text)
    return [part[start : start + _AT_ONCE] for part in parts for start in range(0, len(part), _AT_ONCE)]


def _focused(field: Element, observe: Callable[[], Scene]) -> Element:
    deadline = time.monotonic() + FOCUS_TIMEOUT
    while True:
        late = time.monotonic() > deadline
        if (now := counterpart(field, observe())) and "focused" in now.flags:
            return now
        if late:
            raise DeviceError(f"{field} did not take the focus", "Tap it, and type into what opens.")


def _erasing(value: str) -> list[int]:
    """The caret may be anywhere, and a wrapped line has more after its end."""
    if not value:
        return []
    return [_END_OF_LINE, *[KEY_CODES["backspace"]] * len(value), *[KEY_CODES["delete"]] * len(value)]
