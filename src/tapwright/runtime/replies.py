"""The actions, checks and targets in a model's reply. A number becomes a selector, to be found afresh."""

import re
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from pydantic import ValidationError

from tapwright.core.conditions import Condition, parse_condition
from tapwright.core.errors import nearest
from tapwright.core.matching import Preference, selector_for
from tapwright.core.references import REFERENCE, inert, secret
from tapwright.core.scene import Scene
from tapwright.core.schema import Invalid, Model
from tapwright.core.selector import Selector
from tapwright.core.substitution import PLACEHOLDER, SECRET
from tapwright.semantic.llm_client import BadReply
from tapwright.tools.action import Action, known_actions
from tapwright.tools.pointing import PointAt, element_at
from tapwright.tools.touch import Touch

M = TypeVar("M", bound=Model)
T = TypeVar("T")
_CHECKS = ("visible", "not_visible", "new")


class ActionReply(Model):
    do: str
    target: Any = None
    text: str | None = None
    expect: dict[str, Any] | None = None
    commits: bool | None = None


def parser(shape: type[M], read: Callable[[M], T]) -> Callable[[Any], T]:
    """For LLMClient.ask: a mistake becomes a BadReply, in words that say what to correct."""

    def parse(data: Any) -> T:
        try:
            return read(shape.model_validate(_without_nulls(data)))
        except (ValidationError, Invalid) as error:
            mistake = error if isinstance(error, Invalid) else Invalid.first_of(error)
            where = ".".join(map(str, mistake.at))
            raise BadReply(f"{where}{': ' if where else ''}{mistake.cause}. {mistake.hint}".strip()) from None

    return parse


def _without_nulls(data: Any) -> Any:
    """Many models write null for a key that they mean to leave out."""
    if isinstance(data, list):
        return list(map(_without_nulls, data))
    if isinstance(data, dict):
        kept = {key: value for key, value in data.items() if value is not None}
        return {key: value if key == "answer" else _without_nulls(value) for key, value in kept.items()}
    return data


class Interpreter:
    def __init__(
        self, scene: Scene, authored: str, values: Mapping[str, str], picture: tuple[int, int] | None = None
    ) -> None:
        """The model may use `values` and the secrets that `authored` names, and point in its `picture`."""
        self._scene, self._picture = scene, picture
        named = REFERENCE.findall("".join((authored, *values.values())))
        self._fillings = {**values, **{SECRET + name: secret(name) for name in named}}

    def action(self, planned: ActionReply) -> Action:
        offered = {key: action for key, action in known_actions().items() if action.usage}
        if planned.do not in offered:
            raise Invalid(f'there is no action "{planned.do[:40]}"', nearest(planned.do, offered))
        action = offered[planned.do]
        options: dict[str, Any] = {"expect": self.check(planned.expect)} if planned.expect else {}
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
        target = None if target is None else self.selector(target, action.suits)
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

    def check(self, written: dict[str, Any]) -> Condition:
        if not written or not set(written) <= set(_CHECKS):
            raise Invalid(f"a check has one of the keys {', '.join(_CHECKS)}")
        checks = [{key: self.selector(target, None)} for key, target in written.items()]
        return parse_condition(checks[0] if len(checks) == 1 else {"all": checks})

    def selector(self, target: Any, prefer: Preference | None) -> Selector:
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
