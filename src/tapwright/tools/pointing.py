"""A touch where a model pointed in a screenshot. It is in no file format, since places are never replayed."""

from dataclasses import replace

from tapwright.core.errors import TargetError
from tapwright.core.scene import Element, Scene
from tapwright.drivers.device import Device
from tapwright.tools.action import Records
from tapwright.tools.finder import Aim, Finder
from tapwright.tools.touch import Touch


def element_at(scene: Scene, x: int, y: int) -> Element | None:
    under = (each for each in scene.elements if each.bounds.contains(x, y))
    return min(under, key=lambda each: (each.bounds.area, -each.ref), default=None)


def _surroundings(scene: Scene, x: int, y: int) -> str:
    return f"{scene.app} {scene.location} {scene.size} {element_at(scene, x, y)}"


class PointAt(Touch):
    key = "point"
    point: tuple[int, int]
    touches: int = 1
    seconds: float = 0
    surroundings: str  # what the model was shown there

    @classmethod
    def of(cls, touch: type[Touch], scene: Scene, x: int, y: int, **options: object) -> "PointAt":
        made = {"point": (x, y), "touches": touch.count, "seconds": touch.hold}
        return cls.model_validate(made | {"surroundings": _surroundings(scene, x, y)} | options)

    def aim(self, finder: Finder, records: Records) -> Aim:
        scene = finder.still()
        under = element_at(scene, *self.point)
        if under is None or _surroundings(scene, *self.point) != self.surroundings:
            raise TargetError("the screen there is no longer the one that was pointed at")
        return Aim(scene, replace(under, point=self.point))

    def doubles(self) -> bool:
        return self.touches > 1

    def perform(self, device: Device, aim: Aim) -> None:
        device.driver.tap(aim.target, count=self.touches, hold=self.seconds)
