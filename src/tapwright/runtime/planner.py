"""The Planner: one model call, which may plan several actions."""

from collections.abc import Callable, Sequence

from tapwright.core.models import Task
from tapwright.core.scene import Scene
from tapwright.perception.opaque import opaque_area
from tapwright.perception.text import is_target
from tapwright.runtime import prompt
from tapwright.runtime.plan import Plan, plan_parser
from tapwright.semantic.llm_client import LLMClient, Prompt, Usage
from tapwright.storage.timeline import Entry


class Planner:
    def __init__(self, client: LLMClient) -> None:
        self.client = client

    def plan(
        self,
        task: Task,
        scene: Scene,
        history: Sequence[Entry] = (),
        *,
        apps: Sequence[str] = (),
        remark: str = "",
        screenshot: Callable[[], bytes] | None = None,
        deadline: float | None = None,
    ) -> Plan:
        """Adds what it spends to the task, also when it raises."""
        image = size = None
        if screenshot:
            from tapwright.perception.pixels import marked

            image, size = marked(screenshot(), scene)
            remark += prompt.POINTING.format(*size)
        text = prompt.situation_text(task, scene, history, apps, remark)
        question, usage = Prompt(prompt.instructions(), prompt.reply_schema(), text, image), Usage()
        try:
            return self.client.ask(question, plan_parser(task, scene, size), usage=usage, deadline=deadline)
        finally:
            task.model_calls += usage.calls
            task.tokens += usage.tokens


def needs_pixels(scene: Scene) -> bool:
    """Text is not enough for a drawing, or where a good part of the controls have no name."""
    targets = [each for each in scene.elements if is_target(each, scene)]
    nameless = sum(not each.names and each.role == "button" for each in targets)
    return opaque_area(scene) is not None or 3 * nameless > len(targets)
