"""Where a finger goes to scroll a list."""

import math

from tapwright.core.errors import Unsupported
from tapwright.core.scene import Direction, Element
from tapwright.drivers.android.route import Point

REACH = 0.7  # of the list, about its middle: a stroke from the screen's edge is the system's Back or Home
SHORTEST = 40  # pixels; Android takes a move of under 8 dp for a tap
MOST = 20  # strokes, so that an absurd distance ends


def scrolling(view: Element, direction: Direction, distance: int) -> list[tuple[Point, Point]]:
    sideways = direction in ("left", "right")
    if sideways and not view.flags & {"more_left", "more_right"}:  # the stroke could swipe a row away
        raise Unsupported(f"{view} does not scroll {direction}", "Scroll up or down, or swipe.")
    reach = max(int(REACH * (view.bounds.width if sideways else view.bounds.height)), 1)
    count = min(max(math.ceil(distance / reach), 1), MOST)
    length = max(min(round(distance / count), reach), SHORTEST)
    sign = 1 if direction in ("down", "right") else -1
    x, y = view.bounds.centre
    start = (x if sideways else y) + sign * (min(length, reach) // 2)
    end = max(start - sign * length, 0)
    return [((start, y), (end, y)) if sideways else ((x, start), (x, end))] * count
