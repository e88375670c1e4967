"""Touches, as W3C actions in points. WebDriverAgent's /wda/tap would not tell us when one fails."""

from typing import Any

from tapwright.core.scene import Bounds, Direction
from tapwright.drivers.ios.wda import Wda

Point = tuple[int, int]
Step = dict[str, Any]

_DOWN: Step = {"type": "pointerDown", "button": 0}
_UP: Step = {"type": "pointerUp", "button": 0}
_TAP = 0.05  # seconds that a finger stays down, and stays up between the taps of a double tap
_SWIPE = 0.2
_DRAG_SPEED = 1200  # points a second
_REST = 0.2  # a finger that stops for this long before it lifts leaves no momentum
_SHORTEST = 20  # points; anything much less would be a tap
_AGAINST = {"down": (0, -1), "up": (0, 1), "right": (-1, 0), "left": (1, 0)}


class Finger:
    def __init__(self, wda: Wda) -> None:
        self._wda = wda

    def tap(self, point: Point, count: int = 1, hold: float = 0) -> None:
        steps = [_pause(_TAP), _DOWN, _pause(hold or _TAP), _UP] * count
        self._perform([_move(point), *steps[1:]])

    def swipe(self, start: Point, end: Point) -> None:
        self._perform([_move(start), _DOWN, _move(end, _SWIPE), _UP])

    def scroll(self, box: Bounds, direction: Direction, distance: int) -> None:
        """Drags through the middle of the list, away from the edges where the system has its own gestures."""
        (x, y), (across, down) = box.centre, _AGAINST[direction]
        reach = max(_SHORTEST, (box.height if down else box.width) * 7 // 10)
        strokes = max(1, -(-distance // reach))
        length = max(_SHORTEST, distance // strokes)
        start = x - across * (length // 2), y - down * (length // 2)
        end = start[0] + across * length, start[1] + down * length
        for _ in range(strokes):
            self._perform([_move(start), _DOWN, _move(end, length / _DRAG_SPEED), _pause(_REST), _UP])

    def _perform(self, steps: list[Step]) -> None:
        finger = {"type": "pointer", "id": "finger", "parameters": {"pointerType": "touch"}, "actions": steps}
        seconds = sum(each.get("duration", 0) for each in steps) / 1000
        self._wda.act("/actions", {"actions": [finger]}, longer=seconds)


def _move(point: Point, seconds: float = 0) -> Step:
    return {"type": "pointerMove", "x": point[0], "y": point[1], "duration": round(seconds * 1000)}


def _pause(seconds: float) -> Step:
    return {"type": "pause", "duration": round(seconds * 1000)}
