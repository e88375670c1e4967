"""The WorkflowRunner: which step comes next, a checkpoint after each, and how a run ends."""

import time
from collections.abc import Mapping
from typing import Any

from tapwright.agents.collab_runner import CollaborativeTaskRunner
from tapwright.core.errors import (
    Cancelled,
    DeviceError,
    InputError,
    NeedsPerson,
    Overturned,
    SetupError,
    TapwrightError,
)
from tapwright.core.events import Event, Listener, ignore
from tapwright.core.models import Status, new_id
from tapwright.runtime.context import TaskContext
from tapwright.runtime.task import TaskRunner
from tapwright.workflow.config import WorkflowConfig
from tapwright.workflow.models import WorkflowDefinition, WorkflowRun, WorkflowStepResult
from tapwright.workflow.perform import Performer
from tapwright.workflow.starting import check_same_run, resolve_inputs
from tapwright.workflow.steps import END, FAIL, Step
from tapwright.workflow.store import WorkflowStore, definition_id


class WorkflowRunner:
    def __init__(
        self,
        store: WorkflowStore,
        task_runner: TaskRunner | CollaborativeTaskRunner,
        config: WorkflowConfig | None = None,
        listener: Listener = ignore,
    ) -> None:
        self.store, self.task_runner, self.listener = store, task_runner, listener
        self.config = config or WorkflowConfig()

    def run(
        self,
        definition: WorkflowDefinition,
        inputs: Mapping[str, Any] | None = None,
        *,
        run_id: str | None = None,
        unattended: bool = False,
    ) -> WorkflowRun:
        """Start a run. If `run_id` names one that exists, go on with that."""
        values, run_id = resolve_inputs(definition, inputs or {}), run_id or new_id()
        device = self.task_runner.executor.device.name
        with self.store.claim(run_id):
            if run := self.store.find(run_id):
                check_same_run(run, definition, values, device)
            else:
                first = definition.steps[0].id
                run = WorkflowRun(run_id, definition.name, definition_id(definition), device, values, first)
                self.store.create(run, definition)
            return _Course(self, definition, run, unattended).follow()

    def resume(self, run_id: str, *, unattended: bool = False) -> WorkflowRun:
        """Go on from the last checkpoint, and within a step from the journal."""
        with self.store.claim(run_id):
            run = self.store.get(run_id)
            if run.device != (device := self.task_runner.executor.device.name):
                raise InputError(f'the run "{run_id}" is on {run.device}, not {device}', "Resume it there.")
            return _Course(self, self.store.definition(run), run, unattended).follow()


class _Course:
    """One process's way through a run."""

    def __init__(
        self, runner: WorkflowRunner, definition: WorkflowDefinition, run: WorkflowRun, unattended: bool
    ) -> None:
        self._store, self._listener, self._executor = (
            runner.store,
            runner.listener,
            runner.task_runner.executor,
        )
        self._definition, self._run, self._unattended = definition, run, unattended
        self._max_visits = definition.max_visits or runner.config.max_visits
        self._performer = Performer(definition, run, runner.task_runner, runner.config)
        self._steps = {step.id: step for step in (*definition.steps, *definition.final_steps)}
        self._below = {
            step.id: following
            for section in (definition.steps, definition.final_steps)
            for step, following in zip(section, [*(each.id for each in section[1:]), END], strict=False)
        }

    def follow(self) -> WorkflowRun:
        run = self._run
        if run.status.ended:
            return run
        self._listener(Event("run", f"run {run.id}: {run.name}, on {run.device}"))
        run.status, run.step_started_at = Status.RUNNING, run.step_started_at or time.time()
        self._store.checkpoint(run)
        try:
            while run.current_step_id is not None:
                self._visit(self._steps[run.current_step_id])
            self._hold()
            run.status = run.ending or Status.COMPLETED
        except NeedsPerson:
            run.status = Status.WAITING
        except BaseException:
            # Ctrl-C can land between a step and its checkpoint, so go by what is stored.
            run = self._store.get(run.id)
            run.status = Status.PENDING
            raise
        finally:
            self._store.checkpoint(run)
            self._executor.captures.wait()
        return run

    def _visit(self, step: Step) -> None:
        run = self._run
        visit = run.visits[step.id] + 1
        result = WorkflowStepResult(step.id, step.kind, visit, started_at=run.step_started_at or time.time())
        try:
            target = self._attempt(step, result)
        except Cancelled:
            result.success, result.detail, target = False, "it was cancelled", END
            run.ending, run.stopped_at = Status.CANCELLED, step.id
        result.ended_at = time.time()
        run.add(result)
        if target in (END, FAIL):
            self._leave(step, result, failed=target == FAIL)
        else:
            run.current_step_id = target
        run.step_started_at = time.time()
        self._store.checkpoint(run, result)

    def _attempt(self, step: Step, result: WorkflowStepResult) -> str:
        """Returns where to go next."""
        run, context = self._run, self._context(self._run.task_id(step.id, result.visit))
        context.check_cancelled()
        if result.visit > (limit := step.max_visits or self._max_visits):
            result.success, result.detail = (
                False,
                f"a loop came here more than {limit} times\nRaise `max_visits` if it should.",
            )
            return FAIL
        try:
            way = self._performer.perform(step, context, result)
        except SetupError:
            raise  # no fault of the step's: the run can go on once it is mended
        except NeedsPerson as question:
            if not self._unattended:
                raise
            result.success, result.detail = False, f"nobody is there to answer: {question.cause}"
            return FAIL
        except TapwrightError as error:
            result.success, result.detail = False, str(error)
            if isinstance(error, Overturned):
                return FAIL
            run.recovering = step.id if step.on_failure not in (END, FAIL) else run.recovering
            return step.on_failure
        if run.recovering == step.id:
            run.recovering = None
        return way or step.next or self._below[step.id]

    def _leave(self, step: Step, result: WorkflowStepResult, *, failed: bool) -> None:
        """The steps, or the `finally` steps, have come to an end."""
        run, final_steps = self._run, self._definition.final_steps
        was_final = any(step is each for each in final_steps)
        if failed:
            place = self._definition.places.get(step.id)
            cause = "it leads to `fail`" if result.success else result.detail
            self._fail(f'{f"{place}: " if place else ""}step "{step.id}": {cause}', step.id)
        if was_final:  # one that fails does not keep the rest from tidying up
            following = END if result.success or not failed or result.visit > 1 else self._below[step.id]
            run.current_step_id = None if following == END else following
            return
        if final_steps:
            self._hold()  # before they take the evidence off the screen
        run.ending, run.recovering = run.ending or Status.COMPLETED, None
        run.current_step_id = final_steps[0].id if final_steps else None

    def _hold(self) -> None:
        if self._run.ending not in (None, Status.COMPLETED):
            return
        try:
            self._executor.hold(TaskContext(self._run.id, self._run.id))
        except (Overturned, DeviceError) as error:
            self._fail(str(error))

    def _fail(self, reason: str, step_id: str | None = None) -> None:
        if self._run.ending in (None, Status.COMPLETED):
            self._run.ending, self._run.failure_reason, self._run.stopped_at = Status.FAILED, reason, step_id

    def _context(self, task_id: str) -> TaskContext:
        run = self._run

        def check_cancelled() -> None:
            if run.ending is None and self._store.cancel_requested(run.id):
                raise Cancelled

        return TaskContext(
            run.id,
            task_id,
            run.variables,
            succeeded=run.succeeded,
            recovering_since=run.latest[run.recovering].ended_at if run.recovering else 0,
            check_cancelled=check_cancelled,
            listener=self._listener,
        )
