"""The base of everything that people and models write, and the kinds of value in it."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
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
from pydantic.json_schema import SkipJsonSchema

from tapwright.core.errors import InputError, nearest
from tapwright.core.quantities import parse_duration

Path = tuple[str | int, ...]
T = TypeVar("T")

_NOT_A_MAP = "should be a map", "Write it as {key: value}."
_NOT_A_LIST = "should be a list", "Start each item with a dash."
# By the first word of pydantic's type of error, or the whole of it.
_COMPLAINTS = {
    "missing": ("is missing", "Add it."),
    "too_short": ("is empty", "Give at least one."),
    "string_type": ("should be text", "Put text that has braces, brackets or a colon in quotes."),
    "bool": ("should be true or false", "Write one of the two."),
    "int": ("should be a whole number", "Use digits alone."),
    "dict": _NOT_A_MAP,
    "model": _NOT_A_MAP,
    "list": _NOT_A_LIST,
    "tuple": _NOT_A_LIST,
}


class Unquoted(str):
    """Text that was written with no quotes. Only inside a JSON Schema does that make it a number."""


class Invalid(ValueError):
    """A mistake in what was written, `at` a path below the value that is being validated."""

    def __init__(self, cause: str, hint: str = "", at: Path = ()) -> None:
        super().__init__(cause)
        self.cause, self.hint, self.at = cause, hint, at

    def under(self, *at: str | int) -> "Invalid":
        return Invalid(self.cause, self.hint, at + self.at)

    @classmethod
    def first_of(cls, failure: ValidationError) -> "Invalid":
        """Pydantic's first complaint, in a person's words."""
        error = failure.errors(include_url=False)[0]
        at = error["loc"]
        if isinstance(own := error.get("ctx", {}).get("error"), Invalid):
            return own.under(*at)
        name = next((f'"{part}"' for part in reversed(at) if isinstance(part, str)), "this")
        if error["type"] == "literal_error" and isinstance(error["input"], str):
            choices = re.findall(r"'(.*?)'", error["ctx"]["expected"])
            return cls(f'{name} cannot be "{error["input"][:80]}"', nearest(error["input"], choices), at)
        message = error["msg"].removeprefix("Input ").removeprefix("String ")
        complaint = _COMPLAINTS.get(error["type"]) or _COMPLAINTS.get(error["type"].partition("_")[0])
        cause, hint = complaint or (message[0].lower() + message[1:], "Correct it.")
        return cls(f"{name} {cause}", hint, at)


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
        if isinstance(data, cls):
            return data
        if not isinstance(data, dict):
            if cls.shorthand:
                return {cls.shorthand: data}
            raise Invalid("a map is needed here", f"Its keys are: {', '.join(public_keys(cls))}.")
        for key, value in data.items():
            if key not in keys_of(cls) and key not in cls.model_fields:
                hint = nearest(str(key), public_keys(cls))
                if value is None:  # as in {text: Hi, Bob}
                    hint = f"Put text that has a comma in quotes. {hint}"
                raise Invalid(f'unknown key "{key}"', hint, (key,))
            if value is None:
                hint = "Indent what belongs under it, and put text that starts with # in quotes."
                raise Invalid(f'"{key}" has no value', hint, (key,))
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
    elif isinstance(value, dict | list | tuple):
        for place, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _walk(inner, (*at, place))


@cache
def keys_of(model: type[Model]) -> dict[str, str]:
    """Each key as it is written, and the field that it fills."""
    return {field.alias or name: name for name, field in model.model_fields.items()}


def public_keys(model: type[Model]) -> list[str]:
    """Without those that only a stored run has."""
    hidden = {
        name for name, field in model.model_fields.items() if SkipJsonSchema in map(type, field.metadata)
    }
    return [key for key, name in keys_of(model).items() if name not in hidden]


def is_near_miss(name: str, known: Collection[str]) -> bool:
    """For open sets of names, where only a likely typo can be refused."""
    import difflib

    return name not in known and bool(difflib.get_close_matches(name[:100], known, cutoff=0.75))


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


def _not_blank(text: str) -> str:
    if not text.strip():
        raise Invalid("this text is blank", "Fill it in.")
    return text


Text = Annotated[str, WithJsonSchema({"type": ["string", "number", "boolean"]})]
Words = Annotated[Text, AfterValidator(_not_blank)]
Name = Annotated[Text, AfterValidator(_name)]
Duration = Annotated[
    float,
    BeforeValidator(by_rule(parse_duration)),
    WithJsonSchema({"anyOf": [{"type": "string", "examples": ["500ms", "30s", "2m", "1h"]}, {"const": 0}]}),
]
