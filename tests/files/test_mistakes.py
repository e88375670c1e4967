"""Each mistake is refused with its file, its line and a remedy; nothing gives a traceback."""

import copy
import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML

from tapwright import InputError
from tapwright.workflow.loader import load_workflow
from tests.files.examples import EVERYTHING, EXAMPLES, SKILL, holder, paths

# The mistake is on the last line.
MISTAKES = [
    ("- tap: a\n  next: ned", 'unknown step "ned"', '"end"'),
    ("- {id: ask, tap: a}\n- wait: {new: a}\n  since: aks", 'unknown step "aks"', '"ask"'),
    ("- {id: ask, tap: a}\n- assert:\n    step_result_success: aks", 'unknown step "aks"', '"ask"'),
    ("- {id: w, wait: {new: a}, since: w}", "has not run by then", "above"),
    ("- {id: a, tap: a}\n- {id: a, tap: b}", "used twice", "another"),
    ("- {id: end, tap: a}", "is reserved", "another"),
    ("- {id: a, tap: a}\nfinally:\n- {tap: b, next: a}", "other side of `finally`", "one list"),
    ("- {read: a, into: total}\n- tap: ${totl}", 'unknown variable "totl"', '"total"'),
    ("- {read: '${total}', into: total}", "before any step sets it", "Move"),
    ("- {read: a, into: total}\n- assert: {compare: {name: totl, above: 1}}", '"totl"', '"total"'),
    (
        "- {read: a, into: total}\n- wait: {world_variable_equals: {name: totl, value: 1}}",
        '"totl"',
        '"total"',
    ),
    ("- tap: ${secret.a b}", "secret's name", "letters"),
    ("- skill: send-message\n  with:\n    text: a\n    contcat: b", 'parameter "contcat"', '"contact"'),
    ("- skill: send-message", 'parameter "contact" is missing', "`with`"),
    ("- tap: a\n  press: enter", 'both "tap" and "press"', "dash"),
    ("- tap: a\n  tap: b", "given twice", "dash"),
    ("- tap:Send", "a step is a map", "space after the colon"),
    ("- tap: Order #12", "starts a comment", "quotes"),
    ("- tap: #12", "has no value", "quotes"),
    ("- type: {into: a, text: Hi, Bob}", 'unknown key "Bob"', "comma in quotes"),
    ("- type: Hello", "a map is needed", "into, text"),
    ("- tap: {text: ${a}}", "not valid YAML", '"${name}"'),
    ('- tap: {regex: "\\d+"}', "not valid YAML", "single quotes"),
    ('- tap: "\\U99999999"', "not valid YAML", "Remove"),
    ('- tap: "\\ud83d"', "half of a character", "itself"),
    ("\t- tap: a", "not valid YAML", "not tabs"),
    ("- tap:\xa0a", "no-break space", "Retype"),
    ("- tap: a\n\xa0\xa0optional: true", "no-break space", "Retype"),
    ("- tap: a\n```", "not valid YAML", "lines of ```"),
    ("- {goal: a, into: b, schema: {maximum: 1e999}}", "not a JSON Schema", "Correct"),
    ("- tap: a\x1b", "control character", "Delete"),
    ("- tap: !!python/name:len a", "tags are not supported", "quotes"),
    ("- tap: {index: first}", "whole number", "digits"),
    ("- tap: a\n  optional: maybe", "true or false", "two"),
    ("- tap: a\n  timeout: 5000", "ambiguous", "500ms"),
    ("- press: Entr", '"press" cannot be', '"enter"'),
    ("- wait: 5s", "a condition is a map", "elapsed_seconds"),
    ("- wait: {all: []}", "is empty", "at least one"),
    ("- wait: {platform: andriod}", "unknown platform", '"android"'),
    ("- assert: {compare: {value: 1, above: '1,000'}}", "ambiguous", "decimal"),
    ("- branch: {visible: a}", "needs `then` or `else`", "id"),
    ("- goal: ' '", "blank", "Fill"),
    ("- {goal: a, into: b, schema: {type: text}}", "not a JSON Schema", "Correct"),
    ("- {goal: a, into: b, schema: {items: {requierd: [a]}}}", '"requierd"', '"required"'),
    ("- {goal: a, into: b, schema: {items: {$ref: '#/$defs/a'}}}", "leads nowhere", "in full"),
    ("- {goal: a, into: b, schema: {$ref: '#'}}", "leads nowhere", "in full"),
    ("- {goal: a, into: b, schema: {pattern: '('}}", "is not valid", "backslash"),
    ("- tap: a\ninputs: {n: {type: integer, default: two}}", 'cannot be "two"', "whole number"),
    ("- tap: a\nparameters: {a: '${b}'}", "not a variable", "$${"),
    ("- fly: away\nformat: 2", "in format 2", "Upgrade"),
    ("- tap: a\n---\nsteps: []", "second document", "one to a file"),
]


@pytest.mark.parametrize(("steps", "cause", "hint"), MISTAKES, ids=[each[0] for each in MISTAKES])
def test_a_mistake(load, steps, cause, hint):
    with pytest.raises(InputError) as refusal:
        load(f"steps:\n{steps}")
    assert refusal.value.cause.startswith(f"w.yaml:{len(steps.splitlines()) + 1}: ")
    assert cause in refusal.value.cause
    assert hint in refusal.value.hint


def test_a_mistake_in_a_skill_is_placed_in_the_skills_file(load):
    Path("skills/bad.yaml").write_text("parameters: [text]\nsteps:\n- tap: ${txet}")
    with pytest.raises(InputError, match=r'bad\.yaml:3: unknown variable "txet"\nDid you mean "text"'):
        load("steps: [skill: bad]")


def test_a_loop_may_use_what_a_later_step_sets(load):
    steps = "- {id: a, wait: {new: '${v}'}, since: b, on_failure: b}\n- {id: b, read: x, into: v, next: a}"
    assert len(load(f"steps:\n{steps}").steps) == 2


def survives_or_is_refused(attempt):
    try:
        definition = attempt()
    except InputError:
        return
    assert type(definition).parse(json.loads(json.dumps(definition.to_dict()))) == definition


fuzz = settings(max_examples=200, suppress_health_check=list(HealthCheck))
SIGNS = [
    *"{}[]:,-#&*!|>'\"%?\\\t\n\0\ufeff\x85",
    "${",
    "<<: ",
    "&a ",
    "*a",
    "---\n",
    "%YAML 1.3\n---\n",
    "  ",
]


@fuzz
@given(st.sampled_from(EXAMPLES[1:]), st.randoms(use_true_random=False))
def test_no_damage_to_the_text_gives_a_traceback(load, text, random):
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(text))
        text = text[:at] + random.choice(SIGNS) + text[at + random.choice([0, 1, 9]) :]
    survives_or_is_refused(lambda: load(text))


DATA = YAML(typ="safe", pure=True).load(EVERYTHING)
PATHS = list(paths(DATA))
KEYS = st.sampled_from(sorted({path[-1] for path in PATHS if isinstance(path[-1], str)}))
ODD = st.sampled_from(
    [
        "",
        " ",
        "${",
        "${}",
        "${a.b}",
        "-1",
        "9" * 5000,
        "nan",
        "\ud800",
        1e308,
        10**400,
        b"x",
        {1: 2},
        0,
        True,
        None,
    ]
)
VALUES = st.recursive(
    ODD | KEYS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=2),
    max_leaves=3,
)


@settings(fuzz, max_examples=500)
@given(st.sampled_from(PATHS), VALUES | st.sampled_from(PATHS).map(lambda path: holder(DATA, path)))
def test_no_value_in_any_place_gives_a_traceback(home, path, value):
    (home / "skills").mkdir(exist_ok=True)
    (home / "skills" / "send-message.yaml").write_text(SKILL)
    data = copy.deepcopy(DATA)
    holder(data, path)[path[-1]] = value
    survives_or_is_refused(lambda: load_workflow(data, home))
