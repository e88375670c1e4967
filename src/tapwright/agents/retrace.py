"""The way back to where an author's step stood, from the run's own repeatable actions."""

from itertools import islice

from tapwright.core.scene import Scene
from tapwright.perception.difference import same_screen
from tapwright.storage.timeline import Entry, Timeline
from tapwright.tools.action import Action, parse_action
from tapwright.tools.entry import HIDDEN

LONGEST = 60  # entries


def way_back(timeline: Timeline, failed: Entry, now: Scene) -> list[Action]:
    """The actions since the app was opened; none if the screen is still right, or one committed."""
    trail: list[Entry] = []
    for entry in islice(timeline.backwards(failed.run_id), LONGEST):
        if entry.position < 0 or not entry.passed or not (entry.dispatched or "tap" in entry.action):
            continue
        if not trail and entry.after and _is_as_it_was(timeline.scene(entry.after), now):
            return []
        if entry.committing or entry.action.get("type", {}).get("text") == HIDDEN:
            return []
        trail.append(entry)
        if "open" in entry.action:
            return [_harmless(each) for each in reversed(trail)]
    return []


def _is_as_it_was(then: Scene, now: Scene) -> bool:
    fields = [[each.value for each in scene.elements if each.role == "field"] for scene in (then, now)]
    return same_screen(then, now) and fields[0] == fields[1]


def _harmless(entry: Entry) -> Action:
    """An app is started afresh, so that the way leads where it did, but it is not wiped again."""
    if "open" in entry.action:
        return parse_action({"open": {"app": entry.action["open"]["app"], "restart": True}})
    return parse_action(entry.action)
