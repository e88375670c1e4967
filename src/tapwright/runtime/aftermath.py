"""A failure that surfaces after the verdict, such as a bubble that turns to "Not delivered"."""

import time

from tapwright.core.errors import Overturned
from tapwright.core.models import Verdict
from tapwright.core.scene import Scene
from tapwright.perception.difference import same_screen
from tapwright.runtime.signs import refusals
from tapwright.storage.timeline import Entry, Timeline


class Aftermath:
    """Follows the last committing action of a run through every later look at the screen."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._run_id: str | None = None
        self._followed: tuple[Entry, Scene] | None = None

    def enter(self, run_id: str) -> None:
        """Take up a run, which another process may have begun."""
        if run_id == self._run_id:
            return
        self._run_id, self._followed = run_id, None
        last = next(
            (each for each in self._timeline.backwards(run_id) if each.committing and each.dispatched), None
        )
        if last and last.after and last.verdict and last.verdict.passed:
            self._followed = last, self._timeline.scene(last.after)

    def follow(self, entry: Entry, after: Scene | None) -> None:
        self._followed = (entry, after) if after and entry.verdict and entry.verdict.passed else None

    def remaining(self, hold: float) -> float:
        return (self._followed[0].ended_at or 0) + hold - time.time() if self._followed else 0

    def heed(self, scene: Scene) -> None:
        """Only a notice overturns a verdict. Mere absence does not."""
        if self._followed is None:
            return
        entry, after = self._followed
        notices = refusals(after, scene, entry.sent, notices_only=True)
        if notices and same_screen(after, scene):
            self._followed = None
            entry.verdict, entry.reason = Verdict.NOT_ACHIEVED, f'the app later showed "{notices[0].label}"'
            self._timeline.record(entry, after=scene)
            raise Overturned(f"{entry.summary} failed after all: {entry.reason}")
