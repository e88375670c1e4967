"""What an action's requests say about it."""

import math
from collections.abc import Sequence

from tapwright.core.models import Cause, Verdict
from tapwright.drivers.port import Request
from tapwright.runtime.judgement import FAILURE_STANDS, Judgement, refused


def decisive(traffic: Sequence[Request]) -> Sequence[Request]:
    """The action's own requests: those that write, or else the first. A retry replaces a refusal."""
    writes = [each for each in traffic if each.method != "GET"]
    retried = {(each.method, each.url): place for place, each in enumerate(writes)}
    return [
        each
        for place, each in enumerate(writes)
        if retried[each.method, each.url] == place or not 400 <= (each.status or 0) < 500
    ] or traffic[:1]


def outcome(request: Request) -> str:
    if request.state == "pending":
        return f"{request.method} {request.url} was not answered"
    how = f"was answered with {request.status}" if request.status else "failed on the network"
    return f"{request.method} {request.url} {how}"


def unanswered(request: Request) -> Judgement:
    after = math.inf if request.state == "pending" else FAILURE_STANDS
    return Judgement(Verdict.UNKNOWN, outcome(request), Cause.UNANSWERED, after)


def breakdown(requests: Sequence[Request]) -> Judgement | None:
    """After a network error or a 5xx, the server may or may not have acted."""
    broken = (each for each in requests if each.state == "failed" or (each.status or 0) >= 500)
    return next(map(unanswered, broken), None)


def rejection(requests: Sequence[Request], *, may_have_acted: bool) -> Judgement | None:
    """A 4xx is a refusal only if nothing else went through, and it is the action's own."""
    if (rejected := next((each for each in requests if (each.status or 0) >= 400), None)) is None:
        return None
    another_went = any((each.status or 0) < 400 for each in requests)
    return (
        unanswered(rejected)
        if another_went or (may_have_acted and not rejected.surely_own)
        else refused(outcome(rejected))
    )
