"""How an element is named: by what it is, never by where it was."""

import json
from typing import Any, Self

from pydantic import Field, model_validator

from tapwright.core.patterns import Pattern
from tapwright.core.scene import Role
from tapwright.core.schema import Invalid, Model, Text


class Selector(Model):
    """A whole label, or a map that narrows the match. Case and spacing are ignored."""

    shorthand = "text"
    escapes = {"regex": "regex"}

    text: Text | None = Field(None, description="A whole label, text, hint or description.")
    contains: Text | None = Field(None, description="Part of one.")
    regex: Pattern | None = Field(None, description="A regular expression for the whole of one.")
    id: Text | None = Field(None, description="The element's id, whole or after its last slash.")
    role: Role | None = None
    in_row: "Selector | None" = Field(None, description="Something else in the same row or card.")
    value: Text | None = Field(None, description="What a field holds, or a select shows.")
    enabled: bool | None = None
    checked: bool | None = None
    selected: bool | None = None
    focused: bool | None = None
    index: int | None = Field(
        None, description="Which of the matches on screen: 0 is the first, -1 the last."
    )

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if all(getattr(self, name) is None for name in Selector.model_fields):
            raise Invalid(
                "a selector is empty", "Give a label, or a map with text, contains, regex, id or role."
            )
        return self

    def __str__(self) -> str:
        return inline(self.to_dict())


def inline(value: Any) -> str:
    """One line of YAML, for messages."""
    if isinstance(value, dict):
        if list(value) in (["text"], ["app"], ["direction"]):  # the keys that a bare value stands for
            return inline(*value.values())
        return "{" + ", ".join(f"{key}: {inline(inner)}" for key, inner in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(inline, value)) + "]"
    return json.dumps(value, ensure_ascii=False)
