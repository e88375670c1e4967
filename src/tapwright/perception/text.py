"""A Scene as the compact text that a model, or a person at a terminal, is shown."""

import json

from tapwright.core.scene import CONTROLS, TOGGLES, Element, Scene

MAX_TEXT = 400  # characters of one element
MAX_OPTIONS = 30
_WORDS = ("disabled", "selected", "expanded", "password", "invalid", "focused")
_MORE = ("up", "down", "left", "right")


def scene_text(scene: Scene) -> str:
    """One line for each row, control or text. Screen text is quoted, so it cannot pass for a line of ours."""
    lines = [f"app {_quote(scene.app)}" + (f" at {_quote(scene.location[:150])}" if scene.location else "")]
    line_of: dict[int, int] = {}
    for element in scene.elements:
        part = _describe(element, scene)
        holder = scene.elements[element.parent] if element.parent is not None else None
        if holder and holder.ref in line_of and "row" not in element.flags:
            line_of[element.ref] = line_of[holder.ref]
            lines[line_of[holder.ref]] += f" {part}" if part else ""
            continue
        if element.role not in ("list", "dialog", "keyboard"):
            line_of[element.ref] = len(lines)
        lines.append(part)
    return "\n".join(filter(None, map(str.strip, lines)))


def is_target(element: Element, scene: Scene) -> bool:
    """Whether it is given a number: a control, or something that can be touched as a whole."""
    if element.role in CONTROLS:
        return True
    holder = scene.elements[element.parent] if element.parent is not None else None
    return "tappable" in element.flags and not (holder and "tappable" in holder.flags)


def _describe(element: Element, scene: Scene) -> str:
    if element.role == "list":
        more = [way for way in _MORE if f"more_{way}" in element.flags]
        return f"list, more {' '.join(more)}:" if more else ""
    holds_its_label = "borrowed" in element.flags and any(True for _ in scene.inside(element))
    label = _quote(element.label) if element.label and not holds_its_label else ""
    if element.role == "text" or (element.role == "row" and not is_target(element, scene)):
        return f"{label} invalid" if "invalid" in element.flags else label
    parts = [f"[{element.ref}]" if is_target(element, scene) else "", element.role, label]
    if element.hint and element.hint != element.label:
        parts.append(f"hint {_quote(element.hint)}")
    if element.value:
        parts.append(f"= {_quote(element.value)}")
    if element.role in TOGGLES:
        parts.append("on" if "checked" in element.flags else "off")
    if element.options:
        rest = len(element.options) - MAX_OPTIONS
        parts.append(
            f"of {','.join(map(_quote, element.options[:MAX_OPTIONS]))}{f' +{rest}' if rest > 0 else ''}"
        )
    parts += [word for word in _WORDS if word in element.flags]
    return " ".join(filter(None, parts))


def _quote(text: str) -> str:
    return json.dumps(text if len(text) <= MAX_TEXT else text[:MAX_TEXT] + "…", ensure_ascii=False)
