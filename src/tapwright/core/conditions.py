"""The condition language: one registry for expectations, waits, branches and the test after a crash."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import PlainValidator, WithJsonSchema

from tapwright.core.errors import InputError, SetupError, TapwrightError, nearest
from tapwright.core.scene import Element, Scene
from tapwright.core.schema import Invalid, Model, keys_of
from tapwright.core.selector import inline

ENTRY_POINTS = "tapwright.conditions"


@dataclass(frozen=True)
class Finding:
    holds: bool | None  # None: the screen cannot be read, which proves nothing either way
    evidence: tuple[Element, ...] = ()

    def __bool__(self) -> bool:
        return self.holds is True


class Arrivals(NamedTuple):
    """The elements of a scene that were new in it."""

    scene: Scene
    elements: list[Element]


@dataclass
class Situation:
    """What a condition may consult. The screen is read only if a condition asks for it."""

    look: Callable[[], Scene]
    platform: str
    variables: Mapping[str, Any] = field(default_factory=dict)
    world: Mapping[str, Any] = field(default_factory=dict)
    succeeded: Mapping[str, bool] = field(default_factory=dict)  # by step id, for its latest visit
    elapsed: Callable[[], float] = lambda: 0  # seconds since the moment that `since` names
    find_new: Callable[[Scene], Sequence[Arrivals]] = lambda _: ()
    ask: Callable[[str], bool] = lambda _: False

    @cached_property
    def scene(self) -> Scene:
        return self.look()

    @cached_property
    def new(self) -> Sequence[Arrivals]:
        """What has appeared since the moment that `since` names, oldest first."""
        return self.find_new(self.scene)


class Condition(Model):
    """A subclass has one field, whose name is the condition's key and whose type is its argument."""

    def evaluate(self, situation: Situation) -> Finding | bool:
        raise NotImplementedError

    def find(self, situation: Situation) -> Finding:
        try:
            result = self.evaluate(situation)
        except TapwrightError:
            raise
        except Exception as error:  # a user's own condition may call anything
            raise InputError(
                f"the condition {self} raised {error!r}", "Mend it, or what it calls."
            ) from error
        return result if isinstance(result, Finding) else Finding(bool(result))

    def __str__(self) -> str:
        return inline(self.to_dict())


C = TypeVar("C", bound=type[Condition])
_conditions: dict[str, type[Condition]] = {}


def register_condition(condition: C) -> C:
    """Add a condition to the language. Use it as a class decorator."""
    if [field.is_required() for field in condition.__pydantic_fields__.values()] != [True]:
        raise SetupError(
            f"the condition {condition.__name__} must have one field, with no default",
            "Its name is the condition's key. For several arguments, make its type a model.",
        )
    (key,) = keys_of(condition)
    # The same module may define it again, as a notebook does.
    if (owner := _conditions.get(key, condition).__module__) != condition.__module__:
        raise SetupError(
            f'{owner} and {condition.__module__} both define the condition "{key}"', "Rename one."
        )
    _conditions[key] = condition
    return condition


def known_conditions(needed: str | None = None) -> Mapping[str, type[Condition]]:
    """The registry. Entry points are searched only when the `needed` key is not in it yet."""
    import tapwright.core.builtin_conditions  # noqa: F401 - registers them

    if needed not in _conditions:
        from importlib.metadata import entry_points

        for point in entry_points(group=ENTRY_POINTS):
            try:
                register_condition(point.load())
            except (ImportError, AttributeError) as error:
                raise SetupError(
                    f"cannot load the condition {point.value}: {error}", "Mend or uninstall its package."
                ) from error
    return _conditions


def parse_condition(data: Any) -> Condition:
    if isinstance(data, Condition):
        return data
    if not isinstance(data, dict) or not data:
        raise Invalid(
            "a condition is a map with one key",
            "For example: {visible: Send}, or to pause, {elapsed_seconds: 5}.",
        )
    for key in data:
        if key not in known_conditions(key):
            raise Invalid(f'unknown condition "{key}"', nearest(str(key), _conditions), (key,))
    if len(data) > 1:
        raise Invalid(f"a condition has one key, and this has {len(data)}", "List them under `all` or `any`.")
    return _conditions[next(iter(data))].model_validate(data)


AnyCondition = Annotated[Condition, PlainValidator(parse_condition), WithJsonSchema({"x-any": "Condition"})]
