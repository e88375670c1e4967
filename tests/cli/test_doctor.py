"""`devices` and `doctor`, against simulated phones, a real adb server and a scripted model."""

from pathlib import Path

import pytest

from testbeds.android import SimulatedAndroid
from testbeds.ios import SimulatedWda
from testbeds.servers import free_ports
from tests.scripted_model import Failure, ScriptedModel


@pytest.fixture
def android(phone, monkeypatch):
    monkeypatch.delenv("TAPWRIGHT_DEVICE")
    with SimulatedAndroid(phone) as running:
        for name, value in running.environment.items():
            monkeypatch.setenv(name, value)
        yield running


def by_name(outcome, key="checks"):
    return {each["name"]: each for each in outcome.json[key]}


def test_the_one_attached_phone_is_listed_read_and_used(cli, android, phone, chromium, home):
    assert by_name(cli("devices", "--json"), "devices")[android.device]["state"] == "ok"
    assert android.calls["dump"] == 0
    outcome = cli("doctor", "--json")
    states = {name: each["state"] for name, each in by_name(outcome).items()}
    assert states == {"home": "ok", android.device: "ok", "practice": "ok", "web": "ok", "model": "absent"}
    assert (outcome.status, android.calls["dump"] > 0) == (0, True)
    assert not (home / "devices" / "web").exists()
    assert cli("run", "send.yaml", "--set", "text=hi", "--json").json["device"] == android.device
    assert phone.sent == [("Bob", "hi")]


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        ("unauthorise", "USB debugging"),
        ("hold_by_another_client", "automation"),
    ],
)
def test_each_failure_of_a_phone_names_its_fix(cli, android, spoil, words):
    getattr(android, spoil)()
    outcome = cli("doctor", "--device", android.device)
    assert outcome.status == 2
    assert words in outcome.out


def test_a_phone_that_is_not_plugged_in_is_named(cli, android):
    outcome = cli("doctor", "--device", "android:R58M000")
    assert (outcome.status, "R58M000 is not attached" in outcome.out) == (2, True)


def test_a_phone_that_connects_but_cannot_be_read_is_not_called_ready(cli, phone):
    phone.inject("unreadable_dump", times=100)
    assert by_name(cli("doctor", "--json"))["practice"]["state"] == "failed"


def test_an_iphone_is_read_and_a_missing_agent_is_named(cli, phone):
    with SimulatedWda(phone) as wda:
        assert cli("doctor", "--device", wda.device).status == 0
    outcome = cli("doctor", "--device", f"ios:http://127.0.0.1:{free_ports(1)[0]}")
    assert (outcome.status, "WebDriverAgent" in outcome.out) == (2, True)


@pytest.mark.parametrize(("reply", "state"), [({"ok": True}, "ok"), (Failure(401, "who?"), "failed")])
def test_the_model_is_really_called(cli, reply, state):
    with ScriptedModel([reply]) as model:
        assert by_name(cli("doctor", "--model", model.url, "--json"))["model"]["state"] == state
    assert len(model.requests) == 1


def test_a_bundle_holds_verdicts_and_nothing_private(cli, monkeypatch, home):
    monkeypatch.setenv("TAPWRIGHT_MODEL_KEY", "sk-private")
    cli("run", "send.yaml", "--set", "text=my own words", "--id", "my-own-key")
    address = f"127.0.0.1:{free_ports(1)[0]}"
    with ScriptedModel([Failure(401, "bad key sk-private")]) as model:
        cli("doctor", "--device", f"ios:http://{address}", "--model", model.url, "--bundle", "bundle.json")
    bundle = Path("bundle.json").read_text()
    assert all(words in bundle for words in ('"achieved"', '"playwright"', "WebDriverAgent"))
    assert not [
        each for each in ("my own", "my-own", "Bob", "sk-private", "127.0.0.1", str(home)) if each in bundle
    ]
