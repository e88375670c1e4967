"""What is checked before a run starts, or is taken up again under its key."""

from collections.abc import Mapping
from typing import Any

from tapwright.core.errors import InputError
from tapwright.core.schema import checked
from tapwright.core.substitution import bind
from tapwright.skills.parameters import resolve
from tapwright.workflow.models import WorkflowDefinition, WorkflowRun
from tapwright.workflow.store import definition_id


def resolve_inputs(definition: WorkflowDefinition, given: Mapping[str, Any]) -> dict[str, str]:
    inputs = bind(definition.inputs, {})  # a default may name a secret
    return checked(lambda values: resolve(inputs, values, "input", "Give it with --set {name}=..."), given)


def check_same_run(
    run: WorkflowRun, definition: WorkflowDefinition, inputs: Mapping[str, str], device: str
) -> None:
    changes = {
        "another workflow, or this one before it changed": run.definition_id != definition_id(definition),
        "other inputs": run.inputs != inputs,
        f"the device {run.device}": run.device != device,
    }
    if change := next((words for words, differs in changes.items() if differs), None):
        raise InputError(
            f'the run "{run.id}" was started with {change}',
            f"Use another --id, or go on with that run as it was: tapwright resume {run.id}",
        )
