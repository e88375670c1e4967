"""Doing one step of any kind, by handing it to the layer that knows how."""

import re
from dataclasses import replace

from tapwright.agents.collab_runner import CollaborativeTaskRunner
from tapwright.core.errors import SetupError, StepFailed
from tapwright.core.events import Event
from tapwright.core.models import Status, Task
from tapwright.core.substitution import PLACEHOLDER, as_text, bind, look_up
from tapwright.runtime.context import TaskContext
from tapwright.runtime.task import TaskRunner
from tapwright.workflow import skill_exec
from tapwright.workflow.config import WorkflowConfig
from tapwright.workflow.models import WorkflowDefinition, WorkflowRun, WorkflowStepResult
from tapwright.workflow.steps import (
    ActionStep,
    BranchStep,
    PlannedGoalStep,
    SkillInvocationStep,
    Step,
    WaitForConditionStep,
)
from tapwright.workflow.waiting import Waiter


class Performer:
    def __init__(
        self,
        definition: WorkflowDefinition,
        run: WorkflowRun,
        tasks: TaskRunner | CollaborativeTaskRunner,
        config: WorkflowConfig,
    ) -> None:
        self._definition, self._run, self._config = definition, run, config
        self._team = tasks if isinstance(tasks, CollaborativeTaskRunner) else None
        self._tasks = tasks.task_runner if isinstance(tasks, CollaborativeTaskRunner) else tasks
        self._executor = tasks.executor

    def perform(self, step: Step, context: TaskContext, result: WorkflowStepResult) -> str | None:
        """Fills in the result. Returns where a branch goes; raises if the step fails."""
        match step:
            case ActionStep():
                skill_exec.replay([step.action], self._team_for(step) or self._executor, context, result)
            case SkillInvocationStep():
                skill = self._definition.skills[step.skill]
                context.listener(Event("step", f"{step.id}: skill {step.skill}"))
                values = skill_exec.bind_parameters(skill, bind(step.arguments, context.variables))
                skill_exec.replay(
                    skill.steps,
                    self._team_for(step) or self._executor,
                    replace(context, variables=values),
                    result,
                    step.timeout,
                )
            case PlannedGoalStep():
                self._reach(step, context, result)
            case WaitForConditionStep():
                waiting = bind(step, context.variables)
                context.listener(Event("step", f"{step.id}: waiting for {waiting.wait}"))
                text = Waiter(waiting, self._run, self._executor, context, self._config).wait()
                result.outputs |= {step.into: text} if step.into else {}
            case BranchStep():
                holds = Waiter(
                    bind(step, context.variables), self._run, self._executor, context, self._config
                ).decide()
                way = step.then if holds else step.otherwise
                result.detail = f"{'holds' if holds else 'does not hold'}, so on to {way or 'the next step'}"
                context.listener(Event("step", f"{step.id}: {step.branch} {result.detail}"))
                return way
        return None

    def _team_for(self, step: Step) -> CollaborativeTaskRunner | None:
        asked = self._definition.collaborate or getattr(step, "collaborate", False)
        if asked and self._team is None:
            raise SetupError("this workflow collaborates", "Give WorkflowRunner a CollaborativeTaskRunner.")
        return self._team if self._team and (asked or self._team.config.collaborate) else None

    def _reach(self, step: PlannedGoalStep, context: TaskContext, result: WorkflowStepResult) -> None:
        values: dict[str, str] = {}

        def fill(found: re.Match[str]) -> str:
            """What came from a screen is handed over beside the goal, so that it cannot become part of it."""
            name = found[2].strip()
            if found[1] or name.partition(".")[0] not in self._run.read_names:
                return bind(found[0], context.variables)
            values[name] = as_text(look_up(name, context.variables))
            return f"${{{name}}}"

        task = Task(
            goal=PLACEHOLDER.sub(fill, step.goal),
            id=context.task_id,
            schema=step.answer_schema,
            wants_answer=bool(step.into) and not step.answer_is_optional,
            values=values,
            apps=bind(step.apps, context.variables),
            timeout=step.timeout,
        )
        context.listener(Event("step", f"{step.id}: goal {task.goal}"))
        task = self._tasks.run(task, context, self._team_for(step))
        if task.status is not Status.COMPLETED:
            raise StepFailed(task.failure_reason or "the goal was not reached")
        result.detail = f"evidence: {task.evidence}"
        if step.into and (task.answer is not None or not step.answer_is_optional):
            result.outputs[step.into] = task.answer
