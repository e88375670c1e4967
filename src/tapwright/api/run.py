"""A run as its caller sees it."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from typing import Any, Self

from tapwright.core.models import Status
from tapwright.storage.journal import Journal
from tapwright.storage.timeline import Entry
from tapwright.workflow.models import WorkflowRun


@dataclass(frozen=True)
class Run:
    run_id: str
    name: str
    device: str
    status: Status
    current_step_id: str | None  # where it stands, or where it failed
    variables: dict[str, Any]
    steps: list[dict[str, Any]]
    failure_reason: str | None
    question: dict[str, Any] | None  # what it waits for a person to answer
    model_calls: int
    tokens: int
    artifacts: list[str]
    created_at: float
    updated_at: float

    @property
    def completed(self) -> bool:
        return self.status is Status.COMPLETED

    @property
    def answer(self) -> Any:
        """The variable `answer`, where `do` puts its own."""
        return self.variables.get("answer")

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))

    @classmethod
    def of(cls, run: WorkflowRun, journal: Journal) -> Self:
        actions, handed = defaultdict(list), defaultdict(list)
        handoffs = journal.handoffs.of_run(run.id)
        for handoff in handoffs:
            handed[handoff.action_id].append({"kind": handoff.kind, **handoff.body})
        for entry in journal.timeline.of_run(run.id):
            actions[entry.task_id].append(_action(entry, journal) | {"handoffs": handed[entry.id]})
        steps = [
            vars(result) | {"actions": actions[run.task_id(result.step_id, result.visit)]}
            for result in run.step_results
        ]
        if current := run.current_step_id:
            visit = run.visits[current] + 1
            if begun := actions[run.task_id(current, visit)]:
                steps.append(
                    {"step_id": current, "visit": visit, "success": None, "detail": "", "actions": begun}
                )
        elif run.status is not Status.COMPLETED:
            current = run.stopped_at
        question = journal.questions.latest(run.id) if run.status is Status.WAITING else None
        calls, tokens = journal.tasks.spent(run.id)
        return cls(
            run_id=run.id,
            name=run.name,
            device=run.device,
            status=run.status,
            current_step_id=current,
            variables=run.variables,
            steps=steps,
            failure_reason=run.failure_reason,
            question=asdict(question) if question else None,
            model_calls=calls + sum(each.model_calls for each in handoffs),
            tokens=tokens + sum(each.tokens for each in handoffs),
            artifacts=[path for result in run.step_results for path in result.artifacts],
            created_at=run.created_at,
            updated_at=run.updated_at,
        )


def _action(entry: Entry, journal: Journal) -> dict[str, Any]:
    before, after = map(journal.artifacts.capture, (entry.before_image, entry.after_image))
    return {
        "action": entry.summary,
        "committing": entry.committing,
        "delivery": entry.delivery,
        "verdict": entry.result.verdict,
        "judged_by": entry.judged_by,
        "reason": entry.reason,
        "flashes": entry.flashes,
        "seconds": round(entry.result.seconds, 3),
        "before": before and str(before),
        "after": after and str(after),
    }
