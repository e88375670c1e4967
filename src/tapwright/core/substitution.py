"""`${name}`: substituted once, as text, and escaped for the place where it lands."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar
from urllib.parse import quote

from tapwright.core.errors import InputError, nearest
from tapwright.core.references import REFERENCE, inert, secret
from tapwright.core.schema import Model, Path

PLACEHOLDER = re.compile(r"\$(\$?)\{([^{}]*)\}")  # `$${` is a plain `${`
SECRET = "secret."
T = TypeVar("T")


def placeholders(model: Model) -> Iterator[tuple[Path, str]]:
    """Each name that is used anywhere in a model, with where."""
    for at, value in model.walk():
        if isinstance(value, str):
            yield from ((at, name.strip()) for escaped, name in PLACEHOLDER.findall(value) if not escaped)


def bind(value: T, variables: Mapping[str, Any], escape: str | None = None) -> T:
    """A copy of a text, or of a model with texts anywhere in it, with every placeholder filled."""
    bound: Any = value
    if isinstance(value, str) and "${" in value:
        bound = _fill(value, variables, escape)
    elif isinstance(value, Model):
        filled = {name: bind(inner, variables, value.escapes.get(name)) for name, inner in value if inner}
        bound = value.model_copy(update=filled)
    elif isinstance(value, list | tuple):
        bound = type(value)(bind(inner, variables) for inner in value)
    elif isinstance(value, dict):
        bound = {key: bind(inner, variables) for key, inner in value.items()}
    return bound  # type: ignore[no-any-return]


def look_up(name: str, variables: Mapping[str, Any]) -> Any:
    """A variable, or part of one: `order.total`, `rows.0.name`."""
    head, *parts = name.split(".")
    if head not in variables:
        raise InputError(f'the variable "{head}" has no value yet', nearest(head, variables))
    value = variables[head]
    for part in parts:
        if isinstance(value, dict) and part in value:
            value = value[part]
        elif (
            isinstance(value, list)
            and re.fullmatch(r"-?\d{1,9}", part)
            and -len(value) <= int(part) < len(value)
        ):
            value = value[int(part)]
        else:
            hint = nearest(part, value) if isinstance(value, dict) else f"It holds {as_text(value)[:80]}."
            raise InputError(f'"{name}" has no part "{part}"', hint)
    return value


def as_text(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def in_query(before: str) -> bool:
    """Whether text that follows `before` lands in a URL's query or fragment."""
    return "?" in before or "#" in before


def _fill(template: str, variables: Mapping[str, Any], escape: str | None) -> str:
    start, *rest = PLACEHOLDER.split(inert(template))
    pieces = [start]  # text and the names of secrets, in turn
    for is_plain, name, following in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        value = f"${{{name}}}" if is_plain else _value(name.strip(), variables)
        parts = REFERENCE.split(re.escape(value) if escape == "regex" else value)
        if escape == "url" and in_query("".join(pieces)):  # a secret is quoted when it becomes text
            parts[::2] = [quote(part, safe="") for part in parts[::2]]
        pieces[-1] += parts[0]
        pieces += parts[1:]
        pieces[-1] += following
    # Two harmless values could join to spell a reference.
    return "".join(secret(piece) if at % 2 else inert(piece) for at, piece in enumerate(pieces))


def _value(name: str, variables: Mapping[str, Any]) -> str:
    return secret(name.removeprefix(SECRET)) if name.startswith(SECRET) else as_text(look_up(name, variables))
