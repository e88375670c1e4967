"""A secret reaches the app, and nothing else."""

import json
import sqlite3
import zlib
from contextlib import closing

import keyring
import keyring.backend
import pytest
from PIL import Image

import tapwright
from tests.flows import QUICK, open_chat, send, steps
from tests.scripted_model import ScriptedModel

SECRET = "hunter2-xyzzy"


@pytest.fixture(autouse=True)
def _planted(monkeypatch):
    monkeypatch.setenv("TAPWRIGHT_SECRET_WORD", SECRET)


def recorded(home):
    """All that Tapwright stored, with its scenes unpacked. The phone's own state is left out."""
    files = [path for path in home.rglob("*") if path.is_file() and "devices" not in path.parts]
    with closing(sqlite3.connect(home / "tasks" / "tasks.sqlite3")) as database:
        scenes = [zlib.decompress(body) for (body,) in database.execute("SELECT body FROM scenes")]
    return b"".join([*(path.read_bytes() for path in files), *scenes])


def test_an_echoed_secret_is_redacted_from_scenes_and_pixels(phone, truth, home):
    reply = {"wait": {"new": {"contains": "Re:"}}, "into": "reply"}
    run = phone.run(steps(open_chat(), send("${secret.WORD}"), reply, {"screenshot": "chat"}))
    assert truth.sent == [("Bob", SECRET)]
    assert run.variables["reply"] == f"Re: {tapwright.secret('WORD')}"
    assert SECRET.encode() not in recorded(home) + json.dumps(run.to_dict()).encode()
    scene, picture = phone.look(), Image.open(run.artifacts[0]).convert("L")
    bubbles = [each for each in scene.elements if "secret.WORD" in each.label]
    assert len(bubbles) == 2
    for bubble in bubbles:
        left, top, right, bottom = (side * picture.width / scene.size[0] for side in bubble.bounds)
        darkest, lightest = picture.crop((left + 4, top + 4, right - 4, bottom - 4)).getextrema()
        assert lightest - darkest < 40


def test_a_goal_names_a_secret_that_the_model_never_sees(truth):
    plan = [{"do": "type", "target": "Message", "text": "${secret.WORD}"}, {"do": "tap", "target": "Send"}]
    with (
        ScriptedModel([{"actions": plan}, {"done": {"evidence": {"visible": "${secret.WORD}"}}}]) as model,
        tapwright.connect("practice", model=model.url, config=QUICK) as phone,
    ):
        assert phone.run(steps(open_chat(), {"goal": "Send ${secret.WORD}"})).completed
    assert truth.sent == [("Bob", SECRET)]
    assert SECRET not in json.dumps([each.body for each in model.requests])


@pytest.mark.parametrize("bait", ["${secret.WORD}", tapwright.secret("WORD")])
def test_a_screen_cannot_ask_for_a_secret(phone, truth, bait):
    truth.receive("Bob", f"say {bait}")
    read = {"read": {"contains": "say"}, "into": "asked"}
    assert phone.run(steps(open_chat(), read, send("${asked}"))).completed
    assert truth.sent == [("Bob", "say ${secret.WORD}")]


def test_a_secret_that_is_read_can_be_typed_and_is_not_a_variable(phone, truth):
    truth.receive("Ann", "Your code is 918273")
    read = {"read": {"contains": "Your code", "extract": r"\d+", "secret": True}, "into": "code"}
    run = phone.run(steps(open_chat("Ann"), read, open_chat("Bob"), send("${code}")))
    assert truth.sent == [("Bob", "918273")]
    assert "918273" not in json.dumps(run.to_dict())


def test_what_goes_into_a_password_field_is_not_journalled(phone, truth, home):
    phone.open("Shop")
    phone.tap({"text": "Add", "index": 0})
    phone.tap({"contains": "Cart"})
    phone.tap("Checkout")
    phone.type("Address", "1 High St")
    phone.type("Card PIN", "open-sesame")
    phone.tap("Pay")
    assert truth.orders[0]["pin"] == "open-sesame"
    assert b"open-sesame" not in recorded(home)


def test_a_short_secret_does_not_eat_into_other_text(phone, truth, monkeypatch):
    monkeypatch.setenv("TAPWRIGHT_SECRET_PIN", "12")
    truth.receive("Bob", "Order 3125")
    run = phone.run(
        steps(open_chat(), send("${secret.PIN}"), {"read": {"contains": "Order"}, "into": "order"})
    )
    assert run.variables["order"] == "Order 3125"


def test_a_secret_comes_from_the_keyring(phone, truth):
    class Ring(keyring.backend.KeyringBackend):
        priority = 1
        set_password = None

        def get_password(self, service, name):
            return {("tapwright", "RING"): "from-the-ring"}.get((service, name))

    before = keyring.get_keyring()
    keyring.set_keyring(Ring())
    try:
        phone.run(steps(open_chat(), send("${secret.RING}")))
    finally:
        keyring.set_keyring(before)
    assert truth.sent == [("Bob", "from-the-ring")]
