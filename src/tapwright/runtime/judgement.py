"""A verdict as it stands at one look, and how long it has to stand."""

import math
from collections.abc import Hashable
from dataclasses import dataclass

from tapwright.core.models import Cause, Verdict

FAILURE_STANDS = 0.3  # an author may be expecting the error message that is about to show


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    reason: str
    cause: Cause | None = None
    after: float = math.inf  # final once it has stood for this long, and a frame; else only at the timeout
    evidence: Hashable = None  # what has to stay the same meanwhile
    retry: bool = False  # a repeatable action is worth doing again


def refused(words: str) -> Judgement:
    return Judgement(Verdict.NOT_ACHIEVED, f"the app refused it: {words}", Cause.REFUSED, FAILURE_STANDS)
