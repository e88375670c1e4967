"""What the actions of one task share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from tapwright.core.events import Listener, ignore


@dataclass(frozen=True)
class TaskContext:
    run_id: str
    task_id: str
    variables: Mapping[str, Any] = field(default_factory=dict)
    succeeded: Mapping[str, bool] = field(default_factory=dict)
    apps: tuple[str, ...] = ()  # where it may act; anywhere if empty
    planned: bool = False  # a model chose its actions, so rules may overrule it
    may_commit: bool = True
    recovering_since: float = 0  # when a failure led here; what committed before then is not done again
    check_cancelled: Callable[[], None] = lambda: None
    listener: Listener = ignore
