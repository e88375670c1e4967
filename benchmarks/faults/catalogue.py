"""The kinds of fault, and what each declares about itself before the run."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

NONE = "none"  # the kind of a trial with no fault

# Those from which a run with collaboration should recover by itself.
MENDABLE = {
    "swallowed_tap", "slow_response", "validation_error", "popup_before", "popup_after", "covered_target",
    "moving_target", "jumping_target", "dropped_characters", "wrong_chat", "crash_before_commit",
}  # fmt: skip
POPUPS = (
    ("Enjoying this app?", "Not now"),
    ("What's new", "Got it"),
    ("Turn on notifications?", "No thanks"),
)


@dataclass(frozen=True)
class Declared:
    what: str
    lasts: float = 0  # seconds after the run for which the truth may still change
    unseen: bool = False  # the failure shows only after the hold, or never, on screen or in traffic
    mendable: bool = True  # if its kind is
    needs_goal: bool = False  # mending it means changing a value, which a workflow gives no licence for


Fault = Callable[[Any], Declared]  # arms itself on a stage
FAULTS: dict[tuple[str, str], Fault] = {}  # by kind and app


def fault(*apps: str) -> Callable[[Fault], Fault]:
    """The function's name is the kind."""

    def register(arm: Fault) -> Fault:
        FAULTS.update({(arm.__name__, app): arm for app in apps})
        return arm

    return register
