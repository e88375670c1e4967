"""The programs in the phone's shell. Each takes its arguments and gives a status and what it printed."""

import hashlib
import socket

from tapwright.core.errors import DeviceError, NotDelivered
from tapwright.drivers.practice.apps.launcher import APPS
from tapwright.drivers.practice.view import SCREEN
from testbeds.android import dumpsys
from testbeds.android.adbd import hang_up
from testbeds.android.handset import Handset
from testbeds.android.resident import Resident
from testbeds.android.shell import Result

LINKS = {"sms": "dev.tapwright.messages", "https": "dev.tapwright.shop", "geo": "android"}  # by scheme

_DENIED = (
    "\nException occurred while executing:\n"
    "java.lang.SecurityException: Injecting input events requires INJECT_EVENTS permission.\n"
)
_DISPLAYS = (
    "[Warning] Multiple displays were found, but no display id was specified! "
    "Defaulting to the first display found, however this default is not guaranteed to be consistent.\n"
)


class Programs:
    def __init__(self, handset: Handset, resident: Resident, files: dict[str, bytes], stream: socket.socket):
        self._handset, self._resident, self._files, self._stream = handset, resident, files, stream

    def __call__(self, words: list[str]) -> Result:
        try:
            result = getattr(self, words[0])(*words[1:])
        except NotDelivered:  # the practice phone's faults, as they would show on a real one
            return 255, _DENIED
        except DeviceError:
            hang_up(self._stream)
            return 0, ""
        return result if isinstance(result, tuple) else (0, result or "")

    def app_process(self, folder: str, main_class: str) -> Result:
        if sum(name.endswith(".jar") for name in self._files) < 2 or main_class != "dev.tapwright.Main":
            return 134, "Aborted\n"
        return self._resident.run(self._stream)

    def uiautomator(self, verb: str, path: str) -> Result | str:
        handset = self._handset
        if handset.rival or self._resident.running:
            return 137, "Killed\n"
        if handset.restless:
            return "ERROR: could not get idle state.\n"
        if not handset.awake:
            return "ERROR: null root node returned by UiTestAutomationBridge.\n"
        self._files[path] = handset.tree(every_window=False)
        return f"UI hierchary dumped to: {path}\n"

    def input(self, *words: str) -> Result | None:
        handset = self._handset
        match words:
            case "tap", x, y:
                handset.touch(float(x), float(y))
            case "swipe", x, y, to_x, to_y, milliseconds if (x, y) == (to_x, to_y):
                handset.touch(float(x), float(y), int(milliseconds) / 1000)
            case "swipe", x, y, to_x, to_y, _:
                handset.swipe((float(x), float(y)), (float(to_x), float(to_y)))
            case "keyevent", "KEYCODE_WAKEUP":
                handset.change(awake=True)
            case "keyevent", *codes:
                for code in codes:
                    handset.key(int(code))
            case "text", text if text.isascii():
                handset.type(text.replace("%s", " "))
            case _:
                return 255, "java.lang.NullPointerException: Attempt to get length of null array\n"
        return None

    def screencap(self, *words: str) -> bytes:
        if self._handset.foldable and words != ("-p", "-d", dumpsys.MAIN_DISPLAY):
            return _DISPLAYS.encode() + dumpsys.cover_display()
        return self._handset.picture("PNG")

    def wm(self, verb: str) -> str | None:
        if verb == "dismiss-keyguard" and self._handset.lock == "swipe":
            self._handset.change(lock=None)
        return f"Physical size: {SCREEN.width}x{SCREEN.height}\n" if verb == "size" else None

    def dumpsys(self, *words: str) -> str:
        return dumpsys.report(self._handset, words)

    def am(self, *words: str) -> str | None:
        match words:
            case "force-stop", package if package in APPS:
                self._handset.phone.stop(package)
            case "start", *_, "-n", component if component.partition("/")[0] in APPS:
                self._handset.phone.launch(component.partition("/")[0])
            case "start", *_, "-d", link if _handler(link) in APPS:
                self._handset.links.append(link)
                self._handset.phone.launch(_handler(link))
            case "start", *_:
                return "Starting: Intent { }\nError: Activity not started, unable to resolve Intent { }\n"
        return None

    def cmd(self, service: str, verb: str, *words: str) -> str:
        priority = "priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=false"
        if verb == "resolve-activity":
            package = _handler(words[-1])
            return f"{priority}\n{package}/.Main\n" if package else "No activity found\n"
        found = (f"  Activity #{n}:\n    {priority}\n    {package}/.Main\n" for n, package in enumerate(APPS))
        return f"{len(APPS)} activities found:\n{''.join(found)}"

    def pm(self, *words: str) -> Result | str | None:
        handset = self._handset
        match words:
            case "path", package if package in (*APPS, "com.android.systemui"):
                return f"package:/data/app/{package}/base.apk\n"
            case "clear", package if package in APPS:
                handset.phone.clear(package)
                handset.granted = {each for each in handset.granted if each[0] != package}
                return "Success\n"
            case "grant", package, permission if permission in dumpsys.REQUESTED:
                return handset.granted.add((package, permission))
            case "list", "permissions", "-g", "-d":
                listed = "".join(f"  permission:{each}\n" for each in dumpsys.DANGEROUS)
                return f"Dangerous Permissions:\n\ngroup:android.permission-group.UNDEFINED\n{listed}"
        return 1, ""

    def ps(self, *words: str) -> str:
        lines = ["  PID ARGS", "    1 init second_stage"]
        lines += [" 4242 app_process / com.wetest.uia2.Main -p 9008"] * self._handset.rival
        lines += [" 5151 app_process / dev.tapwright.Main"] * self._resident.running
        return "\n".join(lines) + "\n"

    def cat(self, *paths: str) -> Result:
        files = self._files | {"/proc/net/tcp": b"", "/proc/net/tcp6": self._resident.sockets().encode()}
        printed = (files.get(each, b"cat: %s: No such file or directory\n" % each.encode()) for each in paths)
        return int(not files.keys() >= set(paths)), b"".join(printed)

    def md5sum(self, *paths: str) -> str:
        there = (each for each in paths if each in self._files)
        return "".join(f"{hashlib.md5(self._files[each]).hexdigest()}  {each}\n" for each in there)

    def rm(self, force: str, path: str) -> None:
        self._files.pop(path, None)


def _handler(link: str) -> str | None:
    return LINKS.get(link.partition(":")[0])


NAMES = [name for name in vars(Programs) if not name.startswith("_")]
