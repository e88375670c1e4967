"""The JSON Schema that a goal's answer must fit."""

import json
from typing import Annotated, Any

from pydantic import AfterValidator

from tapwright.core.schema import Invalid, Unquoted

_WORDS = ("required", "description", "title", "pattern", "type")  # these stay text however they look


def misfit(answer: Any, schema: dict[str, Any]) -> str | None:
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match
    from referencing import Registry

    # An empty registry, so that a $ref is never fetched.
    error = best_match(Draft202012Validator(schema, registry=Registry()).iter_errors(answer))
    return error and f"{error.json_path}: {error.message[:300]}"


def _checked(written: dict[str, Any]) -> dict[str, Any]:
    from jsonschema import Draft202012Validator, SchemaError
    from referencing.exceptions import Unresolvable

    schema: dict[str, Any] = _typed(written)
    try:
        Draft202012Validator.check_schema(schema)
        misfit(None, schema)
    except SchemaError as error:
        raise Invalid(f"not a JSON Schema: {error.message[:200]}", "Correct it.", tuple(error.path)) from None
    except (Unresolvable, RecursionError):
        raise Invalid("a $ref in this schema leads nowhere", "Write the schema out in full.") from None
    return schema


def _typed(value: Any, as_words: bool = False) -> Any:
    """A schema, unlike the rest of a file, needs its numbers and booleans."""
    if isinstance(value, dict):
        texts = ("enum", "const") if value.get("type") == "string" else ()
        return {key: _typed(inner, key in _WORDS + texts) for key, inner in value.items()}
    if isinstance(value, list):
        return [_typed(inner, as_words) for inner in value]
    if isinstance(value, Unquoted):
        try:
            return str(value) if as_words else json.loads(value)
        except ValueError:
            return str(value)
    return value


AnswerSchema = Annotated[dict[str, Any], AfterValidator(_checked)]
