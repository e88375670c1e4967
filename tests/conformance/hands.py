"""The bare Driver port, with just enough patience to use it. Nothing here retries an action."""

import io
import time

from PIL import Image

from tapwright.core.matching import select
from tapwright.core.selector import Selector
from tapwright.perception.text import scene_text
from testbeds.servers import PATIENCE


class Hands:
    def __init__(self, driver, rig):
        self.driver, self.rig = driver, rig

    def open(self, name, *, restart=True):
        app = self.driver.open(self.rig.app(name), restart=restart, clear=False, permissions=())
        return self.until(lambda scene: scene.app == app and scene.readable)

    def until(self, holds):
        """The first scene at rest of which this holds."""
        deadline, earlier = time.monotonic() + PATIENCE, None
        while not (holds(scene := self.driver.observe()) and scene.layout == earlier):
            assert time.monotonic() < deadline, f"it never came; the screen is:\n{scene_text(scene)}"
            earlier = scene.layout
            time.sleep(self.driver.frame)
        return scene

    def find(self, text=None, **selector):
        wanted = Selector(**selector | ({"text": text} if text else {}))
        [element] = select(self.until(lambda scene: len(select(scene, wanted)) == 1), wanted)
        return element

    def tap(self, text, **selector):
        self.driver.tap(self.find(text, **selector))

    def type(self, name, text):
        self.driver.type(self.find(name, role="field"), text)

    def chat(self, contact="Bob"):
        self.open("Messages")
        self.tap(contact)
        return self.find("Message", role="field")

    def picture(self, scene):
        """The screenshot at the size of the scene, which it must have the shape of."""
        image, (width, height) = Image.open(io.BytesIO(self.driver.screenshot())), scene.size
        assert abs(image.width / width / (image.height / height) - 1) < 0.02, (image.size, scene.size)
        return image.convert("RGB").resize(scene.size)


def labels(scene):
    return [each.label for each in scene.elements if each.label]


def main_list(scene):
    return max((each for each in scene.elements if each.role == "list"), key=lambda each: each.bounds.area)
