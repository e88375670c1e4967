"""What is new for a wait: not what we sent, nor what an earlier wait took. A loop misses none of a burst."""

from collections.abc import Sequence
from typing import Any

from tapwright.core.conditions import Arrivals
from tapwright.core.matching import select
from tapwright.core.scene import Element, Scene
from tapwright.core.selector import Selector
from tapwright.perception.difference import same_screen
from tapwright.runtime.baseline import Baseline
from tapwright.storage.timeline import Entry, Timeline


class Inbox:
    def __init__(self, timeline: Timeline, since: Sequence[Entry], earlier_wait: Entry | None) -> None:
        """`since` starts at the moment counted from. On the same screen, `earlier_wait` is carried on."""
        self._timeline, self._since, self._earlier = timeline, since, earlier_wait
        self._baseline: Baseline | None = None
        self._backlog: dict[int, Arrivals] = {}  # by scene id
        self._current: Arrivals | None = None

    def arrivals(self, scene: Scene) -> list[Arrivals]:
        self._baseline = self._baseline or self._open(scene)
        self._current = Arrivals(scene, self._baseline.from_others(scene))
        return [*self._backlog.values(), self._current]

    def take(self, evidence: Sequence[Element]) -> str | None:
        """The text of the oldest arrival among the evidence, which no later wait is offered."""
        for scene, elements in (*self._backlog.values(), *filter(None, [self._current])):
            if taken := next((each for each in evidence if any(each is other for other in elements)), None):
                gone = {each.ref for each in (taken, *scene.ancestors(taken), *scene.inside(taken))}
                elements[:] = [each for each in elements if each.ref not in gone]
                return scene.text_of(taken)
        return None

    def leftovers(self, wanted: Sequence[Selector]) -> dict[str, Any] | None:
        """For the journal. Of older scenes, only those that still hold something wanted are kept."""
        if self._current is None:
            return None
        older = [
            [scene_id, [each.ref for each in elements]]
            for scene_id, (scene, elements) in self._backlog.items()
            if any(select(scene, selector, among=elements) for selector in wanted)
        ]
        return {"older": older, "here": [each.ref for each in self._current.elements]}

    def _open(self, scene: Scene) -> Baseline:
        earlier = self._earlier
        if not (
            earlier
            and earlier.inbox
            and earlier.after
            and same_screen(self._timeline.scene(earlier.after), scene)
        ):
            return Baseline(self._timeline, self._since)
        for scene_id, refs in (*earlier.inbox["older"], (earlier.after, earlier.inbox["here"])):
            stored = self._timeline.scene(scene_id)
            batch = self._backlog.setdefault(scene_id, Arrivals(stored, []))
            batch.elements.extend(batch.scene.elements[ref] for ref in refs)
        return Baseline(
            self._timeline, self._timeline.of_run(earlier.run_id, earlier.id or 0), continuing=True
        )
