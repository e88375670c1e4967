"""The Driver port for iOS. Scenes and touches are in points; screenshots are in pixels."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from tapwright.core.errors import DeviceError, NotDelivered, SetupError, Unsupported
from tapwright.core.matching import fold
from tapwright.core.scene import Direction, Element, Scene
from tapwright.drivers.ios import address as addresses
from tapwright.drivers.ios.apps import HOME_SCREEN, Apps
from tapwright.drivers.ios.entry import Entry
from tapwright.drivers.ios.finger import Finger
from tapwright.drivers.ios.screen import Screen, shows
from tapwright.drivers.ios.wda import Wda, WdaError
from tapwright.drivers.port import Driver, Key
from tapwright.perception.xcuitest import BACK_BUTTON

_CHARACTERS = {"enter": "\n", "tab": "\t", "backspace": "\b"}


class IosDriver(Driver):
    platform = "ios"
    _asker = HOME_SCREEN  # the app last opened or seen

    def __init__(self, address: str, folder: Path) -> None:
        self._wda = Wda(self.canonical(address))
        self._screen, self._finger = Screen(self._wda), Finger(self._wda)
        self._entry = Entry(self._wda, self._screen, self._finger)
        self._apps = Apps(self._wda, self._screen, folder)
        try:
            if self._screen.locked():
                raise DeviceError("the phone is locked", "Unlock it, and set Auto-Lock to Never.")
        except DeviceError as error:
            self._wda.close()
            raise SetupError(error.cause, error.hint) from error

    @classmethod
    def canonical(cls, address: str) -> str:
        return addresses.canonical(address)

    def observe(self) -> Scene:
        scene = self._screen.scene()
        # The system draws an alert, but it is the app that asks.
        if scene.app == HOME_SCREEN and any(each.role == "dialog" for each in scene.elements):
            return replace(scene, app=self._asker)
        self._asker = scene.app
        return scene

    def screenshot(self) -> bytes:
        return self._screen.picture()

    def apps(self) -> list[str]:
        return sorted(self._apps.known())

    def identify(self, app: str) -> str:
        return self._apps.identify(app.strip())

    def open(self, app: str, *, restart: bool, clear: bool, permissions: Sequence[str]) -> str:
        if clear:
            raise Unsupported(
                "WebDriverAgent cannot clear an app's data", "Reinstall the app, or use `restart`."
            )
        if permissions:
            raise Unsupported(
                "WebDriverAgent cannot grant permissions",
                "Answer the system's alert with a step such as {tap: Allow, optional: true}.",
            )
        self._asker = self._apps.open(app.strip(), restart=restart)
        return self._asker

    def stop(self, app: str) -> None:
        self._apps.stop(app.strip())

    def tap(self, element: Element, *, count: int = 1, hold: float = 0) -> None:
        self._finger.tap(element.point, count, hold)

    def type(self, element: Element, text: str) -> None:
        self._entry.type(element, text)

    def choose(self, element: Element, option: str) -> None:
        self._entry.choose(element, option)

    def press(self, key: Key) -> None:
        if key == "home":
            self._apps.home()
        elif key in ("back", "escape"):
            self._leave(key)
        elif key in _CHARACTERS:
            with _looking():
                focus = self._screen.focus()
            if focus is None:
                raise Unsupported(f"no field has the focus, so {key} would go nowhere", "Tap a field first.")
            self._entry.keys(_CHARACTERS[key])
        else:
            raise Unsupported(f"an iPhone's keyboard has no {key} key", "Tap, scroll or type instead.")

    def scroll(self, element: Element, direction: Direction, distance: int) -> None:
        self._finger.scroll(element.bounds, direction, distance)

    def swipe(self, start: tuple[int, int], end: tuple[int, int]) -> None:
        self._finger.swipe(start, end)

    def close(self, *, keep: bool) -> None:
        self._wda.close()

    def _leave(self, key: Key) -> None:
        """iOS has neither key. Both cancel an alert; then back leaves the screen, and escape the keyboard."""
        with _looking():
            scene = self._screen.tree()
        if shows(scene, "dialog"):
            self._finger.tap(_cancel_button(scene).point)
        elif key == "escape":
            self._hide_keyboard(scene)
        elif button := _back_button(scene):
            self._finger.tap(button.point)
        else:  # at the height of the title, where there is no row to swipe by mistake
            width, height = scene.size
            self._finger.swipe((1, height // 12), (width * 4 // 5, height // 12))

    def _hide_keyboard(self, scene: Scene) -> None:
        if not shows(scene, "keyboard"):
            raise Unsupported("there is no alert or keyboard to dismiss", "Press back to leave a screen.")
        try:
            self._wda.act("/wda/keyboard/dismiss", {})  # naming a key, such as Done, could submit the form
        except WdaError as error:
            if error.kind != "invalid element state":
                raise
            raise Unsupported(
                "this keyboard has no key that hides it", "Tap outside the field, or scroll the list."
            ) from error


@contextmanager
def _looking() -> Iterator[None]:
    """A look that fails before an action leaves no doubt about the action."""
    try:
        yield
    except DeviceError as error:
        raise NotDelivered(error.cause, error.hint) from error


def _cancel_button(scene: Scene) -> Element:
    """Only by its name: WebDriverAgent's own /alert/dismiss goes by position, and can land on Delete."""
    buttons = [each for each in scene.elements if each.role == "button"]
    if cancel := next((each for each in buttons if fold(each.label) == "cancel"), None):
        return cancel
    raise Unsupported(
        "this alert has no Cancel button", f"Tap one of: {', '.join(each.label for each in buttons)}."
    )


def _back_button(scene: Scene) -> Element | None:
    top = (each for each in scene.elements if each.role == "button" and each.point[1] < scene.size[1] // 4)
    return next((each for each in top if each.id == BACK_BUTTON or "back" in map(fold, each.names)), None)
