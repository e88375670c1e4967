"""Whether an action commits, and whether two would commit the same thing."""

import hashlib
import json
import re

from tapwright.semantic.scene import dismisses
from tapwright.tools.action import Gesture, Nature
from tapwright.tools.diagnosis import in_context
from tapwright.tools.finder import Aim

# Each page's Next is another control, though the title stays.
_TURNS_A_PAGE = re.compile(r"\W*(next|continue|back|previous|skip)( \w+)?\W*", re.IGNORECASE)


def is_committing(step: Gesture, aim: Aim, *, planned: bool) -> bool:
    """An author's word stands either way. The Planner's stands only where the rules are unsure."""
    nature = step.nature(aim)
    if (
        step.repeatable
        and aim.element
        and "submits" not in aim.element.flags
        and dismisses(aim.scene, aim.element)
    ):
        return False
    if step.repeatable is None or (planned and nature is not Nature.UNSURE):
        return nature is not Nature.REPEATABLE
    return not step.repeatable


def is_safe_to_resend(step: Gesture, aim: Aim, *, planned: bool) -> bool:
    """A model's guess is enough to go on from, but not to send something twice."""
    return not is_committing(step, aim, planned=planned) and (
        not planned or step.nature(aim) is Nature.REPEATABLE
    )


def payload(step: Gesture, aim: Aim) -> list[str]:
    """The texts that would go out."""
    carried = step.for_the_record(aim).carries()
    fields = (
        each for each in aim.scene.elements if each.role == "field" and not (carried and each is aim.element)
    )
    return [text.strip() for text in (*(each.value for each in fields), carried) if text]


def fingerprint(step: Gesture, aim: Aim) -> str:
    """The target, the context and the fields. With something to send, Enter and a Send button are one."""
    scene, texts = aim.scene, payload(step, aim)
    rows = scene.rows_of(aim.element)[:1] if aim.element else []
    has_own_subject = any(each.role in ("text", "link") for row in rows for each in scene.inside(row))
    sends = texts and step.nature(aim) is Nature.COMMITTING and not has_own_subject
    parts = ["submit" if sends else _deed(step, aim), scene.place, texts]
    if aim.element and _TURNS_A_PAGE.fullmatch(aim.element.label):
        parts.append([each.label for each in scene.elements])
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:24]


def describe(step: Gesture, aim: Aim) -> str:
    """What a person is asked to approve."""
    what = _deed(step, aim)
    fields = (each for each in aim.scene.elements if each.role in ("field", "select") and each.value)
    filled = ", ".join(f'{each.label}: "{each.value}"' for each in fields)
    return f'{what} on the screen "{aim.scene.title}" of {aim.scene.app}' + (
        f", with {filled}" if filled else ""
    )


def _deed(step: Gesture, aim: Aim) -> str:
    """By its target, however that was named. On a canvas, only the place tells two touches apart."""
    if aim.element is None or aim.element.role == "canvas":
        return str(step)
    return f"{step.key} {in_context(aim.scene, aim.element)}"
