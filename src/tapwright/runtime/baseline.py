"""What counts as new since an earlier action: the journal's scenes are the baseline."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from tapwright.core.conditions import Arrivals
from tapwright.core.matching import fold
from tapwright.core.scene import Bounds, Element, Scene
from tapwright.perception.difference import arrivals, same_screen
from tapwright.runtime.signs import echoes
from tapwright.storage.timeline import Entry, Timeline


class Baseline:
    def __init__(self, timeline: Timeline, entries: Sequence[Entry], *, continuing: bool = False) -> None:
        """`entries` start at the moment counted from; if `continuing`, that is a wait's last look."""
        self._scene = cache(timeline.scene)
        self._continuing = continuing
        self._flashes = [text for entry in entries for text in entry.flashes]
        self._sent = [text for entry in entries if entry.passed for text in entry.sent]
        # An answer can beat the verdict of the action that asked for it, so that one counts from before.
        ids = (
            each for entry in entries for each in (entry.before if entry.committing else None, entry.after)
        )
        self._ids = list(dict.fromkeys(each for each in ids if each is not None))

    def arrivals(self, scene: Scene) -> list[Element]:
        """Against the first look at this screen, so that opening a chat does not make its history new."""
        if not self._ids:
            return []
        first = next((each for each in self._ids if same_screen(self._scene(each), scene)), self._ids[-1])
        return arrivals(self._scene(first), scene)

    def flashed(self, scene: Scene) -> Arrivals:
        """The toasts that the journal saw, and that this scene no longer shows."""
        gone = dict.fromkeys(
            text for text in self._flashes if all(each.label != text for each in scene.elements)
        )
        nowhere = Bounds(0, 0, 0, 0)
        toasts = [Element(ref, "alert", text, nowhere, nowhere.centre) for ref, text in enumerate(gone)]
        return Arrivals(replace(scene, elements=tuple(toasts)), toasts)

    def from_others(self, scene: Scene) -> list[Element]:
        """The arrivals, less what we sent."""
        arrived = self.arrivals(scene)
        unseen, ours = Counter(filter(None, map(fold, self._sent))), set()
        for each in reversed(arrived):
            text = next((text for text in +unseen if echoes(each, text)), None)
            if text is None or each.ref in ours:
                continue
            unseen[text] -= 1
            bubble = next((row for row in scene.rows_of(each) if row in arrived), each)
            ours |= {bubble.ref, *(part.ref for part in scene.inside(bubble))}
            if not self._continuing and not +unseen and _above_composer(scene, each):
                ours |= set(range(bubble.ref))  # history that loaded late is not an answer to us
        return [each for each in arrived if each.ref not in ours]


def _above_composer(scene: Scene, bubble: Element) -> bool:
    return any(each.role == "field" and each.bounds.top >= bubble.bounds.bottom for each in scene.elements)


def since_last_action(timeline: Timeline, run_id: str) -> list[Entry]:
    """The entries from the last action that was dispatched; with none, all of them."""
    entries: list[Entry] = []
    for entry in timeline.backwards(run_id):
        entries.append(entry)
        if entry.dispatched:
            break
    return entries[::-1]
