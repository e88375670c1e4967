"""What the commands print. Results go to stdout, progress to stderr, and screen text stays text in both."""

from __future__ import annotations

import json
import os
import re
import shlex
import sys
import time
from typing import TYPE_CHECKING, Any, TextIO

from tapwright.core.errors import InputError, SetupError, TapwrightError
from tapwright.core.quantities import format_duration
from tapwright.core.references import inert

if TYPE_CHECKING:
    from collections.abc import Iterable

    from tapwright.api.doctor import Check
    from tapwright.api.run import Run
    from tapwright.core.events import Event
    from tapwright.core.scene import Scene
    from tapwright.workflow.models import WorkflowRun

INTERRUPTED = 130  # as a shell reports SIGINT
_EXIT = {"completed": 0, "waiting": 3}
_MARKS = {"achieved": "✓", "reacted": "~", "skipped": "-", "not_achieved": "✗", "unknown": "?"}
_STATES = {"ok": "✓", "absent": "-", "failed": "✗"}
_COLOURS = {"✓": 32, "~": 32, "-": 2, "✗": 31, "?": 33}
# These could steer a terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_WIDEST = 300


def result(value: str | dict[str, Any]) -> None:
    if isinstance(value, str):
        _write(sys.stdout, _safe(value))
    else:
        _write(sys.stdout, re.sub(r"\\u2063(?=\$\{secret\.)", "", json.dumps(value, indent=2)))


def progress(event: Event) -> None:
    if event.result is None:
        _write(sys.stderr, _safe(_short(f"  {event.text}" if event.kind == "note" else event.text)))
        return
    line = _safe(_action_line(event.text, event.result.verdict, event.result.reason, event.result.seconds))
    if sys.stderr.isatty() and not os.environ.get("NO_COLOR"):
        line = f"  \x1b[{_COLOURS[line[2]]}m{line[2]}\x1b[0m{line[3:]}"
    _write(sys.stderr, line)


def error(problem: TapwrightError, *, as_json: bool) -> int:
    """Say what went wrong, and return the exit status for that."""
    _write(sys.stderr, _safe(str(problem)))
    if as_json:
        result({"error": {"code": problem.code, "cause": problem.cause, "hint": problem.hint}})
    return 2 if isinstance(problem, InputError | SetupError) else 1


def outcome(run: Run, *, as_json: bool) -> int:
    """Say how a run stands, and return the exit status for that."""
    if as_json:
        result(run.to_dict())
    else:
        result("\n".join([_headline(run), *_products(run)]))
    if advice := _advice(run):
        _write(sys.stderr, _safe("\n".join(advice)))
    return _EXIT.get(run.status, 1)


def account(run: Run) -> str:
    lines = [_headline(run), f"{run.name}, on {run.device}, started {_when(run.created_at)}", ""]
    for step in run.steps:
        state = {True: "", False: " (failed)", None: " (not finished)"}[step["success"]]
        visit = f", visit {step['visit']}" if step["visit"] > 1 else ""
        detail = f": {step['detail']}" if step["success"] and step["detail"] else ""
        lines.append(f"{step['step_id']}{visit}{state}{detail}")
        lines += [
            _action_line(*(each[key] for key in ("action", "verdict", "reason", "seconds")))
            for each in step["actions"]
        ]
    return "\n".join([*lines, "", *_products(run), *_advice(run)]).rstrip()


def runs(listed: list[WorkflowRun], *, as_json: bool) -> None:
    if as_json:
        keys = ("name", "device", "status", "current_step_id", "failure_reason", "created_at", "updated_at")
        result({"runs": [{"run_id": run.id} | {key: getattr(run, key) for key in keys} for run in listed]})
        return
    rows = [("RUN", "STATUS", "STARTED", "DEVICE", "NAME")]
    rows += [
        (run.id, run.status, _when(run.created_at), run.device, " ".join(run.name.split())) for run in listed
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    result(table if listed else "There are no runs yet. Try: tapwright demo")


def checks(made: Iterable[Check], key: str, *, as_json: bool) -> list[Check]:
    """Each is printed as it is made, since a check can take a while."""
    kept = []
    for check in made:
        kept.append(check)
        if not as_json:
            line = f"{_STATES[check.state]} {check.name}  {check.detail}".rstrip()
            result("\n    ".join([line, *check.fix.splitlines()]))
    if as_json:
        result({key: list(map(vars, kept))})
    return kept


def note(text: str) -> None:
    _write(sys.stderr, _safe(text))


def scene(seen: Scene) -> dict[str, Any]:
    shown = ("ref", "role", "label", "value", "bounds", "hint", "id", "parent", "flags", "options")
    elements = [
        {key: getattr(each, key) for key in shown} | {"flags": sorted(each.flags)} for each in seen.elements
    ]
    return {key: getattr(seen, key) for key in ("platform", "app", "location", "size")} | {
        "elements": elements
    }


def command(*words: str) -> str:
    return shlex.join(["tapwright", *words])


def _headline(run: Run) -> str:
    calls = f"{run.model_calls} model call{'s' * (run.model_calls != 1)}"
    tokens = f", {run.tokens:,} tokens" if run.tokens else ""
    return (
        f"run {run.run_id} {run.status} ({format_duration(run.updated_at - run.created_at)}, {calls}{tokens})"
    )


def _products(run: Run) -> list[str]:
    lines = [
        _short(f"{name} = {json.dumps(value, ensure_ascii=False)}", 2000)
        for name, value in run.variables.items()
    ]
    return lines + [f"saved {path}" for path in run.artifacts]


def _advice(run: Run) -> list[str]:
    if run.status == "pending" or (run.question and run.question["answer"] is not None):
        return [f"Go on with: {command('resume', run.run_id)}"]
    if run.question is None:
        return [run.failure_reason] if run.failure_reason else []
    if run.question["kind"] == "approval":
        return [
            run.question["text"],
            *(f"  {command(each, run.run_id, '--resume')}" for each in ("approve", "reject")),
        ]
    last = run.steps[-1]["actions"][-1]
    return [
        run.question["text"],
        *(f"  {moment}: {last[moment]}" for moment in ("before", "after") if last[moment]),
        "Look at the app, then answer with one of:",
        *(
            f"  {command('resolve', run.run_id, each, '--resume')}"
            for each in ("--happened", "--did-not-happen")
        ),
    ]


def _action_line(action: str, verdict: str, reason: str, seconds: float) -> str:
    why = f": {reason.splitlines()[0]}" if reason and verdict not in ("achieved", "reacted") else ""
    outcome = f"{verdict.replace('_', ' ')}, {format_duration(seconds)}"
    return f"  {_MARKS[verdict]} {_short(action)}  {outcome}{_short(why)}"


def _when(moment: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(moment))


def _short(text: str, widest: int = _WIDEST) -> str:
    return text if len(text) <= widest else f"{text[:widest]}…"


def _safe(text: str) -> str:
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], inert(text))


def _write(stream: TextIO, text: str) -> None:
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)
