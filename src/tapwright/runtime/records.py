"""What conditions and the actions that only look may ask of a run."""

import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from tapwright.core.conditions import Arrivals, Situation
from tapwright.core.scene import Element, Scene
from tapwright.drivers.device import Device
from tapwright.runtime.baseline import Baseline, since_last_action
from tapwright.runtime.context import TaskContext
from tapwright.storage.journal import Journal
from tapwright.storage.timeline import Entry
from tapwright.world.state import WorldVariables


class TaskRecords:
    def __init__(self, device: Device, journal: Journal, context: TaskContext) -> None:
        self._device, self._journal, self._context = device, journal, context
        self._began = time.time()

    def situation(self, scene: Scene | Callable[[], Scene]) -> Situation:
        """Of a scene, or of a way to get one. `new` and `elapsed_seconds` count from the last action."""
        context = self._context
        return Situation(
            look=scene if callable(scene) else lambda: scene,
            platform=self._device.driver.platform,
            variables=context.variables,
            world=WorldVariables(self._journal.timeline, context.run_id),
            succeeded=context.succeeded,
            elapsed=lambda: time.time() - ((self._entries and self._entries[0].ended_at) or self._began),
            find_new=lambda now: [self._baseline.flashed(now), Arrivals(now, self._new(now))],
            ask=self.ask,
        )

    def ask(self, question: str) -> bool:
        subject = f"approved/{self._context.task_id}/{question}"
        return self._journal.questions.ask(self._context.run_id, subject, "approval", question)

    def save_screenshot(self, name: str) -> Path:
        return self._journal.artifacts.save_named(self._context.run_id, name, self._device.screenshot())

    def _new(self, scene: Scene) -> list[Element]:
        """The Planner asserts in order to wait for others. An author may be checking what we sent."""
        return self._baseline.from_others(scene) if self._context.planned else self._baseline.arrivals(scene)

    @cached_property
    def _entries(self) -> list[Entry]:
        return since_last_action(self._journal.timeline, self._context.run_id)

    @cached_property
    def _baseline(self) -> Baseline:
        return Baseline(self._journal.timeline, self._entries)
