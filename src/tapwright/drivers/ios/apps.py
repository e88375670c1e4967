"""Apps by name. WebDriverAgent knows only bundle ids, and cannot list what is installed."""

import hashlib
import json
import re
from pathlib import Path

from tapwright.core.errors import DeviceError, NotDelivered, Unsupported, nearest
from tapwright.core.home import private_folder
from tapwright.core.matching import fold
from tapwright.drivers.ios.screen import BUNDLE_ID, Screen, patiently
from tapwright.drivers.ios.wda import Wda, WdaError

HOME_SCREEN = "com.apple.springboard"
_APPLE = {
    "App Store": "AppStore", "Books": "iBooks", "Calculator": "calculator", "Calendar": "mobilecal",
    "Camera": "camera", "Clock": "mobiletimer", "Contacts": "MobileAddressBook", "FaceTime": "facetime",
    "Files": "DocumentsApp", "Health": "Health", "Mail": "mobilemail", "Maps": "Maps",
    "Messages": "MobileSMS", "Music": "Music", "News": "news", "Notes": "mobilenotes",
    "Phone": "mobilephone", "Photos": "mobileslideshow", "Podcasts": "podcasts", "Reminders": "reminders",
    "Safari": "mobilesafari", "Settings": "Preferences", "Shortcuts": "shortcuts", "Wallet": "Passbook",
    "Weather": "weather",
}  # fmt: skip
_LINK = re.compile(r"[a-z][a-z0-9+.-]*:\S.*", re.IGNORECASE)


class Apps:
    def __init__(self, wda: Wda, screen: Screen, folder: Path) -> None:
        self._wda, self._screen = wda, screen
        self._file = folder / f"{hashlib.sha256(wda.url.encode()).hexdigest()[:16]}-apps.json"

    def known(self) -> dict[str, str]:
        """Bundle ids by name: Apple's apps, and those that have been opened from their icons."""
        return {name: f"com.apple.{bundle}" for name, bundle in _APPLE.items()} | self._learned()

    def identify(self, app: str) -> str:
        if bundle := self._bundle("Safari" if app.lower().startswith(("http://", "https://")) else app):
            return bundle
        raise Unsupported(
            f'it is not known which app "{app}" is',
            f"Open it once by this name, or give its bundle id. {nearest(app, self.known())}",
        )

    def open(self, app: str, *, restart: bool) -> str:
        if _LINK.fullmatch(app):
            if restart:
                self.stop(app)
            return self._follow(app)
        if bundle := self._bundle(app):
            if restart:
                self.stop(bundle)
            if self._launch(bundle):
                return bundle
        bundle = self._open_icon(app)
        if restart:
            self.stop(bundle)
            if not self._launch(bundle):
                raise DeviceError(f"{app} stopped and did not start again", "Look at the phone.")
        return bundle

    def stop(self, app: str) -> None:
        self._wda.act("/wda/apps/terminate", {"bundleId": self.identify(app)})

    def home(self) -> None:
        self._wda.call("POST", "/wda/homescreen", {})

    def _bundle(self, app: str) -> str | None:
        by_name = {fold(name): bundle for name, bundle in self.known().items()}
        return by_name.get(fold(app)) or (app if BUNDLE_ID.fullmatch(app) else None)

    def _launch(self, bundle: str) -> bool:
        """Of the routes that open an app, only this one says when there is none. It keeps the app's state."""
        try:
            self._wda.call("POST", "/wda/apps/launchUnattached", {"bundleId": bundle})
        except WdaError as error:
            if error.kind != "unknown error":
                raise
            return False
        return True

    def _follow(self, link: str) -> str:
        """The phone chooses the app. If it is the one in front already, nothing shows but the wait."""
        before = self._screen.front()
        self._wda.act("/url", {"url": link})
        return self._successor(before)

    def _open_icon(self, name: str) -> str:
        if self._screen.locked():
            raise NotDelivered("the phone is locked", "Unlock it, and set Auto-Lock to Never.")
        before = self._screen.front()
        self.home()
        icons = [each for each in self._screen.every("Icon") if each.label]
        if (icon := next((each for each in icons if fold(each.label) == fold(name)), None)) is None:
            if before != HOME_SCREEN:
                self._launch(before)
            raise Unsupported(
                f'the phone has no app "{name}" on its home screen',
                f"{nearest(name, (each.label for each in icons))} For one in a folder, give its bundle id.",
            )
        self._wda.act(f"{icon.path}/click", {})  # XCTest turns to the icon's page
        if (bundle := self._successor(HOME_SCREEN)) == HOME_SCREEN:
            raise DeviceError(f'the icon "{name}" opened no app', "Look at the phone, or give the bundle id.")
        private_folder(self._file.parent)
        self._file.write_text(json.dumps(self._learned() | {icon.label: bundle}))
        return bundle

    def _successor(self, app: str) -> str:
        fronts = (self._screen.front() for _ in patiently())
        return next((each for each in fronts if each != app), app)

    def _learned(self) -> dict[str, str]:
        try:
            return dict(json.loads(self._file.read_text()))
        except (FileNotFoundError, ValueError, TypeError):  # a file that was cut short is learned again
            return {}
