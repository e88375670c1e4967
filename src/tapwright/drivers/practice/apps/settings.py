"""Switches, a checkbox and a spinner, none with a label of its own."""

from typing import ClassVar

from tapwright.core.scene import Bounds
from tapwright.drivers.practice.apps.base import App, Screen, evenly
from tapwright.drivers.practice.state import Json
from tapwright.drivers.practice.view import BLUE, View
from tapwright.drivers.practice.widgets import BODY, at, group, label, note, toolbar

_LANGUAGES = ("English", "Deutsch", "Italiano", "Nederlands", "Svenska")
_SUMMARIES = {
    "Wi-Fi": "Join known networks",
    "Bluetooth": "Pair with nearby devices",
    "Airplane mode": "Turn off every radio",
    "Location": "Let apps know where you are",
    "Do not disturb": "Silence calls and alerts",
    "Battery percentage": "Show it in the status bar",
    "Language": "For menus and apps",
}


class Settings(App):
    name, package, colour = "Settings", "dev.tapwright.settings", "#5b6478"
    fresh: ClassVar[Json] = dict.fromkeys(_SUMMARIES, False) | {"Wi-Fi": True, "Language": "English"}

    def main(self) -> Screen:
        return [toolbar(self.name), self.rows(BODY, evenly(len(_SUMMARIES), 76), self._row)]

    def _row(self, index: int, box: Bounds) -> View:
        name, top = list(_SUMMARIES)[index], box.top
        value, tap = self.data[name], self.call(self.toggle, name)
        if name == "Language":
            tap = self.call(self.offer_languages)
            choice = label(at(256, top + 22, 96, 32), "android:id/text1", value, ink=BLUE, align=1)
            arrow = View("ImageView", at(356, top + 26, 24, 24), icon="down", ink=BLUE)
            control = View(
                "Spinner", at(256, top + 14, 124, 48), "language", children=(choice, arrow), tap=tap
            )
        elif name == "Battery percentage":
            control = View("CheckBox", at(342, top + 26, 24, 24), "android:id/checkbox", checked=value)
        else:
            control = View("Switch", at(328, top + 22, 52, 32), "android:id/switch_widget", checked=value)
        title = label(at(20, top + 16, 230, 24), "android:id/title", name, size=17, bold=True)
        summary = note(at(20, top + 41, 230, 20), "android:id/summary", _SUMMARIES[name])
        words = View("RelativeLayout", at(20, top, 230, 76), children=(title, summary))
        return group(box, "", words, group(control.box, "android:id/widget_frame", control), tap=tap)

    def toggle(self, name: str) -> None:
        if fault := self.fault("springs_back"):
            self.later(fault["seconds"], self.call(self.put, name, self.data[name]))
        self.put(name, not self.data[name])

    def put(self, name: str, value: bool | str) -> None:
        self.data[name] = value

    def offer_languages(self) -> None:
        choices = [(each, self.call(self.put, "Language", each)) for each in _LANGUAGES]
        chosen = self.data["Language"]
        self.state.dialog = {
            "package": self.package,
            "title": "Language",
            "choices": choices,
            "chosen": chosen,
        }
