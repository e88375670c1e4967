"""The actions as Python methods. Each only spells its arguments as a workflow would."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypedDict, Unpack

from tapwright.core.models import StepResult

Target = str | Mapping[str, Any]


class Options(TypedDict, total=False):
    expect: Mapping[str, Any]
    repeatable: bool
    optional: bool
    timeout: float | str


class Actions(ABC):
    @abstractmethod
    def act(self, action: Mapping[str, Any]) -> StepResult: ...

    def open(self, app: Target, **options: Unpack[Options]) -> StepResult:
        return self.act({"open": app, **options})

    def stop(self, app: str, **options: Unpack[Options]) -> StepResult:
        return self.act({"stop": app, **options})

    def tap(self, target: Target, **options: Unpack[Options]) -> StepResult:
        return self.act({"tap": target, **options})

    def double_tap(self, target: Target, **options: Unpack[Options]) -> StepResult:
        return self.act({"double_tap": target, **options})

    def long_press(self, target: Target, **options: Unpack[Options]) -> StepResult:
        return self.act({"long_press": target, **options})

    def type(self, into: Target, text: str, **options: Unpack[Options]) -> StepResult:
        return self.act({"type": {"into": into, "text": text}, **options})

    def set(self, target: Target, to: str | bool, **options: Unpack[Options]) -> StepResult:
        return self.act({"set": {"target": target, "to": to}, **options})

    def press(self, key: str, **options: Unpack[Options]) -> StepResult:
        return self.act({"press": key, **options})

    def scroll(self, where: Target, **options: Unpack[Options]) -> StepResult:
        return self.act({"scroll": where, **options})

    def swipe(self, where: Target, **options: Unpack[Options]) -> StepResult:
        return self.act({"swipe": where, **options})

    def read(self, source: Target, **options: Unpack[Options]) -> Any:
        """An element's text, or with `{"all": ...}` a list."""
        return self.act({"read": source, "into": "value", **options}).value

    def expect(self, condition: Mapping[str, Any], *, timeout: float | str | None = None) -> StepResult:
        """The `assert` action: wait until the condition holds."""
        return self.act({"assert": condition} | ({} if timeout is None else {"timeout": timeout}))

    def screenshot(self, name: str) -> Path:
        return Path(self.act({"screenshot": name}).value)
