"""Definitions, runs and step results, in a database of their own. A step's checkpoint is one commit."""

import hashlib
import json
import sqlite3
import time
from contextlib import AbstractContextManager
from dataclasses import fields
from pathlib import Path

from tapwright.core.errors import InputError, nearest
from tapwright.core.models import Status
from tapwright.storage.database import Database
from tapwright.storage.locks import exclusive, file_name
from tapwright.workflow.models import WorkflowDefinition, WorkflowRun, WorkflowStepResult

_MIGRATIONS = [
    """
    CREATE TABLE workflow_definitions (id TEXT PRIMARY KEY, body TEXT NOT NULL, places TEXT NOT NULL);
    CREATE TABLE workflow_runs (
        id TEXT PRIMARY KEY, name TEXT NOT NULL, definition_id TEXT NOT NULL, device TEXT NOT NULL,
        inputs TEXT NOT NULL, current_step_id TEXT, status TEXT NOT NULL, step_started_at REAL,
        recovering TEXT, ending TEXT, stopped_at TEXT, failure_reason TEXT,
        created_at REAL NOT NULL, updated_at REAL NOT NULL, cancel_requested INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX waiting_runs ON workflow_runs (device) WHERE status = 'waiting';
    CREATE TABLE workflow_step_results (
        run_id TEXT NOT NULL, position INTEGER NOT NULL, body TEXT NOT NULL, PRIMARY KEY (run_id, position)
    ) WITHOUT ROWID
    """
]
_COLUMNS = [field.name for field in fields(WorkflowRun)]
_CHANGING = [
    "current_step_id",
    "status",
    "step_started_at",
    "recovering",
    "ending",
    "stopped_at",
    "failure_reason",
    "updated_at",
]


class WorkflowStore:
    def __init__(self, home: Path) -> None:
        self._folder = home / "workflows"
        self.database = Database(self._folder / "workflows.sqlite3", _MIGRATIONS)

    def create(self, run: WorkflowRun, definition: WorkflowDefinition) -> None:
        values = (json.dumps(run.inputs) if name == "inputs" else getattr(run, name) for name in _COLUMNS)
        with self.database.transaction():
            self.database.execute(
                "REPLACE INTO workflow_definitions VALUES (?, ?, ?)",
                *(run.definition_id, _body(definition), json.dumps(definition.places)),
            )
            marks = ", ".join("?" * len(_COLUMNS))
            self.database.execute(
                f"INSERT INTO workflow_runs ({', '.join(_COLUMNS)}) VALUES ({marks})", *values
            )

    def checkpoint(self, run: WorkflowRun, result: WorkflowStepResult | None = None) -> None:
        """Store where the run stands, with the result that was just added to it."""
        run.updated_at = time.time()
        with self.database.transaction():
            if result:
                self.database.execute(
                    "INSERT INTO workflow_step_results VALUES (?, ?, ?)",
                    *(run.id, len(run.step_results), json.dumps(vars(result))),
                )
            self.database.execute(
                f"UPDATE workflow_runs SET {', '.join(f'{name} = ?' for name in _CHANGING)} WHERE id = ?",
                *(getattr(run, name) for name in _CHANGING),
                run.id,
            )

    def find(self, run_id: str) -> WorkflowRun | None:
        if (row := self.database.one("SELECT * FROM workflow_runs WHERE id = ?", run_id)) is None:
            return None
        run = _run(row)
        for each in self.database.execute(
            "SELECT body FROM workflow_step_results WHERE run_id = ? ORDER BY position", run_id
        ):
            run.add(WorkflowStepResult(**json.loads(each["body"])))
        return run

    def get(self, run_id: str) -> WorkflowRun:
        if (run := self.find(run_id)) is None:
            recent = [each.id for each in self.recent(10)]
            raise InputError(
                f'there is no run "{run_id}"', f"{nearest(run_id, recent)} `tapwright runs` lists them."
            )
        return run

    def recent(self, limit: int) -> list[WorkflowRun]:
        """Newest first, without their step results."""
        return list(
            map(_run, self.database.execute("SELECT * FROM workflow_runs ORDER BY rowid DESC LIMIT ?", limit))
        )

    def definition(self, run: WorkflowRun) -> WorkflowDefinition:
        (row,) = self.database.execute("SELECT * FROM workflow_definitions WHERE id = ?", run.definition_id)
        return WorkflowDefinition.parse(json.loads(row["body"]) | {"places": json.loads(row["places"])})

    def waiting_on(self, device: str) -> str | None:
        row = self.database.one(
            "SELECT id FROM workflow_runs WHERE status = 'waiting' AND device = ?", device
        )
        return row["id"] if row else None

    def request_cancel(self, run_id: str) -> None:
        self.database.execute("UPDATE workflow_runs SET cancel_requested = 1 WHERE id = ?", run_id)

    def cancel_requested(self, run_id: str) -> bool:
        return bool(
            self.database.one("SELECT 1 FROM workflow_runs WHERE id = ? AND cancel_requested", run_id)
        )

    def claim(self, run_id: str) -> AbstractContextManager[None]:
        """One process for each run. Raises Busy."""
        return exclusive(self._folder / "locks" / file_name(run_id), what=f'the run "{run_id}"')


def definition_id(definition: WorkflowDefinition) -> str:
    """The same for the same steps and skills, wherever the file lies and whatever its comments."""
    return hashlib.sha256(_body(definition).encode()).hexdigest()[:24]


def _body(definition: WorkflowDefinition) -> str:
    return json.dumps(definition.model_copy(update={"places": {}}).to_dict())


def _run(row: sqlite3.Row) -> WorkflowRun:
    data = {name: row[name] for name in _COLUMNS}
    run = WorkflowRun(**data | {"inputs": json.loads(row["inputs"])})
    run.status, run.ending = Status(run.status), run.ending and Status(run.ending)
    return run
