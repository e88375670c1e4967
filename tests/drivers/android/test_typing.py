import random
import string
import subprocess

import pytest

from tapwright.core.errors import DeviceError, Unsupported
from tests.drivers.android.harness import on_plain, on_server

AWKWARD = [
    "#tag ~ 100%s %%s % s%",
    'it\'s "$HOME" `id` $(id) \\n; a&b|c <d> *?!',
    "-n",
    "x" * 199 + "%s" * 30,
]


def test_text_arrives_exactly_through_a_real_shell(chat):
    chance, characters = random.Random(3), string.punctuation + "s%s% ab"
    for text in [*AWKWARD, *("".join(chance.choices(characters, k=12)) for _ in range(4)), ""]:
        chat.type(chat.field, text)
        assert chat.field.value == text


@on_server
def test_any_unicode_reads_back_in_the_field_and_in_the_bubble(android, phone):
    text = "Café 你好 مرحبا 👩‍👩‍👧 🎉"
    phone.open("Messages")
    phone.tap("Bob")
    phone.type("Message", text)
    phone.tap("Send", expect={"new": text})
    assert android.phone.sent == [("Bob", text)]


@on_server
def test_a_line_break_submits_nothing(android, chat):
    chat.type(chat.field, "one\ntwo")
    assert (chat.field.value, android.phone.sent) == ("one\ntwo", [])


@on_plain
def test_what_plain_adb_cannot_type_is_refused_before_any_touch(android, chat):
    before = android.calls["tap"]
    for text in ("café", "one\ntwo", "a\tb", "nul\0"):
        with pytest.raises(Unsupported, match="server on the phone") as raised:
            chat.type(chat.field, text)
        assert text not in str(raised.value)
    assert (android.calls["tap"], chat.field.value) == (before, "")


@on_server
def test_what_is_no_text_or_no_field_is_refused(chat):
    with pytest.raises(Unsupported, match="Unicode"):
        chat.type(chat.field, "half \ud83d")
    with pytest.raises(Unsupported, match="no text"):
        chat.type(chat.find("Send"), "Hi")


@on_server
def test_a_field_that_refuses_to_be_set_is_typed_into(android, chat):
    android.resident.sets_text = False
    chat.type(chat.field, "first")
    chat.type(chat.field, "second")
    assert chat.field.value == "second"


def test_a_hint_is_not_a_value(chat):
    assert (chat.field.hint, chat.field.value) == ("Message", "")


@on_plain
def test_where_the_dump_gives_no_hints_a_field_answers_to_what_it_shows(android, chat):
    android.handset.change(hints=False)
    chat.type(chat.find("Message"), "draft")
    assert chat.field.value == "draft"
    assert not chat.all("draft")


def test_dropped_characters_are_typed_again(android, phone):
    phone.open("Messages")
    phone.tap("Bob")
    android.phone.inject("dropped_characters", count=2)
    phone.type("Message", "Hello")
    phone.tap("Send")
    assert android.phone.sent == [("Bob", "Hello")]


def test_a_keyboard_that_was_down_stays_down_and_the_screen_stays(android, chat):
    chat.type(chat.field, "Hi")
    assert android.handset.keyboard is None
    assert "focused" in chat.field.flags


def test_a_keyboard_that_was_up_stays_up(android, chat):
    chat.tap(chat.field)
    chat.type(chat.field, "Hi")
    assert chat.roles("keyboard")
    assert android.calls["key"] == 0


@on_plain
def test_back_is_not_pressed_when_no_keyboard_came_up(android, chat):
    chat.type(chat.field, "")  # after which it has the focus, and is typed into with no touch
    keys = android.calls["key"]
    chat.type(chat.field, "Hi")
    assert (android.calls["key"], chat.field.value) == (keys, "Hi")


@on_plain
def test_no_key_is_sent_to_a_field_that_did_not_take_the_focus(android, chat, monkeypatch):
    monkeypatch.setattr("tapwright.drivers.android.keystrokes.FOCUS_TIMEOUT", 0)
    field = chat.field
    chat.press("back")
    chat.press("home")
    with pytest.raises(DeviceError, match="focus"):
        chat.type(field, "Hi")
    assert android.calls["type"] == 0


def test_a_secret_is_in_no_argument_of_a_process_and_in_no_error(android, chat, monkeypatch):
    started, start = [], subprocess.Popen.__init__
    monkeypatch.setattr(
        subprocess.Popen, "__init__", lambda *args, **kw: (started.append(args[1]), start(*args, **kw))[1]
    )
    android.phone.inject("lost_reply", on="Message")
    with pytest.raises(DeviceError) as raised:
        chat.type(chat.field, "hunter2")
    assert chat.field.value == "hunter2"
    assert "hunter2" not in f"{started} {raised.value} {raised.value.__cause__}"


@on_server
def test_neither_text_nor_token_passes_through_the_phones_shell(android, chat):
    chat.type(chat.field, "hunter2")
    assert not [each for each in android.scripts if "hunter2" in each or android.resident.token in each]
