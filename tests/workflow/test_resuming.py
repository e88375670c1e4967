"""Runs that stop half way: killed, waiting for a person, or cancelled."""

import json
import subprocess
import sys
import threading
import time

import pytest

import tapwright
from testbeds.servers import wait_until
from tests.flows import QUICK, open_chat, send, steps

HELLO = steps(open_chat(), send("hello"), send("bye"))
BLIND = steps(open_chat(), {"type": {"into": "Message", "text": "hello"}}, {"tap": "Send"})

# Kills its own process just before, or just after, the phone is touched for the nth time.
KILLED = """
import json, os, signal, sys, tapwright
from tapwright.drivers.practice.driver import PracticeDriver

flow, when, left = json.loads(sys.argv[1]), sys.argv[2], int(sys.argv[3])
tap = PracticeDriver.tap

def fatal(*arguments, **options):
    global left
    left -= 1
    if left or when == "after":
        tap(*arguments, **options)
    if not left:
        os.kill(os.getpid(), signal.SIGKILL)

PracticeDriver.tap = fatal
tapwright.connect("practice").run(flow, run_id="job")
"""


def kill(flow, when, tap):
    assert subprocess.run([sys.executable, "-c", KILLED, json.dumps(flow), when, str(tap)]).returncode == -9


@pytest.mark.parametrize(("when", "tap"), [("before", 1), ("after", 1), ("after", 2), ("after", 3)])
def test_a_killed_run_goes_on_and_sends_nothing_twice(phone, truth, when, tap):
    kill(HELLO, when, tap)
    assert phone.workspace.show("job").status == "pending"
    assert phone.resume("job").completed
    assert truth.sent == [("Bob", "hello"), ("Bob", "bye")]


def test_a_kill_inside_a_skill_repeats_none_of_its_actions_even_once_its_file_is_gone(phone, truth, home):
    (home / "skills").mkdir()
    (home / "skills" / "greet.yaml").write_text(json.dumps(HELLO))
    kill(steps({"skill": "greet"}), "after", 3)
    (home / "skills" / "greet.yaml").unlink()
    assert phone.resume("job").completed
    assert truth.sent == [("Bob", "hello"), ("Bob", "bye")]


@pytest.mark.parametrize(("flow", "when"), [(HELLO, "before"), (BLIND, "before"), (BLIND, "after")])
def test_without_evidence_only_a_person_can_say(phone, truth, flow, when):
    kill(flow, when, 2)
    for _ in range(2):
        assert phone.resume("job").status == "waiting"
    phone.workspace.resolve("job", happened=when == "after")
    assert phone.resume("job").completed
    assert truth.sent.count(("Bob", "hello")) == 1


def test_the_same_words_in_another_chat_are_not_evidence(phone, truth):
    truth.receive("Ann", "hello")
    kill(HELLO, "before", 2)
    phone.run(steps(open_chat("Ann")))
    assert phone.resume("job").status == "waiting"


def test_unattended_fails_saying_what_is_in_doubt(phone, truth):
    truth.inject("hung_request", on="Send")
    run = phone.run(HELLO, unattended=True)
    assert run.status == "failed"
    assert 'tap "Send"' in run.failure_reason


@pytest.mark.parametrize(("answer", "status", "sent"), [("approve", "completed", 1), ("reject", "failed", 0)])
def test_an_approval_shows_what_will_be_done(phone, truth, answer, status, sent):
    run = phone.run(steps(open_chat(), send("hello", approve=True)))
    assert (run.status, truth.sent) == ("waiting", [])
    assert all(words in run.question["text"] for words in ("Send", "Bob", "hello"))
    getattr(phone.workspace, answer)(run.run_id)
    assert (phone.resume(run.run_id).status, len(truth.sent)) == (status, sent)


def test_an_approval_is_void_once_the_screen_has_changed(phone, truth):
    run = phone.run(steps(open_chat(), send("hello", approve=True)))
    phone.workspace.approve(run.run_id)
    truth.type("something else")
    assert (phone.resume(run.run_id).status, truth.sent) == ("waiting", [])


@pytest.mark.parametrize(("answer", "sent"), [("approve", 1), ("reject", 0)])
def test_a_branch_can_ask(phone, truth, answer, sent):
    run = phone.run(steps({"branch": {"approved": "Greet Bob?"}, "else": "end"}, open_chat(), send("hello")))
    getattr(phone.workspace, answer)(run.run_id)
    assert (phone.resume(run.run_id).status, len(truth.sent)) == ("completed", sent)


def test_a_waiting_run_keeps_its_device_until_it_is_cancelled(truth):
    flow = steps({"wait": {"approved": "Go?"}}) | {
        "finally": [{"open": "Settings"}, {"set": {"target": "Wi-Fi", "to": "off"}}]
    }
    with tapwright.connect("practice", config=QUICK) as phone:
        run = phone.run(flow)
        with pytest.raises(tapwright.SetupError, match=run.run_id):
            phone.open("Shop")
        assert phone.look().readable
    assert tapwright.cancel(run.run_id).status == "cancelled"
    assert truth.settings["Wi-Fi"] is False


def test_a_live_run_holds_its_device_and_is_cancelled_before_its_next_action(phone, truth):
    flow = steps(open_chat(), {"id": "hold", "wait": {"new": "never"}, "on_failure": "step-4"}, send("hello"))
    running = threading.Thread(target=phone.run, args=(flow,), kwargs={"run_id": "job"})
    running.start()
    workspace = tapwright.Workspace()
    wait_until(lambda: [run.current_step_id for run in workspace.runs()] == ["hold"], "the wait")
    assert workspace.show("job").status == "running"
    with tapwright.connect("practice") as second, pytest.raises(tapwright.SetupError, match="in use"):
        second.open("Shop")
    tapwright.cancel("job")
    running.join()
    assert (workspace.show("job").status, truth.sent) == ("cancelled", [])


def test_a_wait_keeps_its_deadline_and_what_arrived_while_the_process_was_down(truth):
    def interrupt(event):
        if "waiting for" in event.text:
            raise KeyboardInterrupt

    flow = steps(open_chat(), send("hello"), {"wait": {"new": "${text}"}, "timeout": 0.5}, inputs=["text"])
    for text, status in (("Re: hello", "completed"), ("later", "failed")):
        with (
            tapwright.connect("practice", config=QUICK, on_event=interrupt) as phone,
            pytest.raises(KeyboardInterrupt),
        ):
            phone.run(flow, {"text": text}, run_id=text)
        time.sleep(0.6)
        with tapwright.connect("practice", config=QUICK) as phone:
            truth.receive("Bob", text, after=0.45)
            assert phone.resume(text).status == status
