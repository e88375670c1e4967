"""From a selector to the elements that it names, and from an element to a selector that names it alone."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any

from tapwright.core.patterns import search
from tapwright.core.scene import TOGGLES, Element, Flag, Scene
from tapwright.core.selector import Selector

Preference = Callable[[Element], bool]

# Typographic quotes read as plain ones; invisible marks of direction and hyphenation do not read at all.
_INVISIBLE = "\u00ad\u200b\u200e\u200f\u202a\u202b\u202c\u2063\u2066\u2067\u2068\u2069\ufeff"
_PLAIN = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"", _INVISIBLE)
_STATES: tuple[Flag, ...] = ("checked", "selected", "focused")


@lru_cache(maxsize=8192)
def fold(text: str) -> str:
    """The form in which texts are compared."""
    return " ".join(unicodedata.normalize("NFC", text.translate(_PLAIN)).casefold().split())


def select(
    scene: Scene,
    selector: Selector,
    prefer: Preference | None = None,
    among: Iterable[Element] | None = None,
) -> list[Element]:
    """The matches, in reading order. Where some suit the purpose (a button, for a tap), only those count."""
    found = [each for each in (scene.elements if among is None else among) if _fits(each, selector)]
    if selector.in_row and found:
        found = _in_row(scene, found, select(scene, selector.in_row))
    if prefer:
        found = list(filter(prefer, found)) or found
    if len(found) > 1:
        found = _distinct(scene, found)
    if selector.index is None:
        return found
    return [found[selector.index]] if -len(found) <= selector.index < len(found) else []


def _fits(element: Element, selector: Selector) -> bool:
    if (
        selector.role
        and selector.role != element.role
        and not (selector.role == "row" and "row" in element.flags)
    ):
        return False
    if selector.id is not None and not (
        element.id and selector.id in (element.id, element.id.rpartition("/")[2])
    ):
        return False
    if selector.value is not None and fold(selector.value) != fold(element.value or ""):
        return False
    if selector.enabled is not None and selector.enabled == ("disabled" in element.flags):
        return False
    if selector.checked is False and element.role not in TOGGLES:
        return False
    if any(getattr(selector, state) is (state not in element.flags) for state in _STATES):
        return False
    return _is_named(element, selector)


def _is_named(element: Element, selector: Selector) -> bool:
    # A field's draft is not a name: it would pass for the message that it has yet to become.
    names = (*element.names, element.value) if element.value and element.role != "field" else element.names
    if selector.text is not None and fold(selector.text) not in map(fold, names):
        return False
    if selector.contains is not None:
        part = fold(selector.contains)
        if not (part and any(part in fold(name) for name in names)):
            return False
    return selector.regex is None or any(search(selector.regex, name, whole=True) for name in names)


def _in_row(scene: Scene, found: list[Element], anchors: list[Element]) -> list[Element]:
    """For each anchor, the matches that share the most with it. A neighbouring row never counts."""
    rows = {each.ref: [row.ref for row in reversed(scene.rows_of(each))] for each in (*found, *anchors)}
    chosen: set[int] = set()
    for anchor in anchors:
        own = rows[anchor.ref]
        closeness = {}
        for each in found:
            depth = min(len(own), len(rows[each.ref]))
            level = each.bounds.level_with(anchor.bounds)
            if own[:depth] == rows[each.ref][:depth] and (depth or level):
                closeness[each.ref] = (depth, level)
        best = max(closeness.values(), default=None)
        chosen |= {ref for ref, value in closeness.items() if value == best}
    return [each for each in found if each.ref in chosen]


def _distinct(scene: Scene, found: list[Element]) -> list[Element]:
    """A row and the words in it, or a switch and the caption that named it, are one match."""
    captions = {(each.parent, each.label.rstrip(":* ")) for each in found if each.role in ("text", "heading")}
    found = [
        each
        for each in found
        if "borrowed" not in each.flags or (each.parent, each.label) not in captions or "row" in each.flags
    ]
    holders = {ancestor.ref for each in found for ancestor in scene.ancestors(each)}
    return [each for each in found if each.ref not in holders]


def selector_for(scene: Scene, element: Element, prefer: Preference | None = None) -> Selector:
    """The simplest selector that finds this element and no other. Position is the last resort."""

    def place(selector: Selector) -> tuple[int | None, int]:
        found = select(scene, selector, prefer)
        same = (at for at, each in enumerate(found) if _stands_for(scene, each, element))
        return next(same, None), len(found)

    for parts in _descriptions(scene, element):
        if place(selector := Selector(**parts)) == (0, 1):
            return selector
    for parts in ({"text": element.label, "role": element.role}, {"role": element.role}):
        if (index := place(Selector(**parts))[0]) is not None:
            return Selector(**parts, index=index)
    return Selector(role=element.role, text=element.label)


def _stands_for(scene: Scene, found: Element, element: Element) -> bool:
    """A touch on a row's words is a touch on the row."""
    if found.ref == element.ref:
        return True
    return found.parent == element.ref and found.role in ("text", "heading") and found.label == element.label


def _descriptions(scene: Scene, element: Element) -> Iterator[dict[str, Any]]:
    own: list[dict[str, Any]] = []
    if name := element.label or element.hint:
        own += [{"text": name}, {"text": name, "role": element.role}]
    identifier = element.id.rpartition("/")[2]
    by_id = [(own[0] if own else {}) | {"id": identifier}] if identifier else []
    own = own or [{"role": element.role}]
    # In a row, the row says which one is meant, even while no other row shows the same control.
    anchors = list(_anchors(scene, element))
    in_rows = [parts | {"in_row": anchor} for anchor in anchors for parts in own + by_id]
    is_generic = element.role not in ("text", "heading", "link", "field") and "borrowed" not in element.flags
    if is_generic and scene.rows_of(element)[:1] not in ([], [element]):
        yield from in_rows
    yield from own + by_id + in_rows


def _anchors(scene: Scene, element: Element) -> Iterator[str]:
    rows = scene.rows_of(element)
    beside = (each for each in scene.elements if each.bounds.level_with(element.bounds))
    labels = (each.label for each in (scene.inside(rows[0]) if rows else beside) if each.role != "list")
    yield from [label for label in dict.fromkeys(labels) if label and label != element.label][:4]
