"""What lies over what, for a tree that comes with no hit test: what is hidden, and where to touch."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from math import isqrt
from typing import NamedTuple

from tapwright.core.scene import Bounds
from tapwright.perception.tree import Node


def expose(window: Node, covers: list[Bounds]) -> None:
    """Drop what other windows or its own panes hide, and give the rest a point on no other control."""
    _uncover(window, covers, window.bounds.area)
    placed: list[_Placed] = []
    _place(window, None, placed)
    controls = _Grid([each for each in placed if each.node.is_control], window.bounds)
    for each in placed:
        _aim(each, controls, covers, window.bounds)
    for each in placed:
        _lift_backdrop(each.node, window.bounds)


def hull(boxes: list[Bounds]) -> Bounds:
    left, top, right, bottom = zip(*boxes, strict=True)
    return Bounds(min(left), min(top), max(right), max(bottom))


def _back_to_front(nodes: list[Node]) -> list[Node]:
    """Where layers are unknown, the smaller is on top: a tree's order is that of reading, not drawing."""
    return sorted(nodes, key=lambda each: (each.layer, -each.bounds.area)) if len(nodes) > 1 else nodes


# Hiding


def _uncover(node: Node, covers: list[Bounds], window_area: int, in_list: bool = False) -> list[Bounds]:
    """Drop the hidden nodes beneath it, and trim those hidden in part. Returns the panes among them."""
    in_list = in_list or node.role == "list"
    if in_list and not covers:
        return []
    order = {id(child): place for place, child in enumerate(node.children)}
    panes: list[tuple[Node, Bounds]] = []
    hidden = set()
    for child in reversed(_back_to_front(node.children)):
        # With no layers, it takes both signs to drop anything: the pane is no larger, and it comes later.
        over = covers + [
            pane for owner, pane in panes if (owner.layer, order[id(owner)]) > (child.layer, order[id(child)])
        ]
        if over and not _trim(child, over):
            hidden.add(id(child))
            continue
        own = _uncover(child, over, window_area, in_list) if child.children else []
        if not in_list and _is_pane(child, window_area):
            own = [child.bounds]
        panes += ((child, pane) for pane in own)
    if hidden:
        node.children = [child for child in node.children if id(child) not in hidden]
    return [pane for _, pane in panes]


def _is_pane(node: Node, window_area: int) -> bool:
    """A sheet, a page laid over another, or the scrim under either."""
    if node.id.endswith("bottom_sheet"):
        return bool(node.children)
    return "tappable" in node.flags and node.bounds.area * 3 > window_area


def _trim(node: Node, covers: list[Bounds]) -> bool:
    """Cut it down to what shows. False if nothing does."""
    parts = _free(node.bounds, covers)
    if parts and (seen := hull(parts)) != node.bounds:
        node.bounds = seen
        node.flags.add("clipped")
    return bool(parts)


# Aiming


class _Placed(NamedTuple):
    node: Node
    depth: int  # its place in the drawing of the window
    control: "_Placed | None"  # the nearest one that it is part of


def _place(node: Node, control: _Placed | None, placed: list[_Placed]) -> None:
    """List what can be touched or read, back to front."""
    for child in _back_to_front(node.children):
        inner = control
        if child.is_control or child.is_named or child.role == "canvas":
            placed.append(_Placed(child, len(placed), control))
            inner = placed[-1] if child.is_control else control
        if child.children:
            _place(child, inner, placed)


def _aim(target: _Placed, controls: "_Grid", covers: list[Bounds], window: Bounds) -> None:
    node, box = target.node, target.node.bounds
    if node.role == "list":
        return
    # What it lies on is no obstacle, nor is a bare strip across it, which is decoration or a ripple.
    others = [
        each
        for each in controls.touching(box)
        if each is not target
        and each.node.is_control
        and not (
            each.node.bounds.overlap(box) == box
            and (each.depth < target.depth or _is_strip(each.node, node, window))
        )
    ]
    above = [each for each in others if each.depth > target.depth]
    for obstacles in (others, above):
        if parts := _free(box, [each.node.bounds for each in obstacles] + covers):
            node.point = max(parts, key=lambda part: (min(part.width, part.height), part.area)).centre
            return
    _give_way(target, above)


def _is_strip(node: Node, under: Node, window: Bounds) -> bool:
    is_bare = not (node.is_named or node.children) and node.role in (None, "image")
    return is_bare and node.bounds.width * 2 > window.width and node.bounds != under.bounds


def _give_way(target: _Placed, above: list[_Placed]) -> None:
    """Other controls take every touch on it."""
    node, inside = target.node, {id(each) for each in target.node.walk()}
    if all(id(each.node) in inside for each in above):  # it only wraps them
        if len(above) == 1 and not above[0].node.is_named:
            above[0].node.description, node.description = node.description, ""
        if node.role in (None, "button", "image"):
            node.role = None
            node.flags.discard("tappable")
    elif target.control and not node.is_control:
        node.point = target.control.node.point
    elif node.is_control or any(each.node.is_named or each.node.children for each in above):
        node.text = node.description = ""
        node.role, node.flags, node.children = None, set(), []


def _lift_backdrop(node: Node, window: Bounds) -> None:
    """A page that swallows stray touches is not a button with all of its content for a caption."""
    is_page = node.bounds.area * 3 > window.area * 2 and not node.is_named and node.role is None
    if is_page and "tappable" in node.flags and "row" not in node.flags and node.holds_control:
        node.children.insert(0, Node(node.bounds, id=node.id, flags=node.flags, point=node.point))
        node.flags = set()


class _Grid:
    """Controls by the cells that they touch, so that finding a box's neighbours does not take them all."""

    def __init__(self, controls: list[_Placed], window: Bounds) -> None:
        self._size = isqrt(window.area * 4 // (len(controls) + 1)) + 1
        self._cells: dict[tuple[int, int], list[_Placed]] = defaultdict(list)
        for each in controls:
            for cell in self._cells_of(each.node.bounds):
                self._cells[cell].append(each)

    def touching(self, box: Bounds) -> list[_Placed]:
        near = {each.depth: each for cell in self._cells_of(box) for each in self._cells.get(cell, ())}
        return [each for each in near.values() if _meet(each.node.bounds, box)]

    def _cells_of(self, box: Bounds) -> Iterator[tuple[int, int]]:
        left, top, right, bottom = box
        size = self._size
        return product(
            range(left // size, (right - 1) // size + 1), range(top // size, (bottom - 1) // size + 1)
        )


# Rectangles


def _meet(one: Bounds, other: Bounds) -> bool:
    return one[1] < other[3] and other[1] < one[3] and one[0] < other[2] and other[0] < one[2]


def _free(box: Bounds, obstacles: list[Bounds]) -> list[Bounds]:
    """Rectangles that make up what the obstacles leave of a box."""
    parts, waiting = [], [(box, sorted(obstacles, key=lambda each: (each.top, each.left)))]
    while waiting:
        part, obstacles = waiting.pop()
        if not (obstacles := [each for each in obstacles if _meet(each, part)]):
            parts.append(part)
            continue
        left, top, right, bottom = part
        hole = part.overlap(obstacles[len(obstacles) // 2])  # the middle one halves the rest
        around = (
            Bounds(left, top, right, hole.top),
            Bounds(left, hole.top, hole.left, hole.bottom),
            Bounds(hole.right, hole.top, right, hole.bottom),
            Bounds(left, hole.bottom, right, bottom),
        )
        waiting += ((each, obstacles) for each in reversed(around) if each.area)
    return parts
