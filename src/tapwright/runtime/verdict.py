"""The verdict rules: what one look at the screen and the traffic says about an action."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field

from tapwright.core.conditions import Arrivals, Condition, Finding, Situation
from tapwright.core.models import Verdict
from tapwright.core.scene import Bounds, Element, Scene
from tapwright.drivers.port import Request
from tapwright.perception.difference import arrivals, same_screen
from tapwright.runtime import signs
from tapwright.tools.action import Effect

NO_REACTION = "nothing reacted"
FAILURE_STANDS = 0.3  # an author may be expecting the error message that is about to show


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    reason: str
    after: float = math.inf  # final once it has stood for this long, and a frame; else only at the timeout
    evidence: Hashable = None  # what has to stay the same meanwhile
    retry: bool = False  # a repeatable action is worth doing again


@dataclass
class Judge:
    before: Scene
    situation: Callable[[Scene], Situation]
    expect: Condition | None
    committing: bool
    effect: Effect | None = None
    sent: Sequence[str] = ()
    restless: frozenset[Bounds] = frozenset()
    in_doubt: bool = False  # it may never have arrived, so a mere reaction proves nothing
    resumed: bool = False  # nobody was watching meanwhile, so the screen may be another one
    _held_before: bool = field(init=False)

    def __post_init__(self) -> None:
        self._held_before = self.committing and bool(self._expected(self.before, []))

    def judge(self, scene: Scene, traffic: Sequence[Request] | None) -> Judgement:
        requests = _decisive(traffic or ())
        finding = self._finding(scene)
        if pending := next((each for each in requests if each.state == "pending"), None):
            return Judgement(Verdict.UNKNOWN, f"{pending.method} {pending.url} was not answered")
        foreseen = self.expect is not None and finding and any(map(signs.is_bad_news, finding.evidence))
        if not foreseen and (failure := self._failure(scene, requests)):
            return failure
        if finding and not scene.loading:
            proof = tuple((each.content, each.bounds) for each in finding.evidence)
            return Judgement(Verdict.ACHIEVED, self._proof(), 0, proof)
        return self._without_proof(scene, traffic)

    def _expected(self, scene: Scene, new: list[Element] | None = None) -> Finding:
        if self.expect is None:
            return Finding(None)
        situation = self.situation(scene)
        situation.find_new = lambda _: [Arrivals(scene, self._arrivals(scene) if new is None else new)]
        return self.expect.find(situation)

    def _arrivals(self, scene: Scene) -> list[Element]:
        return [] if self.resumed and not same_screen(self.before, scene) else arrivals(self.before, scene)

    def _finding(self, scene: Scene) -> Finding:
        own = self.effect.check(scene) if self.effect else Finding(None)
        if self.expect is None or own.holds is False:
            return own
        finding = self._expected(scene)
        if finding.holds is False:
            self._held_before = False  # if it comes back, that is new
        if finding and self._held_before:
            fresh = {each.ref for each in self._arrivals(scene)}
            return Finding(any(each.ref in fresh for each in finding.evidence), finding.evidence)
        return finding

    def _proof(self) -> str:
        return str(self.expect) if self.expect else self.effect.description if self.effect else ""

    def _failure(self, scene: Scene, requests: Sequence[Request]) -> Judgement | None:
        for each in requests:
            if each.state == "failed" or (each.status or 0) >= 500:
                outcome = f"was answered with {each.status}" if each.status else "failed on the network"
                return Judgement(Verdict.UNKNOWN, f"{each.method} {each.url} {outcome}", FAILURE_STANDS)
        if dialog := signs.crash(self.before, scene):
            return Judgement(Verdict.UNKNOWN, f'the app crashed: "{dialog.label}"', FAILURE_STANDS)
        # A form is allowed to complain while it is being filled in, and another screen may show old errors.
        posted = any(each.method not in ("GET", "SEND") for each in requests)
        watched = (self.committing or not self.effect) and (posted or same_screen(self.before, scene))
        if watched and (refusals := signs.refusals(self.before, scene, self.sent)):
            return Judgement(
                Verdict.NOT_ACHIEVED, f"the app refused it: {_words(scene, refusals[0])}", FAILURE_STANDS
            )
        if refused := next((each for each in requests if (each.status or 0) >= 400), None):
            reason = f"the app refused it: {refused.method} {refused.url} was answered with {refused.status}"
            return Judgement(Verdict.NOT_ACHIEVED, reason, FAILURE_STANDS)
        return None

    def _without_proof(self, scene: Scene, traffic: Sequence[Request] | None) -> Judgement:
        if self.effect and (own := self.effect.check(scene)).holds is False:
            now = (
                f': it shows "{own.evidence[0].value}"'
                if own.evidence and own.evidence[0].value is not None
                else ""
            )
            verdict = Verdict.UNKNOWN if self.committing else Verdict.NOT_ACHIEVED
            patience = None if self.committing else self.effect.patience
            reason = f"expected that {self.effect.description}{now}"
            return Judgement(verdict, reason, patience or math.inf, now, retry=patience is not None)
        if signs.gist(scene, self.restless) == signs.gist(self.before, self.restless):
            if self.committing and (traffic is None or traffic or self.in_doubt):
                return Judgement(
                    Verdict.UNKNOWN, "the screen did not react, but something may have been sent"
                )
            return Judgement(Verdict.NOT_ACHIEVED, NO_REACTION)
        if self.expect:
            already = " anew: it held before the action too" if self._held_before else ""
            return Judgement(Verdict.UNKNOWN, f"the screen changed, but {self.expect} did not hold{already}")
        blank = scene.loading or not (scene.readable or scene.partial)
        if self.in_doubt or blank or any(each.state == "pending" for each in traffic or ()):
            verdict = Verdict.UNKNOWN if self.in_doubt or scene.loading else Verdict.REACTED
            return Judgement(verdict, "the screen changed, and nothing shows what came of it")
        return Judgement(Verdict.REACTED, "the screen changed", 0)


def _decisive(traffic: Sequence[Request]) -> Sequence[Request]:
    """The action's own requests: those that write, or else the first."""
    return [each for each in traffic if each.method != "GET"] or traffic[:1]


def _words(scene: Scene, sign: Element) -> str:
    return f"{sign} is marked invalid" if sign.value is not None else f'"{scene.text_of(sign)[:200]}"'
