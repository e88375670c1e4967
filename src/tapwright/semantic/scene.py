"""What a screen is, by rules: its kind, what blocks it, and its main controls."""

import re
from dataclasses import asdict, dataclass
from typing import Any, Literal, Self

from tapwright.core.matching import fold
from tapwright.core.scene import CONTROLS, Element, Scene

Kind = Literal["loading", "dialog", "login", "chat", "form", "list", "drawing", "other"]

MAIN_CONTROLS = 8
_DISMISSES = re.compile(
    r"not now|(maybe |remind me )?later|no,? thanks|close( app| dialog)?|dismiss|skip|got it|[x\u00d7\u2715]"
)


@dataclass(frozen=True)
class SemanticScene:
    kind: Kind
    title: str
    blocker: str | None = None  # the words of a dialog that is in the way
    controls: tuple[str, ...] = ()
    purpose: str = ""  # a model's few words, where enrichment is on

    @classmethod
    def of(cls, scene: Scene) -> Self:
        dialog = blocker(scene)
        controls = (each for each in scene.elements if each.role in CONTROLS and not scene.rows_of(each))
        return cls(
            kind="dialog" if dialog else _kind(scene),
            title=scene.title,
            blocker=" ".join(each.label for each in scene.inside(dialog))[:300] if dialog else None,
            controls=tuple(map(str, controls))[:MAIN_CONTROLS],
        )

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        rebuilt: dict[str, Any] = {"controls": tuple(data["controls"])}
        return cls(**data | rebuilt)


def blocker(scene: Scene) -> Element | None:
    return next((each for each in reversed(scene.elements) if each.role == "dialog"), None)


def dismisses(scene: Scene, element: Element) -> bool:
    """It only sends a popup away. OK does so where there is no other choice."""
    if _DISMISSES.fullmatch(fold(element.label)):
        return True
    dialog = next((each for each in scene.ancestors(element) if each.role == "dialog"), None)
    choices = [each for each in scene.inside(dialog) if each.role in CONTROLS] if dialog else []
    return fold(element.label) in ("ok", "okay") and choices == [element]


def has_password(scene: Scene) -> bool:
    return any("password" in each.flags for each in scene.elements)


def composer(scene: Scene) -> Element | None:
    """The field of a chat: the only one, low on the screen, with the conversation above it."""
    fields = [each for each in scene.elements if each.role == "field"]
    return fields[0] if len(fields) == 1 and fields[0].bounds.top > scene.size[1] * 0.4 else None


def _kind(scene: Scene) -> Kind:
    roles = {each.role for each in scene.elements}
    tests: dict[Kind, object] = {
        "loading": scene.loading,
        "login": has_password(scene),
        "chat": composer(scene),
        "list": sum("row" in each.flags for each in scene.elements)
        > 2 * sum(each.role == "field" for each in scene.elements) + 1,
        "form": roles & {"field", "select"},
        "drawing": "canvas" in roles,
    }
    return next((kind for kind, holds in tests.items() if holds), "other")
