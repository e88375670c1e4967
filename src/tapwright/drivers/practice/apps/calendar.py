"""An agenda, and a form that checks what it is given."""

from datetime import datetime
from typing import ClassVar

from tapwright.core.scene import Bounds
from tapwright.drivers.practice.apps.base import App, Screen, evenly
from tapwright.drivers.practice.state import Json
from tapwright.drivers.practice.view import View
from tapwright.drivers.practice.widgets import ABOVE_FOOTER, at, footer, form, group, label, note, toolbar

_FIELDS = {"Title": "Add a title", "Date": "YYYY-MM-DD", "Time": "HH:MM"}


class Calendar(App):
    name, package, colour = "Calendar", "dev.tapwright.calendar", "#e0662f"
    fresh: ClassVar[Json] = {"events": []}

    def main(self) -> Screen:
        events = sorted(self.data["events"], key=lambda event: (event["date"], event["time"]))

        def row(index: int, box: Bounds) -> View:
            event, top = events[index], box.top
            card = View("android.view.View", at(20, top + 4, 360, 68), fill="#fdf0e8", radius=14)
            title = label(at(36, top + 16, 328, 22), "event_title", event["title"], size=17, bold=True)
            date = note(at(36, top + 41, 88, 20), "event_date", event["date"])
            return group(
                box, "event", card, title, date, note(at(128, top + 41, 60, 20), "event_time", event["time"])
            )

        empty = note(at(20, 380, 360, 24), "empty", "No events", size=16, align=0.5)
        agenda = self.rows(ABOVE_FOOTER, evenly(len(events), 76), row) if events else empty
        return [toolbar(self.name), agenda, footer("new_event", "New event", self.call(self.go, "editor"))]

    def editor(self) -> Screen:
        save = self.call(self.save, *(self.page["fields"].get(name, "") for name in _FIELDS))
        return [
            toolbar("Event details", self.call(self.back)),
            form(self.page, _FIELDS),
            footer("save", "Save", save),
        ]

    def save(self, title: str, date: str, time: str) -> None:
        problems = {
            "Title": None if title.strip() else "Enter a title",
            "Date": None if _written_as(date, "%Y-%m-%d") else "Enter a date as YYYY-MM-DD",
            "Time": None if _written_as(time, "%H:%M") else "Enter a time as HH:MM",
        }
        if self.check(problems) and self.post("events"):
            self.data["events"].append({"title": title, "date": date, "time": time})
            del self.pages[1:]


def _written_as(text: str, pattern: str) -> bool:
    try:
        return datetime.strptime(text, pattern).strftime(pattern) == text
    except ValueError:
        return False
