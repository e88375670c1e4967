"""What the Observer, the Verifier and the Reflector handed on, beside the action that it was about."""

import json
from dataclasses import dataclass
from typing import Any, Literal

from tapwright.storage.database import Database

Kind = Literal["observation", "verdict", "reflection"]


@dataclass(frozen=True)
class Handoff:
    task_id: str
    action_id: int | None
    kind: Kind
    body: dict[str, Any]
    model_calls: int = 0
    tokens: int = 0


class Handoffs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def record(self, run_id: str, *handoffs: Handoff) -> None:
        with self._database.transaction():
            for each in handoffs:
                values = (
                    each.task_id,
                    each.action_id,
                    each.kind,
                    json.dumps(each.body),
                    each.model_calls,
                    each.tokens,
                )
                self._database.execute(
                    "INSERT INTO handoffs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", run_id, *values
                )

    def of_run(self, run_id: str) -> list[Handoff]:
        rows = self._database.execute("SELECT * FROM handoffs WHERE run_id = ? ORDER BY id", run_id)
        return [
            Handoff(
                row["task_id"],
                row["action_id"],
                row["kind"],
                json.loads(row["body"]),
                row["model_calls"],
                row["tokens"],
            )
            for row in rows
        ]

    def count(self, task_id: str, kind: Kind) -> int:
        sql = "SELECT count(*) FROM handoffs WHERE task_id = ? AND kind = ?"
        return int(self._database.execute(sql, task_id, kind)[0][0])
