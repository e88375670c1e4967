"""Collaboration's settings."""

from dataclasses import dataclass

from tapwright.runtime.config import Settings


@dataclass(frozen=True)
class CollaborationConfig(Settings):
    collaborate: bool = False  # for every task; a run or a step can also ask for it
    max_recoveries: int = 4  # in one task, apart from the Executor's max_retries
    verifier_model: str = ""  # by default, the Planner's
    reflector_model: str = ""
    observer_model: str = ""  # if set, it describes each new kind of screen
