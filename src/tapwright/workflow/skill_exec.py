"""Replaying a skill: bind its parameters, then send each action down the one path."""

import time
from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from tapwright.core.errors import StepFailed
from tapwright.core.quantities import format_duration
from tapwright.core.schema import checked
from tapwright.core.substitution import bind
from tapwright.runtime.context import TaskContext
from tapwright.runtime.executor import Executes
from tapwright.skills.models import FlowTemplateSkill
from tapwright.skills.parameters import resolve
from tapwright.tools.action import Action
from tapwright.tools.reading import Read, Screenshot
from tapwright.workflow.checks import GIVE_ARGUMENT
from tapwright.workflow.models import WorkflowStepResult


def bind_parameters(skill: FlowTemplateSkill, arguments: Mapping[str, Any]) -> dict[str, str]:
    parameters = bind(skill.parameters, {})  # a default may name a secret
    return checked(lambda given: resolve(parameters, given, "parameter", GIVE_ARGUMENT), arguments)


def replay(
    actions: Sequence[Action],
    executor: Executes,
    context: TaskContext,
    result: WorkflowStepResult,
    timeout: float | None = None,
) -> None:
    """What is read or saved goes into `result`. On a resume, the executor passes over what is done."""
    context = replace(context, variables=ChainMap(result.outputs, dict(context.variables)))
    deadline = None if timeout is None else time.time() + timeout
    for position, template in enumerate(actions):
        action = bind(template, context.variables)
        if timeout is not None and deadline is not None:
            if (left := deadline - time.time()) <= 0:
                raise StepFailed(
                    f"it was not done within {format_duration(timeout)}", "Give it a longer `timeout`."
                )
            if not action.optional or action.timeout:
                action = action.model_copy(update={"timeout": min(action.timeout or left, left)})
        outcome = executor.execute(action, context, position)
        if not outcome.success:
            raise StepFailed(f"{outcome.action}: {outcome.reason}")
        if isinstance(action, Read):
            result.outputs[action.into] = "" if outcome.value is None else outcome.value
        elif isinstance(action, Screenshot) and outcome.value:
            result.artifacts.append(outcome.value)
