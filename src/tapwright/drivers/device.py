"""A driver as the rest of Tapwright sees it: secrets go in as references, and never come out."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from tapwright.core.errors import DeviceError
from tapwright.core.references import REFERENCE
from tapwright.core.scene import Element, Scene
from tapwright.drivers.port import Driver, Request
from tapwright.drivers.vault import Vault
from tapwright.perception.opaque import PixelReader


class Device:
    def __init__(self, name: str, driver: Driver, vault: Vault | None = None) -> None:
        self.name = name
        self.driver = driver  # for the calls that carry no text
        self.vault = Vault() if vault is None else vault
        self._pixels = PixelReader(driver.screenshot)
        self._looks: deque[tuple[float, Scene]] = deque(maxlen=8)

    def observe(self) -> Scene:
        began = time.monotonic()
        scene = self._read()
        self._looks.append((began, scene))
        return scene

    @property
    def latest(self) -> Scene | None:
        return self._looks[-1][1] if self._looks else None

    def earlier(self) -> Scene | None:
        """The last scene from at least a frame before the latest: what differs between them is moving."""
        moment = self._looks[-1][0] - self.driver.frame
        return next((scene for began, scene in reversed(self._looks) if began <= moment), None)

    def await_frame(self) -> None:
        """Let a frame pass since the last look, so that the next one can show movement."""
        if self._looks:
            time.sleep(max(0, self._looks[-1][0] + self.driver.frame - time.monotonic()))

    def screenshot(self) -> bytes:
        with self.redacting():
            if not self.vault:
                return self.driver.screenshot()
            # The picture is taken between two looks, and whatever showed a secret in either is masked.
            first, picture, second = self._read(), self.driver.screenshot(), self._read()
        areas = [each.bounds for each in (*first.elements, *second.elements) if _shows_secret(each)]
        if not areas:
            return picture
        from tapwright.perception.pixels import masked

        return masked(picture, second.size, areas)

    def traffic(self) -> Sequence[Request] | None:
        requests = self.driver.traffic()
        return requests and [replace(each, url=self.vault.redact(each.url)) for each in requests]

    def open(self, app: str, *, restart: bool, clear: bool, permissions: Sequence[str]) -> str:
        app = self.vault.reveal(app, url=True)
        return self.driver.open(app, restart=restart, clear=clear, permissions=permissions)

    def type(self, element: Element, text: str) -> None:
        self.driver.type(element, self.vault.reveal(text))

    def choose(self, element: Element, option: str) -> None:
        self.driver.choose(element, self.vault.reveal(option))

    @contextmanager
    def redacting(self) -> Iterator[None]:
        """A driver's error may quote what it was given."""
        try:
            yield
        except DeviceError as error:
            if not self.vault:
                raise
            raise type(error)(self.vault.redact(error.cause), self.vault.redact(error.hint)) from None

    def _read(self) -> Scene:
        with self.redacting():
            return self.vault.redact_scene(self._pixels.complete(self.driver.observe()))


def _shows_secret(element: Element) -> bool:
    return any(REFERENCE.search(text) for text in (*element.names, element.value or ""))
