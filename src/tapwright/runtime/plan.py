"""From a model's reply to a plan. A number on the screen becomes a selector at once, to be found afresh."""

import re
from dataclasses import dataclass
from typing import Any

from pydantic import Field, ValidationError

from tapwright.core.answers import misfit
from tapwright.core.conditions import Condition, parse_condition
from tapwright.core.errors import nearest
from tapwright.core.matching import Preference, selector_for
from tapwright.core.models import Task
from tapwright.core.references import REFERENCE, inert, secret
from tapwright.core.scene import Scene
from tapwright.core.schema import Invalid, Model
from tapwright.core.selector import Selector
from tapwright.core.substitution import PLACEHOLDER, SECRET, as_text
from tapwright.semantic.llm_client import BadReply
from tapwright.tools.action import Action, known_actions
from tapwright.tools.pointing import PointAt, element_at
from tapwright.tools.touch import Touch

MAX_ACTIONS = 30
_CHECKS = ("visible", "not_visible", "new")


@dataclass(frozen=True)
class Plan:
    steps: tuple[Action, ...] = ()
    evidence: Condition | None = None  # set when the goal is claimed complete, once the steps are done
    answer: Any = None
    blocked: str | None = None
    note: str | None = None
    look: bool = False


class _Action(Model):
    do: str
    target: Any = None
    text: str | None = None
    expect: dict[str, Any] | None = None
    commits: bool | None = None


class _Done(Model):
    evidence: dict[str, Any]
    answer: Any = None


class _Reply(Model):
    actions: tuple[_Action, ...] = Field((), max_length=MAX_ACTIONS)
    done: _Done | None = None
    blocked: str | None = None
    note: str | None = None
    look: bool = False


def parse_plan(data: Any, task: Task, scene: Scene, picture: tuple[int, int] | None = None) -> Plan:
    """Raises BadReply, in words that say what to correct. `picture` is the size of the screenshot shown."""
    try:
        return _Reader(task, scene, picture).plan(_Reply.model_validate(_without_nulls(data)))
    except (ValidationError, Invalid) as error:
        mistake = error if isinstance(error, Invalid) else Invalid.first_of(error)
        where = ".".join(map(str, mistake.at))
        raise BadReply(f"{where}{': ' if where else ''}{mistake.cause}. {mistake.hint}".strip()) from None


def _without_nulls(data: Any) -> Any:
    """Many models write null for a key that they mean to leave out."""
    if isinstance(data, list):
        return list(map(_without_nulls, data))
    if isinstance(data, dict):
        kept = {key: value for key, value in data.items() if value is not None}
        return {key: value if key == "answer" else _without_nulls(value) for key, value in kept.items()}
    return data


class _Reader:
    def __init__(self, task: Task, scene: Scene, picture: tuple[int, int] | None) -> None:
        self._task, self._scene, self._picture = task, scene, picture
        # The model may use the secrets that the goal's author named, and no others.
        named = REFERENCE.findall("".join((task.goal, *task.values.values())))
        self._fillings = task.values | {SECRET + name: secret(name) for name in named}

    def plan(self, reply: _Reply) -> Plan:
        if reply.blocked and (reply.actions or reply.done):
            raise Invalid('"blocked" goes alone')
        if not (reply.actions or reply.done or reply.blocked or reply.look):
            raise Invalid("the reply does nothing", 'Give "actions", "done" or "blocked".')
        return Plan(
            steps=tuple(map(self._action, reply.actions)),
            evidence=self._check(reply.done.evidence) if reply.done else None,
            answer=self._answer(reply.done.answer) if reply.done else None,
            blocked=reply.blocked or None,
            note=reply.note and reply.note[:1000],
            look=reply.look,
        )

    def _action(self, planned: _Action) -> Action:
        offered = {key: action for key, action in known_actions().items() if action.usage}
        if planned.do not in offered:
            raise Invalid(f'there is no action "{planned.do[:40]}"', nearest(planned.do, offered))
        action = offered[planned.do]
        options: dict[str, Any] = {"expect": self._check(planned.expect)} if planned.expect else {}
        if planned.commits is not None:
            options["repeatable"] = not planned.commits
        target = planned.target
        if isinstance(target, dict) and target.keys() & {"x", "y"}:
            x, y = self._place(target)
            under = element_at(self._scene, x, y)
            if under and under.role != "canvas" and action.suits(under):
                target = under.ref
            elif under and issubclass(action, Touch):
                return PointAt.of(action, self._scene, x, y, **options)
            else:
                raise Invalid(f"there is nothing to {planned.do} at that point")
        target = None if target is None else self._selector(target, action.suits)
        try:
            return action.model_validate(action.planned(target, self._text(planned.text), options))
        except ValidationError as error:
            raise Invalid(
                f"{planned.do}: {Invalid.first_of(error).cause}", f"It takes: {action.usage}."
            ) from None

    def _place(self, point: dict[str, Any]) -> tuple[int, int]:
        """From the screenshot's pixels to the screen's own coordinates."""
        if self._picture is None:
            raise Invalid("a point needs a screenshot", 'Ask for one with "look": true.')
        (width, height), x, y = self._picture, point.get("x"), point.get("y")
        if not (
            isinstance(x, int | float) and isinstance(y, int | float) and 0 <= x < width and 0 <= y < height
        ):
            raise Invalid(f"a point needs x below {width} and y below {height}")
        return int(x * self._scene.size[0] / width), int(y * self._scene.size[1] / height)

    def _check(self, written: dict[str, Any]) -> Condition:
        if not written or not set(written) <= set(_CHECKS):
            raise Invalid(f"a check has one of the keys {', '.join(_CHECKS)}")
        checks = [{key: self._selector(target, None)} for key, target in written.items()]
        return parse_condition(checks[0] if len(checks) == 1 else {"all": checks})

    def _selector(self, target: Any, prefer: Preference | None) -> Selector:
        if isinstance(target, str) and re.fullmatch(r"\[\d{1,6}\]", target):
            target = int(target[1:-1])
        if isinstance(target, dict):
            return Selector.model_validate({key: self._text(value) for key, value in target.items()})
        if not isinstance(target, int) or isinstance(target, bool):
            return Selector.model_validate(self._text(target))
        if not 0 <= target < len(self._scene.elements):
            raise Invalid(f"there is no [{target}] on this screen")
        return selector_for(self._scene, self._scene.elements[target], prefer)

    def _text(self, text: Any) -> Any:
        if isinstance(text, dict):
            return {key: self._text(value) for key, value in text.items()}
        if not isinstance(text, str):
            return text

        def fill(found: re.Match[str]) -> str:
            if found[2].startswith(SECRET) and found[2] not in self._fillings:
                raise Invalid(f"the goal does not give you {found[0]}")
            return self._fillings.get(found[2], found[0])

        return PLACEHOLDER.sub(fill, inert(text))

    def _answer(self, answer: Any) -> Any:
        if self._task.schema is not None:
            if problem := misfit(answer, self._task.schema):
                raise Invalid(f"the answer does not fit its schema: {problem}")
            return _inert(answer)
        if answer is None and self._task.wants_answer:
            raise Invalid('"done" needs an "answer"')
        return None if answer is None else inert(as_text(answer))


def _inert(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _inert(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(_inert, value))
    return inert(value) if isinstance(value, str) else value
