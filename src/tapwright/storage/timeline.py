"""The action journal: each intent is on disk before it is dispatched, and its verdict after."""

import json
import sqlite3
import time
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from tapwright.core.models import Cause, Delivery, StepResult, Verdict
from tapwright.core.scene import Scene
from tapwright.storage.database import Database

Judged = Literal["rule", "model", "person"]


@dataclass
class Entry:
    run_id: str
    task_id: str
    position: int  # of the action in its task; each try has an entry; a recovery's is negative
    summary: str
    action: dict[str, Any]
    dispatched: bool = False  # False for what only looks, or never found its target
    committing: bool = False
    submits: bool = False  # it commits by the rules, not merely for want of anyone saying otherwise
    fingerprint: str | None = None  # equal for two committing actions that would do the same
    target: int | None = None  # its ref in the scene before
    sent: list[str] = field(default_factory=list)  # what the fields held when it committed
    before: int | None = None  # scene ids
    after: int | None = None
    before_image: str | None = None  # paths under artifacts/
    after_image: str | None = None
    delivery: Delivery | None = None
    verdict: Verdict | None = None  # None: the process died before it knew
    judged_by: Judged = "rule"
    reason: str = ""
    cause: Cause | None = None
    requests: int | None = None  # how many it started; None where the driver cannot see
    flashes: list[str] = field(default_factory=list)  # words that came up by themselves, such as a toast
    value: Any = None
    inbox: dict[str, Any] | None = None  # of a wait: the arrivals that it left for the next
    started_at: float = field(default_factory=time.time)
    ended_at: float | None = None
    id: int | None = None

    @property
    def passed(self) -> bool:
        return self.verdict is not None and self.verdict.passed

    @property
    def unsettled(self) -> bool:
        """It may have committed something, and nobody knows."""
        return self.committing and self.dispatched and self.verdict in (None, Verdict.UNKNOWN)

    @property
    def result(self) -> StepResult:
        seconds = (self.ended_at or self.started_at) - self.started_at
        return StepResult(self.summary, self.verdict or Verdict.UNKNOWN, self.reason, self.value, seconds)


class Timeline:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._stored: tuple[Scene, int] | None = None  # one action's after is usually the next one's before

    def record(self, entry: Entry, *, before: Scene | None = None, after: Scene | None = None) -> None:
        """Write or update an entry, with the scenes given, in one commit."""
        stored, self._stored = self._stored, None
        with self._database.transaction():
            if before:
                stored = self._store(before, stored)
                entry.before = stored[1]
            if after:
                stored = self._store(after, stored)
                entry.after = stored[1]
            values = entry.id, entry.run_id, entry.task_id, entry.position, entry.fingerprint
            body = json.dumps({name: value for name, value in vars(entry).items() if name != "id"})
            rows = self._database.execute(
                "REPLACE INTO actions VALUES (?, ?, ?, ?, ?, ?) RETURNING id", *values, body
            )
        entry.id, self._stored = rows[0]["id"], stored

    def scene(self, scene_id: int) -> Scene:
        body = self._database.execute("SELECT body FROM scenes WHERE id = ?", scene_id)[0]["body"]
        return Scene.from_dict(json.loads(zlib.decompress(body)))

    def latest(self, task_id: str, position: int) -> Entry | None:
        return next(
            self._entries("task_id = ? AND position = ? ORDER BY id DESC LIMIT 1", task_id, position), None
        )

    def of_task(self, task_id: str) -> list[Entry]:
        return list(self._entries("task_id = ? ORDER BY id", task_id))

    def recoveries(self, task_id: str) -> list[Entry]:
        return list(self._entries("task_id = ? AND position < 0 ORDER BY id", task_id))

    def of_run(self, run_id: str, start: int = 0) -> list[Entry]:
        return list(self._entries("run_id = ? AND id >= ? ORDER BY id", run_id, start))

    def backwards(self, run_id: str) -> Iterator[Entry]:
        """From the newest, reading no further back than the caller does."""
        edge = 2**62
        while page := list(self._entries("run_id = ? AND id < ? ORDER BY id DESC LIMIT 8", run_id, edge)):
            yield from page
            edge = page[-1].id or 0

    def alike(self, run_id: str, fingerprint: str) -> list[Entry]:
        return list(self._entries("run_id = ? AND fingerprint = ? ORDER BY id", run_id, fingerprint))

    def _entries(self, where: str, *values: Any) -> Iterator[Entry]:
        return map(_entry, self._database.execute(f"SELECT id, body FROM actions WHERE {where}", *values))

    def _store(self, scene: Scene, stored: tuple[Scene, int] | None) -> tuple[Scene, int]:
        if stored and stored[0] == scene:
            return stored
        body = zlib.compress(json.dumps(scene.to_dict()).encode(), 1)
        (row,) = self._database.execute("INSERT INTO scenes (body) VALUES (?) RETURNING id", body)
        return scene, row["id"]


def _entry(row: sqlite3.Row) -> Entry:
    entry = Entry(**json.loads(row["body"]), id=row["id"])
    entry.delivery = entry.delivery and Delivery(entry.delivery)
    entry.verdict = entry.verdict and Verdict(entry.verdict)
    entry.cause = entry.cause and Cause(entry.cause)
    return entry
