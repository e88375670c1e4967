"""The same blocking calls work in a script, a thread, a notebook and under asyncio."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

import tapwright
from testbeds.miniwob import MiniWoB
from testbeds.servers import wait_until
from tests.flows import QUICK, open_chat, send, steps
from tests.scripted_model import ScriptedModel


async def on_the_loop(work):
    return work()  # as in a notebook, whose cells run on a running loop


def in_a_thread(work):
    with ThreadPoolExecutor() as pool:
        return pool.submit(work).result()


@pytest.mark.parametrize("call", [in_a_thread, lambda work: asyncio.run(on_the_loop(work))])
def test_a_browser_and_a_model_work_together(chromium, call):
    def reply(prompt):
        typing = {"do": "type", "target": {"role": "field"}, "text": prompt.split('"')[1]}
        done = {"evidence": {"not_visible": "Submit"}}
        return {"actions": [typing, {"do": "tap", "target": "Submit"}], "done": done}

    with (
        MiniWoB() as wob,
        ScriptedModel([reply]) as model,
        tapwright.connect("web", model=model.url) as phone,
    ):
        episode = wob.episode("enter-text", 1)
        call(lambda: phone.open(episode.url))
        assert call(lambda: phone.do(episode.goal)).completed
        wait_until(lambda: episode.reward is not None, "the reward")
        assert episode.reward == 1


def test_several_phones_run_at_once_under_asyncio(home):
    from tapwright.drivers.practice.phone import PracticePhone

    def greet(name):
        with tapwright.connect(f"practice:{name}", config=QUICK) as phone:
            return phone.run(steps(open_chat(), send(name)))

    async def together():
        return await asyncio.gather(*(asyncio.to_thread(greet, name) for name in "abc"))

    assert all(run.completed for run in asyncio.run(together()))
    assert [PracticePhone.at(home, name).sent for name in "abc"] == [[("Bob", name)] for name in "abc"]


def test_a_mistake_in_a_call_is_an_input_error(phone):
    with pytest.raises(tapwright.InputError, match='Did you mean "visible"'):
        phone.tap("Bob", expect={"visble": "Message"})


def test_the_parts_compose_under_their_own_names(home, truth):
    from tapwright.drivers.device import Device
    from tapwright.drivers.registry import open_driver
    from tapwright.runtime.executor import Executor
    from tapwright.runtime.planner import Planner
    from tapwright.runtime.task import TaskRunner
    from tapwright.semantic.llm_client import LLMClient
    from tapwright.storage.journal import Journal
    from tapwright.workflow.models import WorkflowDefinition
    from tapwright.workflow.runner import WorkflowRunner
    from tapwright.workflow.store import WorkflowStore

    executor = Executor(Device("practice", open_driver("practice", home)), Journal(home), QUICK)
    runner = WorkflowRunner(WorkflowStore(home), TaskRunner(Planner(LLMClient()), executor))
    run = runner.run(WorkflowDefinition.parse(steps(open_chat(), send("hello"))))
    assert runner.resume(run.id).status == "completed"
    assert truth.sent == [("Bob", "hello")]
