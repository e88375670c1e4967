"""What a run has asked of a person, and the answers, which may come from any process."""

from dataclasses import dataclass
from typing import Literal

from tapwright.core.errors import NeedsPerson
from tapwright.storage.database import Database

Kind = Literal["approval", "doubt"]


@dataclass(frozen=True)
class Question:
    id: int
    kind: Kind
    text: str
    answer: bool | None


class Questions:
    def __init__(self, database: Database) -> None:
        self._database = database

    def ask(self, run_id: str, subject: str, kind: Kind, text: str) -> bool:
        """The answer that was given about this subject. With none yet, record the question and raise it."""
        if (answer := self.answer_to(run_id, subject)) is not None:
            return answer
        self._database.execute(
            "REPLACE INTO questions (run_id, subject, kind, text) VALUES (?, ?, ?, ?)",
            run_id,
            subject,
            kind,
            text,
        )
        raise NeedsPerson(text)

    def answer_to(self, run_id: str, subject: str) -> bool | None:
        row = self._database.one(
            "SELECT answer FROM questions WHERE run_id = ? AND subject = ?", run_id, subject
        )
        return None if row is None or row["answer"] is None else bool(row["answer"])

    def latest(self, run_id: str) -> Question | None:
        row = self._database.one("SELECT * FROM questions WHERE run_id = ? ORDER BY id DESC LIMIT 1", run_id)
        if row is None:
            return None
        return Question(
            row["id"], row["kind"], row["text"], None if row["answer"] is None else bool(row["answer"])
        )

    def answer(self, question: Question, yes: bool) -> None:
        self._database.execute("UPDATE questions SET answer = ? WHERE id = ?", yes, question.id)
