"""TaskRunner's own loop with three more roles: Observer, Verifier and, on a failure, Reflector."""

import time
from dataclasses import replace
from itertools import islice

from tapwright.agents.config import CollaborationConfig
from tapwright.agents.corroboration import Case
from tapwright.agents.models import Observation, ReflectionAction, ReflectionOutcome, VerificationVerdict
from tapwright.agents.observer import Observer, remarks
from tapwright.agents.reflector import Reflector
from tapwright.agents.retrace import way_back
from tapwright.agents.verifier import Verifier
from tapwright.core.errors import StepFailed
from tapwright.core.events import Event
from tapwright.core.models import Cause, StepResult, Task, Verdict
from tapwright.core.scene import Scene
from tapwright.runtime.context import TaskContext
from tapwright.runtime.permission import is_within
from tapwright.runtime.task import TaskRunner
from tapwright.runtime.verdict import Judgement
from tapwright.semantic.llm_client import Usage
from tapwright.storage.handoffs import Handoff, Kind
from tapwright.storage.timeline import Entry
from tapwright.tools.action import Action, parse_action

MAX_POPUPS = 2  # over one action's evidence
RECENT = 12  # actions that the Reflector is shown


class CollaborativeTaskRunner:
    def __init__(
        self,
        task_runner: TaskRunner,
        observer: Observer,
        verifier: Verifier,
        reflector: Reflector,
        config: CollaborationConfig | None = None,
    ) -> None:
        self.task_runner, self.config = task_runner, config or CollaborationConfig()
        self._observer, self._verifier, self._reflector = observer, verifier, reflector
        self.executor, self._journal = task_runner.executor, task_runner.executor.journal

    def run(self, task: Task, context: TaskContext | None = None, *, collaborate: bool = False) -> Task:
        """Unless it is asked for, here or in the config, this is TaskRunner.run and nothing more."""
        return self.task_runner.run(task, context, self if collaborate or self.config.collaborate else None)

    def brief(self, scene: Scene, context: TaskContext) -> str:
        return remarks(self._observe(scene, context, None))

    def execute(self, step: Action, context: TaskContext, position: int) -> StepResult:
        """As the Executor's, with a doubt put to the Verifier and a failure to the Reflector."""
        earlier = self._journal.timeline.latest(context.task_id, position)
        for recovery in self._journal.timeline.recoveries(context.task_id) if earlier else ():
            self.executor.settle(recovery, context)
            if (
                earlier
                and not earlier.passed
                and recovery.committing
                and recovery.started_at > earlier.started_at
            ):
                self._credit(recovery, earlier, context)
        entry = self._verified(step, context, position)
        while not entry.passed and entry.cause is not Cause.NOT_PERMITTED:
            if entry.verdict is Verdict.UNKNOWN and context.planned:
                break  # it is repeatable, and the Planner will see where things stand
            outcome = self._reflect(step, entry, context)
            if outcome.action and self._recover(outcome.action, entry, context):
                break
            if outcome.replan and context.planned:
                break
            if outcome.replan:  # an author's plan cannot change, but its harmless steps can be taken again
                self._retrace(entry, context)
            entry = self._verified(step, context, position)
        return entry.result

    def _verified(self, step: Action, context: TaskContext, position: int) -> Entry:
        entry = self.executor.attempt(step, context, position)
        for _ in range(MAX_POPUPS + 1):
            if entry.before is None or (verdict := self._verify(entry, context)).dismiss is None:
                break
            if not self._aside(parse_action(verdict.dismiss), context).passed or not entry.committing:
                break
            if self._holds_now(entry, context):
                break
        self.executor.require_certainty(entry)
        return entry

    def _verify(self, entry: Entry, context: TaskContext) -> VerificationVerdict:
        executor, usage = self.executor, Usage()
        scene = executor.device.latest if entry.passed else executor.finder(context, 1).still()
        if scene is None or entry.before is None or not is_within(scene.app, context, executor.device):
            return VerificationVerdict(entry.result.verdict, entry.reason)
        observation = self._observe(scene, context, entry)
        case = Case(
            entry,
            self._journal.timeline.scene(entry.before),
            context.planned,
            executor.captures.needed_picture,
            executor.device.screenshot,
        )
        verdict = self._verifier.verify(observation, case, usage)
        self._record("verdict", verdict.to_dict(), context, entry, usage)
        if (verdict.verdict, verdict.reason) != (entry.verdict, entry.reason) and verdict.dismiss is None:
            cause = {Verdict.UNKNOWN: entry.cause, Verdict.NOT_ACHIEVED: Cause.REFUSED}.get(verdict.verdict)
            reason = f"{verdict.evidence}: {verdict.reason}" if verdict.evidence else verdict.reason
            executor.revise(entry, context, Judgement(verdict.verdict, reason, cause), scene, "model")
        return verdict

    def _reflect(self, step: Action, entry: Entry, context: TaskContext) -> ReflectionOutcome:
        """The count is the journal's, so the ceiling holds across restarts."""
        if self._journal.handoffs.count(context.task_id, "reflection") >= self.config.max_recoveries:
            tries = self.config.max_recoveries
            raise StepFailed(
                f"{entry.summary}: {entry.reason}", f"{tries} recoveries did not mend this step."
            )
        scene, usage = self.executor.finder(context, 1).still(), Usage()
        if entry.verdict is Verdict.UNKNOWN or not is_within(scene.app, context, self.executor.device):
            outcome = ReflectionOutcome("it may be done again")
        else:
            recent = [
                each
                for each in islice(self._journal.timeline.backwards(context.run_id), RECENT)
                if each.id != entry.id
            ]
            outcome = self._reflector.reflect(
                self._observe(scene, context, entry), step, [*reversed(recent), entry], usage
            )
        self._record("reflection", outcome.to_dict(), context, entry, usage)
        context.listener(Event("note", f"recovering: {outcome.reason}"))
        return outcome

    def _recover(self, recovery: ReflectionAction, failed: Entry, context: TaskContext) -> bool:
        """Returns whether the failed step's work is now done."""
        action = parse_action(recovery.action)
        if not recovery.stands_in:
            self._aside(action, context)
            return failed.committing and self._holds_now(failed, context)
        # It is held to the rule on repeats across the whole run.
        done = self._verified(
            action, replace(context, planned=True, recovering_since=time.time()), self._next_aside(context)
        )
        self._credit(done, failed, context)
        return done.passed

    def _credit(self, stand_in: Entry, failed: Entry, context: TaskContext) -> None:
        if stand_in.passed:
            failed.committing, failed.fingerprint, failed.sent = False, None, []  # the stand-in has these
            judgement = Judgement(stand_in.result.verdict, f"by {stand_in.summary}")
            self.executor.revise(failed, context, judgement, None, "rule")

    def _retrace(self, failed: Entry, context: TaskContext) -> None:
        scene = self.executor.finder(context, 1).still()
        for action in way_back(self._journal.timeline, failed, scene):
            if not self.executor.attempt(
                action, replace(context, may_commit=False), self._next_aside(context)
            ).passed:
                return

    def _aside(self, action: Action, context: TaskContext) -> Entry:
        """An action of a model's that may not commit."""
        return self.executor.attempt(
            action, replace(context, planned=True, may_commit=False), self._next_aside(context)
        )

    def _next_aside(self, context: TaskContext) -> int:
        return (
            min((each.position for each in self._journal.timeline.recoveries(context.task_id)), default=0) - 1
        )

    def _holds_now(self, entry: Entry, context: TaskContext) -> bool:
        """With the screen uncovered, the rules may be able to decide after all."""
        judgement, scene = self.executor.reconsider(entry, context)
        shown = judgement.verdict is Verdict.ACHIEVED and entry.cause is not Cause.REFUSED
        if shown or (judgement.cause is Cause.REFUSED and entry.unsettled):
            self.executor.revise(entry, context, judgement, scene, "rule")
        return entry.passed

    def _observe(self, scene: Scene, context: TaskContext, entry: Entry | None) -> Observation:
        usage = Usage()
        observation = self._observer.observe(scene, context, usage)
        # The timeline has the scene already.
        self._record(
            "observation",
            replace(observation, scene=replace(scene, elements=())).to_dict(),
            context,
            entry,
            usage,
        )
        return observation

    def _record(
        self, kind: Kind, body: dict[str, object], context: TaskContext, entry: Entry | None, usage: Usage
    ) -> None:
        handoff = Handoff(context.task_id, entry.id if entry else None, kind, body, usage.calls, usage.tokens)
        self._journal.handoffs.record(context.run_id, handoff)
