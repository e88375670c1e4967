"""The port and the registry for conditions. The language itself is in `core`, since actions use it too."""

from typing import Protocol

from tapwright.core.conditions import Condition, Finding, Situation, known_conditions, register_condition

__all__ = [
    "Condition",
    "ConditionEvaluator",
    "Finding",
    "Situation",
    "known_conditions",
    "register_condition",
]


class ConditionEvaluator(Protocol):
    """What every Condition is."""

    def evaluate(self, situation: Situation) -> Finding | bool: ...
