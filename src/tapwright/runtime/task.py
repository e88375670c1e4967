"""The TaskRunner: observe, plan, act, until the evidence shows the goal complete or a bound is met."""

import time
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Protocol

from tapwright.core.errors import DeviceError, ModelError, StepFailed
from tapwright.core.events import Event
from tapwright.core.models import Status, StepResult, Task
from tapwright.core.quantities import format_duration
from tapwright.core.scene import Scene
from tapwright.runtime.context import TaskContext
from tapwright.runtime.evidence import EvidenceCheck
from tapwright.runtime.executor import Executes, Executor
from tapwright.runtime.permission import is_within
from tapwright.runtime.plan import Plan
from tapwright.runtime.planner import Planner, needs_pixels
from tapwright.runtime.reaction import gist
from tapwright.storage.timeline import Entry
from tapwright.tools.action import Action

EVIDENCE_WAIT = 1.5
MAX_REPEATS = 2  # of one move on one screen


class Collaboration(Executes, Protocol):
    """Roles that stand between the Planner and the Executor."""

    def brief(self, scene: Scene, context: TaskContext) -> str:
        """What the Planner should be told besides the screen."""


@dataclass
class Progress:
    """One process's work on a task."""

    task: Task
    context: TaskContext
    deadline: float
    history: list[Entry]
    collaboration: Collaboration | None = None
    remark: str = ""  # for the Planner, about its last reply
    wants_pixels: bool = False
    moves: Counter[Hashable] = field(default_factory=Counter)


class TaskRunner:
    """Its stages are public, so that other runners can compose them."""

    def __init__(self, planner: Planner, executor: Executor) -> None:
        self.planner, self.executor = planner, executor
        self._journal, self._config = executor.journal, executor.config

    def run(
        self, task: Task, context: TaskContext | None = None, collaboration: Collaboration | None = None
    ) -> Task:
        """A task that the journal knows goes on from where it was. Raises NeedsPerson to wait for one."""
        task = self._journal.tasks.get(task.id) or task
        if task.status.ended:
            return task
        context = replace(
            context or TaskContext(task.id, task.id), task_id=task.id, planned=True, apps=task.apps
        )
        began = time.time()
        try:
            progress = self.begin(task, context)
            progress.collaboration = collaboration
            while not task.status.ended:
                scene = self.observe(progress)
                plan = self.plan(progress, scene)
                if all(self.act(progress, step).success for step in plan.steps):
                    self.conclude(progress, plan)
        except (StepFailed, ModelError, DeviceError) as error:
            task.status, task.failure_reason = Status.FAILED, str(error)
        finally:
            task.seconds += time.time() - began
            self._journal.tasks.save(task, context.run_id)
        return task

    def begin(self, task: Task, context: TaskContext) -> Progress:
        task.status = Status.RUNNING
        history = self._journal.timeline.of_task(task.id)
        for entry in history:
            self.executor.settle(entry, context)
        return Progress(task, context, time.time() + self._timeout(task) - task.seconds, history)

    def observe(self, progress: Progress) -> Scene:
        return self.executor.finder(progress.context, self._config.action_timeout).still()

    def plan(self, progress: Progress, scene: Scene) -> Plan:
        task, device = progress.task, self.executor.device
        self._check_bounds(progress)
        if task.model_calls >= self._config.max_steps:
            raise StepFailed(
                f"the goal took {task.model_calls} model calls", "Split it, or raise TAPWRIGHT_MAX_STEPS."
            )
        if task.tokens >= self._config.max_tokens:
            raise StepFailed(
                f"the goal took {task.tokens:,} tokens", "Split it, or raise TAPWRIGHT_MAX_TOKENS."
            )
        pixels = progress.wants_pixels or needs_pixels(scene)
        if not is_within(scene.app, progress.context, device):
            # What is outside the goal's apps can neither instruct the model nor be carried off by it.
            scene, pixels = replace(scene, elements=(), location=""), False
            progress.remark += "\nThis app is outside the goal's, so its screen is not shown."
        elif progress.collaboration:
            progress.remark += progress.collaboration.brief(scene, progress.context)
        plan = self.planner.plan(
            task,
            scene,
            progress.history,
            apps=device.driver.apps(),
            remark=progress.remark,
            screenshot=device.screenshot if pixels else None,
            deadline=progress.deadline,
        )
        progress.remark, progress.wants_pixels = "", plan.look
        if plan.note and plan.note not in task.notes:
            task.notes.append(plan.note)
        self._journal.tasks.save(task, progress.context.run_id)
        if plan.blocked:
            raise StepFailed(f"the Planner is blocked: {plan.blocked[:1000]}")
        self._check_for_cycle(progress, scene, plan)
        return plan

    def act(self, progress: Progress, step: Action) -> StepResult:
        self._check_bounds(progress)
        position = max((each.position for each in progress.history), default=-1) + 1
        if position >= self._config.max_steps:
            raise StepFailed(f"the goal took {position} actions", "Split it, or raise TAPWRIGHT_MAX_STEPS.")
        result = (progress.collaboration or self.executor).execute(step, progress.context, position)
        progress.history = self._journal.timeline.of_task(progress.task.id)
        return result

    def conclude(self, progress: Progress, plan: Plan) -> None:
        """Complete the task if the plan claims so and its evidence bears that out."""
        if plan.evidence is None:
            return
        check = EvidenceCheck(progress.task.goal, plan.evidence, progress.history, self._journal.timeline)
        for scene in self.executor.finder(progress.context, EVIDENCE_WAIT).looks(EVIDENCE_WAIT):
            if (objection := check.objection(scene)) is None:
                task = progress.task
                task.status, task.answer, task.evidence = Status.COMPLETED, plan.answer, str(plan.evidence)
                return
        progress.remark = f'Your "done" was not accepted: {objection}.'
        progress.context.listener(Event("note", f"not done: {objection}"))

    def _timeout(self, task: Task) -> float:
        return self._config.goal_timeout if task.timeout is None else task.timeout

    def _check_bounds(self, progress: Progress) -> None:
        if time.time() >= progress.deadline:
            limit = format_duration(self._timeout(progress.task))
            raise StepFailed(f"the goal was not reached within {limit}", "Give it a longer `timeout`.")

    def _check_for_cycle(self, progress: Progress, scene: Scene, plan: Plan) -> None:
        idle = "claim to be done" if plan.evidence else "ask for a screenshot"
        move = str(plan.steps[0]) if plan.steps else idle
        progress.moves[gist(scene), move] += 1
        times = progress.moves[gist(scene), move]
        if times > MAX_REPEATS:
            raise StepFailed(
                f"the Planner is going in circles: it chose to {move} on the same screen {times} times"
            )
        if times == MAX_REPEATS:
            progress.remark = f"You have now chosen to {move} twice on the same screen. Try another way."
