"""Parts of the screen that the tree says nothing about: a canvas, a game, some web views."""

import threading
import time
import zlib
from collections.abc import Callable
from dataclasses import replace

from tapwright.core.errors import DeviceError
from tapwright.core.scene import Bounds, Element, Flag, Scene

SHARE = 0.25  # of the screen; a smaller drawing is an illustration
OVERLAYS = 3  # with this many things on it, it is a backdrop
GRACE = 0.3  # an app that is starting is blank for a moment too
_JITTER = 6  # pixels by which two readings of one word differ
_DRAWN: frozenset[Flag] = frozenset({"tappable"})  # pixels do not say which words are buttons

Words = list[tuple[str, Bounds]]


def opaque_area(scene: Scene) -> Element | None:
    least = SHARE * scene.size[0] * scene.size[1]
    for canvas in (each for each in scene.elements if each.role == "canvas" and each.bounds.area >= least):
        on_it = (each for each in scene.elements if each.label and canvas.bounds.contains(*each.point))
        if canvas.pixels or sum(each is not canvas for each in on_it) < OVERLAYS:
            return canvas
    return None


class PixelReader:
    """Adds an opaque area's words to a scene. Without the `ocr` extra, only that its pixels changed."""

    def __init__(self, screenshot: Callable[[], bytes]) -> None:
        self._screenshot = screenshot
        self._lock = threading.Lock()
        self._opaque_since: float | None = None
        self._last: tuple[int, Words] = 0, []

    def complete(self, scene: Scene) -> Scene:
        if (canvas := opaque_area(scene)) is None:
            self._opaque_since = None
            return scene
        self._opaque_since = self._opaque_since or time.monotonic()
        if time.monotonic() - self._opaque_since < GRACE and not scene.readable:
            return replace(scene, loading=True)
        try:
            with self._lock:
                digest, words = self._read(scene, canvas)
        except DeviceError:  # such as a screen that forbids screenshots
            return replace(scene, partial=True)
        elements = [replace(each, pixels=digest) if each is canvas else each for each in scene.elements]
        for text, box in words or ():
            elements.append(
                Element(len(elements), "button", text, box, box.centre, flags=_DRAWN, handle=canvas.handle)
            )
        return replace(scene, elements=tuple(elements), partial=words is None)

    def _read(self, scene: Scene, canvas: Element) -> tuple[int, Words | None]:
        from tapwright.perception import ocr, pixels

        picture = pixels.cropped(self._screenshot(), scene.size, canvas.bounds)
        digest = zlib.crc32(picture.tobytes()) or 1
        if not ocr.available():
            return digest, None
        if digest != self._last[0]:
            scale, (left, top, *_) = canvas.bounds.width / picture.width, canvas.bounds
            placed = (
                (
                    text,
                    Bounds(
                        *(
                            round(origin + side * scale)
                            for origin, side in zip((left, top) * 2, box, strict=True)
                        )
                    ),
                )
                for text, box in ocr.words_in(picture)
            )
            self._last = digest, [(text, self._steadied(text, box)) for text, box in placed]
        # What the tree already gives, such as a button over the canvas, is not added twice.
        known = [
            each.bounds for each in scene.elements if each.label and each.bounds.area < canvas.bounds.area
        ]
        return digest, [
            (text, box)
            for text, box in self._last[1]
            if not any(each.contains(*box.centre) for each in known)
        ]

    def _steadied(self, text: str, box: Bounds) -> Bounds:
        same = (was for words, was in self._last[1] if words == text)
        return next(
            (was for was in same if all(abs(a - b) <= _JITTER for a, b in zip(was, box, strict=True))), box
        )
