"""Whether the evidence that a model names really shows what it claims."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from tapwright.core.conditions import Arrivals, Condition, Finding, Situation
from tapwright.core.models import Cause, Delivery, Verdict
from tapwright.core.scene import Scene
from tapwright.perception.difference import arrivals
from tapwright.runtime.baseline import Baseline
from tapwright.runtime.reaction import draft_remains
from tapwright.runtime.signs import is_good_news
from tapwright.semantic.scene import blocker, dismisses
from tapwright.storage.timeline import Entry, Timeline

_ORDERS_A_COMMIT = re.compile(
    r"(?:^|[,.;:] |\b(?:and|then|please) )(?:send|pay|buy|post|publish|delete|transfer|submit|reply)\b",
    re.IGNORECASE,
)
_ORDERS_TYPING = re.compile(r"\b(?:type|enter|fill|write|draft|put|search|set)\b", re.IGNORECASE)


def newly(evidence: Condition, before: Scene, after: Scene) -> Finding:
    """The finding on `after`, if it is one that `before` did not give. Being covered is not being gone."""
    arrived = arrivals(before, after)
    finding = holds(evidence, after, [Arrivals(after, arrived)])
    if not finding.evidence and blocker(after) and not blocker(before):
        return Finding(False)
    return (
        finding
        if not holds(evidence, before) or any(each in arrived for each in finding.evidence)
        else Finding(False)
    )


def holds(evidence: Condition, scene: Scene, new: Sequence[Arrivals] = ()) -> Finding:
    return evidence.find(Situation(lambda: scene, scene.platform, find_new=lambda _: new))


class EvidenceCheck:
    """For a goal that the Planner says is complete."""

    def __init__(self, goal: str, evidence: Condition, history: Sequence[Entry], timeline: Timeline) -> None:
        self._goal, self._evidence, self._timeline = goal, evidence, timeline
        self._scene = cache(timeline.scene)
        self._history = history
        self._acts = [
            each for each in history if each.dispatched and each.delivery is not Delivery.NOT_DELIVERED
        ]
        self._last = next(filter(self._is_weighty, reversed(self._acts)), None)

    def objection(self, scene: Scene) -> str | None:
        """Why the goal is not shown to be complete on this fresh screen or in the journal; None if it is."""
        last = self._last
        if failed := self._outstanding():
            return f"{failed.summary} did not pass, and nothing has made up for it"
        if last is None and _ORDERS_A_COMMIT.search(self._goal):
            return "the goal asks for something to be sent or changed, and no committing action was done"
        popup = last is not None and self._only_met_a_popup(last)
        if last and popup and self._acts[-1] is last:
            return f"{last.summary} only brought up a dialog, and nothing shows that it went through"
        # The journal speaks for the last committing action, whose sign may since have left the screen.
        if last and not popup and self._brought_about(last):
            return None
        return self._objection_on(scene)

    def _objection_on(self, scene: Scene) -> str | None:
        last = self._last
        baseline = Baseline(self._timeline, self._acts[self._acts.index(last) if last else 0 :])
        finding = holds(
            self._evidence, scene, [baseline.flashed(scene), Arrivals(scene, baseline.arrivals(scene))]
        )
        if not finding:
            return f"{self._evidence} does not hold"
        unsent = last and last.submits and last.verdict is Verdict.REACTED and draft_remains(scene, last.sent)
        if unsent or self._is_a_draft(finding):
            return f"{self._evidence} does not show that what was typed has been sent"
        befores = (self._scene(each.before) for each in self._acts if each.before)
        if not finding.evidence and (blocker(scene) or all(holds(self._evidence, each) for each in befores)):
            return f"{self._evidence} is a mere absence, which no action was seen to bring about"
        if last is None and self._held_all_along(scene):
            return f"{self._evidence} held before anything was done, so it does not show what was done"
        if last and last.before and last.verdict is not Verdict.ACHIEVED:
            flashed = holds(self._evidence, scene, [baseline.flashed(scene)]) and not holds(
                self._evidence, scene
            )
            if not (flashed or newly(self._evidence, self._scene(last.before), scene)):
                return f"{self._evidence} held before {last.summary} too, so it does not show its effect"
        return None

    def _brought_about(self, entry: Entry) -> bool:
        before, after = entry.before, entry.after
        return bool(before and after and newly(self._evidence, self._scene(before), self._scene(after)))

    def _is_weighty(self, entry: Entry) -> bool:
        """Sending a popup away says nothing about the goal; nor does a mere touch that came to nothing."""
        if not entry.committing or (not entry.submits and entry.cause is Cause.NO_REACTION):
            return False
        before = self._scene(entry.before) if entry.before and entry.target is not None else None
        return not (before and blocker(before) and dismisses(before, before.elements[entry.target or 0]))

    def _only_met_a_popup(self, last: Entry) -> bool:
        """A popup can take the touch that was meant for a submit. That is a reaction, and no more."""
        if (
            last.verdict is not Verdict.REACTED
            or last.requests
            or not (last.submits and last.before and last.after)
        ):
            return False
        before, after = self._scene(last.before), self._scene(last.after)
        if blocker(before) or (dialog := blocker(after)) is None:
            return False
        told = any(is_good_news(each.label) for each in after.inside(dialog))
        return not (told and last.requests is None)

    def _held_all_along(self, scene: Scene) -> bool:
        scenes = [*(self._scene(each.before) for each in self._acts if each.before), scene]
        return any("type" in each.action for each in self._acts) and not any(
            newly(self._evidence, before, after) for before, after in pairwise(scenes)
        )

    def _is_a_draft(self, finding: Finding) -> bool:
        typed = any("type" in each.action for each in self._acts) and self._last is None
        return (
            typed
            and {each.role for each in finding.evidence} == {"field"}
            and not _ORDERS_TYPING.search(self._goal)
        )

    def _outstanding(self) -> Entry | None:
        """The last commit, if it failed; or an action that failed with no later one passing."""
        if self._last and not self._last.passed:
            return self._last
        steps = [each for each in self._history if each.position >= 0 and "assert" not in each.action]
        final = steps[-1] if steps else None
        settled = self._last is not None and self._last.submits
        return (
            final
            if final and not final.passed and not settled and final.cause is not Cause.NO_PROOF
            else None
        )
