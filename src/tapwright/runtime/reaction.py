"""Whether the screen reacted. Clocks, changes already under way and others' messages are not that."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence

from tapwright.core.scene import Bounds, Element, Scene
from tapwright.perception.difference import arrivals, same_screen
from tapwright.runtime.signs import is_ours
from tapwright.semantic.scene import composer

_CLOCK = re.compile(
    r"\d+(?::\d\d)+(?:\.\d+)?|\d+(?:\.\d+)?(?= ?(?:/ ?\d+ ?)?(?:s|secs?|seconds?|mins?|minutes?)\b)"
)


def restless(earlier: Scene | None, now: Scene) -> frozenset[Bounds]:
    """The places that were changing by themselves."""
    was = {(each.bounds, each.role): each for each in earlier.elements} if earlier else {}
    pairs = ((was.get((each.bounds, each.role), each), each) for each in now.elements)
    return frozenset(
        new.bounds for old, new in pairs if (old.content, old.pixels) != (new.content, new.pixels)
    )


def gist(scene: Scene, ignoring: frozenset[Bounds] = frozenset()) -> Hashable:
    """Equal for two scenes that differ only in clocks, in which button has the focus, and in those places."""
    parts = Counter(_gist(each) for each in scene.elements if each.bounds not in ignoring)
    return scene.app, scene.location, tuple(parts.items())


def _gist(element: Element) -> Hashable:
    label = (
        _CLOCK.sub("", element.label)
        if element.role != "text" or any(map(str.isalnum, element.label))
        else ""
    )
    return element.role, label, *element.content[2:], element.offset, element.pixels


def fresh(before: Scene, after: Scene) -> list[Element]:
    """The arrivals, less what a keyboard had merely hidden."""
    arrived, keyboard = arrivals(before, after), _keyboard_only_left(before, after)
    if keyboard is None or not same_screen(before, after):
        return arrived
    return [each for each in arrived if each.role == "alert" or not keyboard.bounds.contains(*each.point)]


def _keyboard_only_left(before: Scene, after: Scene) -> Element | None:
    """The keyboard that has gone, if the fields hold what they held."""
    keyboard = next((each for each in before.elements if each.role == "keyboard"), None)
    if keyboard is None or any(each.role in ("keyboard", "dialog") for each in after.elements):
        return None
    held = {each.value for each in after.elements if each.role == "field"}
    return keyboard if all(each.value in held for each in before.elements if each.role == "field") else None


def reacted(before: Scene, after: Scene, ignoring: frozenset[Bounds], sent: Sequence[str]) -> bool:
    """`sent` is what the action would send, if it is a submit."""
    if draft_remains(after, sent) and same_screen(before, after):
        # Whatever the conversation did meanwhile, a send that left its draft untouched did not do it.
        arrived = arrivals(before, after)
        return any(
            "invalid" in each.flags or not _is_talk(after, each) or is_ours(each, sent) for each in arrived
        )
    if (
        sent
        and _keyboard_only_left(before, after)
        and same_screen(before, after)
        and not fresh(before, after)
    ):
        return False
    if _focus(after) not in (None, _focus(before)):
        return True
    faded = {each.bounds for each in before.elements if each.role == "alert"} - {
        each.bounds for each in after.elements
    }
    return gist(after, ignoring) != gist(before, ignoring | faded)  # a toast goes by itself


def draft_remains(scene: Scene, sent: Sequence[str]) -> bool:
    """A chat empties its field when it sends."""
    field = composer(scene)
    return (
        field is not None
        and (field.value or "").strip() in sent
        and any(map(_is_list_or_row, scene.elements))
    )


def _is_list_or_row(element: Element) -> bool:
    return element.role == "list" or "row" in element.flags


def _is_talk(scene: Scene, element: Element) -> bool:
    in_dialog = any(each.role == "dialog" for each in (element, *scene.ancestors(element)))
    listed = any(map(_is_list_or_row, (element, *scene.ancestors(element))))
    return not in_dialog and (listed or bool(_CLOCK.search(element.label)))


def _focus(scene: Scene) -> Bounds | None:
    return next(
        (each.bounds for each in scene.elements if each.role == "field" and "focused" in each.flags), None
    )
