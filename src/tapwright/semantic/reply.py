"""From a model's raw reply to a value, or to a short account of what is wrong with it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic_core import ValidationError, from_json

T = TypeVar("T")

MAX_CHARACTERS = 200_000
MAX_DEPTH = 50
CUT_OFF = "it was cut off at the output limit, so be brief"
TOO_DEEP = f"it is nested more than {MAX_DEPTH} levels deep"
_ERRORS_LISTED = 5


class BadReply(Exception):
    """Raised by a `parse` callback. Its message goes back to the model as a correction."""


@dataclass(frozen=True)
class Reply:
    text: str
    fault: str = ""  # one that the text alone does not show

    def read(self, parse: Callable[[Any], T]) -> T:
        """What `parse` makes of the JSON in this reply. Every fault of the model's is a BadReply."""
        try:
            return parse(self._decode())
        except ValidationError as error:
            faults = [
                f"{'.'.join(map(str, each['loc'])) or 'the reply'}: {each['msg']}"
                for each in error.errors()[:_ERRORS_LISTED]
            ]
            raise BadReply("; ".join(faults)) from None

    def _decode(self) -> Any:
        if self.fault:
            raise BadReply(self.fault)
        if len(self.text) > MAX_CHARACTERS:
            raise BadReply(f"it is over {MAX_CHARACTERS:,} characters long, so be brief")
        if not (text := _unwrapped(self.text)):
            raise BadReply("it is empty")
        try:
            value = from_json(text.encode(errors="replace"), allow_inf_nan=False)
        except ValueError as error:
            raise BadReply(f"it is not JSON ({error})") from None
        if _depth(value) > MAX_DEPTH:
            raise BadReply(TOO_DEEP)
        return value


def _unwrapped(text: str) -> str:
    """Without the reasoning that some local models put first, and without a code fence."""
    text = text.strip()
    if text.startswith("<think>"):
        text = text.partition("</think>")[2].strip()
    if text.startswith("```") and text.endswith("```"):
        return text.strip("`").removeprefix("json").removeprefix("JSON").strip()
    return text


def _depth(value: Any) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    return 1 + max(map(_depth, value), default=0) if isinstance(value, list) else 0
