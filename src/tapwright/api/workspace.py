"""A home folder and the runs in it. Nothing here touches a device."""

import os
from pathlib import Path
from typing import Any

from tapwright.api.run import Run
from tapwright.core.errors import InputError
from tapwright.core.home import find_home
from tapwright.core.models import Status
from tapwright.skills.models import FlowTemplateSkill
from tapwright.storage.journal import Journal
from tapwright.storage.locks import Busy
from tapwright.storage.questions import Kind
from tapwright.workflow.models import WorkflowDefinition, WorkflowRun
from tapwright.workflow.store import WorkflowStore

Location = str | os.PathLike[str]


class Workspace:
    def __init__(self, home: Location | None = None) -> None:
        self.home = find_home(home)
        self.store = WorkflowStore(self.home)
        self.journal = Journal(self.home)

    def check(self, path: Location) -> WorkflowDefinition | FlowTemplateSkill:
        """Raises InputError, with the file and line, for a workflow or skill that cannot run."""
        from tapwright.workflow.loader import load_any

        return load_any(Path(path), self.home)

    def load(self, workflow: Location | dict[str, Any] | WorkflowDefinition) -> WorkflowDefinition:
        if isinstance(workflow, WorkflowDefinition):
            return workflow
        from tapwright.workflow.loader import load_workflow

        return load_workflow(workflow if isinstance(workflow, dict) else Path(workflow), self.home)

    def runs(self, limit: int = 20) -> list[WorkflowRun]:
        """Newest first."""
        return [self._as_it_is(run) for run in self.store.recent(limit)]

    def show(self, run_id: str) -> Run:
        return Run.of(self._as_it_is(self.store.get(run_id)), self.journal)

    def approve(self, run_id: str) -> None:
        self._answer(run_id, "approval", yes=True)

    def reject(self, run_id: str) -> None:
        self._answer(run_id, "approval", yes=False)

    def resolve(self, run_id: str, *, happened: bool) -> None:
        """Say whether the action that is in doubt took effect."""
        self._answer(run_id, "doubt", yes=happened)

    def close(self) -> None:
        self.store.database.close()
        self.journal.database.close()

    def _answer(self, run_id: str, kind: Kind, *, yes: bool) -> None:
        run, question = self.store.get(run_id), self.journal.questions.latest(run_id)
        if run.status is not Status.WAITING or question is None:
            raise InputError(
                f'the run "{run_id}" is {run.status}, and asks nothing', "`tapwright runs` shows which wait."
            )
        if question.kind != kind:
            how = (
                "approve or reject"
                if question.kind == "approval"
                else "resolve --happened or --did-not-happen"
            )
            raise InputError(f'the run "{run_id}" asks: {question.text}', f"Answer with {how}.")
        self.journal.questions.answer(question, yes)

    def _as_it_is(self, run: WorkflowRun) -> WorkflowRun:
        """A run whose process was killed is stored as running, but is only waiting to be resumed."""
        if run.status is Status.RUNNING:
            try:
                with self.store.claim(run.id):
                    stored = self.store.get(run.id)
            except Busy:
                return run
            stored.status = Status.PENDING if stored.status is Status.RUNNING else stored.status
            return stored
        return run
