"""What a change of screen says: that the app reacted, refused, or crashed."""

import re
from collections import Counter
from collections.abc import Collection, Hashable

from tapwright.core.matching import fold
from tapwright.core.scene import Bounds, Element, Scene
from tapwright.perception.difference import arrivals

_VERB = r"(?:send|sent|deliver|delivered|save|saved|post|posted|submit|submitted|complete|completed)"
# An app's own notice is short and says nothing else; a message that merely has such words in it is not one.
_NOTICE = re.compile(
    rf"""\W* (?: (?:your\ |the\ )? (?:message|payment|order|upload|sending|delivery|request|login)\ )?
    (?: (?:was\ |is\ )? (?:not\ {_VERB} | declined) | undelivered | something\ went\ wrong | failed
      | (?:failed\ to|unable\ to|couldn't|could\ not|can't|cannot)\ (?:be\ )?{_VERB}
        (?:\ (?:the\ |your\ )?message)? )
    (?: \W* | [.:,!·—-].{{0,80}} )""",
    re.VERBOSE,
)
_BAD_NEWS = re.compile(
    r"\b(?:error|fail(?:ed|ure)?|invalid|incorrect|wrong|denied|declined|required|unable|cannot|can't|couldn't|not)\b"
)
_CRASH = re.compile(r".{1,80} (?:keeps stopping|has stopped|isn't responding)\.?")
_CLOCK = re.compile(
    r"\d+(?::\d\d)+(?:\.\d+)?|\d+(?:\.\d+)?(?= ?(?:/ ?\d+ ?)?(?:s|secs?|seconds?|mins?|minutes?)\b)"
)


def is_notice(element: Element) -> bool:
    """The app says in so many words that something did not go through."""
    return element.role != "field" and _NOTICE.fullmatch(fold(element.label)) is not None


def is_bad_news(element: Element) -> bool:
    return "invalid" in element.flags or is_notice(element) or bool(_BAD_NEWS.search(fold(element.label)))


def refusals(
    before: Scene, after: Scene, ours: Collection[str] = (), *, notices_only: bool = False
) -> list[Element]:
    """The signs of failure that are new in `after`. What we sent ourselves is never one."""

    def is_sign(element: Element) -> bool:
        if is_notice(element):
            return fold(element.label) not in map(fold, ours)
        alarm = element.role == "alert" and is_bad_news(element)
        return not notices_only and (alarm or "invalid" in element.flags)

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


def crash(before: Scene, after: Scene) -> Element | None:
    """The system's own dialog, which no app can put up."""
    if after.app == before.app and not any(each.id.startswith("android:id/aerr") for each in after.elements):
        return None
    return next((each for each in after.elements if _CRASH.fullmatch(fold(each.label))), None)


def restless(earlier: Scene | None, now: Scene) -> frozenset[Bounds]:
    """The places that were changing by themselves."""
    was = {(each.bounds, each.role): each for each in earlier.elements} if earlier else {}
    pairs = ((was.get((each.bounds, each.role), each), each) for each in now.elements)
    return frozenset(
        new.bounds for old, new in pairs if (old.content, old.pixels) != (new.content, new.pixels)
    )


def gist(scene: Scene, ignoring: frozenset[Bounds] = frozenset()) -> Hashable:
    """Equal for two scenes that differ only in clocks, in which button has the focus, and in those places."""
    parts = Counter(
        (
            each.role,
            _CLOCK.sub("", each.label),
            *each.content[2:],
            each.offset,
            each.pixels,
            each.role == "field" and "focused" in each.flags,
        )
        for each in scene.elements
        if each.bounds not in ignoring
    )
    return scene.app, scene.location, tuple(parts.items())
