"""What faults do to an app's looks: they move it, cover part of it, or keep part of it changing."""

from collections.abc import Callable

from tapwright.drivers.practice.state import Call, Json
from tapwright.drivers.practice.view import INK, WHITE, View
from tapwright.drivers.practice.widgets import at, button, group, label, note


def applied(quirks: Json, views: list[View], change: Callable[[str, object], Call]) -> list[View]:
    """`change` makes the call that gives a quirk a new value."""
    if pixels := quirks.get("lowered", 0) + quirks.get("sliding", 0):
        views = [each if each.id == "toolbar" else each.lowered(pixels) for each in views]
    if clock := quirks.get("clock"):
        spinner = View("ProgressBar", at(288, 84, 12, 12), "syncing")
        views = [*views, spinner, note(at(304, 84, 76, 12), "clock", clock, size=10, align=1)]
    over = quirks.get("banner")
    covered = (each for view in views for each in view.walk() if over in (each.text, each.description))
    if over and (target := next(covered, None)):
        top = target.box.centre[1] - 44
        words = label(at(20, top + 32, 240, 24), "banner_text", "A new version is ready", ink=WHITE)
        dismiss = button(at(280, top + 24, 104, 40), "banner_action", "Dismiss", change("banner", ""))
        swallow = change("banner", over)
        views = [*views, group(at(0, top, 400, 88), "banner", words, dismiss, fill=INK, tap=swallow)]
    return views
