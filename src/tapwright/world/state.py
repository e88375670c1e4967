"""Where a run is, and what it has read. It follows from the journal, so it outlasts restarts."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any, Self

from tapwright.storage.timeline import Timeline

RECALLED = 200  # actions


@dataclass(frozen=True)
class WorldState:
    app: str = ""
    screen: str = ""  # its title
    variables: dict[str, Any] = field(default_factory=dict)  # the run's, and `app` and `screen`
    facts: dict[str, Any] = field(default_factory=dict)  # by the read or wait that found each

    @classmethod
    def recall(cls, timeline: Timeline, run_id: str, variables: Mapping[str, Any]) -> Self:
        entries = list(islice(timeline.backwards(run_id), RECALLED))
        scene = next((timeline.scene(each.after) for each in entries if each.after), None)
        app, screen = (scene.app, scene.title) if scene else ("", "")
        facts = {
            each.summary: each.value
            for each in reversed(entries)
            if each.value and "screenshot" not in each.action
        }
        return cls(app, screen, {"app": app, "screen": screen, **variables}, facts)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        return cls(**data)


class WorldVariables(Mapping[str, Any]):
    """A run's world variables, recalled only if a condition asks for one."""

    def __init__(self, timeline: Timeline, run_id: str) -> None:
        self._timeline, self._run_id = timeline, run_id

    @cached_property
    def _values(self) -> dict[str, Any]:
        return WorldState.recall(self._timeline, self._run_id, {}).variables

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)
