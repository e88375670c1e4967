"""A workflow as written, and the record of one run of it."""

import time
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator
from pydantic.json_schema import SkipJsonSchema

from tapwright.core.models import Status
from tapwright.core.schema import Model, Text
from tapwright.skills.models import FlowTemplateSkill, Format
from tapwright.skills.names import secret_names
from tapwright.skills.parameters import Parameters
from tapwright.workflow.checks import check_workflow
from tapwright.workflow.steps import (
    BranchStep,
    PlannedGoalStep,
    SkillInvocationStep,
    Step,
    WaitForConditionStep,
    WorkflowStep,
)

__all__ = [
    "BranchStep",
    "PlannedGoalStep",
    "SkillInvocationStep",
    "WaitForConditionStep",
    "WorkflowDefinition",
    "WorkflowRun",
    "WorkflowStep",
    "WorkflowStepResult",
]


class WorkflowDefinition(Model):
    """Steps that drive a phone."""

    format: Format = 1
    name: Text = "workflow"
    description: Text = ""
    inputs: Parameters = {}
    max_visits: int | None = Field(None, ge=1, description="How often a loop may come through any one step.")
    collaborate: bool = Field(False, description="Have models judge doubts and mend failures, in every step.")
    steps: tuple[WorkflowStep, ...] = Field(min_length=1)
    final_steps: tuple[WorkflowStep, ...] = Field(
        (), alias="finally", description="Run however the run ends."
    )
    # The loader adds these two. A run keeps them, so it resumes as it began whatever becomes of the files.
    skills: SkipJsonSchema[dict[str, FlowTemplateSkill]] = {}
    places: SkipJsonSchema[dict[str, str]] = {}  # each step's file and line

    @field_validator("steps", "final_steps")
    @classmethod
    def _name_each(cls, steps: tuple[Step, ...], info: ValidationInfo) -> tuple[Step, ...]:
        prefix = "step" if info.field_name == "steps" else "finally"
        numbered = enumerate(steps, 1)
        return tuple(
            step if step.id else step.model_copy(update={"id": f"{prefix}-{n}"}) for n, step in numbered
        )

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        check_workflow(self.inputs, self.steps, self.final_steps, self.skills)
        return self

    @property
    def secrets(self) -> list[str]:
        """Those that its steps and skills name. An input's default counts only if it is used."""
        return secret_names(*self.steps, *self.final_steps, *self.skills.values())

    @property
    def collaborates(self) -> bool:
        return self.collaborate or any(
            getattr(step, "collaborate", False) for step in (*self.steps, *self.final_steps)
        )

    @property
    def needs_model(self) -> bool:
        return any(isinstance(step, PlannedGoalStep) for step in (*self.steps, *self.final_steps))


@dataclass
class WorkflowStepResult:
    step_id: str
    kind: str
    visit: int
    success: bool = True
    detail: str = ""  # why it failed, the evidence of a goal, or the way that a branch went
    outputs: dict[str, Any] = field(default_factory=dict)  # the variables that it set
    artifacts: list[str] = field(default_factory=list)
    started_at: float = 0
    ended_at: float = 0


@dataclass
class WorkflowRun:
    id: str
    name: str
    definition_id: str
    device: str
    inputs: dict[str, str]
    current_step_id: str | None
    status: Status = Status.PENDING
    step_started_at: float | None = None  # a wait's deadline counts from it, across restarts
    recovering: str | None = None  # the step whose `on_failure` was followed, until it succeeds
    ending: Status | None = None  # how it will end, once the `finally` steps are done
    stopped_at: str | None = None  # the step at which it failed or was cancelled
    failure_reason: str | None = None
    created_at: float = field(default_factory=time.time)
    updated_at: float = field(default_factory=time.time)

    def __post_init__(self) -> None:
        # These all follow from the step results, so a checkpoint does not grow with the run.
        self.step_results: list[WorkflowStepResult] = []
        self.latest: dict[str, WorkflowStepResult] = {}
        self.succeeded: dict[str, bool] = {}
        self.visits: Counter[str] = Counter()
        self.variables: dict[str, Any] = dict(self.inputs)
        self.read_names: set[str] = set()  # the variables that came from a screen

    def add(self, result: WorkflowStepResult) -> None:
        self.step_results.append(result)
        self.latest[result.step_id], self.succeeded[result.step_id] = result, result.success
        self.visits[result.step_id] = result.visit
        self.variables |= result.outputs
        self.read_names |= result.outputs.keys()

    def task_id(self, step_id: str, visit: int) -> str:
        """Derived, so that the journal and the workflow store need no shared transaction."""
        return f"{self.id}/{step_id}/{visit}"
