"""What a skill or a workflow takes. A value is checked against its type, and stays as it was typed."""

import re
from collections.abc import Collection, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from tapwright.core.errors import nearest
from tapwright.core.references import REFERENCE
from tapwright.core.schema import Invalid, Model, Name, Text
from tapwright.core.substitution import PLACEHOLDER, SECRET, as_text, placeholders

MAX_VALUE = 100_000  # characters
_FORMS = {
    "integer": (r"[-+]?\d+", "a whole number, such as 12"),
    "number": (r"[-+]?(\d+\.?\d*|\.\d+)", "a number, such as 12.5"),
    "boolean": (r"(?i)true|false|yes|no|on|off", "true or false"),
}


class Parameter(Model):
    shorthand = "default"

    type: Literal["string", "integer", "number", "boolean"] = "string"
    description: Text = ""
    default: Text | None = Field(None, description="With none, a value must be given.")
    choices: tuple[Text, ...] = ()

    @model_validator(mode="after")
    def _default_fits(self) -> Self:
        for at, name in placeholders(self):
            if not name.startswith(SECRET):
                raise Invalid(
                    "only a secret can be named here, not a variable", "Write $${ for a plain ${.", at
                )
        if self.default is not None and not PLACEHOLDER.search(self.default):
            self.check("default", self.default)
        return self

    def check(self, name: str, value: str) -> None:
        if len(value) > MAX_VALUE:
            raise Invalid(f'"{name}" is longer than {MAX_VALUE:,} characters', "Shorten it.", (name,))
        if REFERENCE.search(value):  # only the device knows what a secret holds
            return
        form, words = _FORMS.get(self.type, (r"(?s).*", ""))
        if not re.fullmatch(form, value):
            raise Invalid(f'"{name}" cannot be "{value[:80]}"', f"Give {words}.", (name,))
        if self.choices and value not in self.choices:
            raise Invalid(f'"{name}" cannot be "{value[:80]}"', nearest(value, self.choices), (name,))


def _blanks_as_required(data: Any) -> Any:
    if isinstance(data, list) and all(isinstance(name, str) for name in data):
        data = dict.fromkeys(data)
    return (
        {name: {} if each is None else each for name, each in data.items()}
        if isinstance(data, dict)
        else data
    )


Parameters = Annotated[
    dict[Name, Parameter],
    BeforeValidator(_blanks_as_required, json_schema_input_type=dict[str, Parameter | None] | list[Text]),
]


def resolve(
    parameters: Mapping[str, Parameter], given: Mapping[str, Any], noun: str, how: str
) -> dict[str, str]:
    """A value for each parameter. `how` says how to give one, with {name} for its name."""
    check_given(parameters, [name for name, value in given.items() if value is not None], noun, how)
    values = {}
    for name, parameter in parameters.items():
        values[name] = as_text(parameter.default if given.get(name) is None else given[name])
        parameter.check(name, values[name])
    return values


def check_given(parameters: Mapping[str, Parameter], given: Collection[str], noun: str, how: str) -> None:
    """Each name is a parameter's, and each parameter with no default is named."""
    for name in given:
        if name not in parameters:
            raise Invalid(f'unknown {noun} "{name}"', nearest(name, parameters), (name,))
    for name, parameter in parameters.items():
        if name not in given and parameter.default is None:
            about = f" ({parameter.description})" if parameter.description else ""
            raise Invalid(f'the {noun} "{name}"{about} is missing', how.format(name=name))
