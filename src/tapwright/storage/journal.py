"""Everything that is kept about tasks, under one home folder."""

from pathlib import Path

from tapwright.storage.artifacts import Artifacts
from tapwright.storage.handoffs import Handoffs
from tapwright.storage.questions import Questions
from tapwright.storage.task_metadata import TaskMetadataStore, tasks_database
from tapwright.storage.timeline import Timeline


class Journal:
    def __init__(self, home: Path) -> None:
        self.database = tasks_database(home)
        self.tasks = TaskMetadataStore(self.database)
        self.timeline = Timeline(self.database)
        self.handoffs = Handoffs(self.database)
        self.questions = Questions(self.database)
        self.artifacts = Artifacts(home)
