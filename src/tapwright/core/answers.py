"""The JSON Schema that a goal's answer must fit."""

import json
import re
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import AfterValidator

from tapwright.core.errors import nearest
from tapwright.core.patterns import search
from tapwright.core.schema import Invalid, Unquoted, by_rule, is_near_miss

_WORDS = ("required", "description", "title", "pattern", "type")  # these stay text however they look
_LITERAL = re.compile(r"true|false|null|-?(0|[1-9][0-9]{0,30})(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?")
# The keywords that have no validator of their own.
_PASSIVE = ("$defs", "$id", "default", "description", "title", "minContains", "maxContains", "then", "else")


def misfit(answer: Any, schema: dict[str, Any]) -> str | None:
    from jsonschema.exceptions import best_match

    error = best_match(_validator(schema).iter_errors(answer))
    return error and f"{error.json_path}: {error.message[:300]}"


def _validator(schema: dict[str, Any]) -> Any:
    from jsonschema import Draft202012Validator, ValidationError, validators
    from referencing import Registry

    def timed_pattern(_: Any, pattern: str, value: Any, __: Any) -> Iterator[ValidationError]:
        if isinstance(value, str) and not search(pattern, value, exact=True):
            yield ValidationError(f"{value!r} does not match {pattern!r}")

    extended: Any = validators.extend(Draft202012Validator, {"pattern": timed_pattern})  # type: ignore[no-untyped-call]
    return extended(schema, registry=Registry())  # empty, so that a $ref is never fetched


def _checked(written: dict[str, Any]) -> dict[str, Any]:
    from jsonschema import Draft202012Validator, FormatChecker, SchemaError
    from referencing.exceptions import Unresolvable

    try:
        schema: dict[str, Any] = json.loads(json.dumps(_typed(written), allow_nan=False))
    except (TypeError, ValueError) as error:
        raise Invalid(f"not a JSON Schema: {error}", "Use only what JSON has.") from None
    try:
        Draft202012Validator.check_schema(schema, format_checker=FormatChecker(()))  # patterns: see below
        validator, parts = _validator(schema), list(_parts(schema))
        for part in parts:
            _check_keywords(part, [*validator.VALIDATORS, *_PASSIVE])
        for part in parts:
            validator.evolve(schema=part).is_valid(None)  # follows its $ref
    except SchemaError as error:
        raise Invalid(f"not a JSON Schema: {error.message[:200]}", "Correct it.", tuple(error.path)) from None
    except (Unresolvable, RecursionError):
        raise Invalid("a $ref in this schema leads nowhere", "Write the schema out in full.") from None
    return schema


def _parts(schema: Any) -> Iterator[dict[str, Any]]:
    from referencing.jsonschema import DRAFT202012

    if isinstance(schema, dict):
        yield schema
        for inner in DRAFT202012.subresources_of(schema):
            yield from _parts(inner)


def _check_keywords(part: dict[str, Any], known: list[str]) -> None:
    """A schema ignores a keyword that it does not know, so a typo would let any answer through."""
    for key in part:
        if is_near_miss(key, known):
            raise Invalid(f'unknown key "{key}" in a schema', nearest(key, known))
    if not re.fullmatch(r"#(/(\$defs|definitions)/[^/]+)?", part.get("$ref", "#")):
        raise Invalid("a $ref in this schema leads nowhere", 'Point it at "#/$defs/NAME".')
    if "patternProperties" in part:  # the validator would match them with no time limit
        raise Invalid("`patternProperties` is not supported", "Use `propertyNames` with a `pattern`.")
    by_rule(lambda pattern: search(pattern, "", exact=True))(part.get("pattern", ""))


def _typed(value: Any, as_words: bool = False) -> Any:
    """A schema, unlike the rest of a file, needs its numbers and booleans."""
    if isinstance(value, dict):
        texts = ("enum", "const") if value.get("type") == "string" else ()
        # Every schema is read as draft 2020-12: naming a dialect would switch to its validator.
        return {key: _typed(inner, key in _WORDS + texts) for key, inner in value.items() if key != "$schema"}
    if isinstance(value, list):
        return [_typed(inner, as_words) for inner in value]
    if isinstance(value, Unquoted):
        return json.loads(value) if _LITERAL.fullmatch(value) and not as_words else str(value)
    return value


AnswerSchema = Annotated[dict[str, Any], AfterValidator(_checked)]
