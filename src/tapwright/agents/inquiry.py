"""An action, followed by as much looking into it as its verdict needs. Each handoff is recorded."""

from dataclasses import replace

from tapwright.agents.corroboration import Case
from tapwright.agents.models import Observation, VerificationVerdict
from tapwright.agents.observer import Observer
from tapwright.agents.verifier import Verifier
from tapwright.core.models import Cause, Verdict
from tapwright.core.scene import Scene
from tapwright.runtime.context import TaskContext
from tapwright.runtime.executor import Executor
from tapwright.runtime.judgement import Judgement
from tapwright.runtime.permission import is_within
from tapwright.runtime.reaction import reacted
from tapwright.semantic.llm_client import Usage
from tapwright.storage.handoffs import Handoff, Kind
from tapwright.storage.timeline import Entry
from tapwright.tools.action import Action, parse_action

MAX_POPUPS = 2  # over one action's evidence


class Inquiry:
    def __init__(
        self, executor: Executor, observer: Observer, verifier: Verifier, context: TaskContext
    ) -> None:
        self.executor, self.context = executor, context
        self._observer, self._verifier, self._timeline = observer, verifier, executor.journal.timeline

    def attempt(self, step: Action, position: int, context: TaskContext | None = None) -> Entry:
        """Raises NeedsPerson if a committing action stays in doubt."""
        entry = self.executor.attempt(step, context or self.context, position)
        for _ in range(MAX_POPUPS + 1):
            if entry.before is None or (popup := self._verify(entry, entry.before).dismiss) is None:
                break
            dismissal = self.aside(parse_action(popup))
            if not (dismissal.passed and entry.committing) or self.holds_now(entry):
                break
            if entry.requests == dismissal.requests == 0 and self._was_swallowed(entry, entry.before):
                break
        self.executor.require_certainty(entry)
        return entry

    def aside(self, action: Action, *, planned: bool = True) -> Entry:
        """An action that is no step of the task's, and may not commit."""
        context = replace(self.context, planned=planned, may_commit=False)
        return self.executor.attempt(action, context, self.next_aside())

    def next_aside(self) -> int:
        taken = (each.position for each in self._timeline.recoveries(self.context.task_id))
        return min(taken, default=0) - 1

    def holds_now(self, entry: Entry) -> bool:
        """With the screen uncovered, the rules may be able to decide after all."""
        judgement, scene = self.executor.reconsider(entry, self.context)
        shown = judgement.verdict is Verdict.ACHIEVED and entry.cause is not Cause.REFUSED
        if shown or (judgement.cause is Cause.REFUSED and entry.unsettled):
            self.executor.revise(entry, self.context, judgement, scene, "rule")
        return entry.passed

    def look(self) -> Scene:
        return self.executor.finder(self.context, 1).still()

    def may_show(self, scene: Scene) -> bool:
        return is_within(scene.app, self.context, self.executor.device)

    def observe(self, scene: Scene, entry: Entry | None) -> Observation:
        usage = Usage()
        observation = self._observer.observe(scene, self.context, usage)
        outline = replace(observation, scene=replace(scene, elements=()))  # the timeline has the scenes
        self.record("observation", outline.to_dict(), entry, usage)
        return observation

    def record(self, kind: Kind, body: dict[str, object], entry: Entry | None, usage: Usage) -> None:
        about = entry.id if entry else None
        handoff = Handoff(self.context.task_id, about, kind, body, usage.calls, usage.tokens)
        self.executor.journal.handoffs.record(self.context.run_id, handoff)

    def _verify(self, entry: Entry, before_id: int) -> VerificationVerdict:
        executor, usage = self.executor, Usage()
        scene = executor.device.latest if entry.passed else self.look()
        if scene is None or not self.may_show(scene):
            return VerificationVerdict(entry.result.verdict, entry.reason)
        pictures = executor.captures.needed_picture, executor.device.screenshot
        case = Case(entry, self._timeline.scene(before_id), self.context.planned, *pictures)
        verdict = self._verifier.verify(self.observe(scene, entry), case, usage)
        self.record("verdict", verdict.to_dict(), entry, usage)
        if (verdict.verdict, verdict.reason) != (entry.verdict, entry.reason) and verdict.dismiss is None:
            cause = {Verdict.UNKNOWN: entry.cause, Verdict.NOT_ACHIEVED: Cause.REFUSED}.get(verdict.verdict)
            reason = f"{verdict.evidence}: {verdict.reason}" if verdict.evidence else verdict.reason
            executor.revise(entry, self.context, Judgement(verdict.verdict, reason, cause), scene, "model")
        return verdict

    def _was_swallowed(self, entry: Entry, before_id: int) -> bool:
        """No traffic left, and behind the popup all is as it was."""
        scene = self.look()
        if entry.unsettled and not reacted(self._timeline.scene(before_id), scene, frozenset(), entry.sent):
            judgement = Judgement(Verdict.NOT_ACHIEVED, "a popup took the touch", Cause.NO_REACTION)
            self.executor.revise(entry, self.context, judgement, scene, "rule")
        return not entry.unsettled
