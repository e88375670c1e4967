"""Finding a target on a fresh screen: waited for, scrolled to, alone, enabled and at rest."""

import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tapwright.core.errors import DeviceError, TargetError
from tapwright.core.matching import Preference, select
from tapwright.core.scene import Direction, Element, Scene
from tapwright.core.selector import Selector
from tapwright.drivers.device import Device
from tapwright.perception.difference import counterpart
from tapwright.tools import diagnosis

POLL = 0.25  # the longest wait for a change before looking anyway
GLANCE = 0.03
QUIET = 0.2  # how long a screen stands still before a missing target is scrolled for
BUSY = 1.0  # or how long it keeps changing
STRIDE = 0.6  # of a list's height, so that successive views overlap


class Aim(NamedTuple):
    scene: Scene
    element: Element | None

    @property
    def target(self) -> Element:
        assert self.element is not None
        return self.element


class Missing(TargetError):
    code = "missing"


class Finder:
    def __init__(
        self,
        device: Device,
        timeout: float,
        *,
        heed: Callable[[Scene], None] = lambda _: None,
        retries: int = 2,
        scrolls: bool = True,
    ) -> None:
        """`heed` is shown every scene, and may stop the search by raising."""
        self.device = device
        self.timeout = timeout
        self.deadline = time.time() + timeout
        self._heed, self._retries, self._scrolls = heed, retries, scrolls

    @property
    def remaining(self) -> float:
        return self.deadline - time.time()

    def look(self) -> Scene:
        for _ in range(self._retries):
            try:
                scene = self.device.observe()
                break
            except DeviceError:
                self.device.driver.wait(0.05)
        else:
            scene = self.device.observe()
        self._heed(scene)
        return scene

    def looks(self, seconds: float) -> Iterator[Scene]:
        """The screen now, and again at each change, for so long."""
        end = min(time.time() + seconds, self.deadline)
        yield self.look()
        while (left := end - time.time()) > 0:
            self.device.driver.wait(min(left, POLL))
            self.device.await_frame()
            yield self.look()

    def loaded(self) -> Scene:
        """The screen once what it has asked for has come. The driver bounds how long it calls that busy."""
        while (scene := self.look()).busy:
            self.device.driver.wait(GLANCE)
        return scene

    def still(self) -> Scene:
        """The screen once it is loaded and nothing moves, or as it is when it will not rest."""
        scene = self.loaded()
        end = time.time() + BUSY
        while time.time() < end and (scene.loading or not self._at_rest(scene)):
            self.device.await_frame()
            scene = self.look()
        return scene

    def find(
        self,
        selector: Selector,
        prefer: Preference | None = None,
        *,
        touch: bool = True,
        enough: Callable[[Scene], bool] = lambda _: False,
    ) -> Aim:
        """The one match. With `touch` it must also be enabled. A scene that is `enough` needs none."""
        for scene in self.search(lambda scene: bool(select(scene, selector, prefer))):
            if enough(scene):
                return Aim(scene, None)
            found = select(scene, selector, prefer)
            while found and not self._steady(scene, found, selector, prefer):
                if self.remaining < -BUSY:
                    raise TargetError(f"{selector} keeps moving", "Wait for the screen to settle first.")
                self.device.await_frame()
                scene = self.look()
                found = select(scene, selector, prefer)
            if len(found) == 1 and not (touch and "disabled" in found[0].flags):
                return Aim(scene, found[0])
            # A screen on its way out can show a label twice, so a second match is given a moment to go.
            if len(found) > 1 and all(len(select(each, selector, prefer)) > 1 for each in self.looks(QUIET)):
                break
        if len(found) > 1:
            raise TargetError(*diagnosis.several(scene, selector, found, prefer))
        if found:
            raise TargetError(f"{found[0]} is disabled", "Something that it depends on is not done yet.")
        raise Missing(*diagnosis.missing(scene, selector, self.timeout))

    def search(self, shows: Callable[[Scene], bool]) -> Iterator[Scene]:
        """Scenes until the deadline. When one at rest lacks what is wanted, its lists are scrolled."""
        searched = None
        while True:
            changed_at = began = time.time()
            previous = None
            for scene in self.looks(self.remaining):
                yield scene
                now = time.time()
                if previous is None or scene.content != previous.content:
                    previous, changed_at = scene, now
                # The same screen is gone through again only now and then: its far end may have changed.
                pause = BUSY if scene.content == searched else QUIET
                ready = now - changed_at >= pause or now - began >= pause + BUSY
                if ready and self._scrolls and not scene.loading and not shows(scene):
                    searched = scene.content
                    yield from self._sweep(scene, shows)
                    break
            if self.remaining <= 0:
                return

    def scroll(self, view: Element, direction: Direction, distance: int | None = None) -> Aim:
        """Scroll a list, and return it as it then stands; with no element if it is gone."""
        span = view.bounds.height if direction in ("up", "down") else view.bounds.width
        self.device.driver.scroll(view, direction, distance or max(1, int(span * STRIDE)))
        scene = self.still()
        return Aim(scene, counterpart(view, scene))

    def _sweep(self, scene: Scene, shows: Callable[[Scene], bool]) -> Iterator[Scene]:
        ways: tuple[Direction, ...] = ("down", "up", "right", "left")
        for start in lists_by_size(scene):
            view = counterpart(start, scene)
            for way in ways:
                while view and f"more_{way}" in view.flags and self.remaining > 0:
                    before = scene
                    scene, view = self.scroll(view, way)
                    yield scene
                    if shows(scene):
                        return
                    if scene.layout == before.layout:
                        break
            # Back to where it was, which is where something that is slow to load will appear.
            if view and view.offset is not None and (drift := (start.offset or 0) - view.offset):
                scene, _ = self.scroll(view, "down" if drift > 0 else "up", abs(drift))

    def _at_rest(self, scene: Scene) -> bool:
        earlier = self.device.earlier()
        return earlier is not None and _places(earlier) == _places(scene)

    def _steady(
        self, scene: Scene, found: list[Element], selector: Selector, prefer: Preference | None
    ) -> bool:
        earlier = self.device.earlier()
        if earlier is None or (scene.loading and self.remaining > 0):
            return False
        return [each.bounds for each in select(earlier, selector, prefer)] == [each.bounds for each in found]


def lists_by_size(scene: Scene) -> list[Element]:
    lists = (each for each in scene.elements if each.role == "list")
    return sorted(lists, key=lambda each: -each.bounds.width * each.bounds.height)


def _places(scene: Scene) -> list[tuple[int, int, int | None]]:
    return [(each.bounds.left, each.bounds.top, each.offset) for each in scene.elements]
