"""The examples load, survive storage, and agree with the published schemas and the reference."""

import copy
import json

import pytest
from jsonschema import Draft202012Validator
from ruamel.yaml import YAML

from tapwright import InputError
from tapwright.cli import main
from tapwright.core.conditions import known_conditions
from tapwright.core.schema import keys_of
from tapwright.core.selector import Selector
from tapwright.tools.action import known_actions
from tests.files.examples import EVERYTHING, EXAMPLES, REFERENCE, ROOT, SKILL, holder, name_of, paths


def published(kind):
    return json.loads((ROOT / "schema" / f"{kind}.schema.json").read_text())


def as_an_editor_reads(example):
    data = YAML(typ="safe", pure=True).load(example)
    return data, Draft202012Validator(published("skill" if "parameters" in data else "workflow"))


@pytest.mark.parametrize("kind", ["workflow", "skill"])
def test_the_published_schema_is_current(kind, capsys):
    assert main(["schema", kind]) == 0
    assert json.loads(capsys.readouterr().out) == published(kind), (
        f"Run: tapwright schema {kind} > schema/{kind}.schema.json"
    )
    Draft202012Validator.check_schema(published(kind))


@pytest.mark.parametrize("example", EXAMPLES, ids=name_of)
def test_an_example_loads_and_survives_storage(load, example):
    definition = load(example)
    stored = json.dumps(definition.to_dict())
    again = type(definition).parse(json.loads(stored))
    assert again == definition
    assert json.dumps(again.to_dict()) == stored


@pytest.mark.parametrize("example", EXAMPLES, ids=name_of)
def test_an_example_fits_the_schema(example):
    data, validator = as_an_editor_reads(example)
    validator.validate(data)


@pytest.mark.parametrize("example", [EVERYTHING, SKILL], ids=name_of)
def test_a_typo_in_any_key_is_refused_by_both_the_loader_and_the_schema(load, example):
    data, validator = as_an_editor_reads(example)
    for path in paths(data):
        authors_own = path[-2:-1] in [("inputs",), ("parameters",), ("with",), ("fields",)]
        if isinstance(key := path[-1], int) or authors_own or "schema" in path[:-1]:
            continue
        spoilt = copy.deepcopy(data)
        holder(spoilt, path)[key + "x"] = holder(spoilt, path).pop(key)
        if path[0] == "steps" and len(path) > 1:  # the other steps would only slow the test down
            spoilt["steps"] = [spoilt["steps"][path[1]]]
        assert not validator.is_valid(spoilt), path
        if key != "parameters":  # without which it is taken for a workflow
            with pytest.raises(InputError, match=f'"{key}x"\nDid you mean "{key}"'):
                load(json.dumps(spoilt))


def test_the_reference_and_the_full_example_leave_nothing_out():
    for key in [*known_actions(), *known_conditions(), *keys_of(Selector)]:
        assert f"`{key}`" in REFERENCE
        assert f"{key}:" in EVERYTHING
