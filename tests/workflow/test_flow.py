"""Which step comes next, and how a run ends."""

import pytest

from tapwright import InputError
from tests.flows import open_chat, send, steps

MISSING = {"tap": "No such thing", "timeout": 0}
BLUETOOTH_ON = [{"open": "Settings"}, {"set": {"target": "Bluetooth", "to": "on"}}]


def path(run):
    return [step["step_id"] for step in run.steps]


def pause(name, **keys):
    return {"id": name, "wait": {"elapsed_seconds": 0}, **keys}


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ({"scene_contains_text": "blue"}, True),
        ({"visible": {"text": "Wi-Fi", "checked": False}}, False),
        ({"not_visible": "Messages"}, True),
        ({"world_variable_equals": {"name": "price", "value": "$1,200.50"}}, True),
        ({"world_variable_equals": {"name": "unheard", "value": ""}}, False),
        ({"compare": {"value": "${price}", "above": 1200, "below": 1201}}, True),
        ({"step_result_success": "open"}, True),
        ({"step_result_success": "no"}, False),
        ({"elapsed_seconds": 60}, False),
        ({"platform": "web"}, False),
        ({"all": [{"platform": "practice"}, {"not": {"visible": "Wi-Fi"}}]}, False),
        ({"any": [{"platform": "web"}, {"visible": "Wi-Fi"}]}, True),
    ],
)
def test_a_branch_follows_its_condition(phone, condition, holds):
    branch = {"branch": condition, "then": "yes", "else": "no"}
    flow = steps(
        {"id": "open", "open": "Settings"}, branch, pause("yes", next="end"), pause("no"), inputs=["price"]
    )
    assert path(phone.run(flow, {"price": "$1,200.50"}))[-1] == ("yes" if holds else "no")


def test_a_failure_names_its_file_line_and_step(phone, tmp_path):
    file = tmp_path / "send.yaml"
    file.write_text("steps:\n  - open: Shop\n  - id: buy\n    tap: Add\n")
    run = phone.run(file)
    assert run.failure_reason.startswith(f'{file}:3: step "buy": ')
    assert (run.status, run.current_step_id) == ("failed", "buy")


def test_on_failure_jumps_and_fail_fails(phone):
    run = phone.run(steps(MISSING | {"on_failure": "mend"}, pause("passed-over"), pause("mend", next="fail")))
    assert (run.status, path(run)) == ("failed", ["step-1", "mend"])
    assert phone.run(steps(MISSING | {"on_failure": "end"}, MISSING)).completed


@pytest.mark.parametrize("where", ["step", "top"])
def test_a_loop_is_bounded_and_an_authors_loop_may_repeat_a_send(phone, truth, where):
    typing, tap = send("again")
    limit = {"max_visits": 3}
    loop = [typing | {"id": "top"} | (limit if where == "step" else {}), tap | {"next": "top"}]
    run = phone.run(steps(open_chat(), loop, **(limit if where == "top" else {})))
    assert "more than 3 times" in run.failure_reason
    assert truth.sent == [("Bob", "again")] * 3


def test_an_on_failure_jump_cannot_repeat_a_send_without_a_person(phone, truth):
    typing, tap = send("ping")
    wait = {"wait": {"new": "pong"}, "timeout": 0.1, "on_failure": "again"}
    run = phone.run(steps(open_chat(), typing | {"id": "again"}, tap, wait))
    assert (run.status, len(truth.sent)) == ("waiting", 1)
    phone.workspace.approve(run.run_id)
    run = phone.resume(run.run_id)
    assert (run.status, len(truth.sent)) == ("waiting", 2)


@pytest.mark.parametrize(("step", "status"), [(pause("fine"), "completed"), (MISSING, "failed")])
def test_finally_runs_however_the_run_ends(phone, truth, step, status):
    assert phone.run(steps(step) | {"finally": BLUETOOTH_ON}).status == status
    assert truth.settings["Bluetooth"] is True


def test_a_failure_in_finally_fails_the_run_and_the_rest_still_tidy_up(phone, truth):
    run = phone.run(steps(pause("fine")) | {"finally": [MISSING, *BLUETOOTH_ON]})
    assert (run.status, run.current_step_id, truth.settings["Bluetooth"]) == ("failed", "finally-1", True)


def test_a_skill_takes_checked_parameters_and_hands_back_what_it_read(phone, truth, home):
    (home / "skills").mkdir()
    (home / "skills" / "price.yaml").write_text(
        "parameters: {item: {}, row: {type: integer, default: 0}}\n"
        "steps:\n  - open: Shop\n  - read: {id: price, in_row: '${item}'}\n    into: price\n"
    )
    truth.stock([("Tea", 2), ("Jam", 3)])
    flow = steps({"skill": "price", "with": {"item": "Jam", "row": "${row}"}}, inputs=["row"])
    assert phone.run(flow, {"row": 1}).variables["price"] == "$3.00"
    assert "whole number" in phone.run(flow, {"row": "one"}).failure_reason


def test_a_screenshot_in_a_loop_overwrites_nothing_and_stays_in_its_folder(phone, home):
    run = phone.run(
        steps({"id": "top", "screenshot": "../../${name}", "next": "top"}, inputs=["name"], max_visits=2),
        {"name": "x"},
    )
    assert len(set(run.artifacts)) == 2
    assert all(
        each.startswith(str(home / "artifacts" / run.run_id)) and ".." not in each for each in run.artifacts
    )


def test_a_key_runs_once_and_refuses_other_inputs(phone, truth):
    flow = steps(open_chat(), send("${text}"), inputs=["text"])
    for _ in range(2):
        assert phone.run(flow, {"text": "hi"}, run_id="greeting/2027").completed
    with pytest.raises(InputError, match="other inputs"):
        phone.run(flow, {"text": "ho"}, run_id="greeting/2027")
    assert truth.sent == [("Bob", "hi")]
