"""What an action is, and the registry of them."""

from collections.abc import Callable, Mapping
from enum import Enum
from pathlib import Path
from typing import Annotated, Any, ClassVar, NamedTuple, Protocol, Self, TypeVar

from pydantic import PlainValidator, WithJsonSchema

from tapwright.core.conditions import Finding, Situation
from tapwright.core.errors import nearest
from tapwright.core.models import PlannedStep
from tapwright.core.scene import Element, Scene
from tapwright.core.schema import Invalid, keys_of
from tapwright.core.selector import Selector, inline
from tapwright.drivers.device import Device
from tapwright.tools.finder import Aim, Finder


class Nature(Enum):
    REPEATABLE = "repeatable"  # twice is the same as once
    UNSURE = "unsure"  # committing, unless an author or the Planner says otherwise
    COMMITTING = "committing"  # only an author can say otherwise


class Effect(NamedTuple):
    """What an action is expected to do by its very nature, such as a field holding what was typed."""

    description: str
    check: Callable[[Scene], Finding]
    patience: float | None = None  # after this long without it, do the action again
    local: bool = False  # it needs no server, so the traffic says nothing about it
    lasting: bool = False  # if it soon stops holding by itself, the action failed after all


class Records(Protocol):
    """What a run offers to its actions."""

    def situation(self, scene: Scene) -> Situation: ...

    def save_screenshot(self, name: str) -> Path: ...


class Action(PlannedStep):
    """A subclass has a field named `key`, which holds its argument."""

    key: ClassVar[str]
    usage: ClassVar[str | None] = None  # how the Planner is told of it; None keeps it from the Planner

    @classmethod
    def planned(cls, target: Selector | None, text: str | None, options: dict[str, Any]) -> dict[str, Any]:
        """The action as an author would write it, from what the Planner gives."""
        return {cls.key: cls.argument(target, text), **options}

    @classmethod
    def argument(cls, target: Selector | None, text: str | None) -> Any:
        return text if target is None else target

    @staticmethod
    def suits(element: Element) -> bool:
        """Among several matches, those that suit the action are the ones meant."""
        return "tappable" in element.flags

    def __str__(self) -> str:
        return f"{self.key} {inline(self.to_dict()[self.key])}"


class Gesture(Action):
    """An action that is dispatched to the device, and whose effect is then watched for."""

    def aim(self, finder: Finder, records: Records) -> Aim:
        return Aim(finder.look(), None)

    def nature(self, aim: Aim) -> Nature:
        return Nature.UNSURE

    def already(self, device: Device, aim: Aim) -> str | None:
        """Why there is nothing to do, if so."""
        return None

    def perform(self, device: Device, aim: Aim) -> Effect | None:
        raise NotImplementedError

    def for_the_record(self, aim: Aim) -> Self:
        """Itself, less anything that must not be stored."""
        return self

    def destination(self) -> str | None:
        """The app that it acts on, where that is not the one showing."""
        return None

    def leaves(self) -> bool:
        """Whether it only goes away from the app that is showing."""
        return False

    def doubles(self) -> bool:
        """Whether it touches its target more than once."""
        return False

    def carries(self) -> str | None:
        """Text that it would send, besides what the fields already hold."""
        return None


class Reading(Action):
    """An action that changes nothing in the app."""

    def take(self, finder: Finder, records: Records) -> Any:
        """Its value. Raises StepFailed or TargetError."""
        raise NotImplementedError


A = TypeVar("A", bound=type[Action])
_actions: dict[str, type[Action]] = {}


def register_action(action: A) -> A:
    """Add an action to workflows, skills and the Planner. Use it as a class decorator."""
    _actions[action.key] = action
    return action


def known_actions() -> Mapping[str, type[Action]]:
    from tapwright.tools import apps, entry, movement, reading, touch  # noqa: F401 - registers them

    return dict(sorted(_actions.items()))  # the same order whatever was imported first


def parse_action(data: Any, other_keys: tuple[str, ...] = ()) -> Action:
    """`other_keys` are also allowed where this action stands; they are offered for a mistyped name."""
    if isinstance(data, Action):
        return data
    actions = known_actions()
    if not isinstance(data, dict):
        word = str(data).split(" ")[0].split(":")[0]
        hint = (
            f"Write it as `{word}: ...`, with a space after the colon."
            if word in actions
            else f"Start it with one of: {', '.join(actions)}."
        )
        raise Invalid("a step is a map, such as `tap: Send`", hint)
    named = [key for key in data if key in actions]
    if len(named) > 1:
        raise Invalid(
            f'one step has both "{named[0]}" and "{named[1]}"', "Start each with a dash.", (named[1],)
        )
    allowed = [*other_keys, *(keys_of(actions[named[0]]) if named else [*actions, *keys_of(Action)])]
    for key in data:
        if key not in allowed:
            raise Invalid(f'unknown key "{key}"', nearest(str(key), allowed), (key,))
    if not named:
        raise Invalid("this step does nothing", f"Give it one of: {', '.join(actions)}.")
    return actions[named[0]].model_validate(data)


AnyAction = Annotated[
    Action, PlainValidator(lambda data: parse_action(data)), WithJsonSchema({"x-any": "Action"})
]
