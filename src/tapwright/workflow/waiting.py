"""Wait and branch steps: a condition, tested against the screen and the run's own past."""

import time
from functools import cached_property

from tapwright.core.builtin_conditions import ElapsedSeconds, New
from tapwright.core.conditions import Condition, Finding, Situation
from tapwright.core.errors import DeviceError, StepFailed
from tapwright.core.events import Event
from tapwright.core.models import Verdict
from tapwright.core.quantities import format_duration
from tapwright.core.scene import Scene
from tapwright.runtime.baseline import since_last_action
from tapwright.runtime.context import TaskContext
from tapwright.runtime.executor import Executor
from tapwright.runtime.records import TaskRecords
from tapwright.storage.timeline import Entry
from tapwright.workflow.config import WorkflowConfig
from tapwright.workflow.inbox import Inbox
from tapwright.workflow.models import WorkflowRun, WorkflowStepResult
from tapwright.workflow.steps import BranchStep, WaitForConditionStep

_FIRST_LOOK, _OUTCOME = 0, 1  # the positions of a wait's entries in the journal
_BREATHER = 0.02  # between looks at a screen that never stops changing


class Waiter:
    def __init__(
        self,
        step: WaitForConditionStep | BranchStep,
        run: WorkflowRun,
        executor: Executor,
        context: TaskContext,
        config: WorkflowConfig,
    ) -> None:
        self._step, self._run, self._executor, self._context, self._config = (
            step,
            run,
            executor,
            context,
            config,
        )
        self._timeline = executor.journal.timeline
        self._records = TaskRecords(executor.device, executor.journal, context)
        self._condition: Condition = step.wait if isinstance(step, WaitForConditionStep) else step.branch
        parts = [part for _, part in self._condition.walk()]
        self._delays = [part.elapsed_seconds for part in parts if isinstance(part, ElapsedSeconds)]
        self._wanted = [part.new for part in parts if isinstance(part, New)]
        self._began = run.step_started_at or time.time()
        self._scene: Scene | None = None

    def decide(self) -> bool:
        """A branch waits only for a screen that can be read."""
        timeout = self._executor.config.action_timeout if self._step.timeout is None else self._step.timeout
        finding = self._poll(time.time() + timeout, until_true=False)
        if finding.holds is None:
            raise StepFailed(f"the screen could not be read, so {self._condition} cannot be decided")
        return finding.holds

    def wait(self) -> str:
        """The text that satisfied it. The deadline is a time, so a restart does not extend it."""
        done = self._timeline.latest(self._context.task_id, _OUTCOME)
        if done and done.verdict is Verdict.ACHIEVED:
            return str(done.value)
        default = self._config.wait_timeout + max(self._delays, default=0)
        timeout = default if self._step.timeout is None else self._step.timeout
        finding = self._poll(self._began + timeout, until_true=True)
        entry = self._entry(_OUTCOME, f"wait {self._condition}")
        if finding:
            entry.verdict, entry.value = Verdict.ACHIEVED, self._text(finding)
        else:
            entry.verdict, entry.reason = (
                Verdict.NOT_ACHIEVED,
                f"it did not hold within {format_duration(timeout)}",
            )
        entry.inbox = self._inbox.leftovers(self._wanted) if self._wanted else None
        if self._scene:
            entry.after_image = self._executor.captures.take(self._run.id, self._scene)
        self._timeline.record(entry, after=self._scene)
        self._context.listener(Event("action", entry.summary, entry.result))
        if not finding:
            raise StepFailed(f"{self._condition} did not hold within {format_duration(timeout)}")
        return str(entry.value)

    def _poll(self, deadline: float, *, until_true: bool) -> Finding:
        while True:
            self._context.check_cancelled()
            self._scene = None
            try:
                finding = self._condition.find(self._situation(until_true))
            except DeviceError:
                finding = Finding(None)
            left = deadline - time.time()
            if finding or left <= 0 or (finding.holds is False and not until_true):
                return finding
            due = (delay - self._elapsed() for delay in self._delays)
            pause = min(left, self._config.poll_interval, *(each for each in due if each > 0))
            if self._scene is None:
                time.sleep(pause)
            else:
                time.sleep(min(pause, _BREATHER))
                self._executor.device.driver.wait(max(0, pause - _BREATHER))

    def _situation(self, must_hold: bool) -> Situation:
        situation = self._records.situation(self._look)
        situation.elapsed = self._elapsed
        situation.find_new = lambda scene: self._inbox.arrivals(scene)
        if must_hold:
            situation.ask = self._ask
        return situation

    def _look(self) -> Scene:
        self._scene = self._executor.finder(self._context, 0).look()
        return self._scene

    def _ask(self, question: str) -> bool:
        if not self._records.ask(question):
            raise StepFailed(f"a person said no to: {question}")
        return True

    def _text(self, finding: Finding) -> str:
        if self._wanted and (taken := self._inbox.take(finding.evidence)) is not None:
            return taken
        return self._scene.text_of(finding.evidence[0]) if self._scene and finding.evidence else ""

    def _elapsed(self) -> float:
        return time.time() - self._start

    @cached_property
    def _start(self) -> float:
        if self._step.since:
            return self._since_result.ended_at
        action = next((each for each in self._timeline.backwards(self._run.id) if each.action), None)
        # In a loop with no action in it, each turn counts from the one before.
        last_turn = (
            self._run.latest.get(self._step.id) if isinstance(self._step, WaitForConditionStep) else None
        )
        return max((each.ended_at or 0 for each in (action, last_turn) if each), default=self._began)

    @cached_property
    def _since_result(self) -> WorkflowStepResult:
        if (result := self._run.latest.get(self._step.since or "")) is None:
            raise StepFailed(f'`since` names the step "{self._step.since}", which has not run')
        return result

    @cached_property
    def _inbox(self) -> Inbox:
        entries = self._since_step() if self._step.since else since_last_action(self._timeline, self._run.id)
        if not any(each.before or each.after for each in entries):
            entries = [self._entry(_FIRST_LOOK, "look")]
            self._timeline.record(entries[0], after=self._scene)
        earlier = next((each for each in reversed(entries) if each.inbox), None)
        if earlier is None and not self._step.since and (turn := self._run.latest.get(self._step.id)):
            earlier = self._timeline.latest(self._run.task_id(turn.step_id, turn.visit), _OUTCOME)
        return Inbox(self._timeline, entries, earlier)

    def _since_step(self) -> list[Entry]:
        """From that step's last committing action, or else from its end."""
        result = self._since_result
        own = self._timeline.of_task(self._run.task_id(result.step_id, result.visit))
        anchor = next((each for each in reversed(own) if each.committing), own[-1] if own else None)
        if anchor is None:  # a branch leaves no entry: the last one before its end stands for it
            anchor = next(
                (
                    each
                    for each in self._timeline.backwards(self._run.id)
                    if each.started_at <= result.ended_at
                ),
                None,
            )
        return self._timeline.of_run(self._run.id, (anchor and anchor.id) or 0)

    def _entry(self, position: int, summary: str) -> Entry:
        entry = Entry(self._run.id, self._context.task_id, position, summary, {}, verdict=Verdict.ACHIEVED)
        entry.started_at, entry.ended_at = self._began, time.time()
        return entry
