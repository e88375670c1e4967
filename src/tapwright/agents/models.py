"""What the roles hand to one another. No role reaches into another."""

from dataclasses import asdict, dataclass
from typing import Any, Self

from tapwright.core.models import Verdict
from tapwright.core.scene import Scene
from tapwright.semantic.scene import SemanticScene
from tapwright.world.state import WorldState


@dataclass(frozen=True)
class Observation:
    scene: Scene
    semantic: SemanticScene | None = None
    world: WorldState | None = None

    def to_dict(self) -> dict[str, Any]:
        return {name: part and part.to_dict() for name, part in vars(self).items()}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        semantic, world = data.get("semantic"), data.get("world")
        return cls(
            Scene.from_dict(data["scene"]),
            SemanticScene.from_dict(semantic) if semantic else None,
            WorldState.from_dict(world) if world else None,
        )


@dataclass(frozen=True)
class ReflectionAction:
    action: dict[str, Any]  # as an author would write it
    stands_in: bool = False  # it does the failed step's work, as against clearing the way for it

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        return cls(**data)


@dataclass(frozen=True)
class VerificationVerdict:
    verdict: Verdict
    reason: str = ""
    by_model: bool = False
    evidence: str = ""  # what the model cited, once a rule has checked it
    dismiss: dict[str, Any] | None = None  # an action that would uncover the evidence

    @property
    def achieved(self) -> bool:
        return self.verdict.passed

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        rebuilt: dict[str, Any] = {"verdict": Verdict(data["verdict"])}
        return cls(**data | rebuilt)


@dataclass(frozen=True)
class ReflectionOutcome:
    reason: str
    action: ReflectionAction | None = None

    @property
    def replan(self) -> bool:
        return self.action is None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"replan": self.replan}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        return cls(data["reason"], ReflectionAction.from_dict(data["action"]) if data["action"] else None)
