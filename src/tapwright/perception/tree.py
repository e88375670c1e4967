"""The tree that every provider translates into, and the one way from it to a Scene's elements."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field

from tapwright.core.scene import CONTROLS, Bounds, Element, Flag, Role
from tapwright.perception.labels import lend_labels

_INHERITED: frozenset[Flag] = frozenset({"tappable", "disabled", "submits"})
_REGIONS = frozenset({"list", "dialog", "keyboard"})


@dataclass(slots=True)
class Node:
    """Something visible. Providers leave out what is hidden, covered or off screen."""

    bounds: Bounds
    role: Role | None = None  # None: plain text, a plain container, or a button if tappable
    text: str = ""  # what it shows; never a field's content
    description: str = ""  # its accessible name
    value: str | None = None
    hint: str = ""
    id: str = ""
    kind: str = ""  # the same for nodes made from one template: a tag and class, a widget and id
    flags: set[Flag] = field(default_factory=set)
    options: tuple[str, ...] = ()
    point: tuple[int, int] | None = None  # by default the centre
    offset: int | None = None
    serial: int = 0
    handle: str = ""
    layer: int = 0  # a sibling with a higher one is drawn over it; 0 where unknown
    children: list["Node"] = field(default_factory=list)

    @property
    def is_named(self) -> bool:
        return bool(self.text or self.description)

    @property
    def is_control(self) -> bool:
        return "tappable" in self.flags or self.role in CONTROLS

    @property
    def holds_control(self) -> bool:
        return any(each.is_control for child in self.children for each in child.walk())

    def walk(self) -> Iterator["Node"]:
        """Itself and all beneath it, parents first."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children)


def flatten(roots: Iterable[Node]) -> tuple[Element, ...]:
    """Keep what says or does something, find the rows, and give each control a label."""
    elements: list[Element] = []
    for root in roots:
        _mark_rows(root)
        _emit(root, None, frozenset(), elements)
    lend_labels(elements)
    return tuple(elements)


def _mark_rows(node: Node) -> tuple[int, bool]:
    """Flag the rows beneath. Returns how many things the node holds, and whether one is a region."""
    if node.role in CONTROLS:
        node.flags.add("tappable")
    if not node.children:
        return int(node.is_named or "tappable" in node.flags), node.role in _REGIONS
    total, has_region = 0, node.role in _REGIONS
    groups: list[Node] = []
    singles: list[Node] = []
    for child in node.children:
        count, region = _mark_rows(child)
        total += count
        has_region |= region
        if count and child.children and not region:
            (groups if count > 1 else singles).append(child)
    if groups:
        _flag_rows(node, groups, singles)
    # A control and its one caption are one thing, whatever else the control is called.
    is_captioned = total == 1 and node.is_control and not node.holds_control
    return total + (node.is_named and not is_captioned), has_region


def _flag_rows(holder: Node, groups: list[Node], singles: list[Node]) -> None:
    """A group is a row if it is touched as one, or has a sibling made from the same template."""
    templates = Counter(map(_template, holder.children))
    rows = [each for each in groups if "tappable" in each.flags or templates[_template(each)] > 1]
    if singles:  # a line that is made like a row, but has only its title, is still not part of its neighbour
        alike = {(_template(row), _first_leaf(row).kind): row for row in rows if row.kind}
        for each in singles:
            row = alike.get((_template(each), _first_leaf(each).kind))
            if row and not row.bounds.level_with(each.bounds):
                each.role = _role(each)
                rows.append(each)
    for row in rows:
        row.flags.add("row")


def _template(node: Node) -> Hashable:
    return node.kind, node.children[0].kind if node.children else None


def _first_leaf(node: Node) -> Node:
    return next(each for each in node.walk() if not each.children)


def _emit(node: Node, parent: int | None, inherited: frozenset[Flag], elements: list[Element]) -> None:
    role = _role(node)
    if role is None:
        for child in node.children:
            _emit(child, parent, inherited, elements)
        return
    flags = inherited | node.flags if role not in _REGIONS else frozenset(node.flags)
    names = _names(node, role)
    element = Element(
        ref=len(elements),
        role=role,
        label=names[0] if names else "",
        bounds=node.bounds,
        point=node.point or node.bounds.centre,
        parent=parent,
        flags=flags,
        value=node.value,
        hint=" ".join(node.hint.split()),
        aliases=names[1:],
        id=node.id,
        options=node.options,
        offset=node.offset,
        serial=node.serial,
        handle=node.handle,
    )
    elements.append(element)
    for child in node.children:
        _emit(child, element.ref, frozenset() if role in _REGIONS else flags & _INHERITED, elements)
    if len(elements) == element.ref + 2 and role not in _REGIONS:
        _absorb(element, elements)
    elif len(elements) == element.ref + 1 and role in ("row", "alert") and not names and not _is_tile(node):
        elements.pop()


def _is_tile(row: Node) -> bool:
    """A whole row that says nothing but takes a touch, such as a picture in a gallery."""
    return "tappable" in row.flags and "clipped" not in row.flags


def _role(node: Node) -> Role | None:
    if node.role == "image" and "tappable" in node.flags:
        return "button"
    if node.role == "image" and not (node.description or node.text):
        return None
    if node.role:
        return node.role
    if "row" in node.flags:
        return "row"
    if "tappable" in node.flags:
        return "button"
    return "text" if node.text.strip() or node.description.strip() else None


def _names(node: Node, role: Role) -> tuple[str, ...]:
    """Its label, then its aliases. Words that a person sees come before an accessible name; glyphs do not."""
    text, description = " ".join(node.text.split()), " ".join(node.description.split())
    names = [text, description] if any(map(str.isalnum, text)) else [description, text]
    if role in CONTROLS:
        names.insert(0, (names[0] or names[1]).rstrip(":* "))
    return tuple(dict.fromkeys(filter(None, names)))


def _absorb(control: Element, elements: list[Element]) -> None:
    """A control and the one caption inside it are one thing."""
    caption = elements[-1]
    if caption.role in ("text", "heading", "image") and control.role != "text":
        elements.pop()
        names = (*caption.names, *control.names) if not control.label else (*control.names, *caption.names)
        control.label, *aliases = dict.fromkeys(names or [""])
        control.aliases = tuple(aliases)
        control.id = control.id or caption.id
        control.serial = max(control.serial, caption.serial)
        control.flags |= caption.flags & {"invalid", "selected"}
