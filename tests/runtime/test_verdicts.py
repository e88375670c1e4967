"""The verdict and delivery rules, against a phone that misbehaves."""

from dataclasses import replace

import pytest

import tapwright
from tapwright.drivers.practice.driver import PracticeDriver
from tests.flows import QUICK, actions, answered, last_action, open_chat, send, steps

HELLO = steps(open_chat(), send("hello"))


def test_an_action_with_no_expectation_is_reacted_not_achieved(phone):
    phone.open("Messages")
    assert phone.tap("Bob").verdict == "reacted"


def test_a_chat_that_is_already_open_is_not_tapped_and_another_chat_does_not_pass_for_it(phone):
    phone.run(steps(open_chat("Bob")))
    run = phone.run(steps(open_chat("Bob")[1], open_chat("Ann")[1] | {"timeout": 0.1}))
    assert [(each["verdict"], each["delivery"]) for each in actions(run)] == [
        ("achieved", None),
        ("not_achieved", None),
    ]


def test_a_swallowed_send_is_not_achieved_and_is_not_tapped_again(phone, truth):
    truth.inject("swallowed_tap", on="Send")
    run = phone.run(HELLO)
    assert (run.status, last_action(run)["verdict"], truth.sent) == ("failed", "not_achieved", [])


def test_an_older_identical_bubble_and_our_draft_are_not_evidence(phone, truth):
    phone.run(steps(open_chat(), send("hello"), answered()))
    truth.inject("swallowed_tap", on="Send")
    run = phone.run(HELLO)
    assert not run.completed
    assert truth.sent == [("Bob", "hello")]


def test_an_expectation_that_held_before_does_not_confirm_a_send(phone, truth):
    phone.run(steps(open_chat(), send("hello"), answered()))
    truth.inject("swallowed_tap", on="Send")
    assert not phone.run(steps(open_chat(), send("hello", expect={"visible": "hello"}))).completed
    assert phone.run(steps(open_chat(), send("hello", expect={"visible": "hello"}))).completed
    assert len(truth.sent) == 2


def test_the_same_text_sent_twice_on_purpose_is_two_matches(phone, truth):
    run = phone.run(steps(open_chat(), send("hello"), send("hello"), send("hello")))
    assert run.completed
    assert truth.sent == [("Bob", "hello")] * 3


def test_what_surely_was_not_delivered_is_retried_up_to_the_limit(phone, truth):
    truth.inject("not_delivered", on="Send", times=2)
    assert phone.run(HELLO).completed
    truth.inject("not_delivered", on="Send", times=3)
    assert phone.run(HELLO).status == "failed"
    assert truth.sent == [("Bob", "hello")]


def test_a_lost_reply_is_settled_by_evidence_and_never_resent(phone, truth):
    truth.inject("lost_reply", on="Send")
    run = phone.run(HELLO)
    assert (run.status, last_action(run)["delivery"]) == ("completed", "in_doubt")
    assert truth.sent == [("Bob", "hello")]


def test_a_lost_reply_with_nothing_to_check_waits_for_a_person(phone, truth):
    truth.inject("lost_reply", on="Send")
    run = phone.run(steps(open_chat(), {"type": {"into": "Message", "text": "hello"}}, {"tap": "Send"}))
    assert (run.status, run.question["kind"]) == ("waiting", "doubt")
    assert truth.sent == [("Bob", "hello")]


def test_a_lost_reply_to_setting_a_switch_does_not_flip_it_back(phone, truth):
    truth.inject("lost_reply", on="Bluetooth")
    phone.open("Settings")
    phone.set("Bluetooth", "on")
    assert truth.settings["Bluetooth"] is True


def test_a_slow_response_is_waited_for(phone, truth):
    truth.inject("slow_response", on="Send", seconds=0.4)
    assert phone.run(HELLO).completed
    assert truth.sent == [("Bob", "hello")]


@pytest.mark.parametrize(
    ("fault", "options", "status", "words"),
    [
        ("hung_request", {}, "waiting", "was not answered"),
        ("refused_send", {"status": 422}, "failed", "Not sent"),
        ("refused_send", {"status": 503}, "waiting", "503"),
        ("crash", {}, "waiting", "crashed"),
    ],
)
def test_a_send_that_goes_wrong_is_never_a_success(phone, truth, fault, options, status, words):
    truth.inject(fault, on="Send", **options)
    run = phone.run(HELLO)
    assert (run.status, truth.sent) == (status, [])
    assert words in last_action(run)["reason"]


@pytest.mark.parametrize("later", [[], [{"wait": {"new": "never"}, "timeout": "5s", "on_failure": "end"}]])
def test_a_late_failure_overturns_the_verdict(truth, later):
    truth.inject("late_failure", on="Send", seconds=0.4)
    with tapwright.connect("practice", config=replace(QUICK, hold=5)) as phone:
        run = phone.run(steps(open_chat(), send("hello"), later))
    assert (run.status, truth.sent) == ("failed", [])
    assert "Not delivered" in run.failure_reason
    assert [each["verdict"] for each in actions(run) if each["committing"]] == ["not_achieved"]


def test_an_old_failure_and_a_message_about_failing_overturn_nothing(truth):
    truth.inject("late_failure", on="Send", seconds=0.1)
    with tapwright.connect("practice", config=replace(QUICK, hold=0.6)) as phone:
        assert phone.run(HELLO).status == "failed"
        truth.receive("Bob", "My train failed to leave", after=0.3)
        assert phone.run(steps({"open": "Messages"}, send("Not delivered"))).completed


def test_dropped_characters_are_read_back_and_replaced(phone, truth):
    truth.inject("dropped_characters", count=2)
    assert phone.run(HELLO).completed
    assert truth.sent == [("Bob", "hello")]


def test_typing_that_never_takes_fails_before_the_send(phone, truth):
    truth.inject("dropped_characters", times=10)
    run = phone.run(HELLO)
    assert (run.status, truth.sent) == ("failed", [])
    assert 'it shows "ello"' in run.failure_reason


def test_an_unreadable_screen_is_read_again_and_proves_no_absence(phone, truth):
    phone.open("Settings")
    truth.inject("unreadable_dump", times=2)
    assert phone.read("Wi-Fi") == "on"
    truth.inject("unreadable_dump", times=10_000)
    run = phone.run(steps({"wait": {"not_visible": "Wi-Fi"}, "timeout": 0.3}))
    assert run.status == "failed"


def test_a_validation_error_is_a_refusal_unless_it_was_expected(phone, truth):
    form = [{"open": {"app": "Calendar", "restart": True}}, {"tap": "New event", "repeatable": True}]
    run = phone.run(steps(form, {"tap": "Save"}))
    assert (run.status, truth.events) == ("failed", [])
    complaint = next(
        each.label for each in phone.look().elements if "invalid" in each.flags and each.value is None
    )
    assert phone.run(steps(form, {"tap": "Save", "expect": {"visible": complaint}})).completed


def test_each_action_has_its_pictures_before_and_after(phone):
    run = phone.run(HELLO)
    pictures = [(each["before"], each["after"]) for each in actions(run)]
    assert all(before and after and before != after for before, after in pictures)
    assert pictures[2][1] == pictures[3][0]


def test_a_word_that_an_error_happens_to_contain_does_not_foresee_it(phone, truth):
    truth.inject("refused_send", on="Send")
    run = phone.run(steps(open_chat(), send("hello", expect={"new": {"contains": "sent"}})))
    assert (run.status, truth.sent) == ("failed", [])


def test_where_traffic_is_unseen_an_error_is_no_proof_that_nothing_went(phone, truth, monkeypatch):
    monkeypatch.setattr(PracticeDriver, "traffic", lambda _: None)
    truth.inject("popup", on="Send", title="Network error", button="OK")
    assert (phone.run(HELLO).status, len(truth.sent)) == ("waiting", 1)


def test_a_switch_that_springs_back_overturns_the_verdict(truth):
    truth.inject("springs_back", on="Bluetooth", seconds=0.4)
    with tapwright.connect("practice", config=replace(QUICK, hold=2)) as phone:
        run = phone.run(steps({"open": "Settings"}, {"set": {"target": "Bluetooth", "to": "on"}}))
    assert ("sprang back" in run.failure_reason, truth.settings["Bluetooth"]) == (True, False)


def test_a_touch_that_reaches_another_row_is_no_success(phone, truth):
    truth.inject("jump", on="Bob")
    run = phone.run(HELLO)
    assert ('"Anna" opened, not "Bob"' in run.failure_reason, truth.sent) == (True, [])


def test_a_bubble_that_bears_a_name_does_not_pass_for_that_chat(phone, truth):
    truth.receive("Ann", "Bob")
    run = phone.run(steps(open_chat("Ann"), open_chat("Bob")[1], send("hello")))
    assert (run.status, truth.sent) == ("failed", [])
