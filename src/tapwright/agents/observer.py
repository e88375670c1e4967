"""The Observer: a scene, with what kind of screen it is and what the run knows so far."""

from tapwright.agents.models import Observation
from tapwright.core.scene import Scene
from tapwright.runtime.context import TaskContext
from tapwright.runtime.prompt import quoted
from tapwright.semantic.enrichment import Enricher
from tapwright.semantic.llm_client import Usage
from tapwright.semantic.scene import SemanticScene
from tapwright.storage.timeline import Timeline
from tapwright.world.state import WorldState

MAX_FACTS = 1500  # characters


class Observer:
    def __init__(
        self, timeline: Timeline | None = None, *, semantic: bool = True, enricher: Enricher | None = None
    ) -> None:
        """With no timeline there is no WorldState, and the other roles work from the scene alone."""
        self._timeline, self._semantic, self._enricher = timeline, semantic, enricher

    def observe(self, scene: Scene, context: TaskContext, usage: Usage) -> Observation:
        semantic = SemanticScene.of(scene) if self._semantic else None
        if semantic and self._enricher:
            semantic = self._enricher.enrich(semantic, scene, usage)
        world = WorldState.recall(self._timeline, context.run_id, {}) if self._timeline else None
        return Observation(scene, semantic, world)


def remarks(observation: Observation) -> str:
    """For a prompt: what the observation adds to its scene."""
    lines = []
    if semantic := observation.semantic:
        lines.append(
            f"Kind of screen: {semantic.kind}" + (f", {quoted(semantic.purpose)}" if semantic.purpose else "")
        )
    if observation.world and observation.world.facts:
        lines.append(f"Read earlier: {quoted(observation.world.facts)[:MAX_FACTS]}")
    return "".join(f"\n{line}" for line in lines)
