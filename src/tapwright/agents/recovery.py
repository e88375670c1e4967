"""Mending a step that did not pass, within the task's ceiling."""

import time
from dataclasses import replace
from itertools import islice

from tapwright.agents.inquiry import Inquiry
from tapwright.agents.models import ReflectionAction, ReflectionOutcome
from tapwright.agents.reflector import Reflector
from tapwright.agents.retrace import way_back
from tapwright.core.errors import StepFailed
from tapwright.core.events import Event
from tapwright.core.models import Cause, Verdict
from tapwright.runtime.judgement import Judgement
from tapwright.semantic.llm_client import Usage
from tapwright.storage.timeline import Entry
from tapwright.tools.action import Action, parse_action
from tapwright.tools.touch import sounds_committing

RECENT = 12  # actions that the Reflector is shown


class Recovery:
    def __init__(self, inquiry: Inquiry, reflector: Reflector, ceiling: int) -> None:
        self._inquiry, self._reflector, self._ceiling = inquiry, reflector, ceiling
        self._executor, self._context, self._journal = (
            inquiry.executor,
            inquiry.context,
            inquiry.executor.journal,
        )

    def take_up(self, position: int) -> None:
        """After a restart: a stand-in may have done the step's work just before."""
        if (step := self._journal.timeline.latest(self._context.task_id, position)) is None:
            return
        for recovery in self._journal.timeline.recoveries(self._context.task_id):
            self._executor.settle(recovery, self._context)
            if recovery.committing and not step.passed and recovery.started_at > step.started_at:
                self._credit(recovery, step)

    def mend(self, step: Action, entry: Entry) -> Entry:
        """Returns the step's last entry. In a goal, one that has not passed goes back to the Planner."""
        planned = self._context.planned
        while not (entry.passed or entry.cause is Cause.NOT_PERMITTED):
            if planned and entry.verdict is Verdict.UNKNOWN:
                break
            outcome = self._reflect(step, entry)
            if (outcome.action and self._carry_out(outcome.action, entry)) or (outcome.replan and planned):
                break
            if outcome.replan:  # an author's plan cannot change, but its harmless steps can be taken again
                trail = way_back(self._journal.timeline, entry, self._inquiry.look())
                for action in trail:
                    if not (again := self._inquiry.aside(action, planned=False)).passed:
                        raise StepFailed(
                            f"on the way back to {entry.summary}, {again.summary}: {again.reason}"
                        )
            entry = self._inquiry.attempt(step, entry.position)
        return entry

    def _reflect(self, step: Action, entry: Entry) -> ReflectionOutcome:
        """The count is the journal's, so the ceiling holds across restarts."""
        if self._journal.handoffs.count(self._context.task_id, "reflection") >= self._ceiling:
            raise StepFailed(
                f"{entry.summary}: {entry.reason}", f"{self._ceiling} recoveries did not mend it."
            )
        scene, usage = self._inquiry.look(), Usage()
        if entry.verdict is Verdict.UNKNOWN or not self._inquiry.may_show(scene):
            outcome = ReflectionOutcome("it may be done again")
        else:
            recent = islice(self._journal.timeline.backwards(self._context.run_id), RECENT)
            history = [*reversed([each for each in recent if each.id != entry.id]), entry]
            outcome = self._reflector.reflect(self._inquiry.observe(scene, entry), step, history, usage)
        self._inquiry.record("reflection", outcome.to_dict(), entry, usage)
        self._context.listener(Event("note", f"recovering: {outcome.reason}"))
        return outcome

    def _carry_out(self, recovery: ReflectionAction, failed: Entry) -> bool:
        """Returns whether the failed step's work is now done."""
        action = parse_action(recovery.action)
        if not recovery.stands_in:
            self._inquiry.aside(action)
            return failed.committing and self._inquiry.holds_now(failed)
        # It is held to the rule on repeats across the whole run, and commits only if the step would have.
        commits = failed.committing or (
            not failed.action.get("repeatable") and sounds_committing(failed.summary)
        )
        context = replace(self._context, planned=True, may_commit=commits, recovering_since=time.time())
        self._credit(self._inquiry.attempt(action, self._inquiry.next_aside(), context), failed)
        return failed.passed

    def _credit(self, stand_in: Entry, failed: Entry) -> None:
        if stand_in.passed:
            failed.committing, failed.fingerprint, failed.sent = False, None, []  # the stand-in has these
            judgement = Judgement(stand_in.result.verdict, f"by {stand_in.summary}")
            self._executor.revise(failed, self._context, judgement, None, "rule")
