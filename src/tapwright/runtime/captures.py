"""Pictures before and after each action, taken on another thread."""

import threading
from collections import deque
from contextlib import suppress

from tapwright.core.errors import TapwrightError
from tapwright.core.scene import Scene
from tapwright.drivers.device import Device
from tapwright.storage.artifacts import Artifacts

IN_FLIGHT = 2


class Captures:
    def __init__(self, device: Device, artifacts: Artifacts, *, enabled: bool) -> None:
        self._device, self._artifacts, self._enabled = device, artifacts, enabled
        self._threads: deque[threading.Thread] = deque()
        self._last: tuple[str, Scene, str] | None = None

    def take(self, run_id: str, scene: Scene) -> str | None:
        """The key of a picture of this scene, which is the one on screen. It is saved shortly."""
        if not self._enabled:
            return None
        if self._last is None or self._last[0] != run_id or self._last[1].layout != scene.layout:
            self.wait(IN_FLIGHT - 1)
            self._last = run_id, scene, self._artifacts.new_capture(run_id)
            self._threads.append(threading.Thread(target=self._save, args=(self._last[2],), name="capture"))
            self._threads[-1].start()
        return self._last[2]

    def wait(self, leaving: int = 0) -> None:
        while len(self._threads) > leaving:
            self._threads.popleft().join()

    def _save(self, key: str) -> None:
        with suppress(TapwrightError):  # the record then has no picture; the action is none the worse
            self._artifacts.save_capture(key, self._device.screenshot())
