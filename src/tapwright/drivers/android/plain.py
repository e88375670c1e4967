"""The way that needs nothing but Android's own commands: uiautomator, input and screencap."""

import math
import re
import threading
import time

from tapwright.core.errors import DeviceError
from tapwright.core.scene import Bounds
from tapwright.drivers.android import lock, pictures
from tapwright.drivers.android.adb import Adb
from tapwright.drivers.android.holders import held
from tapwright.drivers.android.route import Dump, Point, input_denied

DUMP_TIMEOUT = 25.0  # uiautomator itself waits up to 10 s for the screen to rest

_FILE = "/data/local/tmp/tapwright-dump.xml"
_KILLED = 137  # how uiautomator ends when it cannot register
_KEYBOARD = "dumpsys window InputMethod"
# A failed dump leaves the file alone and still exits with 0, so an old file would pass for the screen.
_DUMP = (
    f"wm size; {lock.POLICY}; rm -f {_FILE}; uiautomator dump {_FILE}; dumped=$?; "
    f"{_KEYBOARD}; cat {_FILE}; rm -f {_FILE}; (exit $dumped)"
)


class Plain:
    name = "plain adb"
    alive = True

    def __init__(self, adb: Adb) -> None:
        self._adb = adb
        self._dumping = threading.Lock()  # two at once would kill each other

    def dump(self) -> Dump:
        with self._dumping:
            status, output = self._adb.script(_DUMP, DUMP_TIMEOUT)
        head, opening, rest = output.partition(b"<?xml")
        facts = head.decode(errors="replace")
        awake = lock.parse(facts).awake
        if status == _KILLED:
            raise held(self._adb)
        if awake and not opening:
            reason = said[1].strip() if (said := re.search(r"ERROR: (.*)", facts)) else "it gave no reason"
            raise DeviceError(
                f"uiautomator could not read the screen: {reason}",
                "Over plain adb it reads only a screen at rest. Turn animations off in Developer options.",
            )
        return Dump(opening + rest, awake, _keyboard(facts), size=_size(facts, rest))

    def keyboard_is_up(self) -> bool:
        return _keyboard(self._adb.script(_KEYBOARD).text) is not None

    def wait(self, timeout: float) -> None:
        time.sleep(min(timeout, 0.05))

    def picture(self) -> bytes:
        return pictures.screencap(self._adb)

    def labels(self) -> dict[str, str]:
        return {}

    def begin(self) -> None:
        """Toasts cannot be seen this way."""

    def tap(self, point: Point, count: int, hold: float) -> None:
        if hold:
            self.input("swipe", *point, *point, round(hold * 1000), seconds=hold)
        elif count == 1:
            self.input("tap", *point)
        else:  # `input` can take longer to start than a double tap may last, so they overlap
            taps = " & sleep 0.1; ".join(["input tap {} {}".format(*point)] * count)
            if self._adb.script(f"{taps}; wait").text:
                raise DeviceError("`input tap` failed on the phone", "Look at whether the app took it.")

    def stroke(self, start: Point, end: Point, *, fling: bool) -> None:
        """`input` cannot rest before it lifts, so a stroke that must not fling is a slow one."""
        seconds = 0.15 if fling else min(max(math.dist(start, end) / 600, 0.3), 2)
        self.input("swipe", *start, *end, round(seconds * 1000), seconds=seconds)

    def key(self, code: int) -> None:
        self.input("keyevent", code)

    def fill(self, point: Point, text: str) -> bool:
        return False

    def close(self) -> None:
        """It holds nothing."""

    def input(self, *words: str | int, seconds: float = 0) -> None:
        output = self._adb.run("input", *words, timeout=DUMP_TIMEOUT + seconds)
        if "java.lang.SecurityException" in output.text:  # a shell gives only the exception's name
            raise input_denied()
        if output.status:
            raise DeviceError(f"`input {words[0]}` failed on the phone, with status {output.status}")


def _keyboard(facts: str) -> Bounds | None:
    region = re.search(r"touchable region=SkRegion\(\((\d+),(\d+),(\d+),(\d+)\)", facts)
    return Bounds(*map(int, region.groups())) if region and "isVisible=true" in facts else None


def _size(facts: str, xml: bytes) -> tuple[int, int] | None:
    """The dump holds one window, which may be a small dialog. `wm size` ignores rotation."""
    if not (sizes := re.findall(r"(?:Physical|Override) size: (\d+)x(\d+)", facts)):
        return None
    width, height = map(int, sizes[-1])
    return (height, width) if re.search(rb'<hierarchy rotation="[13]"', xml) else (width, height)
