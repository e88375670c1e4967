"""The base of everything that people and models write, and the kinds of value in it."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Annotated, Any, ClassVar, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    WithJsonSchema,
    model_validator,
)

from tapwright.core.errors import InputError, nearest
from tapwright.core.quantities import parse_duration

Path = tuple[str | int, ...]
T = TypeVar("T")


class Unquoted(str):
    """Text that was written with no quotes. Only inside a JSON Schema does that make it a number."""


class Invalid(ValueError):
    """A mistake in what was written, `at` a path below the value that is being validated."""

    def __init__(self, cause: str, hint: str = "", at: Path = ()) -> None:
        super().__init__(cause)
        self.cause, self.hint, self.at = cause, hint, at

    @classmethod
    def first_of(cls, failure: ValidationError) -> "Invalid":
        """Pydantic's first complaint, in a person's words."""
        error = failure.errors(include_url=False)[0]
        at = error["loc"]
        if isinstance(own := error.get("ctx", {}).get("error"), Invalid):
            return cls(own.cause, own.hint, at + own.at)
        name = next((f'"{part}"' for part in reversed(at) if isinstance(part, str)), "this")
        if error["type"] == "missing":
            return cls(f"{name} is missing", "Add it.", at)
        if error["type"] == "literal_error" and isinstance(error["input"], str):
            choices = re.findall(r"'(.*?)'", error["ctx"]["expected"])
            return cls(f'{name} cannot be "{error["input"][:80]}"', nearest(error["input"], choices), at)
        message = error["msg"].removeprefix("Input ").replace("dictionary", "map").replace("tuple", "list")
        hint = "Put text that has braces, brackets or a colon in quotes." if "string" in message else ""
        return cls(f"{name} {message[0].lower()}{message[1:]}", hint, at)


class Model(BaseModel):
    """Frozen, strict about its keys, and built only when first used, which keeps start-up short."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        defer_build=True,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        validate_by_name=True,
        serialize_by_alias=True,
    )
    shorthand: ClassVar[str | None] = None  # the key that a bare value stands for
    escapes: ClassVar[Mapping[str, str]] = {}  # fields where a substituted value is escaped, and as what

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return {cls.shorthand: data} if cls.shorthand and not isinstance(data, cls) else data
        for key, value in data.items():
            if key not in keys_of(cls) and key not in cls.model_fields:
                hint = (
                    "Put text that has a comma in quotes."
                    if value is None
                    else nearest(str(key), keys_of(cls))
                )
                raise Invalid(f'unknown key "{key}"', hint, (key,))
            if value is None:
                raise Invalid(
                    f'"{key}" has no value', "Give one. Put text that starts with # in quotes.", (key,)
                )
        return data

    @classmethod
    def parse(cls, data: Any) -> Self:
        return checked(cls.model_validate, data)

    def to_dict(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True, exclude_none=True, serialize_as_any=True)

    def walk(self, at: Path = ()) -> Iterator[tuple[Path, Any]]:
        """Itself and every value in it, each with its path."""
        return _walk(self, at)


def _walk(value: Any, at: Path) -> Iterator[tuple[Path, Any]]:
    yield at, value
    if isinstance(value, Model):
        for key, name in keys_of(type(value)).items():
            if (inner := getattr(value, name)) is not None:
                yield from _walk(inner, (*at, key))
    elif isinstance(value, dict | tuple):
        for place, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _walk(inner, (*at, place))


@cache
def keys_of(model: type[Model]) -> dict[str, str]:
    """Each key as it is written, and the field that it fills."""
    return {field.alias or name: name for name, field in model.model_fields.items()}


def checked(validate: Callable[[Any], T], data: Any) -> T:
    """Validate a caller's value, with an InputError for a mistake."""
    try:
        return validate(data)
    except (ValidationError, Invalid) as error:
        mistake = error if isinstance(error, Invalid) else Invalid.first_of(error)
        raise InputError(mistake.cause, mistake.hint) from None


def by_rule(rule: Callable[[Any], T]) -> Callable[[Any], T]:
    """Make a validator of a rule that raises InputError."""

    def validate(value: Any) -> T:
        try:
            return rule(value)
        except InputError as error:
            raise Invalid(error.cause, error.hint) from None

    return validate


def _name(text: str) -> str:
    if not re.fullmatch(r"[^\s.${}/\\:]{1,100}", text):
        raise Invalid(f'"{text[:100]}" cannot be a name', "Use letters, digits, - and _.")
    return text


Text = Annotated[str, WithJsonSchema({"type": ["string", "number", "boolean"]})]
Name = Annotated[Text, AfterValidator(_name)]
Duration = Annotated[
    float,
    BeforeValidator(by_rule(parse_duration)),
    WithJsonSchema({"type": "string", "examples": ["500ms", "30s", "2m", "1h"]}),
]
