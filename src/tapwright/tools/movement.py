"""Scrolling and swiping. A scroll names where to look; a swipe names where the finger goes."""

from typing import Any, Self

from pydantic import Field, model_validator

from tapwright.core.conditions import Finding
from tapwright.core.scene import Bounds, Direction, Element
from tapwright.core.schema import Invalid, Model
from tapwright.core.selector import Selector
from tapwright.drivers.device import Device
from tapwright.tools.action import Effect, Gesture, Nature, Records, register_action
from tapwright.tools.finder import STRIDE, Aim, Finder, lists_by_size

_HEADINGS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


class Scrolling(Model):
    shorthand = "direction"

    direction: Direction | None = None
    on: Selector | None = Field(None, description="The list to scroll, or something in it.")
    to: Selector | None = Field(None, description="Scroll until this is on screen.")

    @model_validator(mode="after")
    def _is_one_or_the_other(self) -> Self:
        if (self.direction is None) == (self.to is None) or (self.to and self.on):
            raise Invalid(
                "a scroll needs either a direction or `to`", "Write `scroll: down` or `scroll: {to: Save}`."
            )
        return self


@register_action
class Scroll(Gesture):
    """Bring more of a list into view."""

    key = "scroll"
    usage = "text = down, up, left or right (where there is more), target optional"
    scroll: Scrolling

    @classmethod
    def argument(cls, target: Selector | None, text: str | None) -> Any:
        return {"direction": text} | ({"on": target} if target else {}) if text else {"to": target}

    def aim(self, finder: Finder, records: Records) -> Aim:
        if self.scroll.to:
            return finder.find(self.scroll.to, touch=False)
        if self.scroll.on:
            scene, _ = aim = finder.find(self.scroll.on, touch=False)
            lists = [aim.target, *scene.ancestors(aim.target)]
        else:
            lists = lists_by_size(scene := finder.still())
        return Aim(
            scene, next((each for each in lists if f"more_{self.scroll.direction}" in each.flags), None)
        )

    def nature(self, aim: Aim) -> Nature:
        return Nature.REPEATABLE

    def already(self, device: Device, aim: Aim) -> str | None:
        if self.scroll.to:
            return f"{aim.element} is on screen"
        return None if aim.element else f"there is nothing further {self.scroll.direction}"

    def perform(self, device: Device, aim: Aim) -> Effect:
        direction, box = self.scroll.direction or "down", aim.target.bounds
        device.driver.scroll(
            aim.target, direction, int(STRIDE * (box.height if _HEADINGS[direction][1] else box.width))
        )
        # A list that does not move was at its end, which a phone does not tell beforehand.
        return Effect("the list is at rest", lambda scene: Finding(True, scene.elements), local=True)


class Swiping(Model):
    shorthand = "direction"

    direction: Direction
    on: Selector | None = None


@register_action
class Swipe(Gesture):
    """Move a finger across the screen, or across an element."""

    key = "swipe"
    usage = "text = the way the finger moves, target optional"
    swipe: Swiping

    @classmethod
    def argument(cls, target: Selector | None, text: str | None) -> Any:
        return {"direction": text} | ({"on": target} if target else {})

    def aim(self, finder: Finder, records: Records) -> Aim:
        return finder.find(self.swipe.on, self.suits) if self.swipe.on else Aim(finder.still(), None)

    def nature(self, aim: Aim) -> Nature:
        return Nature.COMMITTING if aim.element else Nature.UNSURE

    def perform(self, device: Device, aim: Aim) -> None:
        width, height = aim.scene.size
        across, down = _HEADINGS[self.swipe.direction]
        box = self._track(aim, aim.element) if aim.element else Bounds(0, 0, width, height)
        x, y = box.centre[0] - across * box.width * 0.35, box.centre[1] - down * box.height * 0.3
        end_x, end_y = x + across * width * 0.7, y + down * height * 0.6
        device.driver.swipe(
            (int(x), int(y)), (int(min(max(end_x, 1), width - 2)), int(min(max(end_y, 1), height - 2)))
        )

    @staticmethod
    def _track(aim: Aim, element: Element) -> Bounds:
        """A swipe on a row's words is a swipe on the row."""
        rows = aim.scene.rows_of(element) if element.role in ("text", "heading") else []
        return (rows[0] if rows else element).bounds
