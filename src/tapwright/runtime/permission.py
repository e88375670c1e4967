"""What stands between finding a target and touching it: confinement, approval, and the rule on repeats."""

from tapwright.core.errors import NotPermitted
from tapwright.core.models import Verdict
from tapwright.drivers.device import Device
from tapwright.runtime import commitment
from tapwright.runtime.context import TaskContext
from tapwright.storage.journal import Journal
from tapwright.tools.action import Gesture, Nature
from tapwright.tools.finder import Aim


def check_permitted(
    step: Gesture, aim: Aim, context: TaskContext, position: int, device: Device, journal: Journal
) -> None:
    """Raises NotPermitted if the action may not be done, and NeedsPerson until one has answered."""
    if context.apps and (destination := step.destination()):
        check_within(device.driver.identify(destination), context, device)
    if not context.may_commit and commitment.is_committing(step, aim, planned=context.planned):
        raise NotPermitted(f"{step} may commit something, which this recovery may not")
    if context.planned and step.doubles() and step.nature(aim) is Nature.COMMITTING:
        raise NotPermitted(f"{step} could submit twice", "Tap it once.")
    repeats = _would_repeat(step, aim, context, journal)
    if not (step.approve or repeats):
        return
    # The fingerprint is in the subject, so an answer is void once the screen has changed under it.
    subject = f"approve/{context.task_id}/{position}/{commitment.fingerprint(step, aim)}"
    what = commitment.describe(step, aim)
    question = f"This was already done once: {what}. Do it again?" if repeats else f"Go on to {what}?"
    if not journal.questions.ask(context.run_id, subject, "approval", question):
        raise NotPermitted("a person rejected it")


def check_within(app: str, context: TaskContext, device: Device) -> None:
    if not is_within(app, context, device):
        raise NotPermitted(f"{app} is outside this goal's apps", f"It may use: {', '.join(context.apps)}.")


def is_within(app: str, context: TaskContext, device: Device) -> bool:
    return not context.apps or app in map(device.driver.identify, context.apps)


def _would_repeat(step: Gesture, aim: Aim, context: TaskContext, journal: Journal) -> bool:
    """An author's own later step or loop may repeat itself. The Planner and a recovery may not."""
    if not (context.planned or context.recovering_since):
        return False
    # Only committing actions have fingerprints on record, so calling a repeat harmless is no way round.
    return any(
        entry.started_at < context.recovering_since or (context.planned and entry.task_id == context.task_id)
        for entry in journal.timeline.alike(context.run_id, commitment.fingerprint(step, aim))
        if entry.verdict is not Verdict.NOT_ACHIEVED
    )
