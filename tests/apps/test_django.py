"""Django admin, with its full page loads. The truth is its database."""

import random
import re

import pytest

import tapwright
from testbeds.django_admin import DjangoAdmin
from tests.flows import steps
from tests.scripted_model import ScriptedModel

pytestmark = pytest.mark.usefixtures("chromium")
ENTRIES = "SELECT name, amount FROM ledger_entry"


@pytest.fixture(autouse=True)
def _no_hold(monkeypatch):
    monkeypatch.setenv("TAPWRIGHT_HOLD", "0")


@pytest.fixture
def log_in(monkeypatch):
    def logging_in(admin, page=""):
        monkeypatch.setenv("TAPWRIGHT_SECRET_PASSWORD", admin.password)
        return [
            {"open": admin.url + page},
            {"type": {"into": "Username", "text": admin.username}},
            {"type": {"into": "Password", "text": "${secret.PASSWORD}"}},
            {"tap": "Log in", "expect": {"visible": "Log out"}},
        ]

    return logging_in


def test_a_goal_creates_a_record_after_mending_a_validation_error(admin, log_in):
    def fill_in_part(prompt):
        name = int(re.search(r'\[(\d+)\][^\[\n]*"Name"', prompt)[1])
        return {"actions": [{"do": "type", "target": name, "text": "Rent"}, {"do": "tap", "target": "Save"}]}

    replies = [
        {"actions": [{"do": "tap", "target": {"text": "Add", "in_row": "Entries"}, "commits": False}]},
        fill_in_part,
        {
            "actions": [{"do": "type", "target": "Amount", "text": "950"}, {"do": "tap", "target": "Save"}],
            "done": {"evidence": {"new": {"contains": "was added successfully"}}},
        },
    ]
    with ScriptedModel(replies) as model, tapwright.connect("web", model=model.url) as phone:
        run = phone.run(steps(log_in(admin), {"goal": "Add the entry Rent, for 950"}))
    assert run.completed, run.failure_reason
    assert admin.rows(ENTRIES) == [("Rent", 950)]
    assert "the app refused it" in model.prompts[2]
    assert admin.password not in "".join(model.prompts)


def test_a_wrong_password_fails_with_the_apps_own_words(admin, log_in, monkeypatch):
    flow = steps(log_in(admin))
    monkeypatch.setenv("TAPWRIGHT_SECRET_PASSWORD", "not-the-password")
    with tapwright.connect("web") as phone:
        run = phone.run(flow)
    assert run.status == "failed"
    assert "Please enter the correct username and password" in run.failure_reason


def test_a_list_of_1000_rows_is_read_whole_with_its_true_duplicates(log_in):
    chance, entries = random.Random(1), []
    while len(entries) < 1000:
        entries += [(f"Item {chance.randrange(30)}", chance.randrange(3))] * chance.choice(
            [1, 1, 1, 2, 3, 45]
        )
    fields = {"name": {"contains": "Item", "role": "link"}, "amount": {"regex": r"\d+"}}
    read = {"read": {"all": {"role": "link", "regex": r"Item \d+"}, "fields": fields}, "into": "rows"}
    with DjangoAdmin(entries=entries[:1000]) as admin, tapwright.connect("web") as phone:
        run = phone.run(steps(log_in(admin, "ledger/entry/"), read))
        assert run.completed, run.failure_reason
        assert [(row["name"], int(row["amount"])) for row in run.variables["rows"]] == admin.rows(ENTRIES)
    assert (len(run.variables["rows"]), run.model_calls) == (1000, 0)
