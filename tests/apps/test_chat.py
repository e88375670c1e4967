"""The demo's scenario on a real chat app. The truth is what the bot received."""

import json
import subprocess
import sys

import pytest

import tapwright
from testbeds.servers import wait_until

pytestmark = pytest.mark.usefixtures("chromium")

SKILL = """
parameters: {contact: {}, text: {}}
steps:
  - tap: ${contact}
    repeatable: true
    expect: {visible: Message}
  - type: {into: Message, text: "${text}"}
  - tap: Send the message
    expect: {new: "${text}"}
"""
WORKFLOW = """
inputs: [url]
steps:
  - open: ${url}
  - id: ask
    skill: send-message
    with: {contact: Bob, text: "Coffee at five?"}
  - wait: {new: {contains: "Re:"}}
    since: ask
    into: answer
  - branch: {compare: {name: answer, contains: "yes"}}
    else: end
  - screenshot: agreed
"""


@pytest.fixture
def workflow(tmp_path):
    (tmp_path / "skills").mkdir()
    (tmp_path / "skills" / "send-message.yaml").write_text(SKILL)
    (tmp_path / "ask.yaml").write_text(WORKFLOW)
    return tmp_path / "ask.yaml"


def command(workflow, chat, device="web"):
    options = ["--device", device, "--set", f"url={chat.url}", "--id", str(len(chat.received)), "--json"]
    return [sys.executable, "-m", "tapwright", "run", str(workflow), *options]


def test_each_run_sends_once_and_takes_its_own_reply(chat, workflow):
    chat.delay = 0.7
    # The second finds the first reply on screen. The third has a new profile, so the history loads late.
    for turn, (reply, device) in enumerate(
        [("Re: yes", "web"), ("Re: no", "web"), ("Re: yes!", "web:other")], 1
    ):
        chat.reply = lambda _, reply=reply: [reply]
        finished = subprocess.run(command(workflow, chat, device), capture_output=True, text=True)
        assert finished.returncode == 0, finished.stderr
        run = json.loads(finished.stdout)
        assert chat.received == ["Coffee at five?"] * turn
        assert (run["variables"]["answer"], run["model_calls"]) == (reply, 0)
        assert len(run["artifacts"]) == ("yes" in reply)


def test_the_browser_outlives_a_killed_run_and_closes_when_the_run_ends(chat, workflow):
    chat.reply = lambda _: []
    again = command(workflow, chat)
    with subprocess.Popen(again, stderr=subprocess.PIPE, text=True) as running:
        assert any("waiting for" in line for line in running.stderr)
        running.kill()
    wait_until(lambda: chat.received, "the message")
    chat.say("Re: yes, while you were away")
    run = json.loads(subprocess.run(again, capture_output=True, text=True).stdout)
    assert (run["status"], run["variables"]["answer"]) == ("completed", "Re: yes, while you were away")
    assert chat.received == ["Coffee at five?"]
    with tapwright.connect("web") as phone:
        assert phone.look().app == ""
