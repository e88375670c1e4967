"""The workflow layer's settings. Times are in seconds."""

from dataclasses import dataclass

from tapwright.runtime.config import Settings


@dataclass(frozen=True)
class WorkflowConfig(Settings):
    wait_timeout: float = 60
    poll_interval: float = 0.5  # the longest between two tests of a condition; a change of screen prompts one
    max_visits: int = 100  # to one step, unless the workflow or the step says otherwise
    goals: bool = True  # off: a workflow that would call a model is refused
