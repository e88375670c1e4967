"""What shares a row with what, and the order in which a person reads."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import accumulate
from typing import Literal, NamedTuple

from tapwright.core.scene import Element, Scene

WORDS = ("text", "heading", "image")  # the roles that say something and do nothing
Path = tuple[int, ...]  # the rows that an element is or sits in, outermost first


def in_row(scene: Scene, found: list[Element], anchors: list[Element]) -> list[Element]:
    """For each anchor, the matches that share the most with it. A neighbouring row never counts."""
    matches = _Matches(scene, found)
    searches: dict[_Search, list[Element]] = defaultdict(list)
    for anchor in anchors:
        if search := matches.search_from(_path(scene, anchor)):
            searches[search].append(anchor)
    chosen: set[int] = set()
    for search, group in searches.items():
        chosen.update(each.ref for each in _closest(scene, search.row, matches.among(search), group))
    return [each for each in found if each.ref in chosen]


def _closest(scene: Scene, row: Path, near: list[Element], anchors: list[Element]) -> list[Element]:
    level = level_with_any(near, anchors)
    if not row:
        return level
    if len(level) == len(near) or len(level_with_any(anchors, near)) < len(anchors):
        return near
    # A card may be a column of lines. A match on a line with other words belongs to those.
    words = [each for each in scene.inside(scene.elements[row[-1]]) if each.role in WORDS]
    taken = {each.ref for each in level_with_any(near, words)} - {each.ref for each in level}
    return [each for each in near if each.ref not in taken]


class _Search(NamedTuple):
    row: Path  # empty for what is in no row, where only a shared line counts
    reach: Literal["inner rows", "strips", "own"]


class _Matches:
    """Matches by the rows that they are in, so that no anchor has to go through them all."""

    def __init__(self, scene: Scene, found: list[Element]) -> None:
        self._scene = scene
        self._has_words = cache(partial(_has_words, scene))
        self._found: dict[_Search, list[Element]] = defaultdict(list)
        for each in found:
            for search in self._searches_reaching(each):
                self._found[search].append(each)

    def among(self, search: _Search) -> list[Element]:
        return self._found.get(search, [])

    def search_from(self, home: Path) -> _Search | None:
        """A row that has no match of its own looks to the card around it, unless it is an item of a list."""
        search, row = _Search(home, "inner rows"), home
        while not self.among(search):
            if not row or self._is_item(row[-1]):
                return None
            row = row[:-1]
            search = _Search(row, "strips" if self._has_words(home[-1]) else "own")
        return search

    def _searches_reaching(self, element: Element) -> Iterator[_Search]:
        path = _path(self._scene, element)
        yield from (_Search(path[:depth], "inner rows") for depth in range(1, len(path) + 1))
        if not any(map(self._is_item, path)):
            yield _Search((), "inner rows")
        if not {"row", "borrowed"} <= element.flags:  # a card may have taken its name from another row
            yield from (_Search(path, "own"), _Search(path, "strips"))
        for depth in range(1, len(path)):
            if self._is_strip(path[depth], path[depth - 1]):
                yield _Search(path[:depth], "strips")

    def _is_strip(self, row: int, card: int) -> bool:
        """Buttons with no words among them are about their card, unless the words are just out of view."""
        is_cut = any("clipped" in self._scene.elements[each].flags for each in (row, card))
        return not (is_cut or self._is_item(row) or self._has_words(row))

    def _is_item(self, row: int) -> bool:
        return is_item(self._scene, self._scene.elements[row])


def _path(scene: Scene, element: Element) -> Path:
    return tuple(row.ref for row in reversed(scene.rows_of(element)))


def _has_words(scene: Scene, ref: int) -> bool:
    row = scene.elements[ref]
    is_named = bool(row.label) and "borrowed" not in row.flags
    return is_named or any(each.role in WORDS for each in scene.inside(row))


def is_item(scene: Scene, row: Element) -> bool:
    """Whether a list holds it, so that what is around it belongs to other items."""
    return row.parent is not None and scene.elements[row.parent].role == "list"


def level_with_any(elements: Iterable[Element], others: list[Element]) -> list[Element]:
    """Those that are `level_with` one of the others, without comparing every pair."""
    middles = sorted(each.bounds.centre[1] for each in others)
    spans = sorted((each.bounds.top, each.bounds.bottom) for each in others)
    tops, reach = [top for top, _ in spans], list(accumulate((bottom for _, bottom in spans), max))

    def is_level(element: Element) -> bool:
        box = element.bounds
        if bisect_left(middles, box.top) < bisect_left(middles, box.bottom):
            return True
        begun = bisect_right(tops, box.centre[1])
        return begun > 0 and box.centre[1] < reach[begun - 1]

    return list(filter(is_level, elements))


def in_reading_order(elements: list[Element]) -> list[Element]:
    """Line by line. Along a line the scene's order holds, for it follows the script's direction."""
    lines: list[list[Element]] = []
    for each in sorted(elements, key=lambda each: each.bounds.top):
        if lines and each.bounds.level_with(lines[-1][-1].bounds):
            lines[-1].append(each)
        else:
            lines.append([each])
    return [each for line in lines for each in sorted(line, key=lambda each: each.ref)]
