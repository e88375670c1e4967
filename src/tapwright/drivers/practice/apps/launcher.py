"""The home screen, and with it the list of what is installed."""

from tapwright.drivers.practice.apps.base import App, Screen
from tapwright.drivers.practice.apps.calendar import Calendar
from tapwright.drivers.practice.apps.messages import Messages
from tapwright.drivers.practice.apps.settings import Settings
from tapwright.drivers.practice.apps.shop import Shop
from tapwright.drivers.practice.state import LAUNCHER
from tapwright.drivers.practice.view import WHITE, View
from tapwright.drivers.practice.widgets import BODY, at, group, label

_ICONS = (Messages, Calendar, Settings, Shop)


class Launcher(App):
    name, package, background = "Launcher", LAUNCHER, "#dfe7fb"

    def main(self) -> Screen:
        title = label(at(20, 150, 360, 48), "title", "Practice phone", size=34, bold=True, align=0.5)
        return [title, group(BODY, "workspace", *(self._icon(*each) for each in enumerate(_ICONS)))]

    def _icon(self, place: int, app: type[App]) -> View:
        left = 16 + 92 * place
        tile = View("ImageView", at(left + 16, 690, 60, 60), icon=app.name.lower(), ink=WHITE, radius=18)
        tile.fill = app.colour
        caption = label(at(left, 756, 92, 20), "", app.name, size=14, align=0.5)
        return group(at(left, 684, 92, 100), "icon", tile, caption, tap=self.call(self.show, app.package))


APPS: dict[str, type[App]] = {app.package: app for app in (Launcher, *_ICONS)}
