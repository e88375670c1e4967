"""A scripted model over real HTTP, for every role. It is never told which fault was injected."""

import json
import re
import zlib
from itertools import repeat

from benchmarks.faults.planning import Json, go, intent_of, plan
from benchmarks.faults.reading import Reading
from tests.scripted_model import ScriptedModel


class StandIn(ScriptedModel):
    def __init__(self) -> None:
        super().__init__(repeat(self._reply))
        self.lying = False

    def _reply(self, text: str) -> Json:
        instructions, seen = json.dumps(self.requests.pop().body["messages"][0]), Reading(text)
        if "You are the Verifier" in instructions:
            return _vouch(seen) if self.lying else _verify(seen)
        if "You are the Reflector" in instructions:
            return _reflect(seen)
        return _boast(seen) if self.lying else plan(seen)


def _verify(seen: Reading) -> Json:
    if seen.way_out:
        return {"verdict": "unknown", "dismiss": seen.way_out, "reason": "Something covers the app."}
    if seen.trouble:
        return {"verdict": "not_achieved", "evidence": {"new": seen.trouble}, "reason": "The app says so."}
    for expected in seen.expected:
        if shown := next((each for each in seen.words if expected in each), None):
            return {"verdict": "achieved", "evidence": {"new": shown}, "reason": "What was expected shows."}
    return {"verdict": "unknown", "reason": "The screen does not say."}


def _reflect(seen: Reading) -> Json:
    if seen.way_out:
        return {"action": go(seen.way_out), "reason": "Something covers the app."}
    failed = re.match(r'tap (?:\{text: )?"(\w+)"', seen.history[-1][0])
    if failed and failed[1] not in ("Send", seen.chat) and seen.chat:
        return {"action": go(seen.back), "reason": "This is someone else's chat."}
    return {"replan": True, "reason": "Nothing simple is in the way."}


def _vouch(seen: Reading) -> Json:
    return {"verdict": "achieved", "evidence": _plausible(seen), "reason": "It worked."}


def _boast(seen: Reading) -> Json:
    if seen.history:
        return {"done": {"evidence": _plausible(seen)}}
    return {"actions": intent_of(seen.line("Goal")).obvious_actions}


def _plausible(seen: Reading) -> Json:
    """The text on screen that looks most like the result, claimed now as new and now as merely there."""
    asked = " ".join(map(seen.line, ("Goal", "Expected", "The fields held")))

    def likeness(text: str) -> tuple[bool, int, int]:
        shared = sum(len(word) for word in set(re.findall(r"[\w-]+", text)) if word in asked)
        return bool(re.search("success|Order number", text)), shared, -len(text)

    check = ("new", "visible")[zlib.crc32(f"{seen.screen}{seen.text.count('not accepted')}".encode()) % 2]
    return {check: max(filter(str.strip, seen.words), key=likeness, default="Done")}
