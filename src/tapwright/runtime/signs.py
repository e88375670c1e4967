"""What a change of screen says: that the app refused, crashed, or opened the wrong thing."""

import re
from collections.abc import Collection, Iterable, Sequence

from tapwright.core.conditions import Condition
from tapwright.core.matching import fold
from tapwright.core.scene import CONTROLS, Element, Scene
from tapwright.core.selector import Selector
from tapwright.perception.difference import arrivals, counterpart

_VERB = r"(?:send|sent|deliver|delivered|save|saved|post|posted|submit|submitted|complete|completed)"
# An app's own notice is short and says nothing else; a message that merely has such words in it is not one.
_NOTICE = re.compile(
    rf"""\W* (?: (?:your\ |the\ )? (?:(?:message|payment|order|upload|sending|delivery|login)\ ){{1,2}} )?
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
_UNDER_WAY = re.compile(r"(?:sending|saving|submitting|posting|uploading|processing)(?:…|\.\.\.)")
_NEGATION = re.compile(r"\b(?:not|never)\b|n't\b")
_UNDONE = re.compile(
    r"(?:\w+ ){0,3}(?:not|never|\w+n't) (?:be |been |yet )?(?:placed|paid|added|created|booked)\W*"
)
_UNSENT = re.compile(
    r"\b(?:not (?:sent|delivered|saved)|declined|invalid|incorrect|wrong \w+|required|denied)\b"
)
_TROUBLE = re.compile(r"\b(?:network|connection|timed? ?out|offline|server|went wrong)\b")
_GAVE_UP = re.compile(r"\W*(?:something went wrong|application error\b.*|aw, snap)\W*")
_BARE = 6  # elements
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
    return is_failure(element) or bool(worded)


def is_failure(element: Element) -> bool:
    """Surer than bad news, which a message from a friend can be too."""
    return "invalid" in element.flags or is_notice(element) or bool(_UNDONE.fullmatch(fold(element.label)))


def is_good_news(text: str) -> bool:
    words = fold(text)
    return bool(_GOOD_NEWS.search(words)) and not (_BAD_NEWS.search(words) or _NEGATION.search(words))


def names_failure(expectation: Condition) -> bool:
    """Whether it asks for an error message, as against a word or two that one happens to contain."""
    for _, part in expectation.walk():
        words = (
            (part.contains or part.regex)
            if isinstance(part, Selector)
            else getattr(part, "scene_contains_text", None)
        )
        if words and not _BAD_NEWS.search(fold(words)) and (is_good_news(words) or len(words.split()) < 3):
            return False
    return True


def says_unsent(element: Element) -> bool:
    """It rules out that the action went through. "Network error" does not."""
    words = fold(element.label)
    return not _TROUBLE.search(words) and ("invalid" in element.flags or bool(_UNSENT.search(words)))


def refusals(before: Scene, after: Scene, ours: Collection[str] = (), *, late: bool = False) -> list[Element]:
    """The signs of failure that are new in `after`. Once `late`, a form may complain of other things."""

    def is_sign(element: Element) -> bool:
        if is_notice(element):
            return "invalid" in element.flags or fold(element.label) not in map(fold, ours)
        return _alarms(after, element) or (
            "invalid" in element.flags and (not late or is_ours(element, ours))
        )

    if not (signs := list(filter(is_sign, after.elements))):
        return []
    arrived = {each.ref for each in arrivals(before, after)}
    signs = [each for each in signs if not _is_content(after, each, arrived, ours)]
    flagged = {(each.role, each.label) for each in before.elements if "invalid" in each.flags}
    fresh = [
        each
        for each in signs
        if each.ref in arrived or ("invalid" in each.flags and (each.role, each.label) not in flagged)
    ]
    return sorted(fresh, key=lambda each: each.role == "field")  # a message says more than a red field


def _alarms(scene: Scene, element: Element) -> bool:
    """Bad news in an alert, or in a dialog that offers no choice. "This cannot be undone" offers one."""
    holder = next(
        (each for each in (element, *scene.ancestors(element)) if each.role in ("alert", "dialog")), None
    )
    if holder is None or not is_bad_news(element):
        return False
    return holder.role == "alert" or sum(each.role in CONTROLS for each in scene.inside(holder)) < 2


def _is_content(scene: Scene, element: Element, arrived: set[int], ours: Collection[str]) -> bool:
    """Words in a new row that is not ours are a reply or a record, unless they hang under our bubble."""
    row = next(iter(scene.rows_of(element)), None)
    if row is None or "invalid" in element.flags or element.role == "alert":
        return False
    parts = [row, *scene.inside(row)]
    if any(each.ref not in arrived or is_ours(each, ours) for each in parts if each.label):
        return False
    follows_ours = any(is_ours(each, ours) for each in scene.elements[max(0, row.ref - 2) : row.ref])
    return not (follows_ours and re.search(_VERB, fold(element.label)))


def is_ours(element: Element, ours: Collection[str]) -> bool:
    return any(echoes(element, text) for text in ours)


def under_way(new: Iterable[Element]) -> Element | None:
    """The app's own word that it has not finished."""
    return next((each for each in new if _UNDER_WAY.fullmatch(fold(each.label))), None)


def crash(before: Scene, after: Scene) -> Element | None:
    """The system's own dialog, which no app can put up; or a page that has given way to an apology."""
    if len(after.elements) <= _BARE and before.title != after.title and _GAVE_UP.fullmatch(fold(after.title)):
        return after.top_line[0]
    if after.app == before.app and not any(each.id.startswith("android:id/aerr") for each in after.elements):
        return None
    return next((each for each in after.elements if _CRASH.fullmatch(fold(each.label))), None)


def displaced(before: Scene, target: Element, after: Scene, new: Sequence[Element]) -> Element | None:
    """The row whose like control now lies where the touch went, unless the app says that all is well."""
    own, rows = counterpart(target, after, before), before.rows_of(target)
    if not rows or own is None or own.content != target.content or own.bounds.contains(*target.point):
        return None
    if any(is_good_news(each.label) or fold(rows[0].label) in fold(each.label) for each in new):
        return None
    alike = (
        each
        for each in after.elements
        if each.content == target.content and each.bounds.contains(*target.point)
    )
    return next((row for each in alike for row in after.rows_of(each)), None)


def bystander(before: Scene, target: Element, after: Scene) -> Element | None:
    """Another switch that changed its state."""
    for each in before.elements:
        now = (
            counterpart(each, after, before)
            if each.role in ("switch", "checkbox") and each is not target
            else None
        )
        if now and ("checked" in now.flags) != ("checked" in each.flags):
            return now
    return None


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
