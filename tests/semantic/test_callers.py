"""The client in a script, a thread and a notebook."""

import asyncio
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tapwright.core.loop import LoopThread
from tests.scripted_model import Hang
from tests.semantic.asking import OK, ask

SCRIPT = """
import signal, sys
from tapwright.semantic.llm_client import LLMClient, Prompt, Usage

def loaded():
    print(*[name for name in ("pydantic_ai", "openai", "anthropic", "google.genai") if name in sys.modules])

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits it ignored
client = LLMClient(sys.argv[1])
client.check()
loaded()
try:
    client.ask(Prompt("Reply.", {"type": "object"}, "Hello"), dict, usage=Usage())
except KeyboardInterrupt:
    sys.exit(130)
loaded()
"""


def script(model):
    command = [sys.executable, "-c", SCRIPT, model]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_a_script_loads_one_sdk_at_its_first_call_and_exits_without_closing(serve, wire):
    serve(wire, [OK])
    process = script(f"{wire}:some-model")
    sdk = "google.genai" if wire == "gemini" else wire
    assert process.communicate() == (f"\npydantic_ai {sdk}\n", "")
    assert process.returncode == 0


def test_ctrl_c_ends_a_call_that_would_never_return(serve):
    hang = Hang()
    server, _ = serve("url", [hang])
    process = script(server.url)
    assert hang.reached.wait(60)
    process.send_signal(signal.SIGINT)
    _, errors = process.communicate(timeout=60)
    assert (process.returncode, errors) == (130, "")


def test_asking_inside_a_running_loop(serve, wire):
    _, client = serve(wire, [OK])

    async def cell():
        return ask(client)

    assert asyncio.run(cell()) == OK


def test_threads_ask_at_the_same_time(serve, wire):
    together = threading.Barrier(4, timeout=60)

    def echo(text):
        together.wait()
        return {"answer": text}

    _, client = serve(wire, [echo] * 4)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda text: ask(client, text=text)["answer"], "abcd")) == list("abcd")


def test_closing_ends_the_thread_and_a_later_call_reconnects(serve):
    _, client = serve("url", [OK, OK])
    before = set(threading.enumerate())
    ask(client)
    [thread] = [each for each in set(threading.enumerate()) - before if each.name == "tapwright-loop"]
    client.close()
    assert not thread.is_alive()
    assert ask(client) == OK


def test_the_loop_cancels_what_times_out_and_refuses_work_once_closed():
    loop = LoopThread()
    never = asyncio.Event()
    cancelled = threading.Event()

    async def wait():
        try:
            await never.wait()
        finally:
            cancelled.set()

    with pytest.raises(TimeoutError):
        loop.run(wait(), 0.2)
    assert cancelled.wait(30)
    loop.close()
    with pytest.raises(RuntimeError, match="closed"):
        loop.run(wait())
