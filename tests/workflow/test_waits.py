"""What a wait counts as new."""

import time

from tests.flows import open_chat, send, steps

REPLY = {"wait": {"new": {"contains": "Re:"}}, "into": "reply", "timeout": "3s"}


def test_yesterdays_reply_does_not_count_however_full_the_chat(phone, truth):
    for n in range(12):
        run = phone.run(steps(open_chat(), send(f"note {n % 3}"), REPLY))
        assert run.variables["reply"] == f"Re: note {n % 3}"


def test_opening_a_chat_does_not_make_its_history_new(phone, truth):
    truth.receive("Bob", "Re: old")
    assert phone.run(steps({"open": "Messages"}, {"tap": "Bob"}, REPLY | {"timeout": 0.3})).status == "failed"


def test_what_we_sent_is_skipped(phone):
    run = phone.run(steps(open_chat(), send("Re: lunch"), REPLY))
    assert run.variables["reply"] == "Re: Re: lunch"


def test_a_reply_that_came_before_the_wait_began_counts(phone):
    later = [{"wait": {"elapsed_seconds": 0.5}}, {"type": {"into": "Message", "text": "draft"}}]
    run = phone.run(steps(open_chat(), send("there?", id="ask"), later, REPLY | {"since": "ask"}))
    assert run.variables["reply"] == "Re: yes"


def test_by_default_it_counts_from_the_last_action(phone):
    later = [{"wait": {"elapsed_seconds": 0.5}}, {"type": {"into": "Message", "text": "draft"}}]
    assert phone.run(steps(open_chat(), send("there?"), later, REPLY | {"timeout": 0.2})).status == "failed"


def test_two_waits_take_two_messages(phone, truth):
    phone.run(steps(open_chat()))
    for text in ("Re: one", "Re: two"):
        truth.receive("Bob", text, after=0.3)
    run = phone.run(steps(REPLY | {"into": "first"}, REPLY | {"into": "second"}))
    assert (run.variables["first"], run.variables["second"]) == ("Re: one", "Re: two")


def test_a_loop_misses_none_of_a_burst(phone, truth):
    phone.run(steps(open_chat()))
    burst = ["Q 1", "Q 2", "Q 2", "Q 3", "Q 4", "Q 5"]
    for n, text in enumerate(burst):
        truth.receive("Bob", text, after=0.3 + 0.1 * (n > 3))
    typing, tap = send("A to ${question}")
    wait = {
        "id": "top",
        "wait": {"new": {"regex": r"Q \d"}},
        "into": "question",
        "timeout": 1,
        "on_failure": "end",
    }
    assert phone.run(steps(wait, typing, tap | {"next": "top"})).completed
    assert truth.sent == [("Bob", f"A to {text}") for text in burst]


def test_one_contacts_leftovers_are_not_anothers_reply(phone, truth, home):
    truth.receive("Bob", "Re: extra", after=0.25)
    ask = [
        {"id": "top", "tap": "${who}", "repeatable": True},
        *send("hi ${who}"),
        REPLY,
        {"tap": "Back", "repeatable": True},
    ]
    turn = [
        {"branch": {"world_variable_equals": {"name": "who", "value": "Bob"}}, "else": "end"},
        {"read": "Ann", "into": "who", "next": "top"},
    ]
    settle = {"wait": {"elapsed_seconds": 0.5}}
    flow = steps({"open": "Messages"}, ask[:3], settle, ask[3:], turn, inputs={"who": "Bob"})
    assert phone.run(flow).variables["reply"] == "Re: hi Ann"


def test_elapsed_seconds_counts_from_the_last_action_and_from_each_turn_of_a_loop(phone):
    began = time.time()
    run = phone.run(
        steps({"open": "Shop"}, {"id": "top", "wait": {"elapsed_seconds": 0.2}, "next": "top"}, max_visits=3)
    )
    assert [step["success"] for step in run.steps] == [True, True, True, True, False]
    assert time.time() - began >= 0.6
