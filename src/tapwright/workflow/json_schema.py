"""The JSON Schemas that give editors completion. They derive from the registries."""

from typing import Any

from pydantic.json_schema import models_json_schema

from tapwright.core.conditions import known_conditions
from tapwright.core.schema import Model
from tapwright.tools.action import known_actions
from tapwright.workflow.steps import KINDS, Step


def json_schema(root: type[Model]) -> dict[str, Any]:
    conditions, actions = list(known_conditions().values()), list(known_actions().values())
    has_steps = "final_steps" in root.model_fields
    models = [root, *conditions, *actions, *([Step, *KINDS.values()] if has_steps else [])]
    definitions = models_json_schema([(each, "validation") for each in models])[1]["$defs"]
    definitions = {name: _tidy(each) for name, each in definitions.items()}
    for model in _subclasses(Model):
        if model.shorthand and (full := definitions.get(model.__name__)):
            definitions[model.__name__] = {"anyOf": [full["properties"][model.shorthand], full]}
    definitions["Condition"] = _any_of(conditions)
    if has_steps:
        flow = definitions["Step"]["properties"]
        for action in actions:
            definitions[action.__name__]["properties"] |= flow
        definitions["Step"] = _any_of([*KINDS.values(), *actions])
    else:
        definitions["Action"] = _any_of(actions)
    top = definitions.pop(root.__name__) | {"required": ["steps"]}  # the name defaults to the file's
    top["properties"]["$schema"] = {"type": "string"}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **top, "$defs": definitions}


def _any_of(models: list[Any]) -> dict[str, Any]:
    return {"anyOf": [{"$ref": f"#/$defs/{each.__name__}"} for each in models]}


def _subclasses(model: type[Model]) -> set[type[Model]]:
    return {model}.union(*map(_subclasses, model.__subclasses__()))


def _tidy(schema: Any) -> Any:
    """Resolve the open registries, and drop what nobody writes: titles, nulls and empty defaults."""
    if isinstance(schema, list):
        return list(map(_tidy, schema))
    if not isinstance(schema, dict):
        return schema
    schema = {
        key: {name: _tidy(each) for name, each in value.items()} if key == "properties" else _tidy(value)
        for key, value in schema.items()
        if key != "title" and not (key == "default" and not value)
    }
    if registry := schema.pop("x-any", None):
        schema["$ref"] = f"#/$defs/{registry}"
    if (
        len(choices := schema.get("anyOf", ())) == 2
        and choices[1] == {"type": "null"}
        and "$ref" not in choices[0]
    ):
        del schema["anyOf"]
        return choices[0] | schema
    return schema
