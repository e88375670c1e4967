import json
from pathlib import Path
from typing import NamedTuple

import pytest

from tapwright.cli import main
from tapwright.drivers.practice.phone import PracticePhone
from tests.files.examples import SKILL


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch, home):
    """A folder to work in, with the skill send-message, and the practice phone as the default device."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TAPWRIGHT_HOLD", "0")
    monkeypatch.setenv("TAPWRIGHT_DEVICE", "practice")
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.null.Keyring")
    Path("skills").mkdir()
    Path("skills/send-message.yaml").write_text(SKILL)
    Path("send.yaml").write_text(
        "inputs: {text: {description: What to say}, times: {type: integer, default: 1}}\n"
        "steps:\n"
        "  - open: {app: Messages, restart: true}\n"
        "  - {id: send, skill: send-message, with: {contact: Bob, text: '${text}'}}\n"
    )


@pytest.fixture
def cli(capsys):
    return lambda *words: Outcome(main(list(words)), *capsys.readouterr())


@pytest.fixture
def phone(home):
    return PracticePhone.at(home)


@pytest.fixture
def extend():
    """Add steps to send.yaml."""

    def add(*steps):
        with Path("send.yaml").open("a") as file:
            file.writelines(f"  - {step}\n" for step in steps)

    return add
