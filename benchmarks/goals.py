"""Twelve goals given to `do`, each judged by its app's own truth.

python -m benchmarks.goals --model PROVIDER:NAME [--seed N] [--only NAME]...
"""

import argparse
import json
import statistics
import tempfile
from contextlib import contextmanager, suppress
from functools import partial
from unittest.mock import patch

import tapwright
from tapwright.semantic.llm_client import LLMClient
from testbeds.chat import Chat
from testbeds.django_admin import DjangoAdmin
from testbeds.miniwob import TASKS, MiniWoB
from testbeds.servers import wait_until


@contextmanager
def miniwob(task, phone, seed):
    with MiniWoB() as wob:
        episode = wob.episode(task, seed)
        phone.open(episode.url)

        def solved(run):
            with suppress(TimeoutError):
                wait_until(lambda: episode.reward is not None, "the reward", 2)
            return episode.reward == 1

        yield episode.goal, solved


@contextmanager
def chat(phone, seed):
    with Chat() as app:
        question = f"Coffee at {seed % 12 + 1}?"
        phone.open(app.url)
        phone.expect({"visible": "Bob"})
        goal = f'Send Bob the message "{question}", wait for his reply, and tell me what it says'
        yield goal, lambda run: app.received == [question] and f"Re: {question}" in str(run.answer)


@contextmanager
def django(phone, seed):
    with DjangoAdmin() as admin:
        phone.open(admin.url)
        goal = (
            f"Log in as {admin.username} with the password {admin.password}, "
            f'and add an entry to the ledger with the name "Rent {seed}" and the amount 950'
        )
        yield goal, lambda run: admin.rows("SELECT name, amount FROM ledger_entry") == [(f"Rent {seed}", 950)]


GOALS = {task: partial(miniwob, task) for task in TASKS} | {"chat": chat, "django": django}


def trial(name, model, seed):
    sizes, ask = [], LLMClient.ask

    def measured(client, prompt, *arguments, **options):
        sizes.append(len(prompt.instructions) + len(json.dumps(prompt.schema)) + len(prompt.text))
        return ask(client, prompt, *arguments, **options)

    with (
        tempfile.TemporaryDirectory() as home,
        tapwright.connect("web", model=model, home=home) as phone,
        GOALS[name](phone, seed) as (goal, solved),
        patch.object(LLMClient, "ask", measured),
    ):
        run = phone.do(goal, unattended=True)
        actions = sum(each["delivery"] is not None for step in run.steps for each in step["actions"])
        truth = solved(run)
    print(f"| {name} | {truth} | {run.status} | {run.model_calls} | {actions} | {sizes[0]} |", flush=True)
    if run.failure_reason:
        print(f"  {run.failure_reason}", flush=True)
    return truth, run.completed, run.model_calls, actions, sizes[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", required=True)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", action="append", choices=GOALS)
    arguments = parser.parse_args()
    print("| goal | solved | status | calls | actions | first prompt |\n|---|---|---|---|---|---|")
    trials = [trial(name, arguments.model, arguments.seed) for name in arguments.only or GOALS]
    solved, claimed, calls, actions, sizes = zip(*trials, strict=True)
    false = sum(claim and not truth for truth, claim in zip(solved, claimed, strict=True))
    print(
        f"\nsolved {sum(solved)} of {len(trials)}, complete {sum(claimed)}, false successes {false}\n"
        f"{sum(calls)} calls for {sum(actions)} actions: {sum(calls) / max(1, sum(actions)):.2f} each\n"
        f"first prompt and schema: median {statistics.median(sizes):.0f}, largest {max(sizes)} characters"
    )


if __name__ == "__main__":
    main()
