"""What a device must do. A driver finds nothing, verifies nothing and never sends an action twice.

An action that returns was delivered. One that raises NotDelivered surely was not. Any other
DeviceError leaves it in doubt.
"""

import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Literal

from tapwright.core.errors import SetupError, Unsupported
from tapwright.core.scene import Direction, Element, Scene

Key = Literal["enter", "back", "home", "tab", "escape", "backspace", "delete", "up", "down", "left", "right"]


@dataclass(frozen=True)
class Request:
    """Traffic that an action caused. Beacons, assets, streams and long polls are left out."""

    method: str  # an HTTP method, or SEND for a message on a socket that is already open
    url: str  # with no query, fragment or credentials
    state: Literal["pending", "answered", "failed"]
    status: int | None = None
    surely_own: bool = True  # False where it may be the app's own business, such as analytics


@dataclass(frozen=True)
class Attached:
    address: str
    description: str = ""  # such as its model
    problem: SetupError | None = None  # why it cannot be used, and the fix


class Driver(ABC):
    platform: ClassVar[str]
    frame: float = 1 / 60  # two looks this many seconds apart show whether something moves
    route: str = ""  # how it reaches the device, where there is more than one way
    started: bool = False  # connecting brought the device up, as against finding it running

    @abstractmethod
    def __init__(self, address: str, folder: Path) -> None:
        """Connect, or raise SetupError. `address` follows the colon in `--device`; `folder` is for state."""

    @classmethod
    def canonical(cls, address: str) -> str:
        """One spelling for each device, so that two runs cannot share it. InputError if malformed."""
        return address

    @classmethod
    def attached(cls) -> list[Attached]:
        """The real phones that are plugged in, usable or not. SetupError if there is no way to ask."""
        return []

    # Reading

    @abstractmethod
    def observe(self) -> Scene:
        """The screen as it is now; DeviceError if it cannot be read. May be called from any thread."""

    @abstractmethod
    def screenshot(self) -> bytes:
        """The whole screen as PNG or JPEG. Called from another thread, while the other methods run."""

    def wait(self, timeout: float) -> None:
        """Return once the screen or the traffic may differ from the last `observe`, or on timeout."""
        time.sleep(min(timeout, 0.05))

    def traffic(self) -> Sequence[Request] | None:
        """What has left since the last action began, or None if this driver cannot see traffic."""
        return None

    def apps(self) -> list[str]:
        """The everyday names of what can be opened."""
        return []

    @abstractmethod
    def identify(self, app: str) -> str:
        """What `Scene.app` is for this name, id or URL; Unsupported if there is no such app."""

    # Acting

    @abstractmethod
    def open(self, app: str, *, restart: bool, clear: bool, permissions: Sequence[str]) -> str:
        """Bring it to the front, as it was left. Returns the `Scene.app` that should now show."""

    @abstractmethod
    def stop(self, app: str) -> None: ...

    @abstractmethod
    def tap(self, element: Element, *, count: int = 1, hold: float = 0) -> None:
        """Touch `element.point`, `count` times or for `hold` seconds."""

    @abstractmethod
    def type(self, element: Element, text: str) -> None:
        """Replace a field's text, and leave it focused. Nothing here may submit it."""

    def choose(self, element: Element, option: str) -> None:
        """Pick one of `element.options` in a select, or set a slider to a number."""
        raise Unsupported(f"this device cannot set a {element.role}", "Tap it, then tap the choice.")

    @abstractmethod
    def press(self, key: Key) -> None: ...

    @abstractmethod
    def scroll(self, element: Element, direction: Direction, distance: int) -> None:
        """Bring into view what lies `distance` further that way in a list, with no fling."""

    @abstractmethod
    def swipe(self, start: tuple[int, int], end: tuple[int, int]) -> None:
        """Move a finger quickly between two points."""

    def close(self, *, keep: bool) -> None:  # noqa: B027 - most drivers hold nothing
        """Let go. With `keep`, whatever Tapwright started stays up for a later process."""
