"""The one path of every action, with its retries, its doubts, and what the journal already knows of it."""

import time
from collections import deque
from typing import Protocol

from tapwright.core.conditions import parse_condition
from tapwright.core.events import Event
from tapwright.core.models import Cause, Delivery, StepResult, Verdict
from tapwright.core.scene import Scene
from tapwright.drivers.device import Device
from tapwright.runtime.aftermath import Aftermath
from tapwright.runtime.attempt import Attempt, Outcome
from tapwright.runtime.captures import Captures
from tapwright.runtime.config import RuntimeConfig
from tapwright.runtime.context import TaskContext
from tapwright.runtime.judgement import Judgement
from tapwright.runtime.permission import check_within
from tapwright.runtime.records import TaskRecords
from tapwright.runtime.verdict import Judge
from tapwright.runtime.watch import watch
from tapwright.storage.journal import Journal
from tapwright.storage.timeline import Entry, Judged
from tapwright.tools.action import Action, Gesture
from tapwright.tools.finder import BUSY, POLL, Finder


class Executes(Protocol):
    """The Executor, or something that wraps it."""

    def execute(self, step: Action, context: TaskContext, position: int) -> StepResult: ...


class Executor:
    def __init__(self, device: Device, journal: Journal, config: RuntimeConfig | None = None) -> None:
        self.device, self.journal, self.config = device, journal, config or RuntimeConfig()
        self.captures = Captures(device, journal.artifacts, enabled=self.config.captures)
        self._aftermath = Aftermath(journal.timeline, device)

    def execute(self, step: Action, context: TaskContext, position: int) -> StepResult:
        """Do a task's action, unless the journal shows it done. Raises NeedsPerson to wait for one."""
        entry = self.attempt(step, context, position)
        self.require_certainty(entry)
        return entry.result

    def attempt(self, step: Action, context: TaskContext, position: int) -> Entry:
        """As `execute`, but a new doubt is left to the caller."""
        if (earlier := self.journal.timeline.latest(context.task_id, position)) is not None:
            self.settle(earlier, context)
            if earlier.passed:
                return earlier
        timeout = self.config.action_timeout if step.timeout is None else step.timeout
        leaves = isinstance(step, Gesture) and (step.leaves() or step.destination() is not None)
        brief = step.optional and step.timeout is None
        for _ in range(self.config.max_retries + 1):
            entry = Entry(context.run_id, context.task_id, position, str(step), step.to_dict())
            finder = self.finder(
                context,
                self.config.optional_timeout if brief else timeout,
                scrolls=not step.optional,
                confined=not leaves,
            )
            attempt = Attempt(entry, context, finder, self.journal, self.captures)
            judgement, scene = attempt.make(step, timeout)
            self._conclude(entry, judgement, scene)
            if entry.dispatched:
                self._aftermath.follow_effect(entry, scene, attempt.lasting)
            if not judgement.retry:
                break
        context.listener(Event("action", entry.summary, entry.result))
        return entry

    def require_certainty(self, entry: Entry) -> None:
        if entry.unsettled:
            question = f"Did {entry.summary} take effect? It is in doubt: {entry.reason.rstrip('.')}."
            self.journal.questions.ask(entry.run_id, f"doubt/{entry.id}", "doubt", question)

    def settle(self, entry: Entry, context: TaskContext) -> None:
        """Decide a committing action that was left in doubt: by a person's word, or by evidence on screen."""
        if not entry.unsettled:
            return
        answer = self.journal.questions.answer_to(entry.run_id, f"doubt/{entry.id}")
        if answer is not None:
            verdict = Verdict.ACHIEVED if answer else Verdict.NOT_ACHIEVED
            reason = f"a person said that it {'happened' if answer else 'did not happen'}"
            self.revise(entry, context, Judgement(verdict, reason), self.device.observe(), "person")
        elif entry.verdict is None:
            judgement, scene = self.reconsider(entry, context)
            if judgement.verdict is not Verdict.ACHIEVED:
                reason = "the run stopped before its effect was seen"
                judgement = Judgement(Verdict.UNKNOWN, reason, Cause.UNANSWERED)
            self.revise(entry, context, judgement, scene, "rule")
        self.require_certainty(entry)

    def reconsider(self, entry: Entry, context: TaskContext) -> Outcome:
        """Judge an earlier action by the screen now. Only evidence in the same app and context counts."""
        assert entry.before is not None
        before = self.journal.timeline.scene(entry.before)
        expect = parse_condition(entry.action["expect"]) if "expect" in entry.action else None
        situation = TaskRecords(self.device, self.journal, context).situation
        judge = Judge(
            before, situation, expect, committing=True, sent=entry.sent, in_doubt=True, resumed=True
        )
        judgement, scene = watch(self.device, judge, BUSY if expect else 0, lambda _: None)
        if scene and scene.app != before.app:
            judgement = Judgement(Verdict.UNKNOWN, f"{scene.app} is in front now", Cause.NO_PROOF)
        return judgement, scene

    def revise(
        self, entry: Entry, context: TaskContext, judgement: Judgement, scene: Scene | None, by: Judged
    ) -> None:
        self._aftermath.enter(context.run_id)
        entry.judged_by = by
        self._conclude(entry, judgement, scene)
        context.listener(Event("action", entry.summary, entry.result))

    def finder(
        self, context: TaskContext, timeout: float, *, scrolls: bool = True, confined: bool = False
    ) -> Finder:
        """Every look through it honours a cancellation, and notices a late failure."""
        self._aftermath.enter(context.run_id)

        def heed(scene: Scene) -> None:
            context.check_cancelled()
            self._aftermath.heed(scene)
            if confined and scene.elements:
                check_within(scene.app, context, self.device)

        return Finder(self.device, timeout, heed=heed, retries=self.config.max_retries, scrolls=scrolls)

    def hold(self, context: TaskContext) -> None:
        """Give the last committing action its time to fail. Raises Overturned if it does."""
        self._aftermath.enter(context.run_id)
        if (remaining := self._aftermath.remaining(self.config.hold)) > 0:
            finder = self.finder(context, remaining + self.config.action_timeout)
            deque(finder.looks(remaining), maxlen=0)
            while self._aftermath.unanswered() and finder.remaining > 0:
                deque(finder.looks(POLL), maxlen=0)
            self._aftermath.give_up()

    def _conclude(self, entry: Entry, judgement: Judgement, scene: Scene | None) -> None:
        entry.verdict, entry.reason, entry.cause = judgement.verdict, judgement.reason, judgement.cause
        entry.ended_at = time.time()
        if scene:
            entry.after_image = self.captures.take(entry.run_id, scene)
        self.journal.timeline.record(entry, after=scene)
        if entry.committing and entry.delivery is not Delivery.NOT_DELIVERED:
            self._aftermath.follow(entry, scene)
