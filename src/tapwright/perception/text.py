"""A Scene as the compact text that a model, or a person at a terminal, is shown."""

import json

from tapwright.core.scene import CONTROLS, TOGGLES, Element, Scene

MAX_TEXT = 1000  # characters of one element
MAX_OPTIONS = 30
_STATES = ("checked", "disabled", "selected", "expanded", "password", "invalid", "focused")
_MORE = ("up", "down", "left", "right")
_REGIONS = ("list", "dialog", "keyboard")
# JSON leaves these as they are, though they end a line or reverse it.
_ESCAPES = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029, 0x202D, 0x202E)}
_json = json.JSONEncoder(ensure_ascii=False).encode


def scene_text(scene: Scene) -> str:
    """One line for each row, control or text. Screen text is quoted, so it cannot pass for a line of ours."""
    lines = [["app", _quote(scene.app), *(("at", _quote(scene.location[:150])) if scene.location else ())]]
    on_line: set[int | None] = set()  # the elements of the last line whose children join it
    for element in scene.elements:
        if element.parent not in on_line or "row" in element.flags or element.role in _REGIONS:
            lines.append([])
            on_line.clear()
        lines[-1] += _describe(element, scene)
        is_page = "row" not in element.flags and element.bounds.height * 2 > scene.size[1]
        if element.role not in _REGIONS and not is_page:
            on_line.add(element.ref)
    return "\n".join(" ".join(line) for line in lines if line)


def is_target(element: Element, scene: Scene) -> bool:
    """Whether it is given a number: a control, or something that can be touched as a whole."""
    if element.role in CONTROLS:
        return True
    if "tappable" not in element.flags:
        return False
    is_part = element.parent is not None and "tappable" in scene.elements[element.parent].flags
    return element.role == "row" or not is_part


def _describe(element: Element, scene: Scene) -> list[str]:
    names = _names(element, scene)
    if element.role == "list":
        more = [way for way in _MORE if f"more_{way}" in element.flags]
        head = " ".join(["list", *names])
        return [f"{head}, more {' '.join(more)}:" if more else f"{head}:"] if more or names else []
    if is_target(element, scene):
        parts = [f"[{element.ref}]", element.role, *names]
    else:
        parts = names if element.role in ("text", "row") else [element.role, *names]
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
    states = _states(element, scene)
    return (parts or [element.role]) + states if states else parts


def _names(element: Element, scene: Scene) -> list[str]:
    """Its label and the aliases that add to it, unless the words inside it will say the same."""
    if not element.label or ("borrowed" in element.flags and next(scene.inside(element), None)):
        return []
    names = [element.label]
    for alias in element.aliases:
        if not any(alias.rstrip(":* ").casefold() in name.casefold() for name in names):
            names.append(alias)
    return list(map(_quote, names))


def _states(element: Element, scene: Scene) -> list[str]:
    states = element.flags - {"checked"} if element.role in TOGGLES else element.flags
    if not is_target(element, scene):
        states -= {"focused"}
        if element.parent is not None:  # words share the state of their control, which has said it
            states -= scene.elements[element.parent].flags & {"disabled", "selected"}
    return [word for word in _STATES if word in states]


def _quote(text: str) -> str:
    return _json(text if len(text) <= MAX_TEXT else text[:MAX_TEXT] + "…").translate(_ESCAPES)
