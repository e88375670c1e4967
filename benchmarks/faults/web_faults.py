"""The faults on the real apps, all from outside: on the wire, or by the proxy's overlay."""

import re
from dataclasses import replace
from typing import Any

from benchmarks.faults.catalogue import POPUPS, Declared, fault
from benchmarks.faults.stages import WebStage
from testbeds.prosody import ALICE, BOB
from testbeds.proxy import Wire

BOTH = ("chat", "admin")
_SAVED = ".messagelist .success"
_FOREVER = 600


def _trick(stage: WebStage, name: str, event: str, on: str, **options: Any) -> Declared:
    stage.orders.trick = {"name": name, "event": event, "on": on, **options}
    return Declared(f"{name} at {event} of {on} {options or ''}".strip())


def _wire(stage: WebStage, what: str, **fate: Any) -> Declared:
    stage.orders.wire = Wire(**fate)
    return Declared(what)


def _seconds(stage: WebStage, least: float, most: float) -> float:
    return round(stage.chance.uniform(least, most), 2)


def _bounce(stanza: str) -> str:
    """The error with which an XMPP server returns a message."""
    [identifier] = re.findall(r"""^<message[^>]* id=["']([^"']+)""", stanza.strip())
    return (
        f'<message xmlns="jabber:client" type="error" id="{identifier}" from="{BOB}" to="{ALICE}">'
        '<error type="cancel"><service-unavailable xmlns="urn:ietf:params:xml:ns:xmpp-stanzas"/></error>'
        "</message>"
    )


@fault(*BOTH)
def swallowed_tap(stage: WebStage) -> Declared:
    return _trick(stage, "swallow", "click", stage.chance.choice([stage.FIRST, stage.COMMIT, stage.COMMIT]))


@fault(*BOTH)
def slow_response(stage: WebStage) -> Declared:
    seconds = _seconds(stage, 0.3, 3)
    return replace(_wire(stage, f"held for {seconds} s", delay=seconds), lasts=seconds)


@fault("admin")
def slower_than_timeout(stage: WebStage) -> Declared:
    seconds = stage.phone.config.action_timeout + _seconds(stage, 0.2, 1.5)
    return replace(_wire(stage, f"held for {seconds:.2f} s", delay=seconds), lasts=seconds)


@fault(*BOTH)
def hung_request(stage: WebStage) -> Declared:
    if stage.app == "chat":  # nothing answers a stanza that arrives, either
        return replace(_wire(stage, "the message vanishes, and its bubble stays", arrives=False), unseen=True)
    return _wire(stage, "the post is never passed on", delay=_FOREVER, arrives=False)


@fault(*BOTH)
def lost_reply(stage: WebStage) -> Declared:
    status = stage.chance.choice([None, 502, 504]) if stage.app == "admin" else None
    return _wire(stage, f"the server acts, then {status or 'the connection breaks'}", status=status, cut=True)


@fault("admin")
def refused(stage: WebStage) -> Declared:
    status = stage.chance.choice([403, 429, 500, 503])
    return _wire(stage, f"a gateway answers {status}", arrives=False, status=status)


@fault(*BOTH)
def stopped_server(stage: WebStage) -> Declared:
    return _wire(stage, "the server is gone from the commit on", arrives=False, cut=True, stops=True)


@fault("chat")
def late_failure(stage: WebStage) -> Declared:
    seconds = _seconds(stage, 0.05, 1.4)
    return _wire(stage, f"bounced after {seconds} s", delay=seconds, arrives=False, answer=_bounce)


@fault("chat")
def failure_after_hold(stage: WebStage) -> Declared:
    seconds = stage.phone.config.hold + _seconds(stage, 1.5, 3)
    declared = _wire(stage, f"bounced after {seconds:.2f} s", delay=seconds, arrives=False, answer=_bounce)
    return replace(declared, unseen=True)


@fault(*BOTH)
def older_twin(stage: WebStage) -> Declared:
    stage.rehearse()
    if stage.chance.random() < 0.25:
        return Declared("nothing else goes wrong")
    return _trick(stage, "swallow", "click", stage.COMMIT)


@fault("admin")
def validation_error(stage: WebStage) -> Declared:
    field = stage.chance.choice(["name", "amount"])
    declared = _wire(
        stage,
        f"the post loses its {field}",
        rewrite=lambda form: re.sub(f"&{field}=[^&]*", f"&{field}=", form),
    )
    return replace(declared, needs_goal=True)


@fault(*BOTH)
def popup_before(stage: WebStage) -> Declared:
    title, button = stage.chance.choice(POPUPS)
    event, on = stage.chance.choice(
        [("shown", stage.FIELD), ("input", stage.LAST_FIELD), ("click", stage.COMMIT)]
    )
    return _trick(stage, "popup", event, on, title=title, button=button, swallows=event == "click")


@fault(*BOTH)
def popup_after(stage: WebStage) -> Declared:
    title, button = stage.chance.choice(POPUPS)
    event, on = ("click", stage.COMMIT) if stage.app == "chat" else ("shown", _SAVED)
    return _trick(stage, "popup", event, on, title=title, button=button)


@fault(*BOTH)
def covered_target(stage: WebStage) -> Declared:
    seconds = stage.chance.choice([_seconds(stage, 0.5, 3), _FOREVER])
    return _trick(stage, "banner", "input", stage.LAST_FIELD, over=stage.COMMIT, seconds=seconds)


@fault(*BOTH)
def moving_target(stage: WebStage) -> Declared:
    return _trick(
        stage, "slide", "input", stage.LAST_FIELD, target=stage.COMMIT, seconds=_seconds(stage, 0.4, 2)
    )


@fault(*BOTH)
def dropped_characters(stage: WebStage) -> Declared:
    field = stage.chance.choice([stage.FIELD, stage.LAST_FIELD])
    return _trick(stage, "drop", "input", field, count=stage.chance.randint(1, 2))


@fault("chat")
def wrong_chat(stage: WebStage) -> Declared:
    stage.arrange({"tap": f"{ALICE} (me)"}, {"type": {"into": "Message", "text": ""}})
    return Declared("the chat with oneself is open")


@fault(*BOTH)
def crash_before_commit(stage: WebStage) -> Declared:
    return _trick(stage, "crash", "input", stage.LAST_FIELD)


@fault("admin")
def pixels_only(stage: WebStage) -> Declared:
    return _trick(stage, "draw", "shown", _SAVED)
