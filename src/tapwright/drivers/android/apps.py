"""Apps by everyday name, package or link: finding, starting, stopping and clearing them."""

import re
from collections.abc import Callable
from typing import NamedTuple

from tapwright.core.errors import DeviceError, Unsupported, nearest
from tapwright.drivers.android.adb import Adb

_LAUNCHER = ("-a", "android.intent.action.MAIN", "-c", "android.intent.category.LAUNCHER")
_VIEW = ("-a", "android.intent.action.VIEW", "-d")
_AS_LEFT = "0x10200000"  # a launcher's flags: a task that exists comes back as it was
_ACTIVITY = re.compile(r"^\s*([\w.]+)/([\w.$]+)\s*$", re.MULTILINE)
_LINK = re.compile(r"[a-zA-Z][\w+.-]*:\S.*")
_CHOOSERS = ("android", "com.android.intentresolver")
_SLOW = 30.0  # seconds; clearing a large app takes a while

# Plain adb cannot read an app's name, so it is taken from the package. These say nothing there.
_FILLER = {"com", "org", "net", "android", "app", "apps", "mobile", "client", "free", "main"}
_KNOWN_AS = {
    "gm": "Gmail", "vending": "Play Store", "messaging": "Messages", "dialer": "Phone",
    "deskclock": "Clock", "documentsui": "Files", "googlequicksearchbox": "Google",
    "katana": "Facebook", "orca": "Messenger", "musically": "TikTok", "securesms": "Signal",
}  # fmt: skip


class App(NamedTuple):
    package: str
    name: str
    intent: tuple[str, ...]  # arguments for `am start`; none if it has no icon
    shared: bool = False  # it only shows the link, as a browser does, and has other data of its own


class Apps:
    def __init__(self, adb: Adb, labels: Callable[[], dict[str, str]]) -> None:
        self._adb, self._labels = adb, labels
        self._installed: list[App] = []

    def names(self) -> list[str]:
        return sorted({each.name for each in self._installed or self._list()})

    def find(self, wanted: str) -> App:
        wanted = wanted.strip()
        found = _matches(wanted, self._installed)
        if not found and _LINK.fullmatch(wanted):
            return self._handler(wanted)
        found = found or _matches(wanted, self._list())  # it may have been installed since
        if len({each.package for each in found}) > 1:
            choices = ", ".join(sorted({each.package for each in found}))
            raise Unsupported(f'several apps are called "{wanted}"', f"Give its package: {choices}.")
        if found:
            return found[0]
        if re.fullmatch(r"\w+(\.\w+)+", wanted) and self._adb.run("pm", "path", wanted).status == 0:
            return App(wanted, wanted, ())
        raise Unsupported(f'the phone has no app called "{wanted}"', nearest(wanted, self.names()))

    def start(self, app: App) -> None:
        status, _ = output = self._adb.run("am", "start", *app.intent, timeout=_SLOW)
        if status or re.search(r"^Error", output.text, re.MULTILINE):  # `am` can fail with a status of 0
            self._installed = []
            raise DeviceError(f"Android would not start {app.package}", "Check that it opens by hand.")

    def stop(self, app: App) -> None:
        if self._adb.run("am", "force-stop", app.package).status:
            raise DeviceError(f"Android would not stop {app.package}")

    def clear(self, app: App) -> None:
        if self._adb.run("pm", "clear", app.package, timeout=_SLOW).status:
            raise DeviceError(
                f"Android would not clear {app.package}",
                'Some makers allow it only after "Disable permission monitoring" in Developer options.',
            )

    def _list(self) -> list[App]:
        labels = self._labels()
        listing = self._adb.run("cmd", "package", "query-activities", "--brief", *_LAUNCHER).text
        installed = []
        for package, activity in _ACTIVITY.findall(listing):
            component = f"{package}/{package * activity.startswith('.')}{activity}"
            name = labels.get(component) or _name_in(package)
            installed.append(App(package, name, (*_LAUNCHER, "-f", _AS_LEFT, "-n", component)))
        self._installed = installed
        return installed

    def _handler(self, link: str) -> App:
        """A link may hold a secret, so only its scheme is ever quoted."""
        scheme = link.partition(":")[0].lower()
        answer = self._adb.run("cmd", "package", "resolve-activity", "--brief", *_VIEW, link).text
        if not (activity := _ACTIVITY.search(answer)):
            raise Unsupported(f"no app on the phone opens this {scheme}: link", "Install the app for it.")
        if activity[1] in _CHOOSERS:
            raise Unsupported(
                f"several apps open this {scheme}: link", 'Open one such link by hand, and choose "Always".'
            )
        return App(activity[1], activity[1], (*_VIEW, link), shared=scheme in ("http", "https"))


def _matches(wanted: str, installed: list[App]) -> list[App]:
    by_package = [each for each in installed if each.package.casefold() == wanted.casefold()]
    return by_package or [each for each in installed if _squashed(each.name) == _squashed(wanted)]


def _squashed(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.casefold())


def _name_in(package: str) -> str:
    word = next((each for each in reversed(package.split(".")) if each not in _FILLER), package)
    return _KNOWN_AS.get(word) or word.capitalize()
