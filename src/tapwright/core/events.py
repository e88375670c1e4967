"""Live progress, for whoever is watching a run."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from tapwright.core.models import StepResult


@dataclass(frozen=True)
class Event:
    kind: Literal["run", "step", "action", "note"]
    text: str
    result: StepResult | None = None  # for an action


Listener = Callable[[Event], None]


def ignore(event: Event) -> None:
    """The listener of a run that nobody watches."""
