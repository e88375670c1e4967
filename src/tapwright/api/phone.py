"""The Phone: look, act, reach a goal, run a workflow."""

import os
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Self

from tapwright.agents.config import CollaborationConfig
from tapwright.api.actions import Actions
from tapwright.api.connection import Connection
from tapwright.api.crew import Crew
from tapwright.api.run import Run
from tapwright.api.workspace import Location, Workspace
from tapwright.core.errors import InputError, StepFailed
from tapwright.core.events import Event, Listener, ignore
from tapwright.core.models import StepResult, new_id
from tapwright.core.references import secret
from tapwright.core.scene import Scene
from tapwright.core.schema import checked
from tapwright.drivers.registry import device_name
from tapwright.runtime.config import RuntimeConfig
from tapwright.runtime.context import TaskContext
from tapwright.runtime.executor import Executor
from tapwright.tools.action import parse_action
from tapwright.tools.finder import Finder
from tapwright.workflow.config import WorkflowConfig
from tapwright.workflow.models import WorkflowDefinition, WorkflowRun
from tapwright.workflow.runner import WorkflowRunner
from tapwright.workflow.starting import check_same_run, resolve_inputs

MAX_KEY = 200


class Phone(Actions):
    """Every call blocks, and may be made from any thread, one at a time."""

    def __init__(
        self,
        device: str | None = None,
        *,
        model: str | None = None,
        home: Location | None = None,
        config: RuntimeConfig | None = None,
        workflow_config: WorkflowConfig | None = None,
        collaboration: CollaborationConfig | None = None,
        on_event: Listener = ignore,
    ) -> None:
        self.workspace = Workspace(home)
        self.config = config or RuntimeConfig.from_environment()
        self._workflow_config = workflow_config or WorkflowConfig.from_environment()
        self._connection = Connection(
            device_name(device or os.environ.get("TAPWRIGHT_DEVICE")), self.workspace
        )
        self._crew = Crew(
            model, collaboration or CollaborationConfig.from_environment(), self.config.model_timeout
        )
        self._listener = on_event
        self._executor: Executor | None = None
        self._session, self._position = f"python-{new_id()}", 0
        self.run_id: str | None = None  # of the last run that was started or resumed here

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def look(self) -> Scene:
        """The screen now. Works while another process runs on the device."""
        return Finder(self._connection.device, self.config.action_timeout).still()

    def act(self, action: Mapping[str, Any]) -> StepResult:
        """One action, written as in a workflow. Raises StepFailed, or NeedsPerson if it is in doubt."""
        step = checked(parse_action, dict(action))
        if step.approve:
            raise InputError("`approve` needs a run to wait in", "Use it in a workflow.")
        self._load_secrets(part for _, part in step.walk())
        self._connection.lease()
        self._position += 1
        context = TaskContext(self._session, self._session, listener=self._listener)
        result = self._ready().execute(step, context, self._position)
        if not result.success:
            raise StepFailed(f"{result.action}: {result.reason}")
        return result

    def do(
        self,
        goal: str,
        *,
        schema: dict[str, Any] | None = None,
        apps: Sequence[str] = (),
        timeout: float | str | None = None,
        collaborate: bool = False,
        run_id: str | None = None,
        unattended: bool = False,
    ) -> Run:
        """Have the model reach a goal. Its answer, if it has one, is the run's `answer`."""
        return self.run(
            goal_workflow(goal, schema, apps, timeout),
            collaborate=collaborate,
            run_id=run_id,
            unattended=unattended,
        )

    def run(
        self,
        workflow: Location | dict[str, Any] | WorkflowDefinition,
        inputs: Mapping[str, Any] | None = None,
        *,
        collaborate: bool = False,
        run_id: str | None = None,
        unattended: bool = False,
    ) -> Run:
        """Run a workflow. A `run_id` that exists is resumed, or returned as it ended."""
        definition = self.workspace.load(workflow)
        if collaborate:  # in the definition, so that a resume has it too
            definition = definition.model_copy(update={"collaborate": True})
        values = resolve_inputs(definition, inputs or {})
        if run_id is not None and not (0 < len(run_id) <= MAX_KEY and run_id.isprintable()):
            raise InputError("a run's id must be printable text", f"Use 1 to {MAX_KEY} characters.")
        run_id = run_id or new_id()
        if earlier := self.workspace.store.find(run_id):
            check_same_run(earlier, definition, values, self._connection.name)
        return self._drive(
            run_id,
            earlier,
            definition,
            values,
            lambda runner: runner.run(definition, values, run_id=run_id, unattended=unattended),
        )

    def resume(self, run_id: str, *, unattended: bool = False) -> Run:
        run = self.workspace.store.get(run_id)
        definition = self.workspace.store.definition(run)
        check_same_run(run, definition, run.inputs, self._connection.name)
        return self._drive(
            run_id, run, definition, run.inputs, lambda runner: runner.resume(run_id, unattended=unattended)
        )

    def close(self) -> None:
        """A browser stays up for a run that has not ended."""
        executor, self._executor = self._executor, None
        if executor:
            executor.captures.wait()
        run = self.workspace.store.find(self.run_id) if self.run_id else None
        self._connection.close(keep=run is not None and not run.status.ended)
        self._crew.close()
        self.workspace.close()

    def _drive(
        self,
        run_id: str,
        earlier: WorkflowRun | None,
        definition: WorkflowDefinition,
        inputs: Mapping[str, str],
        go: Callable[[WorkflowRunner], WorkflowRun],
    ) -> Run:
        """All that can be refused is refused here, before the device is touched."""
        if earlier and earlier.status.ended:
            when = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(earlier.updated_at))
            self._listener(Event("run", f"run {run_id} already ended, at {when}; nothing ran"))
            return Run.of(earlier, self.workspace.journal)
        if not self.workspace.store.cancel_requested(run_id):
            if definition.needs_model and not self._workflow_config.goals:
                raise InputError(
                    "this workflow has a goal step, and goals are turned off", "Unset TAPWRIGHT_GOALS."
                )
            collaborates = definition.collaborates or self._crew.config.collaborate
            self._crew.check(plans=definition.needs_model, collaborates=collaborates)
            self._load_secrets([*map(secret, definition.secrets), *inputs.values()])
        self._connection.lease(run_id)
        tasks = self._crew.runner(self._ready())
        self.run_id = run_id
        run = go(WorkflowRunner(self.workspace.store, tasks, self._workflow_config, self._listener))
        return Run.of(run, self.workspace.journal)

    def _ready(self) -> Executor:
        self._executor = self._executor or Executor(
            self._connection.device, self.workspace.journal, self.config
        )
        return self._executor

    def _load_secrets(self, values: Iterable[object]) -> None:
        """Early, so that a missing one is refused and a present one is redacted from the first look."""
        for value in values:
            if isinstance(value, str):
                self._connection.vault.reveal(value)


connect = Phone


def goal_workflow(
    goal: str,
    schema: dict[str, Any] | None = None,
    apps: Sequence[str] = (),
    timeout: float | str | None = None,
) -> WorkflowDefinition:
    """A goal is a workflow of one step, so it is listed, shown and resumed like any run."""
    if not goal.strip():
        raise InputError("the goal is empty", 'Say what to do, such as "Turn on Bluetooth".')
    step = {"id": "goal", "goal": goal, "into": "answer", "answer_is_optional": True, "apps": apps}
    options = {key: value for key, value in (("schema", schema), ("timeout", timeout)) if value is not None}
    return WorkflowDefinition.parse({"name": " ".join(goal.split())[:60], "steps": [step | options]})
