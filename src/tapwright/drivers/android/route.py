"""What the two ways to a phone have in common: the server on it, and plain adb."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, Protocol

from tapwright.core.errors import DeviceError, NotDelivered
from tapwright.core.scene import Bounds

Point = tuple[int, int]


class Dump(NamedTuple):
    xml: bytes
    awake: bool
    keyboard: Bounds | None = None
    toast: str = ""
    size: tuple[int, int] | None = None  # of the display, where the XML does not give it


class Route(Protocol):
    name: str

    @property
    def alive(self) -> bool: ...

    def dump(self) -> Dump: ...

    def wait(self, timeout: float) -> None:
        """Return once the screen may differ from the last dump, or on timeout."""

    def picture(self) -> bytes:
        """Whatever the phone gives for a screenshot, unchecked."""

    def labels(self) -> dict[str, str]:
        """The names under the launcher's icons, by activity, where they can be had."""

    def begin(self) -> None:
        """An action is about to go some other way, so the last toast is no longer news."""

    def tap(self, point: Point, count: int, hold: float) -> None: ...

    def stroke(self, start: Point, end: Point, *, fling: bool) -> None: ...

    def key(self, code: int) -> None: ...

    def fill(self, point: Point, text: str) -> bool:
        """Focus the field there and set its text. False if it has to be typed key by key."""

    def close(self) -> None: ...


def input_denied() -> NotDelivered:
    return NotDelivered(
        "the phone does not let adb touch it",
        'Allow that in its Developer options: Xiaomi calls it "USB debugging (Security settings)".',
    )


@contextmanager
def partway() -> Iterator[None]:
    """Part of an action has arrived, so no later failure may say that it did not."""
    try:
        yield
    except NotDelivered as error:
        raise DeviceError(error.cause, error.hint) from error
