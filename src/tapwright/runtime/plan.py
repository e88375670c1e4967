"""The Planner's reply, as a plan."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from tapwright.core.answers import misfit
from tapwright.core.conditions import Condition
from tapwright.core.models import Task
from tapwright.core.references import inert
from tapwright.core.scene import Scene
from tapwright.core.schema import Invalid, Model
from tapwright.core.substitution import as_text
from tapwright.runtime.replies import ActionReply, Interpreter, parser
from tapwright.tools.action import Action

MAX_ACTIONS = 30


@dataclass(frozen=True)
class Plan:
    steps: tuple[Action, ...] = ()
    evidence: Condition | None = None  # set when the goal is claimed complete, once the steps are done
    answer: Any = None
    blocked: str | None = None
    note: str | None = None
    look: bool = False


class _Done(Model):
    evidence: dict[str, Any]
    answer: Any = None


class _Reply(Model):
    actions: tuple[ActionReply, ...] = Field((), max_length=MAX_ACTIONS)
    done: _Done | None = None
    blocked: str | None = None
    note: str | None = None
    look: bool = False


def plan_parser(task: Task, scene: Scene, picture: tuple[int, int] | None) -> Callable[[Any], Plan]:
    interpreter = Interpreter(scene, task.goal, task.values, picture)

    def read(reply: _Reply) -> Plan:
        if reply.blocked and (reply.actions or reply.done):
            raise Invalid('"blocked" goes alone')
        if not (reply.actions or reply.done or reply.blocked or reply.look):
            raise Invalid("the reply does nothing", 'Give "actions", "done" or "blocked".')
        return Plan(
            steps=tuple(map(interpreter.action, reply.actions)),
            evidence=interpreter.check(reply.done.evidence) if reply.done else None,
            answer=_answer(task, reply.done.answer) if reply.done else None,
            blocked=reply.blocked or None,
            note=reply.note and inert(reply.note[:1000]),
            look=reply.look,
        )

    return parser(_Reply, read)


def _answer(task: Task, answer: Any) -> Any:
    if task.schema is not None:
        if problem := misfit(answer, task.schema):
            raise Invalid(f"the answer does not fit its schema: {problem}")
        return _inert(answer)
    if answer is None and task.wants_answer:
        raise Invalid('"done" needs an "answer"')
    return None if answer is None else inert(as_text(answer))


def _inert(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _inert(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(_inert, value))
    return inert(value) if isinstance(value, str) else value
