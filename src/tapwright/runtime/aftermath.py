"""Late failures: a bubble that turns to "Not delivered", a switch that springs back."""

import time
from dataclasses import dataclass
from typing import NoReturn

from tapwright.core.errors import Overturned
from tapwright.core.models import Cause, Verdict
from tapwright.core.scene import Scene
from tapwright.drivers.device import Device
from tapwright.perception.difference import same_screen
from tapwright.runtime.signs import refusals
from tapwright.storage.timeline import Entry, Timeline
from tapwright.tools.action import Effect

SETTING_LASTS = 2  # seconds; a change later than this has causes of its own


@dataclass
class _Followed:
    entry: Entry
    after: Scene
    effect: Effect | None = None


class Aftermath:
    """Follows a run's last committing action, and its latest settings, through every later look."""

    def __init__(self, timeline: Timeline, device: Device) -> None:
        self._timeline, self._device = timeline, device
        self._run_id: str | None = None
        self._commit: _Followed | None = None
        self._settings: list[_Followed] = []
        self._dispatched: Entry | None = None  # whose traffic the driver is reporting

    def enter(self, run_id: str) -> None:
        """Take up a run, which another process may have begun."""
        if run_id == self._run_id:
            return
        self._run_id, self._commit, self._settings = run_id, None, []
        last = next((each for each in self._timeline.backwards(run_id) if each.committing), None)
        if last and last.after and last.passed:
            self._commit = _Followed(last, self._timeline.scene(last.after))

    def follow(self, entry: Entry, after: Scene | None) -> None:
        self._commit = _Followed(entry, after) if after and entry.passed else None

    def follow_effect(self, entry: Entry, after: Scene | None, effect: Effect | None) -> None:
        """For each dispatched action. A setting that this one changed is no longer followed."""
        self._dispatched = entry
        self._settings = [each for each in self._settings if after and not _is_undone(each, after)]
        if effect and after and entry.passed:
            self._settings.append(_Followed(entry, after, effect))

    def remaining(self, hold: float) -> float:
        ends = [each.entry.ended_at or 0 for each in (self._commit, *self._settings) if each]
        return max(ends, default=0) + hold - time.time()

    def heed(self, scene: Scene) -> None:
        """Only a sign of failure overturns a verdict. Mere absence does not."""
        self._settings = [
            each for each in self._settings if time.time() - (each.entry.ended_at or 0) < SETTING_LASTS
        ]
        if undone := next((each for each in self._settings if _is_undone(each, scene)), None):
            self._overturn(undone.entry, Verdict.NOT_ACHIEVED, "it sprang back", scene)
        if self._commit is None:
            return
        entry, after = self._commit.entry, self._commit.after
        notices = refusals(after, scene, entry.sent, notices_only=True)
        if notices and same_screen(after, scene):
            self._overturn(entry, Verdict.NOT_ACHIEVED, f'the app later showed "{notices[0].label}"', scene)
        traffic = self._device.traffic() if entry is self._dispatched else None
        if lost := next(
            (each for each in traffic or () if (each.method, each.state) == ("SEND", "failed")), None
        ):
            self._overturn(
                entry, Verdict.UNKNOWN, f"the connection to {lost.url} broke before any answer", scene
            )

    def _overturn(self, entry: Entry, verdict: Verdict, reason: str, scene: Scene) -> NoReturn:
        self._commit, self._settings = None, []
        entry.verdict, entry.reason, entry.cause = verdict, reason, Cause.REFUSED
        self._timeline.record(entry, after=scene)
        outcome = "is in doubt" if verdict is Verdict.UNKNOWN else "failed"
        raise Overturned(f"{entry.summary} {outcome} after all: {reason}")


def _is_undone(setting: _Followed, scene: Scene) -> bool:
    return bool(
        setting.effect and setting.effect.check(scene).holds is False and same_screen(setting.after, scene)
    )
