"""The verdict rules: what the looks at the screen and the traffic say about an action."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from tapwright.core.conditions import Arrivals, Condition, Finding, Situation
from tapwright.core.models import Cause, Verdict
from tapwright.core.scene import Bounds, Element, Scene
from tapwright.drivers.port import Request
from tapwright.perception.difference import arrivals, same_screen
from tapwright.runtime import reaction, signs
from tapwright.runtime.judgement import FAILURE_STANDS, Judgement, refused
from tapwright.runtime.traffic import breakdown, decisive, rejection, unanswered
from tapwright.semantic.scene import blocker, composer, has_password
from tapwright.tools.action import Effect

DIALOG_STANDS = 1.0  # one that waits for an answer will not go by itself
MAX_FLASHES = 5


@dataclass
class Judge:
    """Judges one action. It remembers what flashed by between its looks."""

    before: Scene
    situation: Callable[[Scene], Situation]
    expect: Condition | None
    committing: bool
    target: Element | None = None
    effect: Effect | None = None
    sent: Sequence[str] = ()
    restless: frozenset[Bounds] = frozenset()
    submits: bool = False
    planned: bool = False
    in_doubt: bool = False  # it may never have arrived, so a mere reaction proves nothing
    resumed: bool = False  # nobody was watching meanwhile, so the screen may be another one
    flashes: list[str] = field(default_factory=list)
    requests: int | None = None  # how many it started; None where the driver cannot see

    def __post_init__(self) -> None:
        # Every chat shows its field, so a touch on a bubble that happens to bear a name proves nothing.
        on_a_bubble = bool(self.target and self.before.rows_of(self.target) and composer(self.before))
        must_be_new = self.committing or (
            on_a_bubble and self.target is not None and self.target.role in ("text", "row")
        )
        self._held_before = must_be_new and bool(self._expected(self.before, []))
        self._compared: tuple[Scene, bool, list[Element]] | None = None
        self._glimpse: Finding | None = None
        self._refusal: Judgement | None = None

    def judge(self, scene: Scene, traffic: Sequence[Request] | None) -> Judgement:
        if self.effect and self.effect.local and not self.committing:
            traffic = ()
        requests = decisive(traffic or ())
        self.requests = None if traffic is None else len(requests)
        same, new = self._compare(scene)
        finding = self._finding(scene, new)
        # A form is allowed to complain while it is being filled in, and another screen may show old errors.
        posted = any(each.method not in ("GET", "SEND") for each in requests)
        if (self.committing or not self.effect) and (same or posted or self._new_dialog(scene)):
            self._note_refusal(scene, finding)
        # A mere read, such as a long poll that the new screen started, cannot outweigh the expectation.
        if self.expect and finding and not self.submits:
            requests = [
                each for each in requests if each.method != "GET" and (self.committing or each.surely_own)
            ]
        pending = [each for each in requests if each.state == "pending"]
        if pending and (self.submits or self.effect or pending[0].method != "GET"):
            return unanswered(pending[0])
        if self.committing and same and (sign := signs.under_way(new)) and sign not in finding.evidence:
            return Judgement(Verdict.UNKNOWN, f'the app still shows "{sign.label}"', Cause.UNANSWERED)
        if not self._foresees_failure(finding) and (failure := self._failure(scene, requests, finding)):
            # While the page is still busy, it may be about to try again by itself.
            return (
                replace(failure, after=math.inf) if scene.busy and failure.cause is Cause.REFUSED else failure
            )
        if finding and not scene.loading:
            proof = str(self.expect or (self.effect and self.effect.description))
            evidence = tuple((each.content, each.bounds) for each in finding.evidence)
            return Judgement(Verdict.ACHIEVED, proof, after=0, evidence=evidence)
        if (
            self.committing
            and same
            and self.target
            and (row := signs.displaced(self.before, self.target, scene, new))
        ):
            reason = f'the rows moved under the touch, which may have reached "{row.label}"'
            return Judgement(Verdict.UNKNOWN, reason, Cause.STRAYED, FAILURE_STANDS)
        return self._without_proof(scene, traffic)

    def _compare(self, scene: Scene) -> tuple[bool, list[Element]]:
        """Whether it is the same screen, and what is new. The look that confirms usually finds no change."""
        if self._compared is None or self._compared[0] != scene:
            same = same_screen(self.before, scene)
            new = reaction.fresh(self.before, scene) if same or not self.resumed else []
            self._note_flashes(scene, new if same else [])
            self._compared = scene, same, new
        return self._compared[1:]

    def _expected(self, scene: Scene, new: list[Element]) -> Finding:
        if self.expect is None:
            return Finding(None)
        situation = self.situation(scene)
        situation.find_new = lambda _: [Arrivals(scene, new)]
        return self.expect.find(situation)

    def _finding(self, scene: Scene, new: list[Element]) -> Finding:
        own = self.effect.check(scene) if self.effect else Finding(None)
        if self.expect is None or own.holds is False:
            return own
        finding = self._expected(scene, new)
        if not finding:
            # What a popup hid is not new for showing again.
            self._held_before &= finding.holds is None or blocker(scene) is not None
            return self._recall(scene) or finding
        stale = self._held_before and not any(each in new for each in finding.evidence)
        merely_covered = not finding.evidence and self._hides(scene)
        unsent = reaction.draft_remains(scene, self.sent) and self._is_ours(finding)
        # "Not sent" contains "sent".
        sour = self.committing and finding.evidence and all(map(signs.is_failure, finding.evidence))
        if (
            stale
            or merely_covered
            or unsent
            or (sour and not (self._is_ours(finding) or self._foresees_failure(finding)))
        ):
            return Finding(False)
        if finding.evidence and all(_is_toast(scene, each) for each in finding.evidence):
            self._glimpse = finding
        return finding

    def _recall(self, scene: Scene) -> Finding | None:
        """A toast that has gone still counts. Words that gave way to others do not."""
        places = [each.bounds for each in self._glimpse.evidence] if self._glimpse else []
        fresh = (each for each in arrivals(self.before, scene) if each.label) if places else ()
        return (
            None if any(place.overlap(each.bounds) for each in fresh for place in places) else self._glimpse
        )

    def _note_flashes(self, scene: Scene, new: list[Element]) -> None:
        for each in new:
            if _is_toast(scene, each) and each.label not in self.flashes and len(self.flashes) < MAX_FLASHES:
                self.flashes.append(each.label)

    def _note_refusal(self, scene: Scene, finding: Finding) -> None:
        if not (found := signs.refusals(self.before, scene, self.sent)):
            return
        sign = found[0]
        words = f"{sign} is marked invalid" if sign.value is not None else f'"{scene.text_of(sign)[:200]}"'
        if self._is_ours(finding) and scene.list_of(sign) and sign.ref < finding.evidence[0].ref:
            reason = f"an earlier message now shows {words}"
            self._refusal = Judgement(Verdict.UNKNOWN, reason, Cause.REFUSED, FAILURE_STANDS)
        elif self.committing and self.requests is None and not any(map(signs.says_unsent, found)):
            self._refusal = Judgement(
                Verdict.UNKNOWN, f"the app showed {words}", Cause.UNANSWERED, FAILURE_STANDS
            )
        else:
            self._refusal = refused(words)

    def _is_ours(self, finding: Finding) -> bool:
        return any(signs.is_ours(each, self.sent) for each in finding.evidence)

    def _foresees_failure(self, finding: Finding) -> bool:
        """An author expects an error message, as in a test of a wrong password."""
        if self.planned or not (self.expect and finding) or self._is_ours(finding):
            return False
        return any(map(signs.is_bad_news, finding.evidence)) and signs.names_failure(self.expect)

    def _hides(self, scene: Scene) -> bool:
        """What is missing may only be out of sight: behind a dialog or a login, or on a screen since left."""
        locked_out = has_password(scene) and not has_password(self.before)
        return (
            bool(self._new_dialog(scene))
            or locked_out
            or (self.resumed and not same_screen(self.before, scene))
        )

    def _new_dialog(self, scene: Scene) -> Element | None:
        dialog = blocker(scene)
        return (
            dialog if dialog and (blocker(self.before) is None or scene.title != self.before.title) else None
        )

    def _failure(self, scene: Scene, requests: Sequence[Request], finding: Finding) -> Judgement | None:
        if broken := breakdown(requests):
            return broken
        if dialog := signs.crash(self.before, scene):
            return Judgement(
                Verdict.UNKNOWN, f'the app crashed: "{dialog.label}"', Cause.CRASHED, FAILURE_STANDS
            )
        if self._refusal:
            return self._refusal
        if rejected := rejection(requests, may_have_acted=bool(finding or self.sent)):
            return rejected
        if self.target and (other := signs.wrong_row(self.before, self.target, scene)):
            verdict = Verdict.UNKNOWN if self.committing and self.requests != 0 else Verdict.NOT_ACHIEVED
            return Judgement(
                verdict, f'"{other}" opened, not "{self.target.label}"', Cause.MISSED, FAILURE_STANDS
            )
        return None

    def _without_proof(self, scene: Scene, traffic: Sequence[Request] | None) -> Judgement:
        if self.effect and (own := self.effect.check(scene)).holds is False:
            if (
                self.effect.lasting
                and self.target
                and (other := signs.bystander(self.before, self.target, scene))
            ):
                return Judgement(
                    Verdict.UNKNOWN, f"{other} changed in its place", Cause.STRAYED, FAILURE_STANDS
                )
            return self._missed(self.effect, own)
        if not reaction.reacted(self.before, scene, self.restless, self.sent if self.submits else ()):
            if self.committing and (traffic is None or traffic or self.in_doubt):
                reason = "the screen did not react, but something may have been sent"
                return Judgement(Verdict.UNKNOWN, reason, Cause.NO_PROOF)
            return Judgement(Verdict.NOT_ACHIEVED, "nothing reacted", Cause.NO_REACTION)
        dialog = self._new_dialog(scene)
        if dialog and (self.expect or self.effect):
            buttons = [each for each in scene.inside(dialog) if each.role == "button"]
            asks = any(each.label.casefold() != "cancel" for each in buttons)  # else it may show progress
            reason = f'a dialog came up: "{scene.title}"'
            return Judgement(Verdict.UNKNOWN, reason, Cause.NO_PROOF, DIALOG_STANDS if asks else math.inf)
        if self.expect:
            anew = " anew: it held before the action too" if self._held_before else ""
            return Judgement(
                Verdict.UNKNOWN, f"the screen changed, but {self.expect} did not hold{anew}", Cause.NO_PROOF
            )
        if self.in_doubt or scene.loading:
            return Judgement(
                Verdict.UNKNOWN, "the screen changed, and nothing shows what came of it", Cause.NO_PROOF
            )
        blank = not (scene.readable or scene.partial)
        return Judgement(Verdict.REACTED, "the screen changed", after=math.inf if blank or scene.busy else 0)

    def _missed(self, effect: Effect, own: Finding) -> Judgement:
        value = own.evidence[0].value if own.evidence else None
        reason = f"expected that {effect.description}" + ("" if value is None else f': it shows "{value}"')
        if self.committing:
            return Judgement(Verdict.UNKNOWN, reason, Cause.MISSED)
        return Judgement(
            Verdict.NOT_ACHIEVED,
            reason,
            Cause.MISSED,
            effect.patience or math.inf,
            value,
            bool(effect.patience),
        )


def _is_toast(scene: Scene, element: Element) -> bool:
    """Words that stand by themselves. A bubble that vanishes may have been taken back."""
    worded = element.role in ("text", "alert") and any(map(str.isalpha, element.label))
    return worded and (element.role == "alert" or not scene.rows_of(element))
