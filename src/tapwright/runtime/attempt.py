"""One try at one action: find the target, journal the intent, dispatch, watch."""

from dataclasses import replace

from tapwright.core.errors import (
    DeviceError,
    NotDelivered,
    NotPermitted,
    StepFailed,
    TargetError,
    Unsupported,
)
from tapwright.core.models import Cause, Delivery, Verdict
from tapwright.core.scene import Scene
from tapwright.runtime import commitment, reaction
from tapwright.runtime.captures import Captures
from tapwright.runtime.context import TaskContext
from tapwright.runtime.judgement import Judgement
from tapwright.runtime.permission import check_permitted
from tapwright.runtime.records import TaskRecords
from tapwright.runtime.verdict import Judge
from tapwright.runtime.watch import watch
from tapwright.storage.journal import Journal
from tapwright.storage.timeline import Entry
from tapwright.tools.action import Action, Effect, Gesture, Nature, Reading
from tapwright.tools.finder import Aim, Finder, Missing
from tapwright.tools.reading import Assert

Outcome = tuple[Judgement, Scene | None]


class Attempt:
    def __init__(
        self, entry: Entry, context: TaskContext, finder: Finder, journal: Journal, captures: Captures
    ) -> None:
        self._entry, self._context, self._finder = entry, context, finder
        self._device, self._journal, self._captures = finder.device, journal, captures
        self._records = TaskRecords(finder.device, journal, context)
        self.lasting: Effect | None = None  # an effect that should still hold later

    def make(self, step: Action, timeout: float) -> Outcome:
        """Fills in the entry. `timeout` is for the effect; the finder has its own."""
        try:
            if isinstance(step, Reading):
                return self._read(step)
            assert isinstance(step, Gesture)
            aim = step.aim(self._finder, self._records)
            recorded = step.for_the_record(aim)
            self._entry.summary, self._entry.action = str(recorded), recorded.to_dict()
            if not (already := step.already(self._device, aim)):
                check_permitted(step, aim, self._context, self._entry.position, self._device, self._journal)
        except NotPermitted as error:
            return Judgement(Verdict.NOT_ACHIEVED, str(error), Cause.NOT_PERMITTED), self._device.latest
        except (TargetError, StepFailed, DeviceError) as error:
            if step.optional and isinstance(error, Missing | StepFailed):
                return Judgement(Verdict.SKIPPED, error.cause), self._device.latest
            return Judgement(Verdict.NOT_ACHIEVED, str(error), Cause.NOT_FOUND), self._device.latest
        if not already:
            return self._dispatch(step, aim, timeout)
        if step.expect is None:
            return Judgement(Verdict.ACHIEVED, already), aim.scene
        return self._watch(Judge(aim.scene, self._records.situation, step.expect, committing=False), timeout)

    def _read(self, step: Reading) -> Outcome:
        if step.approve and not self._records.ask(f"Go on to {step}?"):
            raise NotPermitted("a person rejected it")
        self._entry.value = step.take(self._finder, self._records)
        if step.expect:
            Assert(condition=step.expect).take(self._finder, self._records)
        return Judgement(Verdict.ACHIEVED, ""), self._device.latest

    def _dispatch(self, step: Gesture, aim: Aim, timeout: float) -> Outcome:
        entry, device = self._entry, self._device
        self._prepare(step, aim)
        restless = reaction.restless(device.earlier(), aim.scene)
        judge = Judge(aim.scene, self._records.situation, step.expect, entry.committing, aim.element)
        judge.sent, judge.submits, judge.restless = entry.sent, entry.submits, restless
        judge.planned = self._context.planned
        resendable = commitment.is_safe_to_resend(step, aim, planned=self._context.planned)
        self._context.check_cancelled()
        self._journal.timeline.record(entry, before=aim.scene)
        try:
            with device.redacting():
                judge.effect = step.perform(device, aim)
            entry.delivery = Delivery.DELIVERED
        except (NotDelivered, TargetError) as error:
            entry.delivery, hopeless = Delivery.NOT_DELIVERED, isinstance(error, Unsupported | TargetError)
            return Judgement(Verdict.NOT_ACHIEVED, str(error), Cause.NOT_DELIVERED, retry=not hopeless), None
        except DeviceError as error:
            entry.delivery, judge.in_doubt = Delivery.IN_DOUBT, True
            if resendable and not step.expect:
                return Judgement(Verdict.UNKNOWN, str(error), Cause.UNANSWERED, retry=True), None
        judgement, scene = self._watch(judge, timeout)
        if judge.effect and judge.effect.lasting:
            self.lasting = judge.effect
        if judgement.cause is Cause.STRAYED:
            entry.committing = True  # doing it again would not undo that, so a person must look
        elif judge.in_doubt and resendable and not judgement.verdict.passed:
            judgement = replace(judgement, retry=True)
        # The tree does not show everything, and "not achieved" would let this be sent again.
        if entry.committing and judgement.cause is Cause.NO_REACTION and scene and self._drew(aim, scene):
            judgement = Judgement(Verdict.UNKNOWN, "only the screen's pixels changed", Cause.NO_PROOF)
        return judgement, scene

    def _prepare(self, step: Gesture, aim: Aim) -> None:
        entry = self._entry
        entry.dispatched, entry.target = True, aim.element.ref if aim.element else None
        entry.committing = commitment.is_committing(step, aim, planned=self._context.planned)
        entry.before_image = self._captures.take(entry.run_id, aim.scene, needed=entry.committing)
        if entry.committing:
            entry.fingerprint, entry.sent = commitment.fingerprint(step, aim), commitment.payload(step, aim)
            entry.submits = step.nature(aim) is Nature.COMMITTING
        if self._device.vault:
            self._captures.wait()  # a picture in flight must not catch a secret that its masks do not cover

    def _watch(self, judge: Judge, timeout: float) -> Outcome:
        outcome = watch(
            self._device, judge, timeout, lambda seen: self._captures.take(self._entry.run_id, seen)
        )
        self._entry.flashes, self._entry.requests = judge.flashes, judge.requests
        return outcome

    def _drew(self, aim: Aim, scene: Scene) -> bool:
        from tapwright.perception.pixels import redrawn

        # A caret blinks, a touch leaves its ripple, and the tree has already spoken for its own changes.
        shown = {(each.content, each.bounds) for each in aim.scene.elements} & {
            (each.content, each.bounds) for each in scene.elements
        }
        ignored = [
            each.bounds
            for each in (*aim.scene.elements, *scene.elements)
            if each.role == "field" or each is aim.element or (each.content, each.bounds) not in shown
        ]
        try:
            before = self._captures.needed_picture()
            return before is None or redrawn(before, self._device.screenshot, scene, ignored)
        except DeviceError:
            return True
