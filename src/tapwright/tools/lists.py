"""Reading a whole list. Rows are told apart by where they lie in it, so true duplicates are all kept."""

import re
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from tapwright.core.errors import StepFailed
from tapwright.core.matching import select
from tapwright.core.quantities import format_duration
from tapwright.core.scene import TOGGLES, Bounds, Direction, Element, Scene
from tapwright.core.schema import Model, Name
from tapwright.core.selector import Selector
from tapwright.perception.difference import counterpart
from tapwright.tools.finder import POLL, STRIDE, Finder

MAX_ROWS = 20_000
MAX_SCROLLS = 10_000
_LINGER, _DRAWING = 0.8, 2  # seconds: for a list to ask for more, and to draw what it has
_LOADING = re.compile(r"(loading|please wait)( more)?\W*", re.IGNORECASE)
_SLACK = 2  # pixels of rounding


class ListQuery(Model):
    all: Selector = Field(description="What each item is.")
    fields: dict[Name, Selector] = Field({}, description="What to take from the row of each; else its text.")
    scroll: bool = Field(True, description="Go through the whole list, not only what is on screen.")


@dataclass
class _Item:
    place: Bounds  # in the list's own coordinates
    value: Any


def value_of(scene: Scene, element: Element) -> str:
    if element.role in TOGGLES:
        return "on" if "checked" in element.flags else "off"
    return scene.text_of(element)


def read_list(finder: Finder, query: ListQuery, *, bounded: bool) -> list[Any]:
    """With no match by the timeout, the list is empty. Only an author's timeout bounds the whole read."""

    def shows(scene: Scene) -> bool:
        return bool(select(scene, query.all))

    if not any(map(shows, finder.search(shows) if query.scroll else finder.looks(finder.remaining))):
        if not (scene := finder.look()).shows_all or _says_loading(scene):
            raise StepFailed("the screen has not loaded, so it does not show that the list is empty")
        return []
    scene = finder.still()
    holders = (holder for each in select(scene, query.all) for holder in scene.ancestors(each))
    view = next((each for each in holders if each.flags & {"more_up", "more_down"}), None)
    if view is None or not query.scroll:
        return [item.value for item in _items(scene, None, query, 0)]
    return _Walk(finder, query, scene, view, bounded).read()


def _says_loading(scene: Scene) -> bool:
    return any(_LOADING.fullmatch(each.label) for each in scene.elements if "tappable" not in each.flags)


class _Walk:
    def __init__(self, finder: Finder, query: ListQuery, scene: Scene, view: Element, bounded: bool) -> None:
        self._finder, self._query, self._bounded = finder, query, bounded
        self._scene, self._view = scene, view
        self._scrolls = 0

    def read(self) -> list[Any]:
        while "more_up" in self._view.flags and self._scroll("up", self._view.offset):
            pass
        items: list[_Item] = []
        depth, at_end = 0, False
        while True:
            _merge(items, _items(self._scene, self._view, self._query, depth))
            if len(items) > MAX_ROWS:
                raise StepFailed(f"the list has more than {MAX_ROWS:,} rows", "Filter it first.")
            # A second, different stride tells the end from rows that are all alike.
            moved = self._advance(STRIDE * (0.83 if at_end else 1))
            if not moved and at_end:
                return [item.value for item in items]
            depth, at_end = depth + moved, not moved
            if at_end:
                self._await_more()

    def _advance(self, stride: float) -> int:
        if "more_down" not in self._view.flags:
            return 0
        before, view, distance = self._scene, self._view, int(self._view.bounds.height * stride)
        self._scroll("down", distance)
        if view.offset is not None and self._view.offset is not None:
            return self._view.offset - view.offset
        return _travel(_contents(before, view), _contents(self._scene, self._view), distance)

    def _await_more(self) -> None:
        """An endless list asks for its next page only once its end shows."""
        seen = self._scene.content, self._view.flags
        self._await(lambda: (self._scene.content, self._view.flags) != seen, _LINGER)
        if not self._await(
            lambda: "more_down" in self._view.flags - seen[1] or not _says_loading(self._scene),
            self._finder.timeout,
        ):
            raise StepFailed("the list was still loading at its end", "Allow more time.")

    def _scroll(self, direction: Direction, distance: int | None) -> bool:
        """Returns whether it moved."""
        self._scrolls += 1
        if self._scrolls > MAX_SCROLLS or (self._bounded and self._finder.remaining < 0):
            limit = format_duration(self._finder.timeout) if self._bounded else f"{MAX_SCROLLS:,} scrolls"
            raise StepFailed(f"the list did not end within {limit}", "Filter it first, or allow more time.")
        before = self._scene
        self._adopt(self._finder.scroll(self._view, direction, distance).scene)
        if self._scene.layout == before.layout:
            return False
        self._await(self._is_drawn, _DRAWING)  # a virtual list draws its rows after the scroll
        return True

    def _is_drawn(self) -> bool:
        box = self._view.bounds
        shown = [each.bounds for each in self._scene.inside(self._view) if each.shown]
        return any(each.top < box.top + box.height / 3 for each in shown) and any(
            each.bottom > box.bottom - box.height / 3 for each in shown
        )

    def _await(self, holds: Callable[[], bool], seconds: float) -> bool:
        end = time.time() + seconds
        while not holds() and (left := end - time.time()) > 0:
            self._finder.device.driver.wait(min(left, POLL))
            self._adopt(self._finder.still())
        return holds()

    def _adopt(self, scene: Scene) -> None:
        if (view := counterpart(self._view, scene)) is None:
            raise StepFailed("the list went away while it was being read", "Wait for it to load first.")
        self._scene, self._view = scene, view


def _items(scene: Scene, view: Element | None, query: ListQuery, depth: int) -> list[_Item]:
    items = []
    for element in select(scene, query.all, among=scene.inside(view) if view else None):
        row = next(iter(scene.rows_of(element)), element)
        value: Any = value_of(scene, element)
        if query.fields:
            parts = [each for each in scene.inside(row) if "row" not in each.flags] or [
                each for each in scene.elements if each.bounds.level_with(row.bounds) and each.role != "list"
            ]
            found = {name: select(scene, selector, among=parts) for name, selector in query.fields.items()}
            value = {name: value_of(scene, each[0]) if each else None for name, each in found.items()}
        box = (row if query.fields else element).bounds
        items.append(_Item(box._replace(top=box.top + depth, bottom=box.bottom + depth), value))
    return items


def _merge(items: list[_Item], seen: list[_Item]) -> None:
    """Add a view's items to those so far. Of two views of one row, the one that shows more of it wins."""
    recent = items[-2 * len(seen) - 10 :]
    for item in seen:
        known = next((each for each in recent if _coincide(each.place, item.place)), None)
        if known is None:
            items.append(item)
            continue
        fuller, lesser = sorted((item, known), key=_fullness, reverse=True)
        if isinstance(fuller.value, dict):
            fuller.value = {
                name: lesser.value[name] if text is None else text for name, text in fuller.value.items()
            }
        known.place, known.value = fuller.place, fuller.value


def _coincide(one: Bounds, other: Bounds) -> bool:
    return one.contains(*other.centre) or other.contains(*one.centre)


def _fullness(item: _Item) -> tuple[int, int]:
    parts = item.value.values() if isinstance(item.value, dict) else [item.value]
    return sum(len(each or "") for each in parts), item.place.height


def _contents(scene: Scene, view: Element) -> list[Element]:
    """What the list shows whole."""
    top, bottom = view.bounds.top, view.bounds.bottom
    return [each for each in scene.inside(view) if top < each.bounds.top and each.bounds.bottom < bottom]


def _travel(before: list[Element], after: list[Element], asked: int) -> int:
    """How far a list moved, from its rows alone: the distance under which the two views agree."""
    tops = defaultdict(list)
    for each in before:
        tops[each.content, each.bounds.left].append(each.bounds.top)
    votes = Counter(top - each.bounds.top for each in after for top in tops[each.content, each.bounds.left])
    last = max((each.bounds.bottom for each in before), default=0)
    agreeing = [
        distance
        for distance, count in votes.items()
        if 0 <= distance <= asked * 1.5
        and count >= 0.8 * sum(each.bounds.bottom + distance <= last for each in after)
    ]
    exact = [distance for distance in agreeing if abs(distance - asked) <= _SLACK]
    unmoved = 0 in agreeing and [each.bounds for each in before] == [each.bounds for each in after]
    if exact or unmoved or len(agreeing) == 1:
        return (exact or [min(agreeing)])[0]
    raise StepFailed(
        "the rows here look too much alike to tell how far the list moved, so they cannot be counted",
        "Sort or filter the list so that neighbours differ.",
    )
