"""Labels for what has none: a row takes its first words, a bare control those beside it."""

import re

from tapwright.core.scene import CONTROLS, TOGGLES, Element

_INPUTS = TOGGLES | {"field", "select", "slider"}
_NEIGHBOURS = 3  # how many elements away a caption can be
_OBFUSCATED = (
    "0_resource_name_obfuscated"  # what Android's build tools leave of every id when they shrink an app
)


def lend_labels(elements: list[Element]) -> None:
    for element in elements:
        if element.label or not (element.role in CONTROLS or element.role in ("row", "alert")):
            continue
        lender = _first_words(element, elements)
        if lender is None and element.role in _INPUTS:
            lender = _caption(element, elements)
        elif lender is None and element.role == "button":
            lender = _legend(element, elements)
        if lender is not None:
            element.label = lender.label.rstrip(":* ") if element.role in _INPUTS else lender.label
        elif not element.hint:
            element.label = _words_of(element.id)
        element.flags |= {"borrowed"}


def _first_words(holder: Element, elements: list[Element]) -> Element | None:
    """The first text inside it, or failing that the first thing with any label."""
    fallback = None
    for ref in range(holder.ref + 1, len(elements)):
        each = elements[ref]
        if each.parent is None or each.parent < holder.ref:
            break
        if each.label and each.role in ("text", "heading", "link"):
            return each
        fallback = fallback or (each if each.label else None)
    return fallback


def _caption(control: Element, elements: list[Element]) -> Element | None:
    """The text that a person would take as its name: on its line, in its row, or just above a field."""
    box = control.bounds
    near = _siblings(control, elements)
    texts = [each for each in near if each.role in ("text", "heading")]
    if control.role in TOGGLES and control.parent is not None and "row" in elements[control.parent].flags:
        row = elements[control.parent]
        if sum(each.role in TOGGLES for each in near) == 1:
            return _first_words(row, elements) or (row if row.label else None)
    level = [each for each in texts if each.bounds.level_with(box)]
    if control.role not in TOGGLES:
        level = [each for each in level if each.ref < control.ref]
    if level:
        return min(level, key=lambda each: max(each.bounds.left - box.right, box.left - each.bounds.right))
    above = [each for each in texts if each.ref == control.ref - 1 and each.bounds.bottom <= box.centre[1]]
    if above and control.role not in TOGGLES and box.top - above[0].bounds.bottom < box.height:
        return above[0]
    return None


def _legend(icon: Element, elements: list[Element]) -> Element | None:
    """The text centred just under an icon, or lying on it. Its row's title would name the wrong thing."""
    box = icon.bounds
    texts = [each for each in _siblings(icon, elements) if each.role == "text"]
    for each in texts:
        is_centred = abs(each.bounds.centre[0] - box.centre[0]) * 8 < box.width
        if is_centred and each.ref == icon.ref + 1 and 0 <= each.bounds.top - box.bottom < each.bounds.height:
            return each if each.bounds.width < box.width * 3 and box.width < box.height * 2 else None
    upon = [each for each in texts if each.bounds.overlap(box) == each.bounds]
    return upon[0] if len(upon) == 1 and box.height < upon[0].bounds.height * 4 else None


def _siblings(element: Element, elements: list[Element]) -> list[Element]:
    near = elements[max(0, element.ref - _NEIGHBOURS) : element.ref + _NEIGHBOURS]
    return [each for each in near if each.parent == element.parent]


def _words_of(identifier: str) -> str:
    """`com.mail:id/sendButton` reads as "send button"."""
    name = identifier.rpartition("/")[2]
    if name == _OBFUSCATED:
        return ""
    return " ".join(re.findall(r"[A-Z]?[^\WA-Z_]+|[A-Z]+(?![a-z])", name)).lower()
