"""Bad input and missing set-up: exit 2 and a remedy, before the device is touched."""

from pathlib import Path

import pytest

from tapwright.drivers import registry

RUN = ("run", "send.yaml", "--set", "text=Hi")


@pytest.fixture
def refused(cli, home):
    def refusal(*words):
        outcome = cli(*words, "--json")
        error = outcome.json["error"]
        assert (outcome.status, outcome.err) == (2, f"{error['cause']}\n{error['hint']}\n")
        assert error["code"] in ("bad_input", "setup")
        assert not (home / "devices").exists()
        assert cli("runs", "--json").json == {"runs": []}
        return outcome.err

    return refusal


@pytest.mark.parametrize(
    ("step", "unknown", "right"),
    [
        ("tapp: Send", 'key "tapp"', "tap"),
        ("{tap: Send, on_failure: sned}", 'step "sned"', "send"),
        ("skill: send-mesage", 'skill "send-mesage"', "send-message"),
        ("wait: {visble: Send}", 'condition "visble"', "visible"),
        ("tap: ${txet}", 'variable "txet"', "text"),
        ("{skill: send-message, with: {contcat: a, text: b}}", 'parameter "contcat"', "contact"),
    ],
)
def test_an_unknown_name_in_the_last_step(refused, extend, step, unknown, right):
    extend(step)
    message = refused(*RUN)
    assert message.startswith("send.yaml:5: ")
    assert message.endswith(f'unknown {unknown}\nDid you mean "{right}"?\n')
    assert refused("check", "send.yaml") == message


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["rnu"], 'Did you mean "run"?'),
        (["run"], "tapwright run --help"),
        ([*RUN, "--unatended"], "--unatended"),
        (["runs", "--limit", "-1"], "above 0"),
        (["run", "nothing.yaml"], "cannot read nothing.yaml"),
        (["check", "skills"], "cannot read skills"),
        (["run", "skills/send-message.yaml"], "a skill is run from a `skill` step"),
        (["run", "send.yaml"], '"text" (What to say) is missing\nGive it with --set text=...'),
        ([*RUN, "--set", "tims=2"], 'Did you mean "times"?'),
        ([*RUN, "--set", "times=two"], "whole number"),
        ([*RUN, "--set", "times=${two}"], "whole number"),
        ([*RUN, "--set", "times"], "NAME=VALUE"),
        ([*RUN, "--set", "text=again"], "twice"),
        ([*RUN, "--set", "times=\udcff"], "UTF-8"),
        ([*RUN, "--id", ""], "printable"),
        ([*RUN, "--device", "practise"], 'Did you mean "practice"?'),
        (["do", " "], "the goal is empty"),
        (["do", "Turn on Wi-Fi"], "--model or set TAPWRIGHT_MODEL"),
        (["do", "Turn on Wi-Fi", "--model", "anthropic:any"], "ANTHROPIC_API_KEY"),
        (["look", "--from", "send.yaml"], "send.yaml: "),
        *(([command, "nope"], "`tapwright runs`") for command in ("show", "resume", "cancel", "approve")),
    ],
    ids=ascii,
)
def test_a_bad_command(refused, words, said):
    assert said in refused(*words)


def test_a_missing_device_lists_the_choices(refused, monkeypatch):
    monkeypatch.delenv("TAPWRIGHT_DEVICE")
    # Only the drivers that look for no phone, so that one plugged into this machine is left alone.
    monkeypatch.setattr(registry, "_drivers", {kind: registry._drivers[kind] for kind in ("practice", "web")})
    assert "--device: practice, web" in refused(*RUN)


def test_a_missing_secret(refused, extend):
    extend("type: {into: Message, text: '${secret.PIN}'}")
    assert "Set TAPWRIGHT_SECRET_PIN" in refused(*RUN)


def test_a_missing_model_for_a_later_step(refused, extend):
    extend("goal: Turn on Wi-Fi")
    assert "--model" in refused(*RUN)


def test_a_bad_setting(refused, monkeypatch):
    monkeypatch.setenv("TAPWRIGHT_ACTION_TIMEOUT", "10")
    assert refused(*RUN).startswith('TAPWRIGHT_ACTION_TIMEOUT: the duration "10" is ambiguous')


def test_a_home_that_cannot_be_made(cli, monkeypatch):
    monkeypatch.setenv("TAPWRIGHT_HOME", str(Path("send.yaml/home").absolute()))
    outcome = cli("demo")
    assert (outcome.status, outcome.out) == (2, "")
    assert "TAPWRIGHT_HOME" in outcome.err
