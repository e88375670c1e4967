"""Each goal, with its status, answer and what it has spent."""

import json
from dataclasses import asdict
from pathlib import Path

from tapwright.core.models import Status, Task
from tapwright.storage.database import Database

_MIGRATIONS = [
    """
    CREATE TABLE tasks (id TEXT PRIMARY KEY, run_id TEXT NOT NULL, body TEXT NOT NULL);
    CREATE INDEX tasks_by_run ON tasks (run_id);
    CREATE TABLE scenes (id INTEGER PRIMARY KEY, body BLOB NOT NULL);
    CREATE TABLE actions (
        id INTEGER PRIMARY KEY, run_id TEXT NOT NULL, task_id TEXT NOT NULL, position INTEGER NOT NULL,
        fingerprint TEXT, body TEXT NOT NULL
    );
    CREATE INDEX actions_by_run ON actions (run_id);
    CREATE INDEX actions_by_task ON actions (task_id, position);
    CREATE INDEX actions_by_fingerprint ON actions (run_id, fingerprint) WHERE fingerprint IS NOT NULL;
    CREATE TABLE handoffs (
        id INTEGER PRIMARY KEY, run_id TEXT NOT NULL, task_id TEXT NOT NULL, action_id INTEGER,
        kind TEXT NOT NULL, body TEXT NOT NULL, model_calls INTEGER NOT NULL, tokens INTEGER NOT NULL
    );
    CREATE INDEX handoffs_by_run ON handoffs (run_id);
    CREATE INDEX handoffs_by_task ON handoffs (task_id, kind);
    CREATE TABLE questions (
        id INTEGER PRIMARY KEY, run_id TEXT NOT NULL, subject TEXT NOT NULL, kind TEXT NOT NULL,
        text TEXT NOT NULL, answer INTEGER, UNIQUE (run_id, subject)
    )
    """
]


def tasks_database(home: Path) -> Database:
    """The file that task metadata, the timeline and the questions share."""
    return Database(home / "tasks" / "tasks.sqlite3", _MIGRATIONS)


class TaskMetadataStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, task: Task, run_id: str) -> None:
        body = json.dumps(asdict(task))
        self._database.execute("REPLACE INTO tasks VALUES (?, ?, ?)", task.id, run_id, body)

    def get(self, task_id: str) -> Task | None:
        if (row := self._database.one("SELECT body FROM tasks WHERE id = ?", task_id)) is None:
            return None
        data = json.loads(row["body"])
        return Task(**data | {"status": Status(data["status"]), "apps": tuple(data["apps"])})

    def spent(self, run_id: str) -> tuple[int, int]:
        """The model calls and tokens of a run."""
        tasks = [
            json.loads(row["body"])
            for row in self._database.execute("SELECT body FROM tasks WHERE run_id = ?", run_id)
        ]
        return sum(each["model_calls"] for each in tasks), sum(each["tokens"] for each in tasks)
