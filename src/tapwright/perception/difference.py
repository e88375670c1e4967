"""The difference between two scenes: what has really arrived, as against scrolled, moved or redrawn."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Sequence
from difflib import SequenceMatcher

from tapwright.core.scene import Element, Scene

Pair = tuple[Element, Element]
_AGE = re.compile(r"\b\d+ ?[a-z]{1,7} ago\b|\bjust now\b", re.IGNORECASE)  # it ticks in an old message


def same_screen(before: Scene, after: Scene) -> bool:
    """The same page with the same title, such as one chat, however far its list has moved."""
    if before.place[:2] != after.place[:2] or before.place[2] not in ("", after.place[2]):
        return False
    fixed = [each for each in before.elements if each.role != "list" and not before.list_of(each)]
    now = set(map(_identity, after.elements))
    return any(
        2 * sum(_identity(each) in now for each in group) > len(group) for group in (fixed, before.elements)
    )


def arrivals(before: Scene, after: Scene) -> list[Element]:
    """What `after` shows that did not exist at `before`, in reading order."""
    if before.content == after.content and before.serial == after.serial == 0:
        return []
    pairs = pair_up(before.elements, after.elements)
    shifts = _shifts(before, after, pairs)
    kept, matched = {old.ref for old, _ in pairs}, {new.ref for _, new in pairs}
    # What left its place without scrolling out of sight may have moved, and is not new where it landed.
    moved = Counter(
        _identity(each)
        for each in before.elements
        if each.ref not in kept and not _scrolled_out(each, before, shifts)
    )
    arrived = []
    for each in after.elements:
        if each.ref in matched or _was_there_unseen(each, before, after, shifts):
            continue
        if moved[_identity(each)]:
            moved[_identity(each)] -= 1
        else:
            arrived.append(each)
    return arrived


def pair_up(before: Sequence[Element], after: Sequence[Element]) -> list[Pair]:
    """Each element that both scenes show. Serials decide where they can; order and text do the rest."""
    by_serial: dict[Hashable, deque[Element]] = defaultdict(deque)
    for each in before:
        if each.serial:
            by_serial[each.serial, _identity(each)].append(each)
    pairs: list[Pair] = []
    old_from = new_from = 0
    for each in after:
        if twins := by_serial.get((each.serial, _identity(each))):
            old = twins.popleft()
            if old.ref >= old_from:
                pairs += _align(before[old_from : old.ref], after[new_from : each.ref])
                old_from, new_from = old.ref + 1, each.ref + 1
            pairs.append((old, each))
    return pairs + _align(before[old_from:], after[new_from:])


def _align(before: Sequence[Element], after: Sequence[Element]) -> list[Pair]:
    if not (before and after):
        return []
    matcher = SequenceMatcher(None, list(map(_identity, before)), list(map(_identity, after)), autojunk=False)
    return [
        (before[i + n], after[j + n]) for i, j, size in matcher.get_matching_blocks() for n in range(size)
    ]


def _identity(element: Element) -> Hashable:
    return element.role, _AGE.sub("", element.label), "tappable" in element.flags


def _shifts(before: Scene, after: Scene, pairs: list[Pair]) -> list[tuple[Element, Element, int]]:
    """For each list: itself before, itself after, and how far down the screen its content has moved."""
    votes: dict[tuple[int, int], Counter[int]] = defaultdict(Counter)
    for old, new in pairs:
        was, now = before.list_of(old), after.list_of(new)
        if was and now and "clipped" not in old.flags | new.flags:
            votes[was.ref, now.ref][new.bounds.top - old.bounds.top] += 1
    return [
        (before.elements[was], after.elements[now], tally.most_common(1)[0][0])
        for (was, now), tally in votes.items()
    ]


def _scrolled_out(element: Element, before: Scene, shifts: list[tuple[Element, Element, int]]) -> bool:
    home = before.list_of(element) if shifts else None
    return any(
        was is home
        and ("more_up" if shift < 0 else "more_down") in now.flags
        and not now.bounds.top <= element.bounds.centre[1] + shift < now.bounds.bottom
        for was, now, shift in shifts
    )


def _was_there_unseen(
    element: Element, before: Scene, after: Scene, shifts: list[tuple[Element, Element, int]]
) -> bool:
    if 0 < element.serial <= before.serial:
        return True
    # With only geometry to go by: it came in over the top of a list that had more up there. What comes
    # in at the bottom counts as new, since that is how a chat shows an arrival.
    home = after.list_of(element)
    return any(
        now is home and "more_up" in was.flags and element.bounds.centre[1] - shift < was.bounds.top
        for was, now, shift in shifts
    )


def counterpart(element: Element, scene: Scene, was: Scene | None = None) -> Element | None:
    """The same control in a later scene, though its value, state or place may have changed."""
    kin = [each for each in scene.elements if each.role == element.role]
    # Rows change places, and their controls look alike.
    if was and (row := _row_name(was, element)):
        kin = [each for each in kin if _row_name(scene, each) == row]
    if element.handle and (same := [each for each in kin if each.handle == element.handle]):
        return same[0]
    kin = [each for each in kin if each.id == element.id]
    named = [each for each in kin if set(each.names) & set(element.names)]
    # A field that was named by its hint loses the name when it is filled.
    candidates = named or [
        each for each in kin if each.bounds.contains(*element.point) or "focused" in each.flags
    ]
    x, y = element.point
    return min(candidates, key=lambda each: abs(each.point[0] - x) + abs(each.point[1] - y), default=None)


def _row_name(scene: Scene, element: Element) -> str:
    rows = (each for each in scene.ancestors(element) if "row" in each.flags)
    return next((each.label for each in rows), "")
