"""Whether the evidence that the Planner names really shows a goal complete."""

from collections.abc import Sequence
from functools import cache

from tapwright.core.conditions import Arrivals, Condition, Finding, Situation
from tapwright.core.models import Delivery, Verdict
from tapwright.core.scene import Scene
from tapwright.perception.difference import arrivals
from tapwright.runtime.baseline import Baseline
from tapwright.runtime.verdict import NO_REACTION
from tapwright.storage.timeline import Entry, Timeline


class EvidenceCheck:
    def __init__(self, evidence: Condition, history: Sequence[Entry], timeline: Timeline) -> None:
        self._evidence, self._timeline = evidence, timeline
        self._scene = cache(timeline.scene)
        self._acts = [
            each for each in history if each.dispatched and each.delivery is not Delivery.NOT_DELIVERED
        ]
        self._last = next((each for each in reversed(self._acts) if each.committing), None)

    def objection(self, scene: Scene) -> str | None:
        """Why the goal is not shown to be complete on this fresh screen or in the journal; None if it is."""
        last = self._last
        if last and last.verdict is Verdict.NOT_ACHIEVED and last.reason != NO_REACTION:
            return f"{last.summary} was not achieved"
        # The journal speaks for the last committing action, whose sign may since have left the screen.
        if last and last.before and last.after and self._is_new(last.before, self._scene(last.after)):
            return None
        start = self._acts.index(last) if last else 0
        finding = self._find(scene, Baseline(self._timeline, self._acts[start:]))
        if not finding:
            return f"{self._evidence} does not hold"
        if not finding.evidence and all(
            self._find(self._scene(each.before)) for each in self._acts if each.before
        ):
            return f"{self._evidence} has held all along, and absence alone shows nothing"
        if (
            last
            and last.before
            and last.verdict is not Verdict.ACHIEVED
            and not self._is_new(last.before, scene)
        ):
            return f"{self._evidence} held before {last.summary} too, so it does not show its effect"
        return None

    def _is_new(self, before_id: int, scene: Scene) -> bool:
        before = self._scene(before_id)
        arrived = arrivals(before, scene)
        situation = Situation(lambda: scene, scene.platform, find_new=lambda _: [Arrivals(scene, arrived)])
        finding = self._evidence.find(situation)
        return bool(finding) and (not self._find(before) or any(each in arrived for each in finding.evidence))

    def _find(self, scene: Scene, baseline: Baseline | None = None) -> Finding:
        situation = Situation(lambda: scene, scene.platform)
        if baseline:
            situation.find_new = lambda _: [Arrivals(scene, baseline.arrivals(scene))]
        return self._evidence.find(situation)
