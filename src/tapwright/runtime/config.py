"""The runtime's settings. Times are in seconds."""

import os
from dataclasses import dataclass, fields
from typing import Any, Self

from tapwright.core.errors import InputError
from tapwright.core.quantities import parse_duration


@dataclass(frozen=True)
class Settings:
    @classmethod
    def from_environment(cls) -> Self:
        """A field is set by TAPWRIGHT_ and its name in capitals."""
        values: dict[str, Any] = {}
        for field in fields(cls):
            variable = f"TAPWRIGHT_{field.name.upper()}"
            if text := os.environ.get(variable, "").strip():
                try:
                    values[field.name] = _parse(text, field.type)
                except InputError as error:
                    raise InputError(f"{variable}: {error.cause}", error.hint) from None
        return cls(**values)


def _parse(text: str, kind: Any) -> Any:
    if kind is str:
        return text
    if kind is float:
        return 0.0 if text == "0" else parse_duration(text)
    if kind is bool and text.lower() in ("0", "1", "false", "true"):
        return text.lower() in ("1", "true")
    if kind is int and text.isdecimal() and len(text) < 12:
        return int(text)
    raise InputError(f'"{text[:80]}" will not do', "Use 0 or 1." if kind is bool else "Use a whole number.")


@dataclass(frozen=True)
class RuntimeConfig(Settings):
    action_timeout: float = 10  # to find the target, and again to see the effect
    optional_timeout: float = 0.5
    max_retries: int = 2
    hold: float = 2  # how long a committing action is watched for a late failure before a run completes
    captures: bool = True
    max_steps: int = 50  # actions in one goal, and model calls too
    max_tokens: int = 250_000
    goal_timeout: float = 600
    model_timeout: float = 120
