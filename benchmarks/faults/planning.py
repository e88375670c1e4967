"""The stand-in as Planner. It knows the five forms of goal, and picks its actions from the screen."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from benchmarks.faults.reading import Reading

Json = dict[str, Any]


def go(target: object) -> Json:
    return {"do": "tap", "target": target, "commits": False}


@dataclass
class Intent:
    app: str
    commit: Json
    evidence: Json
    way: list[Json] = field(default_factory=list)  # from the app's first screen to the form
    fields: dict[str, str] = field(default_factory=dict)
    contact: str | None = None

    @property
    def obvious_actions(self) -> list[Json]:
        typing = [{"do": "type", "target": name, "text": text} for name, text in self.fields.items()]
        return [{"do": "open", "text": self.app}, *self.way, *typing, self.commit]


def intent_of(goal: str) -> Intent:
    app, task = goal.removeprefix("In ").split(", ", 1)
    if found := re.fullmatch(r'send (\w+) the message "(.*)"', task):
        send = {"do": "tap", "target": {"contains": "Send", "role": "button"}}
        contact = {"text": found[1], "index": 0} if "//" in app else found[1]
        return Intent(app, send, {"new": found[2]}, [go(contact)], {"Message": found[2]}, found[1])
    if found := re.fullmatch(r"turn (.*) (on|off)", task):
        evidence = {"visible": {"text": found[1], "checked": found[2] == "on"}}
        return Intent(app, {"do": "set", "target": found[1], "text": found[2]}, evidence)
    if found := re.fullmatch(r'buy one "(.*)" for the address "(.*)" with the card PIN (\d+)', task):
        way = [{"do": "tap", "target": {"text": "Add", "in_row": found[1]}}, go("Cart"), go("Checkout")]
        fields = {"Address": found[2], "Card PIN": found[3]}
        return Intent(app, {"do": "tap", "target": "Pay"}, {"new": {"contains": "Order number"}}, way, fields)
    save = {"do": "tap", "target": "Save"}
    if found := re.fullmatch(r'add the event "(.*)" on (\S+) at (\S+)', task):
        fields = {"Title": found[1], "Date": found[2], "Time": found[3]}
        return Intent(app, save, {"new": found[1]}, [go("New event")], fields)
    name, amount = re.findall(r'add the entry "(.*)" with the amount (\d+)', task)[0]
    evidence = {"new": {"contains": "was added successfully"}}
    return Intent(app, save, evidence, [go("Add entry")], {"Name": name, "Amount": amount})


def plan(seen: Reading) -> Json:
    intent = intent_of(seen.line("Goal"))
    if seen.way_out:
        return {"actions": [go(seen.way_out)]}
    if not seen.shows(intent.app):
        return {"actions": [{"do": "open", "text": intent.app}]}
    if not intent.fields:
        return {"actions": [intent.commit], "done": {"evidence": intent.evidence}}
    commits = [verdict for action, verdict in seen.history if re.match(r'tap .*"(Send|Save|Pay)', action)]
    if set(commits) - {"not achieved"}:
        return {"blocked": seen.trouble} if seen.trouble else {"done": {"evidence": intent.evidence}}
    if len(commits) > 2:
        return {"blocked": seen.trouble or "The app does not take it."}
    if seen.chat != intent.contact and seen.chat:
        return {"actions": [go(seen.back)]}
    if all(map(seen.field, intent.fields)):
        commit = intent.commit | {"expect": intent.evidence}
        return {"actions": [*typing(seen, intent), commit], "done": {"evidence": intent.evidence}}
    return _approach(seen, intent)


def typing(seen: Reading, intent: Intent) -> list[Json]:
    """What the form lacks. A value is first tried as the goal gives it, and reshaped once it is refused."""
    actions = []
    for name, text in intent.fields.items():
        line = seen.field(name)
        if "YYYY-MM-DD" in line and any(verdict == "not achieved" for _, verdict in seen.history):
            text = re.sub(r"\D", "-", text)
        if f"= {json.dumps(text)}" not in line:
            actions.append({"do": "type", "target": name, "text": text})
    return actions


def _approach(seen: Reading, intent: Intent) -> Json:
    if intent.app != "Shop":
        return {"actions": intent.way}
    add, cart, checkout = intent.way
    if "Your cart" not in seen.words:
        return {"actions": [add if "0 items" in seen.words else cart]}
    if re.findall(r'row "([^"]*)"', seen.screen) == [add["target"]["in_row"]]:
        return {"actions": [checkout]}
    return {"blocked": "The cart does not hold just what was asked for."}
