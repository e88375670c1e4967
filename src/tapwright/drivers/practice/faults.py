"""The ways in which the phone can be told to go wrong. To add one, list it here and `take` it."""

from collections.abc import Iterable
from typing import Any

from tapwright.core.errors import InputError, nearest
from tapwright.drivers.practice.state import Json, State

# Each kind, with its options and their defaults.
FAULTS: dict[str, Json] = {
    "swallowed_tap": {},
    "not_delivered": {},
    "lost_reply": {},
    "slow_response": {"seconds": 1.0},
    "hung_request": {},
    "refused_send": {"status": 422},
    "late_failure": {"seconds": 0.5},
    "dropped_characters": {"count": 1},
    "popup": {"title": "Enjoying this app?", "button": "Not now"},
    "popup_first": {"title": "Enjoying this app?", "button": "Not now"},
    "banner": {"over": "Send", "seconds": 60.0},
    "sliding": {"seconds": 0.5},
    "jump": {"pixels": 72},
    "drawn_lists": {},
    "ticking": {"seconds": 1.0},
    "springs_back": {"seconds": 0.3},
    "crash": {"acts": False},
    "unreadable_dump": {},
}


def arm(state: State, kind: str, on: str | None, times: int, options: dict[str, Any]) -> None:
    if kind not in FAULTS:
        raise InputError(f'there is no fault called "{kind}"', nearest(kind, FAULTS))
    if unknown := sorted(options.keys() - FAULTS[kind].keys()):
        raise InputError(f'the fault {kind} has no option "{unknown[0]}"', nearest(unknown[0], FAULTS[kind]))
    if times < 1:
        raise InputError(f"a fault cannot happen {times} times", "Give 1 or more.")
    state.faults.append(FAULTS[kind] | options | {"kind": kind, "on": on, "times": times})


def armed(state: State, kind: str, labels: Iterable[str]) -> Json | None:
    """The fault of this kind that waits for something with one of these labels."""
    names = {"", *map(str.casefold, labels)}
    return next((f for f in state.faults if f["kind"] == kind and (f["on"] or "").casefold() in names), None)


def take(state: State, kind: str, labels: Iterable[str]) -> Json | None:
    """The same, using up one of its times."""
    if fault := armed(state, kind, labels):
        fault["times"] -= 1
        state.faults = [each for each in state.faults if each["times"]]
    return fault
