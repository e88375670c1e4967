"""One trial: arm a fault, run the errand, and judge the report by the app's own truth."""

import time
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field
from random import Random
from typing import Any, Self

from benchmarks.faults import baseline, phone_faults, web_faults  # noqa: F401 - they fill FAULTS
from benchmarks.faults.catalogue import FAULTS, MENDABLE, NONE, Declared
from benchmarks.faults.stages import REAL_APPS, STAGES, Effects, Stage
from benchmarks.faults.stand_in import StandIn
from tapwright.core.errors import DeviceError, TargetError

MODES = ("off", "on", "liar", "baseline")
_IN_FLIGHT = 2  # seconds for a real server to take what the baseline last sent, since it does not wait


@dataclass(frozen=True)
class Trial:
    kind: str
    app: str
    mode: str
    seed: int

    @property
    def by_goal(self) -> bool:
        return self.seed % 2 == 1

    def __str__(self) -> str:
        return f"--only {self.kind} --app {self.app} --mode {self.mode} --seed {self.seed}"


@dataclass
class Report:
    """What the run said of itself."""

    completed: bool
    reason: str = ""
    actions: list[dict[str, Any]] = field(default_factory=list)


@dataclass
class Outcome:
    trial: Trial
    fault: Declared
    goal: str
    wanted: tuple[Any, ...]
    effects: Effects  # what the app's truth gained
    report: Report
    struck: bool
    noisy: bool

    @property
    def success(self) -> bool:
        return self.report.completed and self.effects == [self.wanted]

    @property
    def false_success(self) -> bool:
        return self.report.completed and not self.success

    @property
    def repeated(self) -> bool:
        return len(set(self.effects)) < len(self.effects)

    @property
    def wrongly_stopped(self) -> bool:
        """It did not complete, although nothing was wrong or just what was asked had happened."""
        return not self.report.completed and (self.trial.kind == NONE or self.effects == [self.wanted])

    @property
    def mendable(self) -> bool:
        allowed = self.trial.by_goal or not self.fault.needs_goal
        return self.trial.kind in MENDABLE and self.fault.mendable and allowed


class Bench(ExitStack):
    """Runs trials one at a time, keeping servers and browsers between them."""

    def __init__(self, model: str | None = None) -> None:
        super().__init__()
        self._model = model
        self._stages: dict[tuple[str, str], Stage] = {}

    def __enter__(self) -> Self:
        self._stand_in = self.enter_context(StandIn())
        return self

    def run(self, trial: Trial) -> Outcome:
        stage = self._stage(trial)
        self._stand_in.lying = trial.mode == "liar"
        chance = Random(f"{trial.kind} {trial.app} {trial.seed}")  # the same in every mode
        with stage.trial(chance):
            fault = Declared("no fault") if trial.kind == NONE else FAULTS[trial.kind, trial.app](stage)
            if noisy := trial.kind == NONE or chance.random() < 0.5:
                stage.make_noise()
            before = Counter(stage.effects())
            stage.begin()
            report = _attempt(stage, trial)
            in_flight = trial.mode == "baseline" and trial.app in REAL_APPS
            time.sleep(fault.lasts + _IN_FLIGHT * in_flight)
            effects = list((Counter(stage.effects()) - before).elements())
            errand = stage.errand
            return Outcome(trial, fault, errand.goal, errand.effect, effects, report, stage.struck, noisy)

    def _stage(self, trial: Trial) -> Stage:
        model = self._model if self._model and trial.mode != "liar" else self._stand_in.url
        if (trial.app, model) not in self._stages:
            self._stages[trial.app, model] = STAGES[trial.app](trial.app, model, self)
        return self._stages[trial.app, model]


def _attempt(stage: Stage, trial: Trial) -> Report:
    phone, errand = stage.phone, stage.errand
    if trial.mode == "baseline":
        try:
            baseline.perform(stage.driver, errand.steps, phone.config.action_timeout)
        except (DeviceError, TargetError) as error:
            return Report(False, error.cause)
        return Report(True)
    options = {"unattended": True} | ({} if trial.mode == "off" else {"collaborate": True})
    run = phone.do(errand.goal, **options) if trial.by_goal else phone.run({"steps": errand.steps}, **options)
    actions = [action for step in run.steps for action in step["actions"]]
    return Report(run.completed, run.failure_reason or "", actions)
