import re
from dataclasses import fields
from pathlib import Path

import pytest

from tapwright import RuntimeConfig, WorkflowConfig, secret
from tapwright.cli.commands import COMMANDS
from tests.files.examples import ROOT
from tests.scripted_model import ScriptedModel

RUN = ("run", "send.yaml", "--set", "text=Hi")
REPLY = "{wait: {new: {contains: 'Re:'}}, into: reply}"


def test_the_demo_then_runs_and_show(cli, phone):
    assert "no runs yet" in cli("runs").out
    outcome = cli("demo", "--json")
    run = outcome.json
    assert (outcome.status, phone.sent) == (0, [("Bob", "Coffee at five?")])
    assert (run["status"], run["current_step_id"], run["failure_reason"]) == ("completed", None, None)
    assert (run["variables"]["answer"], run["model_calls"]) == ("Re: yes", 0)
    assert [step["step_id"] for step in run["steps"]] == ["step-1", "ask", "reply", "agreed", "picture"]
    assert Path(*run["artifacts"]).read_bytes().startswith(b"\x89PNG")
    assert '✓ tap "Send"' in outcome.err

    assert cli("show", run["run_id"], "--json").json == run
    assert '✓ tap "Send"' in cli("show", run["run_id"]).out
    assert re.search(rf"{run['run_id']} +completed .* practice +ask-bob", cli("runs").out)


def test_runs_lists_the_newest_first(cli):
    Path("home.yaml").write_text("steps: [open: Shop]")
    for key in "abc":
        cli("run", "home.yaml", "--id", key)
    assert [run["run_id"] for run in cli("runs", "--limit", "2", "--json").json["runs"]] == ["c", "b"]


def test_check_tells_a_skill_from_a_workflow(cli, home):
    assert cli("check", "send.yaml", "--json").json == {
        "ok": True,
        "kind": "workflow",
        "name": "send",
        "steps": 2,
    }
    assert 'the skill "send-message" is valid' in cli("check", "skills/send-message.yaml").out
    assert not list(home.iterdir())


def test_a_failure_exits_1_with_its_place(cli, extend):
    extend("{id: lost, tap: Nowhere, timeout: 50ms}")
    outcome = cli(*RUN, "--json")
    assert (outcome.status, outcome.json["status"], outcome.json["current_step_id"]) == (1, "failed", "lost")
    assert outcome.json["failure_reason"].startswith('send.yaml:5: step "lost"')
    assert outcome.json["failure_reason"] in outcome.err


def test_the_same_id_again_runs_nothing(cli, phone, extend):
    assert cli(*RUN, "--id", "monday").status == 0
    with Path("send.yaml").open("a") as file:
        file.write("# a comment is no change\n")
    again = cli(*RUN, "--id", "monday")
    assert again.status == 0
    assert re.search(r"already ended, at [\d: -]+; nothing ran", again.err)

    other_inputs = cli(*RUN, "--set", "times=2", "--id", "monday")
    extend("press: home")
    other_file = cli(*RUN, "--id", "monday")
    assert (other_inputs.status, other_file.status) == (2, 2)
    assert "other inputs" in other_inputs.err
    assert "before it changed" in other_file.err
    assert phone.sent == [("Bob", "Hi")]


@pytest.mark.parametrize(
    ("answer", "exit_status", "status"),
    [
        (["approve", "--resume"], 0, "completed"),
        (["reject", "--resume"], 1, "failed"),
        (["cancel"], 0, "cancelled"),
    ],
)
def test_a_question_exits_3_until_it_is_answered(cli, extend, answer, exit_status, status):
    extend("wait: {approved: Go on?}")
    waiting = cli(*RUN, "--id", "my run")
    assert waiting.status == 3
    assert "tapwright approve 'my run' --resume" in waiting.err
    outcome = cli(*answer, "my run", "--json")
    assert (outcome.status, outcome.json["status"]) == (exit_status, status)


def test_an_action_in_doubt_is_resolved_by_a_person(cli, phone, monkeypatch):
    monkeypatch.setenv("TAPWRIGHT_ACTION_TIMEOUT", "500ms")
    phone.inject("hung_request")
    waiting = cli(*RUN, "--id", "k")
    assert waiting.status == 3
    assert "tapwright resolve k --did-not-happen --resume" in waiting.err
    assert "tapwright resume k" in cli("resolve", "k", "--happened").out
    assert (cli("resume", "k").status, phone.sent) == (0, [])


def test_do(cli, phone):
    plan = {
        "actions": [
            {"do": "open", "text": "Settings"},
            {"do": "set", "target": "Airplane mode", "text": "on"},
        ],
        "done": {"evidence": {"visible": {"text": "Airplane mode", "checked": True}}, "answer": "on"},
    }
    with ScriptedModel([plan, {"done": plan["done"]}]) as model:
        outcome = cli("do", "Turn on airplane mode", "--model", model.url, "--json")
    assert (outcome.status, outcome.json["variables"]) == (0, {"answer": "on"})
    assert outcome.json["model_calls"] == len(model.requests)
    assert phone.settings["Airplane mode"] is True


def test_look_at_a_device_and_at_its_dump(cli, phone):
    Path("screen.xml").write_bytes(phone.dump())
    elements = cli("look", "--json").json["elements"]
    assert elements == cli("look", "--from", "screen.xml", "--json").json["elements"]
    icon = next(each for each in elements if each["label"] == "Messages")
    left, top, right, bottom = icon["bounds"]
    assert {"ref", "role", "value"} <= icon.keys()
    assert re.search(rf"\[{icon['ref']}\].*Messages", cli("look", "--from", "screen.xml").out)
    phone.touch((left + right) // 2, (top + bottom) // 2)
    assert "Bobby" in cli("look").out


@pytest.mark.parametrize("spelling", ["${secret.PIN}", secret("PIN")], ids=["plain", "with the mark"])
def test_an_input_or_a_screen_that_spells_a_secret_stays_text(cli, phone, extend, monkeypatch, spelling):
    monkeypatch.setenv("TAPWRIGHT_SECRET_PIN", "4711")
    extend(
        REPLY,
        "type: {into: Message, text: '${reply} ${secret.PIN}'}",
        "tap: Send",
    )
    outcome = cli("run", "send.yaml", "--set", f"text={spelling}", "--json", "--id", "k")
    assert [text for _, text in phone.sent] == ["${secret.PIN}", "Re: ${secret.PIN} 4711"]
    assert "4711" not in outcome.err


def test_escape_sequences_stay_inert(cli, phone):
    steering = "\x1b]0;title\x07\x9b2J\r\u202e"
    spelt = ascii(steering)[1:-1]
    Path("odd.yaml").write_text(
        f'name: "{spelt}"\ninputs: [a]\nsteps: [{{tap: "{spelt}", id: "\\e[2J", timeout: 50ms}}]'
    )
    Path("bad.yaml").write_text(f'"{spelt}": 1')
    phone.receive("Bob", "\x9b2J\u202e")
    phone.launch("dev.tapwright.messages")
    for words in (
        ["run", "odd.yaml", "--set", f"a={steering}", "--id", "k"],
        ["show", "k"],
        ["show", "k", "--json"],
        ["runs"],
        ["look"],
        ["check", "odd.yaml"],
        ["check", "bad.yaml"],
        ["runs", steering],
    ):
        _, out, err = cli(*words)
        assert "2J" in out + err, words
        assert not re.search("[\x1b\x07\x9b\r\u202e]", out + err), words


def test_the_manual_names_every_command_and_setting():
    manual = (ROOT / "docs" / "cli.md").read_text("utf-8")
    assert [name for name in COMMANDS if f"`{name}" not in manual] == []
    settings = [
        f"TAPWRIGHT_{each.name.upper()}" for each in (*fields(RuntimeConfig), *fields(WorkflowConfig))
    ]
    assert [name for name in settings if f"`{name}`" not in manual] == []
