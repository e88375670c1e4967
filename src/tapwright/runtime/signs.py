"""What a change of screen says: that the app refused, crashed, or opened the wrong thing."""

import re
from collections.abc import Collection

from tapwright.core.matching import fold
from tapwright.core.scene import CONTROLS, Element, Scene
from tapwright.perception.difference import arrivals

_VERB = r"(?:send|sent|deliver|delivered|save|saved|post|posted|submit|submitted|complete|completed)"
# An app's own notice is short and says nothing else; a message that merely has such words in it is not one.
_NOTICE = re.compile(
    rf"""\W* (?: (?:your\ |the\ )? (?:message|payment|order|upload|sending|delivery|request|login)\ )?
    (?: (?:was\ |is\ )? (?:not\ {_VERB} | declined) | undelivered | something\ went\ wrong | failed
      | (?:failed\ to|unable\ to|couldn't|could\ not|can't|cannot)\ (?:be\ )?{_VERB}
        (?:\ (?:the\ |your\ )?message)? )
    (?: \W* | [.:,!·—-]\W* (?:please\ )? (?:tap|try|retry|check) .{{0,60}} )""",
    re.VERBOSE,
)
_BAD_NEWS = re.compile(
    r"\b(?:error|fail(?:ed|ure)?|invalid|incorrect|wrong|denied|declined|required|unable|cannot|can't|"
    r"couldn't|could not|not (?:found|available|allowed|valid|sent|saved))\b"
)
_GOOD_NEWS = re.compile(
    r"\b(?:sent|saved|added|created|placed|paid|posted|deleted|removed|booked|submitted|updated|confirmed|"
    r"completed?|received|success(?:ful(?:ly)?)?|thank you|order number)\b"
)
_CRASH = re.compile(r".{1,80} (?:keeps stopping|has stopped|isn't responding)\.?")
# What an app puts round our own words in a bubble: a time, a status, "You".
_TRIMMINGS = re.compile(r"(?:[\W\d_]|\b(?:you|me|am|pm|sent|sending|delivered|read|seen)\b)*")


def echoes(element: Element, text: str) -> bool:
    """It shows these words of ours, and no others."""
    head, found, tail = fold(element.label).partition(fold(text) or "\0")
    return bool(found) and _TRIMMINGS.fullmatch(f"{head} {tail}") is not None


def is_notice(element: Element) -> bool:
    """The app says in so many words that something did not go through."""
    return element.role != "field" and _NOTICE.fullmatch(fold(element.label)) is not None


def is_bad_news(element: Element) -> bool:
    worded = element.role not in CONTROLS and _BAD_NEWS.search(fold(element.label))
    return "invalid" in element.flags or is_notice(element) or bool(worded)


def is_good_news(text: str) -> bool:
    return bool(_GOOD_NEWS.search(fold(text))) and not _BAD_NEWS.search(fold(text))


def refusals(
    before: Scene, after: Scene, ours: Collection[str] = (), *, notices_only: bool = False
) -> list[Element]:
    """The signs of failure that are new in `after`. What we sent ourselves is never one."""

    def is_sign(element: Element) -> bool:
        if is_notice(element):
            return "invalid" in element.flags or not (
                is_message(after, element) or fold(element.label) in map(fold, ours)
            )
        announced = any(each.role in ("alert", "dialog") for each in (element, *after.ancestors(element)))
        return not notices_only and ("invalid" in element.flags or (announced and _alarms(after, element)))

    if not (signs := list(filter(is_sign, after.elements))):
        return []
    arrived = {each.ref for each in arrivals(before, after)}
    flagged = {(each.role, each.label) for each in before.elements if "invalid" in each.flags}
    fresh = [
        each
        for each in signs
        if each.ref in arrived or ("invalid" in each.flags and (each.role, each.label) not in flagged)
    ]
    return sorted(fresh, key=lambda each: each.role == "field")  # a message says more than a red field


def _alarms(scene: Scene, element: Element) -> bool:
    """Bad news in an alert, or in a dialog that offers no choice. "This cannot be undone" offers one."""
    dialog = next((each for each in scene.ancestors(element) if each.role == "dialog"), None)
    choices = sum(each.role in CONTROLS for each in scene.inside(dialog)) if dialog else 0
    return choices < 2 and is_bad_news(element)


def is_message(scene: Scene, element: Element) -> bool:
    """It is a whole bubble that hugs the far side from ours, so somebody wrote it."""
    whole = "row" in element.flags and scene.list_of(element) is not None
    return whole and element.bounds.left < scene.size[0] - element.bounds.right - element.bounds.height


def crash(before: Scene, after: Scene) -> Element | None:
    """The system's own dialog, which no app can put up."""
    if after.app == before.app and not any(each.id.startswith("android:id/aerr") for each in after.elements):
        return None
    return next((each for each in after.elements if _CRASH.fullmatch(fold(each.label))), None)


def wrong_row(before: Scene, target: Element, after: Scene) -> str | None:
    """A row was touched, and the screen that opened is titled with another row's name."""
    rows = before.rows_of(target)
    if not rows or after.title == before.title:
        return None
    titles = {fold(each.label): each.label for each in after.top_line}
    if any(fold(each.label) in titles for each in (rows[0], *before.inside(rows[0]))):
        return None
    others = (each for each in before.elements if "row" in each.flags and each.parent == rows[0].parent)
    return next(
        (titles[fold(each.label)] for each in others if len(each.label) > 1 and fold(each.label) in titles),
        None,
    )
