"""Screenshots that are whole, of the right display, and not the black of a screen that forbids them."""

import io
import re

from PIL import Image

from tapwright.core.errors import DeviceError
from tapwright.drivers.android.adb import Adb

_PNG = b"\x89PNG"


def screencap(adb: Adb) -> bytes:
    """With several displays, as on a foldable, it prints a warning first and takes any one of them."""
    picture = adb.run("screencap", "-p").data
    if picture.find(_PNG) > 0:
        viewports = adb.run("dumpsys", "display").text
        if main := re.search(r"displayId=0, uniqueId='local:(\d+)'", viewports):
            picture = adb.run("screencap", "-p", "-d", main[1]).data
    return picture[max(picture.find(_PNG), 0) :]


def checked(picture: bytes, adb: Adb) -> bytes:
    brightest = _brightest(picture)
    if not brightest and _is_secure(adb):
        raise DeviceError(
            "the app forbids screenshots of this screen", "Its text can still be read, and touched."
        )
    if brightest is None:
        raise DeviceError("the phone's screenshot is not a whole picture", "Take it again.")
    return picture


def _brightest(picture: bytes) -> int | None:
    """Away from the edges, for the system's bars are drawn even over a secure window."""
    try:
        with Image.open(io.BytesIO(picture), formats=("JPEG", "PNG")) as image:
            image.draft("L", (1, 1))  # a JPEG then decodes at an eighth of its size
            width, height = image.size
            middle = image.crop((width // 6, height // 6, width * 5 // 6, height * 5 // 6))
    except (OSError, SyntaxError):
        return None
    return max(middle.convert("L").tobytes(), default=0)


def _is_secure(adb: Adb) -> bool:
    windows = adb.run("dumpsys", "window", "windows").text.split("Window #")
    return any(re.search(r"\bfl=.*\bSECURE\b", each) and "isVisible=true" in each for each in windows)
