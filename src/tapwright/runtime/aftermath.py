"""Late failures: a bubble that turns to "Not delivered", a switch that springs back."""

import time
from collections import deque
from dataclasses import dataclass
from typing import NoReturn

from tapwright.core.errors import Overturned
from tapwright.core.models import Cause, Verdict
from tapwright.core.scene import Element, Scene
from tapwright.drivers.device import Device
from tapwright.drivers.port import Request
from tapwright.perception.difference import same_screen
from tapwright.runtime.signs import is_ours, refusals
from tapwright.runtime.traffic import decisive, outcome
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
        self._commits: deque[Entry] = deque(maxlen=8)
        self._settings: list[_Followed] = []
        self._dispatched: Entry | None = None  # whose traffic the driver is reporting

    def enter(self, run_id: str) -> None:
        """Take up a run, which another process may have begun."""
        if run_id == self._run_id:
            return
        self._run_id, self._commit, self._settings = run_id, None, []
        self._commits.clear()
        last = next((each for each in self._timeline.backwards(run_id) if each.committing), None)
        if last and last.after and last.passed:
            self.follow(last, self._timeline.scene(last.after))

    def follow(self, entry: Entry, after: Scene | None) -> None:
        self._commit = _Followed(entry, after) if after and entry.passed else None
        self._commits.append(entry)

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
        signs = refusals(after, scene, entry.sent, late=True)
        if signs and same_screen(after, scene):
            self._overturn(
                self._blamed(signs[0], scene),
                Verdict.NOT_ACHIEVED,
                f'the app later showed "{signs[0].label}"',
                scene,
            )
        for request in self._late_requests():
            if request.state == "failed" or (request.status or 0) >= 400:
                self._overturn(entry, Verdict.UNKNOWN, outcome(request), scene)

    def give_up(self) -> None:
        """The hold is over. A request that is still out leaves its action in doubt."""
        if self._commit and (request := self.unanswered()):
            self._overturn(self._commit.entry, Verdict.UNKNOWN, outcome(request), None)

    def unanswered(self) -> Request | None:
        return next((each for each in self._late_requests() if each.state == "pending"), None)

    def _late_requests(self) -> list[Request]:
        """Messages on a socket, and the first write of an app that sends only after a pause."""
        if self._commit is None or self._commit.entry is not self._dispatched:
            return []
        writes = [each for each in decisive(self._device.traffic() or ()) if each.method != "GET"]
        return (
            writes[:1]
            if self._commit.entry.requests == 0
            else [each for each in writes if each.method == "SEND"]
        )

    def _blamed(self, sign: Element, scene: Scene) -> Entry:
        """The send whose words stand closest above the sign, or else the last."""
        above = reversed(scene.elements[: sign.ref + 1])
        sends = (entry for each in above for entry in reversed(self._commits) if is_ours(each, entry.sent))
        return next(sends, self._commits[-1])

    def _overturn(self, entry: Entry, verdict: Verdict, reason: str, scene: Scene | None) -> NoReturn:
        self._commit, self._settings = None, []
        entry.verdict, entry.reason, entry.cause = verdict, reason, Cause.REFUSED
        self._timeline.record(entry, after=scene)
        how = "is in doubt" if verdict is Verdict.UNKNOWN else "failed"
        raise Overturned(f"{entry.summary} {how} after all: {reason}")


def _is_undone(setting: _Followed, scene: Scene) -> bool:
    return bool(
        setting.effect and setting.effect.check(scene).holds is False and same_screen(setting.after, scene)
    )
