"""The rules that a model's verdict must pass. One that always claims success gets nowhere."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from tapwright.core.conditions import Condition, parse_condition
from tapwright.core.matching import fold
from tapwright.core.models import Verdict
from tapwright.core.scene import Bounds, Element, Scene
from tapwright.perception.difference import counterpart
from tapwright.runtime import reaction, signs
from tapwright.runtime.evidence import newly
from tapwright.semantic.scene import blocker
from tapwright.storage.timeline import Entry


@dataclass(frozen=True)
class Case:
    """An action that was dispatched, and what there is to judge it by."""

    entry: Entry
    before: Scene
    planned: bool = False  # its expectation is a model's guess, not an author's guard
    picture_before: Callable[[], bytes | None] = lambda: None
    picture_now: Callable[[], bytes] | None = None


def objection(
    verdict: Verdict, evidence: Condition, case: Case, after: Scene, picture: bytes | None
) -> str | None:
    """Why the evidence does not bear the verdict out; None if it does. `picture` is what the model saw."""
    entry, before = case.entry, case.before
    finding = newly(evidence, before, after)
    if not finding and picture and (earlier := case.picture_before()):
        before, after = _as_drawn(before, earlier), _as_drawn(after, picture)
        finding = newly(evidence, before, after)
    if not finding:
        return "that is not new on the screen"
    if verdict is Verdict.NOT_ACHIEVED:
        # Saying so lets it be sent again, so something besides the model must show that nothing went.
        return (
            None
            if not entry.committing or entry.requests == 0
            else "something may have been sent all the same"
        )
    if any(signs.is_bad_news(each) and not _quotes(each, entry) for each in finding.evidence):
        return "that is bad news"
    if picture and signs.refusals(before, after, entry.sent):
        return "the picture shows a failure"
    if reaction.draft_remains(after, entry.sent):
        return "the draft is still in its field"
    touched = None if entry.target is None else counterpart(before.elements[entry.target], after, before)
    if any(_concerns(each, entry, touched, after) for each in finding.evidence):
        return None
    if "expect" in entry.action and newly(parse_condition(entry.action["expect"]), before, after):
        return None
    if not (entry.committing or blocker(after)) and case.planned:
        return None
    return "that has nothing to do with this action"


def _concerns(element: Element, entry: Entry, touched: Element | None, scene: Scene) -> bool:
    """It shows what we sent, is the control that we touched, or is the app's own word of success."""
    if element.role == "field":
        return False
    if element is touched:
        return True
    if _quotes(element, entry):
        return True
    if not signs.is_good_news(element.label) or scene.rows_of(element) or entry.requests == 0:
        return False
    # Any popup can bring good news. With no answered request behind it, it must name what was touched.
    words = (word[:4] for word in re.findall(r"\w{3,}", fold(entry.summary.partition(" ")[2])))
    return bool(entry.requests) or not blocker(scene) or any(word in fold(element.label) for word in words)


def _quotes(element: Element, entry: Entry) -> bool:
    """In a chat only our own bubble will do, since a reply to an older message may quote the same words."""
    if len(entry.sent) == 1:
        return signs.echoes(element, entry.sent[0]) or (
            signs.is_good_news(element.label) and fold(entry.sent[0]) in fold(element.label)
        )
    return any(len(text) > 2 and fold(text) in fold(element.label) for text in entry.sent)


def _as_drawn(scene: Scene, picture: bytes) -> Scene:
    """The scene with the words that only its picture shows. Without OCR there are none to check."""
    from tapwright.perception import ocr, pixels

    if not ocr.available():
        return scene
    image = pixels.cropped(picture, scene.size, Bounds(0, 0, *scene.size)).resize(scene.size)
    known = [each.bounds for each in scene.elements if each.role == "field"]
    words = [
        (text, box)
        for text, box in ocr.words_in(image)
        if not any(each.contains(*box.centre) for each in known)
    ]
    drawn = (
        Element(len(scene.elements) + n, "text", text, box, box.centre) for n, (text, box) in enumerate(words)
    )
    return replace(scene, elements=(*scene.elements, *drawn))
