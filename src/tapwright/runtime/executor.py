"""The one path of every action: find the target, journal the intent, dispatch, watch, journal the verdict."""

import time

from tapwright.core.conditions import parse_condition
from tapwright.core.errors import DeviceError, NotDelivered, StepFailed, TargetError, Unsupported
from tapwright.core.events import Event
from tapwright.core.models import Delivery, StepResult, Verdict
from tapwright.core.scene import Scene
from tapwright.drivers.device import Device
from tapwright.runtime import commitment, signs
from tapwright.runtime.aftermath import Aftermath
from tapwright.runtime.captures import Captures
from tapwright.runtime.config import RuntimeConfig
from tapwright.runtime.context import TaskContext
from tapwright.runtime.permission import check_permitted
from tapwright.runtime.records import TaskRecords
from tapwright.runtime.verdict import Judge, Judgement
from tapwright.runtime.watch import watch
from tapwright.storage.journal import Journal
from tapwright.storage.timeline import Entry
from tapwright.tools.action import Action, Gesture, Reading
from tapwright.tools.finder import BUSY, Aim, Finder, Missing
from tapwright.tools.reading import Assert


class Executor:
    def __init__(self, device: Device, journal: Journal, config: RuntimeConfig | None = None) -> None:
        self.device, self.journal, self.config = device, journal, config or RuntimeConfig()
        self.captures = Captures(device, journal.artifacts, enabled=self.config.captures)
        self._aftermath = Aftermath(journal.timeline)

    def execute(self, step: Action, context: TaskContext, position: int) -> StepResult:
        """Do a task's action, unless the journal shows it done. Raises NeedsPerson to wait for one."""
        if (earlier := self.journal.timeline.latest(context.task_id, position)) is not None:
            self.settle(earlier, context)
            if earlier.verdict and earlier.verdict.passed:
                return earlier.result
        for _ in range(self.config.max_retries + 1):
            entry = Entry(context.run_id, context.task_id, position, str(step), step.to_dict())
            if not self._attempt(step, context, entry):
                break
        context.listener(Event("action", entry.summary, entry.result))
        if entry.unsettled:
            self._ask_whether_it_happened(entry)
        return entry.result

    def settle(self, entry: Entry, context: TaskContext) -> None:
        """Decide a committing action that was left in doubt: by a person's word, or by evidence on screen."""
        if not entry.unsettled or entry.before is None:
            return
        self._aftermath.enter(context.run_id)
        answer = self.journal.questions.answer_to(entry.run_id, f"doubt/{entry.id}")
        if answer is not None:
            verdict = Verdict.ACHIEVED if answer else Verdict.NOT_ACHIEVED
            reason = f"a person said that it {'happened' if answer else 'did not happen'}"
            self._conclude(entry, Judgement(verdict, reason), self.device.observe())
        elif entry.verdict is None:
            before = self.journal.timeline.scene(entry.before)
            situation = TaskRecords(self.device, self.journal, context).situation
            expect = parse_condition(entry.action["expect"]) if "expect" in entry.action else None
            judge = Judge(
                before, situation, expect, committing=True, sent=entry.sent, in_doubt=True, resumed=True
            )
            judgement, scene = watch(self.device, judge, BUSY if expect else 0, lambda _: None)
            if judgement.verdict is not Verdict.ACHIEVED or scene is None or scene.app != before.app:
                judgement = Judgement(Verdict.UNKNOWN, "the run stopped before its effect was seen")
            self._conclude(entry, judgement, scene)
        context.listener(Event("action", entry.summary, entry.result))
        if entry.unsettled:
            self._ask_whether_it_happened(entry)

    def finder(self, context: TaskContext, timeout: float, *, scrolls: bool = True) -> Finder:
        """Every look through it honours a cancellation, and notices a late failure."""
        self._aftermath.enter(context.run_id)

        def heed(scene: Scene) -> None:
            context.check_cancelled()
            self._aftermath.heed(scene)

        return Finder(self.device, timeout, heed=heed, retries=self.config.max_retries, scrolls=scrolls)

    def hold(self, context: TaskContext) -> None:
        """Give the last committing action its time to fail. Raises Overturned if it does."""
        self._aftermath.enter(context.run_id)
        if (remaining := self._aftermath.remaining(self.config.hold)) > 0:
            for _ in self.finder(context, remaining).looks(remaining):
                pass

    def _attempt(self, step: Action, context: TaskContext, entry: Entry) -> bool:
        """One try, which fills in and journals the entry. Returns whether another is safe and worth it."""
        default = self.config.optional_timeout if step.optional else self.config.action_timeout
        finder = self.finder(
            context, default if step.timeout is None else step.timeout, scrolls=not step.optional
        )
        records = TaskRecords(self.device, self.journal, context)
        try:
            if isinstance(step, Reading):
                return self._read(step, records, entry, finder)
            assert isinstance(step, Gesture)
            aim = step.aim(finder, records)
            recorded = step.for_the_record(aim)
            entry.summary, entry.action = str(recorded), recorded.to_dict()
            if not (reason := step.already(self.device, aim)):
                check_permitted(step, aim, context, entry.position, self.device, self.journal)
        except (TargetError, StepFailed, DeviceError) as error:
            absent = isinstance(error, Missing) or (
                isinstance(step, Reading) and isinstance(error, StepFailed)
            )
            verdict = Verdict.SKIPPED if step.optional and absent else Verdict.NOT_ACHIEVED
            reason = error.cause if verdict is Verdict.SKIPPED else str(error)
            self._conclude(entry, Judgement(verdict, reason), self.device.latest)
            return False
        return self._dispatch(step, aim, context, entry, reason)

    def _read(self, step: Reading, records: TaskRecords, entry: Entry, finder: Finder) -> bool:
        if step.approve and not records.ask(f"Go on to {step}?"):
            raise StepFailed("a person rejected it")
        entry.value = step.take(finder, records)
        if step.expect:
            Assert(condition=step.expect).take(finder, records)
        self._conclude(entry, Judgement(Verdict.ACHIEVED, ""), self.device.latest)
        return False

    def _dispatch(
        self, step: Gesture, aim: Aim, context: TaskContext, entry: Entry, already: str | None
    ) -> bool:
        entry.committing = not already and commitment.is_committing(step, aim, planned=context.planned)
        judge = Judge(
            aim.scene,
            TaskRecords(self.device, self.journal, context).situation,
            step.expect,
            entry.committing,
            restless=signs.restless(self.device.earlier(), aim.scene),
        )
        if already and step.expect is None:
            self._conclude(entry, Judgement(Verdict.ACHIEVED, already), aim.scene)
            return False
        if not already and (refusal := self._send(step, aim, context, entry, judge)):
            self._conclude(entry, refusal, None)
            return refusal.retry
        timeout = self.config.action_timeout if step.timeout is None else step.timeout
        judgement, scene = watch(
            self.device, judge, timeout, lambda seen: self.captures.take(entry.run_id, seen)
        )
        self._conclude(entry, judgement, scene)
        lost = judge.in_doubt and not judgement.verdict.passed
        return judgement.retry or (lost and commitment.is_safe_to_resend(step, aim, planned=context.planned))

    def _send(
        self, step: Gesture, aim: Aim, context: TaskContext, entry: Entry, judge: Judge
    ) -> Judgement | None:
        """Journal the intent and dispatch it. Returns a judgement if there is nothing to watch for."""
        entry.target = aim.element.ref if aim.element else None
        entry.before_image = self.captures.take(entry.run_id, aim.scene)
        if entry.committing:
            entry.fingerprint, entry.sent = commitment.fingerprint(step, aim), commitment.payload(step, aim)
            judge.sent = entry.sent
        if self.device.vault:
            self.captures.wait()  # a picture in flight must not catch a secret that its masks do not cover
        context.check_cancelled()
        entry.dispatched = True
        self.journal.timeline.record(entry, before=aim.scene)
        try:
            with self.device.redacting():
                judge.effect = step.perform(self.device, aim)
            entry.delivery = Delivery.DELIVERED
        except (NotDelivered, TargetError) as error:
            entry.delivery = Delivery.NOT_DELIVERED
            retry = not isinstance(error, Unsupported | TargetError)
            return Judgement(Verdict.NOT_ACHIEVED, str(error), retry=retry)
        except DeviceError as error:
            entry.delivery, judge.in_doubt = Delivery.IN_DOUBT, True
            if commitment.is_safe_to_resend(step, aim, planned=context.planned) and not judge.expect:
                return Judgement(Verdict.UNKNOWN, str(error), retry=True)
        return None

    def _conclude(self, entry: Entry, judgement: Judgement, scene: Scene | None) -> None:
        entry.verdict, entry.reason, entry.ended_at = judgement.verdict, judgement.reason, time.time()
        if scene:
            entry.after_image = self.captures.take(entry.run_id, scene)
        self.journal.timeline.record(entry, after=scene)
        if entry.committing and entry.delivery is not Delivery.NOT_DELIVERED:
            self._aftermath.follow(entry, scene)

    def _ask_whether_it_happened(self, entry: Entry) -> None:
        question = f"Did {entry.summary} take effect? It is in doubt: {entry.reason}."
        self.journal.questions.ask(entry.run_id, f"doubt/{entry.id}", "doubt", question)
