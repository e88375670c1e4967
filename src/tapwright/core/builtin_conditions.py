"""The conditions that come with Tapwright."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, WithJsonSchema, model_validator

from tapwright.core.conditions import AnyCondition, Condition, Finding, Situation, register_condition
from tapwright.core.errors import InputError, nearest
from tapwright.core.matching import fold, select
from tapwright.core.patterns import Pattern, search
from tapwright.core.quantities import parse_duration, parse_number
from tapwright.core.scene import Element, Scene
from tapwright.core.schema import Invalid, Model, Text, Words, by_rule, is_near_miss
from tapwright.core.selector import Selector
from tapwright.core.substitution import as_text, look_up

_PLATFORMS = ("android", "ios", "web", "practice")


def _seen(scene: Scene, found: Sequence[Element]) -> Finding:
    return Finding(True if found else False if scene.shows_all else None, tuple(found))


def _opposite(finding: Finding) -> Finding:
    return Finding(None if finding.holds is None else not finding.holds)


@register_condition
class Visible(Condition):
    """Something on screen matches."""

    visible: Selector

    def evaluate(self, situation: Situation) -> Finding:
        return _seen(situation.scene, select(situation.scene, self.visible))


@register_condition
class NotVisible(Condition):
    """The screen can be read, and nothing on it matches."""

    not_visible: Selector

    def evaluate(self, situation: Situation) -> Finding:
        return _opposite(_seen(situation.scene, select(situation.scene, self.not_visible)))


@register_condition
class New(Condition):
    """A match has appeared since the last action, or since the step that `since` names."""

    new: Selector

    def evaluate(self, situation: Situation) -> Finding:
        found = [each for scene, arrived in situation.new for each in select(scene, self.new, among=arrived)]
        return _seen(situation.scene, found)


@register_condition
class SceneContainsText(Condition):
    """Some text on screen has this in it."""

    scene_contains_text: Words

    def evaluate(self, situation: Situation) -> Finding:
        return _seen(situation.scene, select(situation.scene, Selector(contains=self.scene_contains_text)))


class Equality(Model):
    name: Text
    value: Text


@register_condition
class WorldVariableEquals(Condition):
    """A variable of the run, or else of the world, has exactly this value."""

    world_variable_equals: Equality

    def evaluate(self, situation: Situation) -> bool:
        known = (
            situation.variables
            if self.world_variable_equals.name.partition(".")[0] in situation.variables
            else situation.world
        )
        try:
            value = look_up(self.world_variable_equals.name, known)
        except InputError:
            return False
        return as_text(value) == self.world_variable_equals.value


def _seconds(value: Any) -> float:
    return parse_duration(f"{value}s" if isinstance(value, str) and value[-1:].isdigit() else value)


@register_condition
class ElapsedSeconds(Condition):
    """This long has passed since the last action, or since the step that `since` names."""

    elapsed_seconds: Annotated[
        float, BeforeValidator(by_rule(_seconds)), WithJsonSchema({"type": ["number", "string"]})
    ]

    def evaluate(self, situation: Situation) -> bool:
        return situation.elapsed() >= self.elapsed_seconds


@register_condition
class StepResultSuccess(Condition):
    """The step with this id succeeded the last time that it ran."""

    step_result_success: Text

    def evaluate(self, situation: Situation) -> bool:
        return situation.succeeded.get(self.step_result_success, False)


class Comparison(Model):
    escapes = {"matches": "regex"}

    name: Text | None = Field(None, description="The variable to test.")
    value: Text | None = Field(None, description="Or the text to test, such as ${price}.")
    above: Text | None = None
    below: Text | None = None
    contains: Text | None = None
    matches: Pattern | None = Field(None, description="A regular expression, found anywhere in it.")
    decimal: Literal[".", ","] | None = Field(None, description="The decimal mark, where it could be either.")

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        example = 'For example: {compare: {value: "${price}", below: 20}}.'
        if (self.name is None) == (self.value is None):
            raise Invalid("a comparison needs either `value` or `name`", example)
        if {self.above, self.below, self.contains, self.matches} == {None}:
            raise Invalid("a comparison needs `above`, `below`, `contains` or `matches`", example)
        for bound in (self.above, self.below):
            if bound is not None and "${" not in bound:
                by_rule(partial(parse_number, decimal=self.decimal))(bound)
        return self


@register_condition
class Compare(Condition):
    """A value passes every test that is given."""

    compare: Comparison

    def evaluate(self, situation: Situation) -> bool:
        test = self.compare
        value = as_text(look_up(test.name, situation.variables) if test.name else test.value)
        number = partial(parse_number, decimal=test.decimal)
        return (
            (test.above is None or number(value) > number(test.above))
            and (test.below is None or number(value) < number(test.below))
            and (test.contains is None or fold(test.contains) in fold(value))
            and (test.matches is None or search(test.matches, value) is not None)
        )


@register_condition
class Platform(Condition):
    """The device is of this kind: android, ios, web or practice."""

    platform: Text

    @model_validator(mode="after")
    def _is_no_typo(self) -> Self:
        """Other drivers may bring other platforms, so only a near miss of a known one is refused."""
        if is_near_miss(name := fold(self.platform), _PLATFORMS):
            raise Invalid(f'unknown platform "{self.platform}"', nearest(name, _PLATFORMS))
        return self

    def evaluate(self, situation: Situation) -> bool:
        return fold(self.platform) == situation.platform


@register_condition
class Approved(Condition):
    """A person said yes to this question. The run waits until they answer."""

    approved: Words

    def evaluate(self, situation: Situation) -> bool:
        return situation.ask(self.approved)


@register_condition
class All(Condition):
    """Every one holds."""

    all: tuple[AnyCondition, ...] = Field(min_length=1)

    def evaluate(self, situation: Situation) -> Finding:
        evidence: tuple[Element, ...] = ()
        for condition in self.all:
            if not (finding := condition.find(situation)):
                return Finding(finding.holds)
            evidence += finding.evidence
        return Finding(True, evidence)


@register_condition
class AnyOf(Condition):
    """At least one holds."""

    any: tuple[AnyCondition, ...] = Field(min_length=1)

    def evaluate(self, situation: Situation) -> Finding:
        holds: bool | None = False
        for condition in self.any:
            if finding := condition.find(situation):
                return finding
            holds = None if finding.holds is None else holds
        return Finding(holds)


@register_condition
class Not(Condition):
    """It is known not to hold."""

    negated: AnyCondition = Field(alias="not")

    def evaluate(self, situation: Situation) -> Finding:
        return _opposite(self.negated.find(situation))
