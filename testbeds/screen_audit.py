"""Whether a screen's text keeps all that an Android dump shows, by a reading that shares no code with ours.

It is given the dump, the text, and the box and point of each numbered target. Everything in the dump is
counted as kept, as excused for a reason that the dump's own geometry gives, or as lost.
"""

import json
import re
from collections import Counter
from dataclasses import dataclass, field
from xml.etree import ElementTree

_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')
_PIECE = re.compile(rf"{_QUOTED.pattern}|\[\d+\]|\w+")
_STATES = {"checked": "on checked", "selected": "selected", "focused": "focused", "password": "password"}
_LISTS = ("ListView", "GridView", "RecyclerView")


@dataclass
class Audit:
    counts: Counter = field(default_factory=Counter)  # by (what, outcome)
    lost: list[str] = field(default_factory=list)

    def note(self, what, outcome, view):
        self.counts[what, outcome or "lost"] += 1
        if not outcome:
            self.lost.append(f"{what} of {view}")


class View:
    def __init__(self, tag, parent, order):
        self.get, self.parent, self.order = tag.get, parent, order
        self.ancestors = [parent, *parent.ancestors] if parent else []
        self.window = self.ancestors[-1] if parent else self
        self.widget = tag.get("class", "")
        box = [int(each) for each in re.findall(r"-?\d+", tag.get("bounds"))]
        frame = self.window.box if parent else box
        self.box = (*map(max, box[:2], frame[:2]), *map(min, box[2:], frame[2:]))
        self.area = max(0, self.box[2] - self.box[0]) * max(0, self.box[3] - self.box[1])
        self.text, self.description = (_plain(tag.get(name, "")) for name in ("text", "content-desc"))
        # A list's own clickable only says that its rows can be touched; a named strip that slides is a row.
        is_list = self.widget.endswith(_LISTS) or (self.has("scrollable") and not self.description)
        reacts = any(map(self.has, ("clickable", "long-clickable", "checkable")))
        reacts = reacts and not (parent and parent.widget.endswith("Spinner"))  # that is the choice it shows
        self.is_control = self.widget.endswith(("EditText", "Spinner", "SeekBar")) or (reacts and not is_list)

    def has(self, name):
        return self.get(name) == "true"

    def holds(self, x, y):
        return self.box[0] <= x < self.box[2] and self.box[1] <= y < self.box[3]

    def encloses(self, box):
        return self.holds(box[0], box[1]) and self.holds(box[2] - 1, box[3] - 1)

    def samples(self):
        left, top, right, bottom = self.box
        steps = range(1, 10, 2)
        return [
            (left + (right - left) * i // 10, top + (bottom - top) * j // 10) for i in steps for j in steps
        ]

    def __str__(self):
        return f"{self.widget} {self.get('resource-id', '')} {self.text or self.description!r} {self.box}"


def audit(raw, text, targets):
    """`targets` gives each number in the text its (box, point)."""
    views, result = _views(raw), Audit()
    excuses = {view: _hidden(view, views) for view in views}
    controls = [view for view in views if view.is_control and not excuses[view]]
    said = _said_of_targets(text)
    reached = {}
    for number in said:
        box, point = targets[number]
        under = [view for view in controls if view.holds(*point)]
        least = min((view.area for view in under), default=0)
        hit = [view for view in under if view.area == least]
        is_own = all(view.encloses(box) for view in hit)
        result.note("point", "kept" if is_own else None, f"[{number}], which is on {[*map(str, hit)]}")
        for view in hit:
            reached.setdefault(view, set()).update(said[number])

    _check_words(views, excuses, text, result)
    for view in views:
        if view.is_control:
            result.note(
                "control", "kept" if view in reached else excuses[view] or _unreachable(view, views), view
            )
        if view in reached:
            _check_states(view, reached[view], result)
        elif view.has("selected") and (view.text or view.description) and not excuses[view]:
            lines = [line for line in text.splitlines() if (view.text or view.description) in _plain(line)]
            result.note(
                "state", "kept" if any("selected" in _QUOTED.sub("", e) for e in lines) else None, view
            )
    return result


def _views(raw):
    views = []

    def read(tag, parent):
        if "false" not in (tag.get("visible-to-user"), tag.get("displayed")):
            views.append(view := View(tag, parent, len(views)))
            for child in tag:
                read(child, view)

    for window in ElementTree.fromstring(raw):
        read(window, None)
    return [view for view in views if view.area]


def _hidden(view, views):
    """Why a person cannot use it, if so."""
    if view.window.get("package") == "com.android.systemui" and view.window.box[3] * 5 < view.window.box[2]:
        return "system bar"
    for other in views:
        if other.order <= view.order or view in other.ancestors or other.window is not view.window:
            continue
        if other.parent in view.ancestors and other.parent.widget.endswith("DrawerLayout"):
            return "covered"
        if other.is_control and other.area * 3 > view.window.area and other.encloses(view.box):
            return "covered"
    return None


def _unreachable(view, views):
    """Why a control that no target reaches is no loss, if so."""
    others = [each for each in views if each.is_control and each is not view and each not in view.ancestors]
    inner = [each for each in others if view in each.ancestors]
    if all(any(each.holds(*point) for each in inner) for point in view.samples()):
        return "filled by its own controls"
    if all(any(each.holds(*point) for each in others if each.order > view.order) for point in view.samples()):
        return "covered"
    is_blank = not any(each.text or each.description for each in views if view in (each, *each.ancestors))
    (left, top, right, bottom), frame = view.box, view.parent.box
    is_at_one_end = (top <= frame[1]) != (bottom >= frame[3]) or (left <= frame[0]) != (right >= frame[2])
    if is_blank and is_at_one_end and view.parent.has("scrollable"):
        return "blank end of a cut row"
    return None


def _check_words(views, excuses, text, result):
    """A text that shows twice must be there twice, so that a "1" elsewhere cannot stand in for it."""
    strings = [_plain(json.loads(each)) for each in _QUOTED.findall(text.partition("\n")[2])]
    needed = Counter()
    for view in views:
        words = re.sub(r"\b(on|off)$", "", view.text).strip() if view.has("checkable") else view.text
        words = "•" * len(words) if view.has("password") else words
        for what, phrase in (("text", words), ("description", view.description)):
            if not phrase:
                continue
            needed[phrase] += what == "text" and not excuses[view]
            pattern = re.compile(rf"(?<!\w){re.escape(phrase.rstrip(':* '))}(?!\w)")
            is_kept = sum(bool(pattern.search(each)) for each in strings) >= max(1, needed[phrase])
            result.note(what, "kept" if is_kept else excuses[view], view)


def _check_states(view, words, result):
    for state, names in _STATES.items():
        if view.has(state):
            result.note("state", "kept" if words & set(names.split()) else None, f"{view}: {state}")
    if view.get("enabled") == "false":
        result.note("state", "kept" if "disabled" in words else None, f"{view}: disabled")
    if view.has("checkable") and not view.has("checked"):
        result.note("state", None if words & {"on", "checked"} else "kept", f"{view}: unchecked")


def _said_of_targets(text):
    """The unquoted words that follow each number, up to the next or the end of its line."""
    said = {}
    for line in text.splitlines():
        words = set()
        for piece in _PIECE.findall(line):
            if piece.startswith("["):
                words = said[int(piece[1:-1])] = set()
            elif not piece.startswith('"'):
                words.add(piece)
    return said


def _plain(text):
    return " ".join(text.casefold().split())
