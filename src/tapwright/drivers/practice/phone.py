"""The practice phone as a device: dumps and pixels come out, touches and keys go in."""

import os
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any, Self

from tapwright.core.errors import InputError, Unsupported, nearest
from tapwright.core.home import private_folder
from tapwright.drivers.practice import faults
from tapwright.drivers.practice.apps.calendar import Calendar
from tapwright.drivers.practice.apps.launcher import APPS
from tapwright.drivers.practice.apps.messages import Messages
from tapwright.drivers.practice.apps.settings import Settings
from tapwright.drivers.practice.state import Json, State, StateFile
from tapwright.drivers.practice.system import System
from tapwright.drivers.practice.view import to_xml

_POLL = 0.005  # seconds between looks for a timer or for another process's change


class PracticePhone:
    def __init__(self, folder: Path) -> None:
        self._file = StateFile(private_folder(folder) / "phone.sqlite3")

    @classmethod
    def at(cls, home: str | os.PathLike[str], name: str = "") -> Self:
        """The phone that a run with this home folder reaches as `practice` or `practice:NAME`."""
        return cls(Path(home, "devices", "practice", folder_name(name)))

    # Output

    def dump(self) -> bytes:
        with self._now() as state:
            windows = System(state).windows()
            labels = windows[-1].root.labels
            broken = faults.armed(state, "unreadable_dump", labels)
        xml = to_xml(windows)
        if broken:
            with self._file.change() as state:
                if faults.take(state, "unreadable_dump", labels):
                    return xml[: len(xml) // 2]
        return xml

    def screenshot(self) -> bytes:
        from tapwright.drivers.practice.paint import to_png

        with self._now() as state:
            windows = System(state).windows()
        return to_png(windows)  # outside the lock, so that touches go on

    @property
    def revision(self) -> int:
        """Grows with every change."""
        with self._now() as state:
            return state.revision

    @property
    def moving(self) -> bool:
        with self._now() as state:
            return bool(System(state).app.quirks.get("sliding"))

    def wait(self, revision: int, timeout: float) -> None:
        """Return once the phone has moved on from a revision, or on timeout."""
        deadline = time.monotonic() + timeout
        while self.revision == revision and (left := deadline - time.monotonic()) > 0:
            time.sleep(min(left, _POLL))

    # Input

    def touch(self, x: int, y: int, hold: float = 0) -> None:
        with self._input() as system:
            system.touch(x, y, hold)

    def swipe(self, start: tuple[int, int], end: tuple[int, int]) -> None:
        """Drag a list by exactly that far, or a row off to one side."""
        with self._input() as system:
            system.swipe(start, end)

    def type(self, text: str, *, replace: bool = False) -> None:
        """Add to the focused field. With no such field the text goes nowhere, as on a real phone."""
        with self._input() as system:
            system.type(text, replace)

    def press(self, key: str) -> None:
        with self._input() as system:
            system.press(key)

    def launch(self, package: str) -> None:
        with self._input() as system:
            system.launch(_installed(package))

    def stop(self, package: str) -> None:
        """Forget the app's screens and drafts."""
        with self._input() as system:
            system.stop(_installed(package))

    def clear(self, package: str) -> None:
        """Stop the app, and forget what it stored or was about to do."""
        with self._now(change=True) as state:
            System(state).stop(_installed(package))
            state.data.pop(package, None)
            state.due = [(when, call) for when, call in state.due if call[0] != package]

    # Truth

    @property
    def sent(self) -> list[tuple[str, str]]:
        """Each contact and text that the server took."""
        with self._now() as state:
            return [(contact, text) for contact, text in state.sent]

    @property
    def events(self) -> list[Json]:
        with self._now() as state:
            return [dict(each) for each in Calendar(state).data["events"]]

    @property
    def settings(self) -> Json:
        with self._now() as state:
            return dict(Settings(state).data)

    @property
    def orders(self) -> list[Json]:
        with self._now() as state:
            return deepcopy(state.orders)

    @property
    def requests(self) -> list[Json]:
        """The latest requests, each with the revision that it left. One with no status is unanswered."""
        with self._now() as state:
            return deepcopy(state.requests)

    @property
    def armed(self) -> list[str]:
        """The kinds of the faults that have yet to strike."""
        with self._now() as state:
            return [each["kind"] for each in state.faults]

    # Set-up

    def receive(self, contact: str, text: str, after: float = 0) -> None:
        with self._now(change=True) as state:
            app = Messages(state)
            app.later(after, app.call(app.receive, contact, text))

    def stock(self, products: Iterable[tuple[str, float]]) -> None:
        """Replace the shop's products with these names and prices."""
        with self._now(change=True) as state:
            state.products = [(name, float(price)) for name, price in products]

    def inject(self, kind: str, on: str | None = None, times: int = 1, **options: Any) -> None:
        """Make the next `times` inputs that this fault can strike go wrong; with `on`, only at that label."""
        with self._now(change=True) as state:
            faults.arm(state, kind, on, times, options)

    @contextmanager
    def _now(self, *, change: bool = False) -> Iterator[State]:
        """The state, once all that is due has happened. Nothing runs while nobody looks."""
        with self._file.read() as state:
            overdue = System(state).overdue
        if overdue:
            with self._file.change() as state:
                System(state).catch_up()
        with self._file.change() if change else self._file.read() as state:
            yield state

    @contextmanager
    def _input(self) -> Iterator[System]:
        with self._now(change=True) as state:
            system = System(state)
            yield system
            system.finish()
        if system.error:  # only once the change is stored: a lost reply undoes nothing
            raise system.error


def folder_name(name: str) -> str:
    """In one case, because some file systems do not tell cases apart."""
    if not re.fullmatch(r"[A-Za-z0-9_-]{0,64}", name):
        raise InputError(
            f'"{name}" cannot name a practice phone',
            "Use up to 64 letters, digits, - and _, as in practice:second.",
        )
    return name.lower() or "default"


def _installed(package: str) -> str:
    if package not in APPS:
        raise Unsupported(f'the practice phone has no package "{package}"', nearest(package, APPS))
    return package
