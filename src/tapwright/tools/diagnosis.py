"""What to tell a person, or the Planner, when a selector names nothing or too much."""

from tapwright.core.errors import nearest
from tapwright.core.matching import Preference, select, selector_for
from tapwright.core.quantities import format_duration
from tapwright.core.scene import Element, Scene
from tapwright.core.selector import Selector

_LISTED = 8


def several(
    scene: Scene, selector: Selector, found: list[Element], prefer: Preference | None
) -> tuple[str, str]:
    lines = [f"  [{each.ref}] {in_context(scene, each)}" for each in found[:_LISTED]]
    lines += ["  ..."] * (len(found) > _LISTED)
    cause = "\n".join([f"{len(found)} elements match {selector}", *lines])
    return cause, f"Narrow it: {selector_for(scene, found[0], prefer)}"


def missing(scene: Scene, selector: Selector, timeout: float) -> tuple[str, str]:
    cause = f"nothing matches {selector} in {scene.app or 'the app'} after {format_duration(timeout)}"
    if scene.partial:
        return (
            cause,
            "Part of the screen is only pixels. To read those, install Tapwright with the ocr extra.",
        )
    if not scene.readable:
        return cause, "The screen shows no text. Is the app open, and has it loaded?"
    if selector.in_row and not select(scene, selector.in_row):
        return cause, f"No row has {selector.in_row}."
    words = selector.text or selector.contains
    if words is None:
        return cause, "`tapwright look` shows what is there."
    if loose := select(scene, Selector(text=selector.text) if selector.text else Selector(contains=words)):
        return cause, f"The rest of the selector rules out {in_context(scene, loose[0])}."
    if dialog := next((each for each in scene.elements if each.role == "dialog"), None):
        return cause, f"A dialog is in the way: {' '.join(each.label for each in scene.inside(dialog))[:200]}"
    return cause, nearest(words, (name[:60] for each in scene.elements for name in each.names))


def in_context(scene: Scene, element: Element) -> str:
    rows = [row for row in scene.rows_of(element) if row.label not in ("", element.label)]
    return f'{element} in the row "{rows[0].label}"' if rows else str(element)
