"""The four kinds of step, and the bare action that stands for a skill of one."""

from collections.abc import Callable, Iterator
from typing import Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator, Field, PlainValidator, WithJsonSchema, model_serializer, model_validator
from pydantic.json_schema import SkipJsonSchema

from tapwright.core.answers import AnswerSchema
from tapwright.core.conditions import AnyCondition
from tapwright.core.schema import Duration, Invalid, Model, Name, Text, Words, keys_of, public_keys
from tapwright.tools.action import AnyAction, known_actions, parse_action

END, FAIL = "end", "fail"


class Step(Model):
    kind: ClassVar[str]

    id: Name = Field("", description="What jumps and `since` call it.")
    next: Name | None = Field(None, description="A step's id, `end` or `fail`. By default, the step below.")
    on_failure: Name = Field(FAIL, description="A step's id, `end` or `fail`.")
    timeout: Duration | None = None
    max_visits: int | None = Field(None, ge=1, description="How often a loop may come through here.")

    def jumps(self) -> Iterator[tuple[str, str]]:
        """Each key that names where to go, and where."""
        keys = keys_of(type(self))
        for key in ("next", "on_failure", "then", "else"):
            if key in keys and (target := getattr(self, keys[key])):
                yield key, target


class PlannedGoalStep(Step):
    """Have a model reach a goal."""

    kind = "goal"
    goal: Annotated[Words, Field(max_length=20_000)]
    into: Name | None = Field(None, description="The variable that takes the answer.")
    answer_schema: AnswerSchema | None = Field(
        None, alias="schema", description="A JSON Schema for the answer."
    )
    apps: Annotated[
        tuple[Text, ...],
        BeforeValidator(
            lambda apps: [apps] if isinstance(apps, str) else apps, json_schema_input_type=list[str] | str
        ),
    ] = Field((), description="The apps or sites where it may go.")
    collaborate: bool = Field(False, description="Have models judge doubts and mend failures.")
    answer_is_optional: SkipJsonSchema[bool] = False

    @model_validator(mode="after")
    def _answer_is_kept(self) -> Self:
        if self.answer_schema is not None and not self.into:
            raise Invalid("an answer with a schema needs a variable", "Add `into`.", ("schema",))
        return self


class SkillInvocationStep(Step):
    """Replay a skill."""

    kind = "skill"
    skill: Name
    arguments: dict[Name, Text] = Field({}, alias="with")
    collaborate: bool = Field(False, description="Have models judge doubts and mend failures.")


class ActionStep(Step):
    kind = "skill"
    action: AnyAction

    @property
    def into(self) -> str | None:
        return getattr(self.action, "into", None)

    @model_serializer(mode="wrap")
    def _as_written(self, dump: Callable[[Any], dict[str, Any]]) -> dict[str, Any]:
        data = dump(self)
        action: dict[str, Any] = data.pop("action")
        return data | action


class WaitForConditionStep(Step):
    """Wait until a condition holds."""

    kind = "wait"
    wait: AnyCondition
    since: Name | None = Field(None, description="The step that `new` and `elapsed_seconds` count from.")
    into: Name | None = Field(None, description="The variable that takes the matching text.")


class BranchStep(Step):
    """Go one way or the other."""

    kind = "branch"
    branch: AnyCondition
    since: Name | None = Field(None, description="The step that `new` and `elapsed_seconds` count from.")
    then: Name | None = None
    otherwise: Name | None = Field(None, alias="else")

    @model_validator(mode="after")
    def _goes_somewhere(self) -> Self:
        if not (self.then or self.otherwise):
            raise Invalid("a branch needs `then` or `else`", "Name a step's id, `end` or `fail`.")
        return self


KINDS = {each.kind: each for each in (PlannedGoalStep, SkillInvocationStep, WaitForConditionStep, BranchStep)}
_FLOW = tuple(key for key in keys_of(Step) if key != "timeout")  # a bare action's timeout is the action's


def parse_step(data: Any) -> Step:
    if isinstance(data, Step):
        return data
    if not isinstance(data, dict):
        return ActionStep(action=parse_action(data))
    actions = known_actions()
    if kinds := [key for key in data if key in KINDS]:
        if rivals := kinds[1:] + [key for key in data if key in actions]:
            raise Invalid(
                f'one step has both "{kinds[0]}" and "{rivals[0]}"', "Start each with a dash.", (rivals[0],)
            )
        return KINDS[kinds[0]].model_validate(data)
    flow = {key: data[key] for key in _FLOW if key in data}
    rest = {key: value for key, value in data.items() if key not in flow}
    others = (*_FLOW, *KINDS)
    if rest.keys().isdisjoint(actions):  # a mistyped kind, whose own keys are not to blame
        others += tuple(key for kind in (*KINDS.values(), *actions.values()) for key in public_keys(kind))
    return ActionStep.model_validate(flow | {"action": parse_action(rest, others)})


WorkflowStep = Annotated[Step, PlainValidator(parse_step), WithJsonSchema({"x-any": "Step"})]
