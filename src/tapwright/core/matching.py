"""From a selector to the elements that it names, and from an element to a selector that names it alone."""

import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from tapwright.core.patterns import search
from tapwright.core.rows import WORDS, in_reading_order, in_row, is_item
from tapwright.core.scene import TOGGLES, Element, Flag, Scene
from tapwright.core.selector import Selector

Preference = Callable[[Element], bool]

# Typographic quotes read as plain ones; invisible marks of direction and hyphenation do not read at all.
_INVISIBLE = "\u00ad\u200b\u200e\u200f\u202a\u202b\u202c\u2063\u2066\u2067\u2068\u2069\ufeff"
_PLAIN = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"", _INVISIBLE)
_STATES: tuple[Flag, ...] = ("checked", "selected", "focused")
_TITLES = ("text", "heading", "link")
_MAX_ANCHORS = 4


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
        found = in_row(scene, found, select(scene, selector.in_row))
    if prefer:
        found = list(filter(prefer, found)) or found
    if len(found) > 1:
        found = in_reading_order(_distinct(scene, found))
    if selector.index is None:
        return found
    return [found[selector.index]] if -len(found) <= selector.index < len(found) else []


def _fits(element: Element, selector: Selector) -> bool:
    if selector.role and not _plays(element, selector.role):
        return False
    if selector.id is not None and not (
        element.id and selector.id in (element.id, element.id.rpartition("/")[2])
    ):
        return False
    if selector.value is not None and fold(selector.value) != fold(element.value or ""):
        return False
    if selector.enabled is not None and selector.enabled == ("disabled" in element.flags):
        return False
    if selector.checked is False and element.role not in TOGGLES and element.role != "option":
        return False
    if any(getattr(selector, state) is (state not in element.flags) for state in _STATES):
        return False
    return _is_named(element, selector)


def _plays(element: Element, role: str) -> bool:
    """A card is a row whatever else it is, and a row that is only words, such as a bubble, is text."""
    if role == "text" and element.role == "row":
        return not element.flags & {"borrowed", "tappable"}
    return role == element.role or (role == "row" and "row" in element.flags)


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


def _distinct(scene: Scene, found: list[Element]) -> list[Element]:
    """A row and the words in it, or a caption and the switch or picture that it names, are one match."""
    captions = {(each.parent, each.label.rstrip(":* ")) for each in found if each.role in ("text", "heading")}

    def is_echo(element: Element) -> bool:
        if (element.parent, element.label) not in captions or "row" in element.flags:
            return False
        is_in_row = element.parent is not None and "row" in scene.elements[element.parent].flags
        return "borrowed" in element.flags or (
            is_in_row and (element.role in TOGGLES or element.role == "image")
        )

    found = [each for each in found if not is_echo(each)]
    holders = {ancestor.ref for each in found for ancestor in scene.ancestors(each)}
    return [each for each in found if each.ref not in holders]


def selector_for(scene: Scene, element: Element, prefer: Preference | None = None) -> Selector:
    """The simplest selector that finds this element and no other. Position is the last resort.

    In a row, the row says which one is meant, even while no other row shows the same control.
    """

    def place(parts: dict[str, Any], prefer: Preference | None) -> tuple[int | None, int]:
        found = select(scene, Selector(**parts), prefer)
        return next((at for at, each in enumerate(found) if _stands_for(each, element)), None), len(found)

    descriptions = _descriptions(element)
    narrowest = descriptions[-1]
    descriptions += ({"text": alias, "role": element.role} for alias in element.aliases)
    row, contexts = _contexts(scene, element)
    doubtful = []
    for names in contexts:
        where = _within([name for name in names if name != element.label])
        if row and names and not _singles_out(scene, names, row):
            doubtful += [parts | where for parts in descriptions]
            continue
        for parts in descriptions:
            if place(parts | where, prefer) == (0, 1):
                return Selector(**parts | where)
    # Another row says the same, so a preference alone must not be what tells the two apart.
    for parts in doubtful + descriptions:
        if place(parts, prefer) == place(parts, None) == (0, 1):
            return Selector(**parts)
    where = _within([name for name in contexts[0] if name != element.label])
    for parts in (narrowest | where, narrowest, {"role": element.role}):
        if (index := place(parts, prefer)[0]) is not None:
            return Selector(**parts, index=index)
    return Selector(**narrowest | where)


def _stands_for(found: Element, element: Element) -> bool:
    """A touch on a row's words is a touch on the row."""
    if found.ref == element.ref:
        return True
    return found.parent == element.ref and found.role in WORDS and found.label == element.label


def _descriptions(element: Element) -> list[dict[str, Any]]:
    """What it is, from the simplest to the narrowest."""
    name, identifier = element.label or element.hint, element.id.rpartition("/")[2]
    named: dict[str, Any] = {"text": name} if name else {}
    options = [named, named | {"role": element.role}]
    if identifier:
        options += [each | {"id": identifier} for each in options]
    return list(filter(None, options))


def _contexts(scene: Scene, element: Element) -> tuple[Element | None, list[list[str]]]:
    """The row that says which one it is, if any, and the sets of labels that may say so, simplest first."""
    rows = scene.rows_of(element)
    if not rows:
        level = (e for e in scene.elements if e.role != "list" and e.bounds.level_with(element.bounds))
        return None, [[], *([label] for label in _labels(level) if label != element.label)][
            : _MAX_ANCHORS + 1
        ]
    # A strip of buttons is known by the card that it is in.
    titled = (row for row in rows if is_item(scene, row) or any(map(_is_title, (row, *scene.inside(row)))))
    row = next(titled, rows[-1])
    labels = _labels([row, *scene.inside(row)])
    titles = labels[:1]
    for card in rows[rows.index(row) + 1 :]:
        if is_item(scene, card) and card.role != "list":
            own = (each for each in scene.inside(card) if each.parent == card.ref and "row" not in each.flags)
            titles += _labels(filter(_is_title, (card, *own)))[:1]
    others = labels[1:] + _labels([rows[-1], *scene.inside(rows[-1])])
    extras = [label for label in dict.fromkeys(others) if label not in (*titles, element.label)][
        :_MAX_ANCHORS
    ]
    contexts = [titles, *([*titles, extra] for extra in extras)]
    if element.role in WORDS:  # words are what they say, wherever they are
        return None, [[], *contexts]
    return row, contexts


def _is_title(element: Element) -> bool:
    is_own = bool(element.label) and "borrowed" not in element.flags
    return is_own and (element.role in _TITLES or "row" in element.flags)


def _labels(elements: Iterable[Element]) -> list[str]:
    """Their own labels, titles first."""
    own = (each for each in elements if each.label and "borrowed" not in each.flags)
    return list(dict.fromkeys(each.label for each in sorted(own, key=lambda each: not _is_title(each))))


def _within(labels: list[str]) -> dict[str, Any]:
    return {"in_row": {"text": labels[0]} | _within(labels[1:])} if labels else {}


def _singles_out(scene: Scene, labels: list[str], row: Element) -> bool:
    """Whether no other row has all these labels."""
    found = select(scene, Selector(**_within(labels)["in_row"]))
    return all(not (rows := scene.rows_of(each)) or any(one is row for one in rows) for each in found)
