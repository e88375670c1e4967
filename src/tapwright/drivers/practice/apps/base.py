"""What every app has: a back stack of pages, its own storage, timers and a pretend server."""

import time
from bisect import bisect_right, insort
from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial
from typing import Any, ClassVar

from tapwright.core.scene import Bounds
from tapwright.drivers.practice import faults, quirks
from tapwright.drivers.practice.state import LAUNCHER, Call, Json, State
from tapwright.drivers.practice.view import SCREEN, WHITE, Scroll, View, Window
from tapwright.drivers.practice.widgets import ABOVE_FOOTER, at, error, group

Screen = list[View]


class App:
    """Made anew for each look or input. A page is named for the method that lays it out."""

    name: ClassVar[str]
    package: ClassVar[str]
    colour: ClassVar[str] = ""  # of its icon
    background: ClassVar[str] = WHITE
    fresh: ClassVar[Json] = {}  # its storage when new

    def __init__(self, state: State, touched: Sequence[str] = ()) -> None:
        self.state = state
        self.touched = touched  # the labels of what the input in hand is aimed at
        if self.package not in state.data:
            state.data[self.package] = deepcopy(self.fresh)
        self.data = state.data[self.package]
        self.pages = state.pages.setdefault(self.package, [_page("main")])
        self.quirks = state.quirks.setdefault(self.package, {})

    @property
    def page(self) -> Json:
        return self.pages[-1]

    def window(self) -> Window:
        views = getattr(self, self.page["name"])(*self.page["about"])
        if refusal := self.page["refusal"]:
            box = at(20, ABOVE_FOOTER.bottom - 32, 360, 36)
            views.append(error(box, "error", refusal, fill="#fdeaea", radius=10, padding=16, size=15))
        views = quirks.applied(self.quirks, views, partial(self.call, self.quirk))
        content = group(SCREEN, "android:id/content", *views)
        return Window(self.package, View("FrameLayout", SCREEN, children=(content,), fill=self.background))

    def rows(
        self, box: Bounds, tops: Sequence[int], row: Callable[[int, Bounds], View], *, stick: bool = False
    ) -> View:
        """A list that builds only its visible rows. `tops` ends with the bottom of the last one."""
        limit = max(0, tops[-1] - box.height)
        rest = limit if stick else 0
        offset = rest if self.page["offset"] is None else min(self.page["offset"], limit)
        shift = box.top - offset
        last = min(bisect_right(tops, offset + box.height - 1), len(tops) - 1)
        children = tuple(
            row(index, box._replace(top=tops[index] + shift, bottom=tops[index + 1] + shift))
            for index in range(bisect_right(tops, offset) - 1, last)
        )
        if self.quirks.get("drawn"):
            return View("android.view.SurfaceView", box, "list", children=children, drawn=True)
        widget = "androidx.recyclerview.widget.RecyclerView"
        return View(widget, box, "list", children=children, scroll=Scroll(offset, limit, rest))

    # Calls

    def call(self, method: Callable[..., None], *arguments: Any) -> Call:
        return [self.package, method.__name__, *arguments]

    def later(self, seconds: float, call: Call) -> None:
        insort(self.state.due, (time.time() + seconds, call), key=lambda each: each[0])

    def fault(self, kind: str) -> Json | None:
        return faults.take(self.state, kind, self.touched)

    def go(self, name: str, *about: Any) -> None:
        self.pages.append(_page(name, *about))
        self.quirks.pop("lowered", None)

    def back(self) -> None:
        if len(self.pages) > 1:
            self.pages.pop()
        else:
            self.show(LAUNCHER)

    def show(self, package: str) -> None:
        """Bring an app to the front, as it was left."""
        if package != self.state.front:
            self.state.front, self.state.dialog = package, None

    def dismiss(self) -> None:
        self.state.dialog = None

    def quirk(self, name: str, value: object) -> None:
        self.quirks[name] = value

    def tick(self, seconds: float) -> None:
        self.quirk("clock", time.strftime("%H:%M:%S"))
        self.later(seconds, self.call(self.tick, seconds))

    def check(self, problems: dict[str, str | None]) -> bool:
        """Show what is wrong with each field, and say whether all is well."""
        self.page["errors"] = {name: problem for name, problem in problems.items() if problem}
        return not self.page["errors"]

    # The server

    def request(self, method: str, path: str, status: int | None) -> None:
        url = f"https://{self.name.lower()}.example/{path}"
        request = {"method": method, "url": url, "status": status, "revision": self.state.revision}
        self.state.requests = [*self.state.requests[-19:], request]

    def post(self, path: str) -> bool:
        """Whether the server took it. If it refused, the page says so; if it hangs, nothing does."""
        refusal = self.fault("refused_send")
        status = refusal["status"] if refusal else None if self.fault("hung_request") else 201
        self.page["refusal"] = "Not sent" if refusal else ""
        self.request("POST", path, status)
        return status == 201

    def stall(self, seconds: float, call: Call) -> None:
        """Put off a call until a slow request is answered."""
        self.request("GET", "sync", None)
        self.later(seconds, self.call(self.answer, self.state.revision))
        self.later(seconds, call)

    def answer(self, revision: int) -> None:
        for request in self.state.requests:
            if request["revision"] == revision and request["method"] == "GET":
                request["status"] = 200


def evenly(count: int, height: int) -> range:
    """The `tops` of rows that are all one height."""
    return range(0, count * height + 1, height)


def _page(name: str, *about: Any) -> Json:
    blank: Json = {"fields": {}, "errors": {}, "focus": "", "refusal": "", "offset": None}
    return {"name": name, "about": about} | blank
