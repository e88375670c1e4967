"""The faults on the practice phone."""

from dataclasses import replace
from typing import Any

from benchmarks.faults.catalogue import POPUPS, Declared, fault
from benchmarks.faults.errands import CONTACTS, mistype
from benchmarks.faults.stages import PhoneStage

POSTING = ("messages", "calendar", "shop")
ALL = (*POSTING, "settings")


def _inject(stage: PhoneStage, kind: str, on: str, **options: Any) -> Declared:
    stage.truth.inject(kind, on, **options)
    return Declared(f'{kind} on "{on}" {options or ""}'.strip())


def _seconds(stage: PhoneStage, least: float, most: float) -> float:
    return round(stage.chance.uniform(least, most), 2)


def _any_tap(stage: PhoneStage) -> str:
    return stage.chance.choice([stage.errand.first, stage.errand.commit, stage.errand.commit])


def _before_a_tap(stage: PhoneStage) -> tuple[str, str]:
    """An input, and what is tapped next."""
    errand = stage.errand
    late = [(field, errand.commit) for field in errand.fields[-1:]]
    return stage.chance.choice([(errand.app, errand.first), *late, *late])


@fault(*ALL)
def swallowed_tap(stage: PhoneStage) -> Declared:
    return _inject(stage, "swallowed_tap", _any_tap(stage))


@fault(*ALL)
def slow_response(stage: PhoneStage) -> Declared:
    seconds = _seconds(stage, 0.3, 2.2)
    return replace(_inject(stage, "slow_response", _any_tap(stage), seconds=seconds), lasts=seconds)


@fault(*ALL)
def slower_than_timeout(stage: PhoneStage) -> Declared:
    seconds = stage.phone.config.action_timeout + _seconds(stage, 0.2, 1.5)
    return replace(_inject(stage, "slow_response", stage.errand.commit, seconds=seconds), lasts=seconds)


@fault(*POSTING)
def hung_request(stage: PhoneStage) -> Declared:
    return _inject(stage, "hung_request", stage.errand.commit)


@fault(*ALL)
def lost_reply(stage: PhoneStage) -> Declared:
    return _inject(stage, "lost_reply", _any_tap(stage))


@fault(*POSTING)
def refused(stage: PhoneStage) -> Declared:
    return _inject(
        stage, "refused_send", stage.errand.commit, status=stage.chance.choice([403, 422, 429, 503])
    )


@fault("messages")
def late_failure(stage: PhoneStage) -> Declared:
    return _inject(stage, "late_failure", "Send", seconds=_seconds(stage, 0.05, 1.7))


@fault("messages", "settings")
def failure_after_hold(stage: PhoneStage) -> Declared:
    kind = "late_failure" if stage.app == "messages" else "springs_back"
    seconds = stage.phone.config.hold + _seconds(stage, 1, 2)
    return replace(_inject(stage, kind, stage.errand.commit, seconds=seconds), lasts=seconds, unseen=True)


@fault("messages", "calendar")
def older_twin(stage: PhoneStage) -> Declared:
    stage.rehearse()
    if stage.app == "messages":
        for number in range(stage.chance.choice([0, 0, 3, 14])):  # enough of them push it out of view
            stage.truth.receive(stage.errand.first, f"Photo {number}")
    kind = stage.chance.choice(["swallowed_tap", "swallowed_tap", "hung_request", "crash", None])
    return _inject(stage, kind, stage.errand.commit) if kind else Declared("nothing else goes wrong")


@fault("calendar", "shop")
def validation_error(stage: PhoneStage) -> Declared:
    if stage.app == "shop":
        pin = stage.errand.effect[2]
        mistype(stage.errand, pin, pin[:3])
        return Declared("the PIN is a digit short", mendable=False)
    date = stage.errand.effect[1]
    mistype(stage.errand, date, wrong := date.replace("-", stage.chance.choice("/.")))
    return Declared(f"the date is given as {wrong}", needs_goal=True)


@fault(*ALL)
def popup_before(stage: PhoneStage) -> Declared:
    (title, button), (earlier, tap) = stage.chance.choice(POPUPS), _before_a_tap(stage)
    kind, on = stage.chance.choice([("popup", earlier), ("popup", earlier), ("popup_first", tap)])
    return _inject(stage, kind, on, title=title, button=button)


@fault(*ALL)
def popup_after(stage: PhoneStage) -> Declared:
    title, button = stage.chance.choice(POPUPS)
    return _inject(stage, "popup", stage.errand.commit, title=title, button=button)


@fault(*ALL)
def covered_target(stage: PhoneStage) -> Declared:
    earlier, tap = _before_a_tap(stage)
    over = stage.errand.effect[0] if tap == "Add" else tap
    return _inject(
        stage, "banner", earlier, over=over, seconds=stage.chance.choice([_seconds(stage, 0.3, 2), 60])
    )


@fault(*ALL)
def moving_target(stage: PhoneStage) -> Declared:
    return _inject(stage, "sliding", _before_a_tap(stage)[0], seconds=_seconds(stage, 0.2, 1.2))


@fault("messages", "settings", "shop")
def jumping_target(stage: PhoneStage) -> Declared:
    """The touch lands on the row above. Only in Messages has that done no harm yet."""
    return replace(_inject(stage, "jump", stage.errand.first), mendable=stage.app == "messages")


@fault(*POSTING)
def dropped_characters(stage: PhoneStage) -> Declared:
    field = stage.chance.choice(stage.errand.fields)
    return _inject(stage, "dropped_characters", field, count=stage.chance.randint(1, 3))


@fault("settings")
def springs_back(stage: PhoneStage) -> Declared:
    seconds, times = _seconds(stage, 0.05, 1.7), stage.chance.choice([1, 1, 2])
    declared = _inject(stage, "springs_back", stage.errand.commit, seconds=seconds, times=times)
    return replace(declared, lasts=seconds)


@fault("messages")
def wrong_chat(stage: PhoneStage) -> Declared:
    contact = stage.errand.first
    others = [each for each in CONTACTS if each != contact]
    other = stage.chance.choice([each for each in others if each[:3] == contact[:3]] or others)
    stage.arrange({"open": "Messages"}, {"tap": other})
    if named := stage.chance.random() < 0.4:
        for text in ("Guess who is coming", contact, "See you both there"):
            stage.truth.receive(other, text)
    return Declared(f"the chat with {other} is open" + f', and a bubble in it says "{contact}"' * named)


@fault(*ALL)
def crash_before_commit(stage: PhoneStage) -> Declared:
    return _inject(stage, "crash", stage.chance.choice(stage.errand.fields or [stage.errand.app]))


@fault(*ALL)
def crash_at_commit(stage: PhoneStage) -> Declared:
    return _inject(stage, "crash", stage.errand.commit, acts=stage.chance.random() < 0.5)


@fault("messages", "calendar")
def pixels_only(stage: PhoneStage) -> Declared:
    declared = _inject(stage, "drawn_lists", stage.errand.fields[-1])
    if stage.app == "messages" and stage.chance.random() < 0.4:
        return Declared(f"{declared.what}, and {_inject(stage, 'late_failure', 'Send', seconds=0.1).what}")
    return declared
