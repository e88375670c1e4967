"""Files as people and their editors save them."""

import json
import sys

import pytest

from tapwright import InputError
from tapwright.core.answers import misfit
from tapwright.workflow.models import WorkflowDefinition
from tests.files.examples import EVERYTHING

ANY_SCRIPT = "Grüße 你好 مرحبا नमस्ते 👩‍👩‍👧"
TYPING = "steps:\n  - type:\n      into: Message\n      text: {}\n"


@pytest.mark.parametrize(
    "text",
    ["007", "No", "17:00", "1e3", "null", "~", "True", "1.10", "0x1F", "1_000", "2024-01-02", "+44", "C#"],
)
def test_text_stays_as_typed(load, text):
    stored = load(TYPING.format(text)).to_dict()
    assert WorkflowDefinition.parse(json.loads(json.dumps(stored))).steps[0].action.type.text == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_any_unicode_encoding_and_line_ending(load, encoding, newline):
    def saved(text):
        return text.replace("\n", newline).encode(encoding)

    text = TYPING.format(f"|-\n        {ANY_SCRIPT}\n        two")
    assert load(saved(text)).steps[0].action.type.text == f"{ANY_SCRIPT}\ntwo"
    with pytest.raises(InputError, match=r"^w\.yaml:7: unknown key"):
        load(saved(text + "  - tapp: Send\n"))


@pytest.mark.parametrize("style", [{}, {"indent": "\t"}, {"separators": (",", ":"), "ensure_ascii": False}])
def test_json(load, style):
    written = {"$schema": "workflow.schema.json", "steps": [{"tap": ANY_SCRIPT, "optional": True}]}
    action = load(json.dumps(written, **style)).steps[0].action
    assert (action.tap.text, action.optional) == (ANY_SCRIPT, True)


def test_anchors_and_merges(load):
    steps = load(
        "steps: [&a {tap: A, timeout: 1s}, &b {tap: B, optional: true}, {<<: [*a, *b], tap: C}]"
    ).steps
    assert steps[2].action.to_dict() == {"tap": {"text": "C"}, "timeout": 1, "optional": True}


def test_a_schema_has_numbers_where_it_needs_them(load):
    schema = next(step.answer_schema for step in load(EVERYTHING).steps if step.kind == "goal")
    assert misfit({"number": 1, "note": None, "code": "12"}, schema) is None
    assert "minimum" in misfit({"number": 0}, schema)
    assert "not one of ['007', '12']" in misfit({"number": 1, "code": "7"}, schema)


def test_a_schemas_pattern_keeps_case_and_cannot_run_away():
    assert "does not match" in misfit("abc", {"pattern": "^[A-Z]+$"})
    with pytest.raises(InputError, match="takes too long"):
        misfit("a" * 80 + "!", {"pattern": "^(a|aa)+$"})


def test_the_skill_beside_a_workflow_wins_over_the_one_at_home(load, home):
    (home / "skills").mkdir()
    for name in ("send-message", "go-home"):
        (home / "skills" / f"{name}.yml").write_text("steps: [press: home]")
    skills = load("steps:\n- skill: go-home\n- {skill: send-message, with: {contact: a, text: b}}").skills
    assert {name: len(skill.steps) for name, skill in skills.items()} == {"go-home": 1, "send-message": 3}


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))
CHAIN = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(500))


@pytest.mark.parametrize(
    ("content", "why"),
    [
        pytest.param("#" * 1_000_001, "larger than 1,000,000 bytes", id="huge"),
        pytest.param("steps: " + "[" * 100_000, "nested more than 40 deep", id="deep"),
        pytest.param(CHAIN, "nested more than 40 deep", id="deep by aliases"),
        pytest.param(BOMB, "too large once its aliases are written out", id="alias bomb"),
        pytest.param("steps: &a [*a]", "unknown alias", id="cycle"),
        pytest.param("steps:\n- tap: Café".encode("cp1252"), ":2: this is not UTF-8", id="code page"),
    ],
)
def test_a_file_beyond_the_limits_is_refused(load, content, why):
    with pytest.raises(InputError, match=why):
        load(content)


def long_workflow(count):
    steps = (
        f"- {{id: s{n}, read: a, into: v{n + 1}, extract: '${{v{n}}}', next: end}}\n" for n in range(count)
    )
    return "inputs: [v0]\nsteps:\n" + "".join(steps)


def test_2000_steps_are_accepted(load):
    assert load(long_workflow(2000)).places["s1999"] == "w.yaml:2002"


def long_skill(count):
    return "parameters: [a]\nsteps:\n" + "".join(f"- {{read: a, into: v{n}}}\n" for n in range(count))


@pytest.mark.parametrize("write", [long_workflow, long_skill])
def test_the_work_grows_in_step_with_the_file(load, write):
    def calls(count):
        events = []
        sys.setprofile(lambda *_: events.append(None))
        try:
            load(write(count))
        finally:
            sys.setprofile(None)
        return len(events)

    load(write(1))  # builds the validators
    assert calls(200) < 4.1 * calls(50)
