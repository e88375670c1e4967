"""Pictures before and after each action, taken on another thread."""

import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass

from tapwright.core.errors import TapwrightError
from tapwright.core.scene import Scene
from tapwright.drivers.device import Device
from tapwright.storage.artifacts import Artifacts

IN_FLIGHT = 2


@dataclass
class _Capture:
    run_id: str
    scene: Scene
    key: str | None  # None: it is not kept
    picture: bytes | None = None


class Captures:
    def __init__(self, device: Device, artifacts: Artifacts, *, enabled: bool) -> None:
        self._device, self._artifacts, self._enabled = device, artifacts, enabled
        self._threads: deque[threading.Thread] = deque()
        self._last: _Capture | None = None
        self._needed: _Capture | None = None

    def take(self, run_id: str, scene: Scene, *, needed: bool = False) -> str | None:
        """The key of a picture of the scene on screen. A `needed` one is taken even if none are kept."""
        if not (self._enabled or needed):
            self._last = None
            return None
        if self._last is None or self._last.run_id != run_id or self._last.scene.layout != scene.layout:
            self.wait(IN_FLIGHT - 1)
            self._last = _Capture(
                run_id, scene, self._artifacts.new_capture(run_id) if self._enabled else None
            )
            self._threads.append(threading.Thread(target=self._shoot, args=(self._last,), name="capture"))
            self._threads[-1].start()
        if needed:
            self._needed = self._last
        return self._last.key

    def needed_picture(self) -> bytes | None:
        """The last that was needed: the screen before the last committing action."""
        self.wait()
        return self._needed.picture if self._needed else None

    def wait(self, leaving: int = 0) -> None:
        while len(self._threads) > leaving:
            self._threads.popleft().join()

    def _shoot(self, capture: _Capture) -> None:
        with suppress(TapwrightError):  # the record then has no picture; the action is none the worse
            capture.picture = self._device.screenshot()
            if capture.key:
                self._artifacts.save_capture(capture.key, capture.picture)
