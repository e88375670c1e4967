"""The three roles, over real HTTP to a scripted model, judged by the practice phone's truth."""

import itertools
import json
import os
from contextlib import contextmanager
from dataclasses import replace

import pytest

import tapwright
from tapwright import CollaborationConfig
from tapwright.agents.collab_runner import CollaborativeTaskRunner
from tapwright.agents.models import Observation, ReflectionAction, ReflectionOutcome, VerificationVerdict
from tapwright.agents.observer import Observer
from tapwright.agents.reflector import Reflector
from tapwright.agents.verifier import Verifier
from tapwright.core.models import Task, Verdict
from tapwright.drivers.device import Device
from tapwright.drivers.registry import open_driver
from tapwright.runtime.executor import Executor
from tapwright.runtime.planner import Planner
from tapwright.runtime.task import TaskRunner
from tapwright.semantic.llm_client import LLMClient
from tapwright.semantic.scene import SemanticScene
from tapwright.storage.journal import Journal
from tapwright.world.state import WorldState
from tests.flows import QUICK, actions, answered, open_chat, send, steps
from tests.runtime.test_goals import DONE, SEND, TO_BOB, TYPE
from tests.scripted_model import Failure, ScriptedModel

OUTSIDE = dict(os.environ)  # before the fixtures take the keys away
HELLO = steps(open_chat(), send("hello"))
NOT_NOW = {"action": {"do": "tap", "target": "Not now", "commits": False}}
ENTER = {"action": {"do": "press", "text": "enter", "commits": True}}
REPLAN = {"replan": True}


@contextmanager
def team(*replies, then=None, on_event=lambda _: None, **settings):
    script = itertools.chain(replies, itertools.repeat(then) if then else ())
    collaboration = CollaborationConfig(collaborate=True, **settings)
    with (
        ScriptedModel(script) as model,
        tapwright.connect(
            "practice", model=model.url, config=QUICK, collaboration=collaboration, on_event=on_event
        ) as phone,
    ):
        yield phone, model


def roles(model):
    return [each.body["messages"][0]["content"].split(".")[0].split()[-1] for each in model.requests]


def claim(evidence, verdict="achieved"):
    return {"verdict": verdict, "evidence": {"new": evidence}}


def runners(home, name, url, observer=None, **settings):
    executor = Executor(Device(name, open_driver(name, home)), Journal(home), replace(QUICK, captures=False))
    tasks, client = TaskRunner(Planner(LLMClient(url)), executor), LLMClient(url)
    observer = observer or Observer(executor.journal.timeline)
    config = CollaborationConfig(**settings)
    return tasks, CollaborativeTaskRunner(tasks, observer, Verifier(client), Reflector(client), config)


def test_when_off_it_makes_the_same_calls_and_steps_as_the_plain_runner(home):
    lost = {"do": "tap", "target": "Nobody", "commits": False}
    seen = []
    for which in (0, 1):
        with ScriptedModel([{"actions": [*TO_BOB, lost]}, {"actions": [TYPE, SEND], "done": DONE}]) as model:
            runner = runners(home, f"practice:{which}", model.url)[which]
            task = runner.run(Task("Say hello to Bob"))
        journal = runner.executor.journal
        assert (task.status, journal.handoffs.of_run(task.id)) == ("completed", [])
        prompts = [
            [line for line in each.splitlines() if not line.startswith("Now:")] for each in model.prompts
        ]
        seen.append((prompts, [(each.summary, each.verdict) for each in journal.timeline.of_task(task.id)]))
    assert seen[0] == seen[1]


def test_the_roles_work_with_no_semantic_scene_and_no_world(home, truth):
    truth.inject("popup", on="Send")
    plan = {"actions": [*TO_BOB, TYPE, SEND], "done": DONE}
    with ScriptedModel([plan, {"verdict": "unknown", "dismiss": "Not now"}]) as model:
        _, runner = runners(home, "practice", model.url, Observer(semantic=False), collaborate=True)
        assert runner.run(Task("Say hello to Bob")).status == "completed"
    assert truth.sent == [("Bob", "hello")]


def test_a_healthy_run_costs_no_call_and_its_handoffs_are_recorded():
    with team() as (phone, _):
        run = phone.run(HELLO)
    assert (run.status, run.model_calls) == ("completed", 0)
    observation, verdict = actions(run)[-1]["handoffs"]
    assert (observation["semantic"]["kind"], observation["world"]["screen"]) == ("chat", "Bob")
    assert (verdict["verdict"], verdict["by_model"]) == ("achieved", False)


def test_each_handoff_survives_json(phone):
    phone.open("Settings")
    scene = phone.look()
    for handoff in (
        Observation(scene),
        Observation(scene, SemanticScene.of(scene), WorldState("app", "title", {"a": "1"}, {"read": ["x"]})),
        VerificationVerdict(Verdict.UNKNOWN, "why", True, dismiss={"tap": "Close"}),
        ReflectionOutcome("why", ReflectionAction({"press": "enter"}, stands_in=True)),
        ReflectionOutcome("why"),
    ):
        assert type(handoff).from_dict(json.loads(json.dumps(handoff.to_dict()))) == handoff


def test_the_model_confirms_a_send_whose_expectation_was_wrong_by_citing_its_bubble(truth):
    with team(claim("hello")) as (phone, model):
        run = phone.run(steps(open_chat(), send("hello", expect={"visible": "Delivered"})))
    assert (run.status, actions(run)[-1]["judged_by"], truth.sent) == (
        "completed",
        "model",
        [("Bob", "hello")],
    )
    assert '+ row "hello"' in model.prompts[0] or '+ text "hello"' in model.prompts[0]


@pytest.mark.parametrize(
    "reply",
    [
        claim("Back in town this week"),
        claim("Enjoying this app?"),
        claim("Nothing of the kind"),
        {"verdict": "achieved", "evidence": {"not_visible": "Send"}},
        claim("Enjoying this app?", "not_achieved"),
        {"verdict": "achieved"},
        Failure(400, "down"),
    ],
)
def test_a_model_that_cannot_prove_its_word_leaves_a_send_unknown(truth, reply):
    truth.inject("popup", on="Send")
    with team(then=reply) as (phone, model):
        run = phone.run(HELLO)
    assert (run.status, len(truth.sent), set(roles(model))) == ("waiting", 1, {"Verifier"})


@pytest.mark.parametrize(
    ("fault", "status"), [("hung_request", "waiting"), ("crash", "waiting"), ("refused_send", "failed")]
)
def test_the_verifier_is_not_asked_about_what_it_may_not_overrule(truth, fault, status):
    truth.inject(fault, on="Send", times=9)
    with team(then=REPLAN, max_recoveries=1) as (phone, model):
        assert phone.run(HELLO).status == status
    assert "Verifier" not in roles(model)


def test_a_popup_over_the_evidence_is_dismissed_and_nothing_is_resent(truth):
    truth.inject("popup", on="Send")
    with team({"verdict": "unknown", "dismiss": "Not now"}) as (phone, _):
        assert phone.run(HELLO).completed
    assert truth.sent == [("Bob", "hello")]


def test_while_a_send_is_in_doubt_only_a_dismissing_button_is_touched(truth):
    truth.inject("popup", on="Send", button="Pay now")
    with team({"verdict": "unknown", "dismiss": "Pay now"}) as (phone, _):
        assert phone.run(HELLO).status == "waiting"
        assert "Pay now" in [each.label for each in phone.look().elements]


def test_a_popup_before_a_step_is_cleared_and_the_step_is_done(truth):
    truth.inject("popup", on="Bob")
    with team(NOT_NOW) as (phone, model):
        run = phone.run(steps({"open": "Messages"}, {"tap": "Bob"}, send("hello")))
    assert (run.status, truth.sent, roles(model)) == ("completed", [("Bob", "hello")], ["Reflector"])


@pytest.mark.parametrize("reply", [ENTER, REPLAN, Failure(400, "down")])
def test_a_swallowed_send_is_made_good_once(truth, reply):
    truth.inject("swallowed_tap", on="Send")
    with team(reply) as (phone, model):
        run = phone.run(steps(open_chat(), send("hello"), answered() | {"into": "reply"}))
    assert (run.variables, truth.sent, roles(model)) == (
        {"reply": "Re: hello"},
        [("Bob", "hello")],
        ["Reflector"],
    )


@pytest.mark.parametrize(
    "action",
    [
        {"do": "tap", "target": "Send", "commits": True},
        {"do": "tap", "target": {"role": "button", "text": "send"}, "commits": False},
        {"do": "type", "target": "Message", "text": "other words"},
        {"do": "open", "text": "Shop"},
    ],
)
def test_the_reflector_may_not_repeat_the_step_type_or_wander(truth, action):
    truth.inject("swallowed_tap", on="Send")
    with team({"action": action}, REPLAN) as (phone, model):
        run = phone.run(HELLO)
    assert "refused" in model.prompts[1]
    assert ([each["action"] for each in actions(run)[-2:]], truth.sent) == (
        ['tap "Send"'] * 2,
        [("Bob", "hello")],
    )


def test_enter_in_place_of_send_is_still_sending(truth):
    with team(ENTER) as (phone, _):
        phone.run(steps(open_chat(), send("hello"), answered()))
        typing, tap = send("bye")
        run = phone.run(steps(typing, tap, answered(), typing, tap | {"tap": "Send now", "timeout": 0.1}))
    assert (run.status, truth.sent.count(("Bob", "bye"))) == ("waiting", 1)
    assert "already done once" in run.question["text"]


def test_a_rejection_is_not_recovered_from(truth):
    with team(then=ENTER) as (phone, model):
        run = phone.run(steps(open_chat(), send("hello", approve=True)))
        phone.workspace.reject(run.run_id)
        assert phone.resume(run.run_id).status == "failed"
    assert (truth.sent, model.requests) == ([], [])


def test_recoveries_have_their_own_ceiling(truth):
    truth.inject("not_delivered", on="Send", times=99)
    with team(then=REPLAN, max_recoveries=2) as (phone, model):
        run = phone.run(HELLO)
    assert "2 recoveries did not mend" in run.failure_reason
    taps = [each for each in actions(run) if each["action"] == 'tap "Send"']
    assert (len(model.requests), len(taps)) == (2, 3 * (QUICK.max_retries + 1))


def test_after_a_crash_before_the_commit_the_workflow_retraces_its_steps(truth):
    truth.inject("crash", on="Message")
    with team(then=REPLAN) as (phone, _):
        run = phone.run(HELLO)
    assert (run.status, truth.sent) == ("completed", [("Bob", "hello")])


def test_one_step_can_collaborate_and_each_role_has_its_own_model(truth, home):
    (home / "skills").mkdir()
    (home / "skills" / "greet.yaml").write_text(json.dumps(HELLO))
    with (
        ScriptedModel([ENTER]) as reflector,
        ScriptedModel(itertools.repeat({"purpose": "talk"})) as observer,
    ):
        config = CollaborationConfig(
            verifier_model=reflector.url, reflector_model=reflector.url, observer_model=observer.url
        )
        with tapwright.connect("practice", config=QUICK, collaboration=config) as phone:
            truth.inject("swallowed_tap", on="Send", times=2)
            assert phone.run(steps({"skill": "greet"})).status == "failed"
            run = phone.run(steps({"skill": "greet", "collaborate": True}))
    assert (run.status, truth.sent) == ("completed", [("Bob", "hello")])
    assert '"talk"' in reflector.prompts[0]
    assert (len(observer.requests), run.model_calls) == (2, 3)  # the list of contacts and the chat, once each


@pytest.mark.provider
def test_a_real_model_gets_past_a_popup_and_a_swallowed_tap(truth, monkeypatch):
    for name, value in OUTSIDE.items():
        if not name.startswith("TAPWRIGHT_") or name == "TAPWRIGHT_MODEL_KEY":
            monkeypatch.setenv(name, value)
    try:
        LLMClient(model := OUTSIDE.get("TAPWRIGHT_TEST_MODEL")).check()
    except tapwright.SetupError:
        pytest.skip("set TAPWRIGHT_TEST_MODEL, and its key, to try a real provider")
    truth.inject("popup", on="Bob")
    truth.inject("swallowed_tap", on="Send")
    with tapwright.connect("practice", model=model) as phone:
        run = phone.do('Send Bob the message "hello"', collaborate=True)
    assert (run.status, truth.sent) == ("completed", [("Bob", "hello")])


CHECKOUT = [
    {"open": "Shop"},
    {"tap": {"text": "Add", "index": 0}},
    {"tap": "Cart"},
    {"tap": "Checkout"},
    {"type": {"into": "Address", "text": "1 High St"}},
    {"type": {"into": "Card PIN", "text": "4321"}},
]
ORDERED = {"visible": {"contains": "Order number"}}


@pytest.mark.parametrize("harmless", [{"repeatable": True}, {}])
def test_the_reflector_cannot_pay_in_place_of_a_harmless_step(truth, harmless):
    pay = {"action": {"do": "tap", "target": "Pay", "commits": not harmless}}
    with team(then=pay, max_recoveries=1) as (phone, _):
        run = phone.run(
            steps(CHECKOUT, {"tap": "Gift options", "expect": ORDERED, "timeout": 0.1, **harmless})
        )
    assert (run.status, truth.orders) == ("failed", [])


@pytest.mark.parametrize("title", ["App updated", "Order not placed"])
def test_a_popups_news_does_not_confirm_a_payment(truth, title):
    truth.inject("popup_first", on="Pay", title=title)
    with team(then=claim(title)) as (phone, _):
        run = phone.run(steps(CHECKOUT, {"tap": "Pay", "expect": ORDERED}))
    assert (run.completed, truth.orders) == (False, [])


def test_a_way_back_that_goes_astray_fails_the_step(truth):
    truth.inject("crash", on="Message")
    with team(
        then=REPLAN, on_event=lambda event: event.kind == "note" and truth.inject("jump", on="Bob")
    ) as (phone, _):
        run = phone.run(HELLO)
    assert ("on the way back" in run.failure_reason, truth.sent) == (True, [])
