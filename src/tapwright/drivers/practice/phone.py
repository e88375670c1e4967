"""The practice phone as a device: dumps and pixels come out, touches and keys go in."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any, Self

from tapwright.core.errors import DeviceError, NotDelivered, Unsupported, nearest
from tapwright.core.home import private_folder
from tapwright.drivers.practice import faults, widgets
from tapwright.drivers.practice.apps.base import App
from tapwright.drivers.practice.apps.calendar import Calendar
from tapwright.drivers.practice.apps.launcher import APPS
from tapwright.drivers.practice.apps.messages import Messages
from tapwright.drivers.practice.apps.settings import Settings
from tapwright.drivers.practice.state import LAUNCHER, Call, Json, State, StateFile
from tapwright.drivers.practice.view import View, Window, to_xml

LONG_PRESS = 0.4  # seconds
_SWIPE = 60  # pixels that a finger must travel to swipe a row away
_POLL = 0.01  # seconds between looks for a change that another process made


class PracticePhone:
    def __init__(self, folder: Path) -> None:
        self._file = StateFile(private_folder(folder) / "phone.sqlite3")

    @classmethod
    def at(cls, home: str | os.PathLike[str], name: str = "") -> Self:
        """The phone that a run with this home folder reaches as `practice` or `practice:NAME`."""
        return cls(Path(home, "devices", "practice", name.lower() or "default"))

    # Output

    def dump(self) -> bytes:
        with self._now() as state:
            windows = _windows(state)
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
            windows = _windows(state)
        return to_png(windows)  # outside the lock, so that touches go on

    @property
    def revision(self) -> int:
        """Grows with every change."""
        with self._now() as state:
            return state.revision

    def wait(self, revision: int, timeout: float) -> None:
        """Return once the phone has moved on from a revision, or on timeout."""
        deadline = time.monotonic() + timeout
        while self.revision == revision and (left := deadline - time.monotonic()) > 0:
            time.sleep(min(left, _POLL))

    # Input

    def touch(self, x: int, y: int, hold: float = 0) -> None:
        with self._now(change=True) as state:
            views = _windows(state)[-1].root.under(x, y)
            view = next((each for each in views if each.tap or each.hold or each.field), None)
            if view and view.field:  # no fault is spent on the touch that comes before typing
                _front(state).page["focus"] = view.field
                return
            call = view and ((hold >= LONG_PRESS and view.hold) or view.tap)

            def act(app: App) -> None:
                if call and not app.fault("swallowed_tap"):
                    app.dismiss()
                    _start(app, call)

            outcome = _deliver(state, view.labels if view else [], act)
        _report(outcome)

    def swipe(self, start: tuple[int, int], end: tuple[int, int]) -> None:
        """Drag a list by exactly that far, or a row off to one side."""
        across, down = end[0] - start[0], end[1] - start[1]
        with self._now(change=True) as state:
            views = list(_windows(state)[-1].root.under(*start))
            row = next((each for each in views if each.swipe and abs(across) > max(abs(down), _SWIPE)), None)
            scroll = next((each.scroll for each in views if each.scroll), None)

            def act(app: App) -> None:
                if row and row.swipe:
                    _start(app, row.swipe)
                elif scroll and abs(down) > abs(across):
                    offset = max(0, min(scroll.offset - down, scroll.limit))
                    app.page["offset"] = None if offset == scroll.rest else offset

            outcome = _deliver(state, row.labels if row else [], act)
        _report(outcome)

    def type(self, text: str, *, replace: bool = False) -> None:
        """Add to the focused field. With no such field the text goes nowhere, as on a real phone."""
        with self._now(change=True) as state:
            view = _focused(state)

            def act(app: App) -> None:
                if view:
                    fault, fields = app.fault("dropped_characters"), app.page["fields"]
                    kept = "" if replace else fields.get(view.field, "")
                    fields[view.field] = kept + text[fault["count"] if fault else 0 :]
                    app.page["errors"].pop(view.field, None)

            outcome = _deliver(state, view.labels if view else [], act)
        _report(outcome)

    def press(self, key: str) -> None:
        with self._now(change=True) as state:
            outcome = _deliver(state, [key], lambda app: _press(app, key))
        _report(outcome)

    def launch(self, package: str) -> None:
        name = _installed(package).name
        with self._now(change=True) as state:
            outcome = _deliver(state, [name, package], lambda app: app.show(package))
        _report(outcome)

    def stop(self, package: str) -> None:
        """Forget the app's screens and drafts."""
        _installed(package)
        with self._now(change=True) as state:
            _stop(state, package)

    def clear(self, package: str) -> None:
        """Stop the app, and forget what it stored or was about to do."""
        _installed(package)
        with self._now(change=True) as state:
            _stop(state, package)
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
        """What the apps sent since the last input. One with no status is still unanswered."""
        with self._now() as state:
            return deepcopy(state.requests)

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
            if not change and not _overdue(state):
                yield state
                return
        with self._file.change() as state:
            while _overdue(state):
                _run(state, state.due.pop(0)[1])
            yield state


def _overdue(state: State) -> bool:
    return bool(state.due) and state.due[0][0] <= time.time()


def _installed(package: str) -> type[App]:
    if package not in APPS:
        raise Unsupported(f'the practice phone has no package "{package}"', nearest(package, APPS))
    return APPS[package]


def _front(state: State, touched: Sequence[str] = ()) -> App:
    return APPS[state.front](state, touched)


def _windows(state: State) -> list[Window]:
    """From the bottom up. The last one takes the input."""
    dialogs = [widgets.dialog(state.dialog)] if state.dialog else []
    return [widgets.status_bar(), _front(state).window(), *dialogs]


def _focused(state: State) -> View | None:
    return next((each for each in _windows(state)[-1].root.walk() if each.focused), None)


def _deliver(state: State, labels: list[str], act: Callable[[App], None]) -> DeviceError | None:
    """Pass an input to the app in front, by way of the faults that can strike any input."""
    state.requests = []
    app = _front(state, labels)
    if app.fault("not_delivered"):
        return NotDelivered("the practice phone did not take the input")
    act(app)
    return _aftermath(_front(state, labels))


def _aftermath(app: App) -> DeviceError | None:
    state = app.state
    if app.fault("crash"):
        _stop(state, app.package)
        close = [("Close app", [LAUNCHER, "dismiss"])]
        title = f"{app.name} keeps stopping"
        state.dialog = {"package": "android", "title": title, "choices": close, "button_id": "aerr_close"}
    elif popup := app.fault("popup"):
        close = [(popup["button"], app.call(app.dismiss))]
        state.dialog = {
            "package": app.package,
            "title": popup["title"],
            "choices": close,
            "button_id": "dismiss",
        }
    return DeviceError("the practice phone did not answer") if app.fault("lost_reply") else None


def _report(outcome: DeviceError | None) -> None:
    if outcome:
        raise outcome


def _start(app: App, call: Call) -> None:
    if (crash := faults.armed(app.state, "crash", app.touched)) and not crash["acts"]:
        return
    if slow := app.fault("slow_response"):
        app.stall(slow["seconds"], call)
    else:
        _run(app.state, call, app.touched)


def _run(state: State, call: Call, touched: Sequence[str] = ()) -> None:
    package, method, *arguments = call
    getattr(APPS[package](state, touched), method)(*arguments)


def _press(app: App, key: str) -> None:
    view, page = _focused(app.state), app.page
    if key == "home":
        app.dismiss()
        app.show(LAUNCHER)
    elif key in ("back", "escape") and app.state.dialog:
        app.dismiss()
    elif key == "back":
        app.back()
    elif view and key == "backspace":
        page["fields"][view.field] = page["fields"].get(view.field, "")[:-1]
    elif view and key == "enter" and view.enter:
        _start(app, view.enter)
    elif view and key in ("enter", "tab"):
        names = [each.field for each in app.window().root.walk() if each.field]
        page["focus"] = names[(names.index(view.field) + 1) % len(names)]


def _stop(state: State, package: str) -> None:
    state.pages.pop(package, None)
    if state.front == package:
        state.front, state.dialog = LAUNCHER, None
