"""TaskRunner's own loop with three more roles: Observer, Verifier and, on a failure, Reflector."""

from tapwright.agents.config import CollaborationConfig
from tapwright.agents.inquiry import Inquiry
from tapwright.agents.observer import Observer, remarks
from tapwright.agents.recovery import Recovery
from tapwright.agents.reflector import Reflector
from tapwright.agents.verifier import Verifier
from tapwright.core.models import StepResult, Task
from tapwright.core.scene import Scene
from tapwright.runtime.context import TaskContext
from tapwright.runtime.task import TaskRunner
from tapwright.tools.action import Action


class CollaborativeTaskRunner:
    def __init__(
        self,
        task_runner: TaskRunner,
        observer: Observer,
        verifier: Verifier,
        reflector: Reflector,
        config: CollaborationConfig | None = None,
    ) -> None:
        self.task_runner, self.executor = task_runner, task_runner.executor
        self.config = config or CollaborationConfig()
        self._observer, self._verifier, self._reflector = observer, verifier, reflector

    def run(self, task: Task, context: TaskContext | None = None, *, collaborate: bool = False) -> Task:
        """Unless it is asked for, here or in the config, this is TaskRunner.run and nothing more."""
        return self.task_runner.run(task, context, self if collaborate or self.config.collaborate else None)

    def brief(self, scene: Scene, context: TaskContext) -> str:
        return remarks(self._inquiry(context).observe(scene, None))

    def execute(self, step: Action, context: TaskContext, position: int) -> StepResult:
        """As the Executor's, with a doubt put to the Verifier and a failure to the Reflector."""
        inquiry = self._inquiry(context)
        recovery = Recovery(inquiry, self._reflector, self.config.max_recoveries)
        recovery.take_up(position)
        return recovery.mend(step, inquiry.attempt(step, position)).result

    def _inquiry(self, context: TaskContext) -> Inquiry:
        return Inquiry(self.executor, self._observer, self._verifier, context)
