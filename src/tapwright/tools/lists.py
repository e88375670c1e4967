"""Reading a whole list. Rows are told apart by where they lie in it, so true duplicates are all kept."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from tapwright.core.errors import StepFailed
from tapwright.core.matching import select
from tapwright.core.quantities import format_duration
from tapwright.core.scene import TOGGLES, Bounds, Element, Scene
from tapwright.core.schema import Model, Name
from tapwright.core.selector import Selector
from tapwright.perception.difference import counterpart
from tapwright.tools.finder import QUIET, STRIDE, Finder

MAX_ROWS = 20_000
MAX_SCROLLS = 10_000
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
    """With no match by the timeout, the list is empty. Only an author's own timeout bounds the whole read."""
    shows = lambda scene: bool(select(scene, query.all))  # noqa: E731
    if not any(map(shows, finder.search(shows) if query.scroll else finder.looks(finder.remaining))):
        if not finder.look().readable:
            raise StepFailed("the screen cannot be read, so it does not show that the list is empty")
        return []
    scene = finder.still()
    holders = (holder for each in select(scene, query.all) for holder in scene.ancestors(each))
    view = next((each for each in holders if each.flags & {"more_up", "more_down"}), None)
    if view is None or not query.scroll:
        return [item.value for item in _items(scene, None, query, 0)]
    return _Walk(finder, query, scene, view, bounded).read()


class _Walk:
    def __init__(self, finder: Finder, query: ListQuery, scene: Scene, view: Element, bounded: bool) -> None:
        self._finder, self._query, self._bounded = finder, query, bounded
        self._scene, self._view = scene, view
        self._scrolls = 0

    def read(self) -> list[Any]:
        while "more_up" in self._view.flags and self._rewind():
            pass
        items: list[_Item] = []
        depth, moved = 0, 1
        while moved:
            _merge(items, _items(self._scene, self._view, self._query, depth))
            if len(items) > MAX_ROWS:
                raise StepFailed(f"the list has more than {MAX_ROWS:,} rows", "Filter it first.")
            # A second, different stride tells the end from rows that are all alike, and lets more load.
            moved = self._advance(STRIDE) or self._await_more() or self._advance(STRIDE * 0.83)
            depth += moved
        _merge(items, _items(self._scene, self._view, self._query, depth))
        return [item.value for item in items]

    def _rewind(self) -> bool:
        before = self._scene
        self._scroll("up", self._view.offset)
        return self._scene.layout != before.layout

    def _advance(self, stride: float) -> int:
        if "more_down" not in self._view.flags:
            return 0
        before, view, distance = self._scene, self._view, int(self._view.bounds.height * stride)
        self._scroll("down", distance)
        self._await_requests()
        if view.offset is not None and self._view.offset is not None:
            return self._view.offset - view.offset
        return _travel(_contents(before, view), _contents(self._scene, self._view), distance)

    def _await_more(self) -> int:
        self._finder.device.driver.wait(QUIET)
        self._await_requests()
        self._adopt(self._finder.still())
        return 0

    def _await_requests(self) -> None:
        device = self._finder.device
        for _ in range(int(self._finder.timeout / QUIET)):
            if not any(each.state == "pending" for each in device.traffic() or ()):
                return
            device.driver.wait(QUIET)
            self._adopt(self._finder.still())

    def _scroll(self, direction: Any, distance: int | None) -> None:
        self._scrolls += 1
        if self._scrolls > MAX_SCROLLS or (self._bounded and self._finder.remaining < 0):
            limit = format_duration(self._finder.timeout) if self._bounded else f"{MAX_SCROLLS:,} scrolls"
            raise StepFailed(f"the list did not end within {limit}", "Filter it first, or allow more time.")
        self._adopt(self._finder.scroll(self._view, direction, distance).scene)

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
        known = next(
            (
                each
                for each in recent
                if each.place.contains(*item.place.centre) or item.place.contains(*each.place.centre)
            ),
            None,
        )
        if known is None:
            items.append(item)
            continue
        fuller, lesser = sorted((item, known), key=_fullness, reverse=True)
        if isinstance(fuller.value, dict):
            fuller.value = {
                name: lesser.value[name] if text is None else text for name, text in fuller.value.items()
            }
        known.place, known.value = fuller.place, fuller.value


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
    if (
        exact
        or len(agreeing) == 1
        or (0 in agreeing and [each.bounds for each in before] == [each.bounds for each in after])
    ):
        return (exact or [min(agreeing)])[0]
    raise StepFailed(
        "the rows here look too much alike to tell how far the list moved, so they cannot be counted",
        "Sort or filter the list so that neighbours differ.",
    )
