"""What Android does for its apps: it stacks windows, routes input and runs timers."""

import time

from tapwright.core.errors import DeviceError, NotDelivered
from tapwright.drivers.practice import faults, widgets
from tapwright.drivers.practice.apps.base import App
from tapwright.drivers.practice.apps.launcher import APPS
from tapwright.drivers.practice.state import LAUNCHER, Call, State
from tapwright.drivers.practice.view import View, Window

_LONG_PRESS = 0.4  # seconds
_FRAME = 0.01  # seconds between the steps of a slide
_SLIDE = 200  # pixels that it covers
_SWIPE = 60  # pixels that a finger must travel to swipe a row away


class System:
    """Made anew for each look or input."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.touched: list[str] | None = None  # the labels of what an input reached, once it has
        self.error: DeviceError | None = None  # what its sender is told

    @property
    def app(self) -> App:
        return APPS[self.state.front](self.state, self.touched or ())

    @property
    def overdue(self) -> bool:
        return bool(self.state.due) and self.state.due[0][0] <= time.time()

    def windows(self) -> list[Window]:
        """From the bottom up. The last one takes the input."""
        dialogs = [widgets.dialog(self.state.dialog)] if self.state.dialog else []
        return [widgets.status_bar(), self.app.window(), *dialogs]

    def catch_up(self) -> None:
        while self.overdue:
            self._run(self.state.due.pop(0)[1])

    def touch(self, x: int, y: int, hold: float) -> None:
        view = self._control_at(x, y)
        if view and not view.field:
            if popup := faults.take(self.state, "popup_first", view.labels):
                self._interrupt(self.state.front, popup["title"], popup["button"], "dismiss")
                return
            if jump := faults.take(self.state, "jump", view.labels):
                self.app.quirk("lowered", jump["pixels"])
                view = self._control_at(x, y)
        if view and view.field:  # no fault is spent on the touch that comes before typing
            self.app.page["focus"] = view.field
        elif self._reaches(view.labels if view else []) and view and not self.app.fault("swallowed_tap"):
            self.app.dismiss()
            self._start(view.hold if hold >= _LONG_PRESS and view.hold else view.tap)

    def swipe(self, start: tuple[int, int], end: tuple[int, int]) -> None:
        across, down = abs(end[0] - start[0]), end[1] - start[1]
        views = list(self.windows()[-1].root.under(*start))
        row = next((each for each in views if each.swipe and across > max(abs(down), _SWIPE)), None)
        scroll = next((each.scroll for each in views if each.scroll and abs(down) > across), None)
        if not self._reaches(row.labels if row else []):
            return
        if row:
            self._start(row.swipe)
        elif scroll:
            offset = max(0, min(scroll.offset - down, scroll.limit))
            self.app.page["offset"] = None if offset == scroll.rest else offset

    def type(self, text: str, replace: bool) -> None:
        view, page = self._focused(), self.app.page
        if self._reaches(view.labels if view else []) and view:
            if fault := self.app.fault("dropped_characters"):
                text = text[fault["count"] :]
            page["fields"][view.field] = text if replace else page["fields"].get(view.field, "") + text
            page["errors"].pop(view.field, None)

    def press(self, key: str) -> None:
        view, app = self._focused(), self.app
        if not self._reaches([key]):
            return
        if key == "home":
            app.dismiss()
            app.show(LAUNCHER)
        elif key in ("back", "escape") and self.state.dialog:
            app.dismiss()
        elif key == "back":
            app.back()
        elif view and key == "backspace":
            app.page["fields"][view.field] = app.page["fields"].get(view.field, "")[:-1]
        elif view and key == "enter" and view.enter:
            self._start(view.enter)
        elif view and key in ("enter", "tab"):
            names = [each.field for each in app.window().root.walk() if each.field]
            app.page["focus"] = names[(names.index(view.field) + 1) % len(names)]

    def launch(self, package: str) -> None:
        if self._reaches([APPS[package].name, package]):
            self.app.show(package)

    def stop(self, package: str) -> None:
        self.state.pages.pop(package, None)
        self.state.quirks.pop(package, None)
        if self.state.front == package:
            self.state.front, self.state.dialog = LAUNCHER, None

    def finish(self) -> None:
        """The faults that follow an input."""
        if self.touched is None:
            return
        app = self.app
        if app.fault("crash"):
            self.stop(app.package)
            self._interrupt("android", f"{app.name} keeps stopping", "Close app", "aerr_close")
        elif popup := app.fault("popup"):
            self._interrupt(app.package, popup["title"], popup["button"], "dismiss")
        self._disturb(app)
        if app.fault("lost_reply"):
            self.error = DeviceError("the practice phone did not answer", "Look at whether it acted.")

    def _disturb(self, app: App) -> None:
        if banner := app.fault("banner"):
            app.quirk("banner", banner["over"])
            app.later(banner["seconds"], app.call(app.quirk, "banner", ""))
        if slide := app.fault("sliding"):
            steps = max(1, round(slide["seconds"] / _FRAME))
            for step in range(steps + 1):
                app.later(step * _FRAME, app.call(app.quirk, "sliding", _SLIDE * (steps - step) // steps))
        if app.fault("drawn_lists"):
            app.quirk("drawn", True)
        if clock := app.fault("ticking"):
            app.tick(clock["seconds"])

    def _control_at(self, x: int, y: int) -> View | None:
        views = self.windows()[-1].root.under(x, y)
        return next((each for each in views if each.tap or each.hold or each.field), None)

    def _reaches(self, labels: list[str]) -> bool:
        if faults.take(self.state, "not_delivered", labels):
            self.error = NotDelivered("the practice phone did not take the input", "Send it again.")
        else:
            self.touched = labels
        return self.error is None

    def _focused(self) -> View | None:
        return next((each for each in self.windows()[-1].root.walk() if each.focused), None)

    def _start(self, call: Call | None) -> None:
        crash = faults.armed(self.state, "crash", self.touched or ())
        if not call or (crash and not crash["acts"]):
            return
        if slow := self.app.fault("slow_response"):
            self.app.stall(slow["seconds"], call)
        else:
            self._run(call)

    def _run(self, call: Call) -> None:
        package, method, *arguments = call
        getattr(APPS[package](self.state, self.touched or ()), method)(*arguments)

    def _interrupt(self, package: str, title: str, button: str, button_id: str) -> None:
        choices = [(button, [LAUNCHER, "dismiss"])]
        self.state.dialog = {"package": package, "title": title, "choices": choices, "button_id": button_id}
