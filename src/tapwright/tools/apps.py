"""Opening and stopping apps and sites."""

from pydantic import Field

from tapwright.core.conditions import Finding
from tapwright.core.schema import Model, Text, Words
from tapwright.drivers.device import Device
from tapwright.tools.action import Effect, Gesture, Nature, register_action
from tapwright.tools.finder import Aim


class Launch(Model):
    shorthand = "app"
    escapes = {"app": "url"}

    app: Words = Field(description="An app's name or id, or a URL.")
    restart: bool = False
    clear: bool = Field(False, description="Wipe its data first.")
    permissions: tuple[Text, ...] = ()


@register_action
class Open(Gesture):
    """Bring an app or a URL to the front, as it was left."""

    key = "open"
    usage = "text = an app or URL"
    open: Launch

    def nature(self, aim: Aim) -> Nature:
        return Nature.REPEATABLE

    def destination(self) -> str:
        return self.open.app

    def perform(self, device: Device, aim: Aim) -> Effect:
        launch = self.open
        app = device.open(
            launch.app, restart=launch.restart, clear=launch.clear, permissions=launch.permissions
        )
        return Effect(f"{app} is in front", lambda scene: Finding(scene.app == app and not scene.loading))


@register_action
class Stop(Gesture):
    """Close an app or a site."""

    key = "stop"
    stop: Words

    def nature(self, aim: Aim) -> Nature:
        return Nature.REPEATABLE

    def destination(self) -> str:
        return self.stop

    def perform(self, device: Device, aim: Aim) -> Effect:
        app = device.driver.identify(self.stop)
        device.driver.stop(self.stop)
        return Effect(f"{app} is not in front", lambda scene: Finding(scene.app != app))
