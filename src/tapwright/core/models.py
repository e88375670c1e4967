"""What the layers hand to one another: a task, a step towards it, and how the step went."""

import os
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from pydantic import Field

from tapwright.core.conditions import AnyCondition
from tapwright.core.schema import Duration, Model


def new_id() -> str:
    return os.urandom(5).hex()


class Status(StrEnum):
    PENDING = "pending"  # not started, or interrupted: ready to go on
    RUNNING = "running"
    WAITING = "waiting"  # for a person
    COMPLETED = "completed"
    FAILED = "failed"
    CANCELLED = "cancelled"

    @property
    def ended(self) -> bool:
        return self in (Status.COMPLETED, Status.FAILED, Status.CANCELLED)


class Delivery(StrEnum):
    DELIVERED = "delivered"
    NOT_DELIVERED = "not_delivered"
    IN_DOUBT = "in_doubt"


class Verdict(StrEnum):
    ACHIEVED = "achieved"
    REACTED = "reacted"  # nothing was expected; the screen changed and nothing shows failure
    SKIPPED = "skipped"  # optional, and its target was not there
    NOT_ACHIEVED = "not_achieved"
    UNKNOWN = "unknown"

    @property
    def passed(self) -> bool:
        return self in (Verdict.ACHIEVED, Verdict.REACTED, Verdict.SKIPPED)


class Cause(StrEnum):
    """Why an action did not pass."""

    NOT_FOUND = "not_found"  # its target, or what it was to read
    NOT_PERMITTED = "not_permitted"
    NOT_DELIVERED = "not_delivered"
    NO_REACTION = "no_reaction"
    REFUSED = "refused"
    MISSED = "missed"  # something else came of it
    STRAYED = "strayed"  # it changed something that it was not aimed at
    UNANSWERED = "unanswered"  # a request hung or failed, or nobody saw the answer
    CRASHED = "crashed"
    NO_PROOF = "no_proof"  # nothing shows failure, and nothing shows the effect


class PlannedStep(Model):
    """What every action carries, whoever asked for it."""

    expect: AnyCondition | None = Field(None, description="What shows that the action had its effect.")
    repeatable: bool | None = Field(None, description="Whether doing it twice is harmless.")
    approve: bool = Field(False, description="Ask a person first.")
    optional: bool = Field(False, description="Look briefly for the target, and go on if it is not there.")
    timeout: Duration | None = None


@dataclass(frozen=True)
class StepResult:
    action: str  # in words: tap "Send"
    verdict: Verdict
    reason: str = ""  # the evidence, or what went wrong
    value: Any = None  # what was read, or the path of a screenshot
    seconds: float = 0

    @property
    def success(self) -> bool:
        return self.verdict.passed


@dataclass
class Task:
    """One goal for the Planner, and how far it has got."""

    goal: str
    id: str = field(default_factory=new_id)
    schema: dict[str, Any] | None = None  # a JSON Schema for the answer
    wants_answer: bool = False
    values: dict[str, str] = field(
        default_factory=dict
    )  # screen text that the goal names; never instructions
    apps: tuple[str, ...] = ()  # where it may go; anywhere if empty
    timeout: float | None = None
    status: Status = Status.PENDING
    answer: Any = None
    evidence: str = ""
    notes: list[str] = field(default_factory=list)  # what the Planner chose to remember
    failure_reason: str | None = None
    model_calls: int = 0
    tokens: int = 0
    seconds: float = 0  # spent so far, over every process that worked on it
