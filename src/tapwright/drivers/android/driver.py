"""The Driver for Android: through the server on the phone where it can be had, and plain adb otherwise."""

import logging
import re
import threading
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from tapwright.core.errors import DeviceError, NotDelivered, SetupError, Unsupported
from tapwright.core.scene import Direction, Element, Scene
from tapwright.drivers.android import lock, phones, pictures
from tapwright.drivers.android import permissions as grants
from tapwright.drivers.android.adb import Adb
from tapwright.drivers.android.apps import Apps
from tapwright.drivers.android.holders import Held
from tapwright.drivers.android.keystrokes import KEY_CODES, type_keys
from tapwright.drivers.android.launch import NoServer
from tapwright.drivers.android.plain import Plain
from tapwright.drivers.android.route import Route, partway
from tapwright.drivers.android.screen import TOAST, Scenes
from tapwright.drivers.android.server import Server
from tapwright.drivers.android.strokes import scrolling
from tapwright.drivers.port import Attached, Driver, Key

_SYSTEM_UI = "com.android.systemui"
_ASKERS = (".permissioncontroller", ".packageinstaller")


class AndroidDriver(Driver):
    platform = "android"

    def __init__(self, address: str, folder: Path) -> None:
        serial = phones.serial_of(address)
        phones.require(serial)
        self._adb = Adb(serial)
        self._plain = Plain(self._adb)
        self._apps = Apps(self._adb, lambda: self._live().labels())
        self._starting = threading.Lock()
        self._app = ""  # the last one in front
        self._scenes = Scenes()
        try:
            lock.wake(self._adb)
            self._route = self._best_route()
        except DeviceError as error:
            raise SetupError(error.cause, error.hint) from error

    @classmethod
    def canonical(cls, address: str) -> str:
        return phones.serial_of(address)

    @classmethod
    def attached(cls) -> list[Attached]:
        return phones.attached()

    # Reading

    def observe(self) -> Scene:
        dump = self._live().dump()
        scene = self._scenes.of(dump) if dump.awake else None
        # The system's UI draws the lock screen, among other things.
        woken = (scene is None or scene.app == _SYSTEM_UI) and lock.wake(self._adb)
        if woken or scene is None:
            scene = self._scenes.of(self._live().dump())
        if self._app and scene.app.endswith(_ASKERS):  # a permission dialog is a screen of the app that asks
            return replace(scene, app=self._app)
        self._app = scene.app
        return scene

    def screenshot(self) -> bytes:
        return pictures.checked(self._live().picture(), self._adb)

    def wait(self, timeout: float) -> None:
        try:
            (self._route if self._route.alive else self._plain).wait(timeout)
        except DeviceError:  # the next look reports it
            self._plain.wait(timeout)

    def apps(self) -> list[str]:
        return self._apps.names()

    def identify(self, app: str) -> str:
        return self._apps.find(app).package

    # Acting

    def open(self, app: str, *, restart: bool, clear: bool, permissions: Sequence[str]) -> str:
        found = self._apps.find(app)
        if not found.intent:
            raise Unsupported(f"{found.package} has no icon to open", "Open one of its links.")
        if clear and found.shared:
            raise Unsupported(
                f"clearing this link would wipe all of {found.package}", "To do that, clear it by its name."
            )
        wanted = grants.resolve(self._adb, found.package, permissions)
        lock.wake(self._adb)
        self._live().begin()
        if clear:
            self._apps.clear(found)
        elif restart:
            self._apps.stop(found)
        with partway() if clear or restart or wanted else nullcontext():
            grants.grant(self._adb, found.package, wanted)
            self._apps.start(found)
        self._app = found.package
        return found.package

    def stop(self, app: str) -> None:
        found = self._apps.find(app)
        self._live().begin()
        self._apps.stop(found)

    def tap(self, element: Element, *, count: int = 1, hold: float = 0) -> None:
        if element.id == TOAST:
            raise Unsupported("a toast cannot be touched", "The touch would reach whatever is under it.")
        self._live().tap(element.point, count, hold)

    def type(self, element: Element, text: str) -> None:
        if element.role != "field":
            raise Unsupported(f"{element} takes no text", "Type into a field.")
        if re.search("[\ud800-\udfff]", text):
            raise Unsupported("the text is not valid Unicode", "Check the encoding of its source.")
        if not self._live().fill(element.point, text):
            self._scenes.typed.add(text)
            type_keys(self._plain, element, text, self.observe)

    def press(self, key: Key) -> None:
        self._live().key(KEY_CODES[key])

    def scroll(self, element: Element, direction: Direction, distance: int) -> None:
        first, *others = scrolling(element, direction, distance)
        self._live().stroke(*first, fling=False)
        with partway():
            for stroke in others:
                self._live().stroke(*stroke, fling=False)

    def swipe(self, start: tuple[int, int], end: tuple[int, int]) -> None:
        self._live().stroke(start, end, fling=True)

    def close(self, *, keep: bool) -> None:
        """The server always ends, so that other tools can have the phone. The apps stay as they are."""
        with self._starting:
            self._route.close()
            self._route = self._plain  # a screenshot that is still to come must not start another

    def _live(self) -> Route:
        """A server that has died is replaced before anything is sent to it."""
        with self._starting:
            if not self._route.alive:
                self._route.close()
                try:
                    self._route = self._best_route()
                except DeviceError as error:
                    raise NotDelivered(error.cause, error.hint) from error
            return self._route

    def _best_route(self) -> Route:
        route: Route
        try:
            route = Server(self._adb)
        except NoServer as reason:
            self._try_plain()
            route = self._plain
            logging.getLogger("tapwright").warning(
                "Using plain adb, which is slower, types only ASCII and sees no toasts. "
                "The server on %s cannot be used: %s",
                self._adb.serial,
                reason.cause,
            )
        self.route = route.name
        return route

    def _try_plain(self) -> None:
        """A phone that is gone or held is no reason to give up the server. A restless screen may pass."""
        try:
            self._plain.dump()
        except DeviceError as error:
            if isinstance(error, NotDelivered | Held):
                raise
