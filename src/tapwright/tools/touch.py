"""Taps and key presses: the actions that may send, pay, post or delete."""

import re
from typing import Annotated, ClassVar

from pydantic import BeforeValidator

from tapwright.core.conditions import Finding
from tapwright.core.matching import select
from tapwright.core.scene import Element, Scene
from tapwright.core.selector import Selector
from tapwright.drivers.device import Device
from tapwright.drivers.port import Key
from tapwright.perception.difference import counterpart
from tapwright.tools.action import Effect, Gesture, Nature, Records, register_action
from tapwright.tools.finder import Aim, Finder

_COMMITS = re.compile(
    r"\b(send|submit|pay|buy|purchase|order|book|reserve|post|publish|save|delete|remove|discard|confirm|"
    r"transfer|donate|subscribe|unsubscribe|accept|approve|sign up|register|call|yes|ok|"
    r"allow|agree|install|share|block)\b",
    re.IGNORECASE,
)
_MERELY_ABOUT = re.compile(
    r"\b(order (history|details|status)|call (log|history)|address book)\b", re.IGNORECASE
)


def sounds_committing(words: str) -> bool:
    return _COMMITS.search(_MERELY_ABOUT.sub("", words)) is not None


def submits(element: Element) -> bool:
    """A submit control, by the app's own word or by its name."""
    if "submits" in element.flags:
        return True
    names = (*element.names, re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", element.id.rpartition("/")[2]))
    return any(sounds_committing(name) for name in names if len(name.split()) <= 5)


class Touch(Gesture):
    count: ClassVar[int] = 1
    hold: ClassVar[float] = 0

    def aim(self, finder: Finder, records: Records) -> Aim:
        return finder.find(getattr(self, self.key), self.suits)

    def nature(self, aim: Aim) -> Nature:
        return Nature.COMMITTING if submits(aim.target) else Nature.UNSURE

    def doubles(self) -> bool:
        return self.count > 1

    def perform(self, device: Device, aim: Aim) -> Effect | None:
        device.driver.tap(aim.target, count=self.count, hold=self.hold)
        return None


@register_action
class Tap(Touch):
    """Touch an element."""

    key = "tap"
    usage = "target"
    tap: Selector

    def aim(self, finder: Finder, records: Records) -> Aim:
        def is_there(scene: Scene) -> bool:
            """The expectation alone will not do: every chat has its field, but one is titled Bob."""
            if not (self.repeatable and self.expect and self.expect.find(records.situation(scene))):
                return False
            named = select(scene, self.tap.model_copy(update={"index": None}))
            return any(each in scene.top_line and not scene.rows_of(each) for each in named)

        return finder.find(self.tap, self.suits, enough=is_there)

    def already(self, device: Device, aim: Aim) -> str | None:
        return None if aim.element else f"{self.tap} is already open"

    def nature(self, aim: Aim) -> Nature:
        return Nature.REPEATABLE if aim.target.role == "field" else super().nature(aim)

    def perform(self, device: Device, aim: Aim) -> Effect | None:
        super().perform(device, aim)
        if aim.target.role != "field":
            return None

        def focused(scene: Scene) -> Finding:
            field = counterpart(aim.target, scene)
            # Some fields open a picker in place of taking the focus.
            return Finding(
                (field is not None and "focused" in field.flags) or scene.content != aim.scene.content
            )

        return Effect(f"{aim.target} answers the touch", focused, local=True)


@register_action
class DoubleTap(Touch):
    """Touch an element twice, quickly."""

    key = "double_tap"
    usage = "target"
    count = 2
    double_tap: Selector


@register_action
class LongPress(Touch):
    """Touch an element and hold."""

    key = "long_press"
    usage = "target"
    hold = 0.8
    long_press: Selector


@register_action
class Press(Gesture):
    """Press a key."""

    key = "press"
    usage = "text = enter, back, home, tab, escape or an arrow (down)"
    press: Annotated[Key, BeforeValidator(lambda key: key.lower() if isinstance(key, str) else key)]

    def leaves(self) -> bool:
        return self.press in ("back", "home")

    def nature(self, aim: Aim) -> Nature:
        return Nature.COMMITTING if self.press == "enter" else Nature.UNSURE

    def perform(self, device: Device, aim: Aim) -> Effect | None:
        device.driver.press(self.press)
        return None
