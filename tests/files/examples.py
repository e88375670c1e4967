"""The valid workflows and skills that the project shows, and a way to spoil them."""

import re
from pathlib import Path

from tapwright.cli.commands import DEMO

ROOT = Path(__file__).parents[2]
SKILL = (DEMO.parent / "skills" / "send-message.yaml").read_text("utf-8")
EVERYTHING = Path(__file__).with_name("everything.yaml").read_text("utf-8")
REFERENCE = (ROOT / "docs" / "workflows.md").read_text("utf-8")
DOCUMENTED = re.findall(r"```yaml\n(.*?)```", REFERENCE, re.DOTALL)
EXAMPLES = [EVERYTHING, SKILL, DEMO.read_text("utf-8"), *DOCUMENTED]


def name_of(example):
    return re.search(r"^name: (.*)", example, re.MULTILINE)[1]


def paths(data, at=()):
    """The path of every value in nested maps and lists."""
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield (*at, key)
            yield from paths(data[key], (*at, key))


def holder(data, path):
    for key in path[:-1]:
        data = data[key]
    return data
