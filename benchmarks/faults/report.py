"""Outcomes as Markdown."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from benchmarks.faults.catalogue import NONE
from benchmarks.faults.trial import MODES, Outcome

Outcomes = Sequence[Outcome]


def _share(hits: Iterable[bool]) -> str:
    hits = list(hits)
    return f"{sum(hits)}/{len(hits)} ({sum(hits) / len(hits):.1%})" if hits else "-"


def _by_rule(outcomes: Outcomes) -> str:
    return _share(action["judged_by"] == "rule" for each in outcomes for action in each.report.actions)


_COLUMNS: dict[str, Callable[[Outcomes], object]] = {
    "trials": len,
    "false successes": lambda some: sum(each.false_success and not each.fault.unseen for each in some),
    "effects repeated": lambda some: sum(each.repeated for each in some),
    "false successes, declared unseen": lambda some: _share(e.false_success for e in some if e.fault.unseen),
    "success with no person": lambda some: _share(each.success for each in some),
    "of the mendable": lambda some: _share(each.success for each in some if each.mendable),
    "wrongly failed or stopped": lambda some: _share(each.wrongly_stopped for each in some),
    "verdicts with no model": _by_rule,
    "fault not reached": lambda some: sum(not each.struck for each in some),
}


def tables(outcomes: Outcomes) -> Iterator[str]:
    faulty = [each for each in outcomes if each.trial.kind != NONE]
    sound = [each for each in outcomes if each.trial.kind == NONE]
    yield from _table("With faults", _by(faulty, "mode"))
    yield from _table("With noise and no fault", _by(sound, "mode") | ({"all": sound} if sound else {}))
    for mode, some in _by(faulty, "mode").items():
        yield from _table(f"Mode {mode}, by kind", _by(some, "kind"))
    yield from _table("By app, without the baseline", _by([e for e in outcomes if _is_ours(e)], "app"))


def complaint(outcome: Outcome) -> str | None:
    """What counts against Tapwright in a trial."""
    if not _is_ours(outcome):
        return None
    if outcome.repeated:
        return "effect repeated"
    if outcome.false_success and not outcome.fault.unseen:
        return "false success"
    if outcome.trial.kind == NONE and outcome.wrongly_stopped:
        return "wrongly failed or stopped"
    return "not mended" if outcome.trial.mode == "on" and outcome.mendable and not outcome.success else None


def summary(outcome: Outcome) -> str:
    trial, reason = outcome.trial, " ".join(outcome.report.reason.split())[:200]
    how = ("goal" if trial.by_goal else "workflow") + ", with noise" * outcome.noisy
    return f"- {complaint(outcome) or 'trial'}: `{trial}` ({how}; {outcome.fault.what}) {reason}".strip()


def story(outcome: Outcome) -> Iterator[str]:
    yield summary(outcome)
    yield f"  - asked: {outcome.goal}"
    for each in outcome.report.actions:
        yield "  - {action}: {verdict} by {judged_by}, {seconds} s. {reason}".format(**each)
    yield f"  - reported: {'complete' if outcome.report.completed else outcome.report.reason}"
    yield f"  - truth: {outcome.effects}" + "; the fault was not reached" * (not outcome.struck)


def _is_ours(outcome: Outcome) -> bool:
    return outcome.trial.mode != "baseline"


def _by(outcomes: Outcomes, name: str) -> dict[str, Outcomes]:
    keys = sorted(
        {getattr(each.trial, name) for each in outcomes}, key=MODES.index if name == "mode" else None
    )
    return {key: [each for each in outcomes if getattr(each.trial, name) == key] for key in keys}


def _table(title: str, rows: dict[str, Outcomes]) -> Iterator[str]:
    if rows:
        yield f"\n## {title}\n\n| | {' | '.join(_COLUMNS)} |\n|{'---|' * (len(_COLUMNS) + 1)}"
        for name, some in rows.items():
            yield f"| {name} | {' | '.join(str(column(some)) for column in _COLUMNS.values())} |"
