"""Screenshots: numbers for a model to point at, masks over secrets, and what was drawn between two."""

import io
import time
from collections.abc import Callable, Iterable

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

from tapwright.core.errors import DeviceError
from tapwright.core.scene import Bounds, Scene
from tapwright.perception.text import is_target

_MODEL_SIDE = 1024  # providers scale larger pictures down anyway
_COMPARED_WIDTH, _SPECKS = 200, 12  # pixels
_SAMPLES, _SAMPLE_GAP = 4, 0.13
_MARK = "#e6007e"


def marked(screenshot: bytes, scene: Scene) -> tuple[bytes, tuple[int, int]]:
    """A JPEG with each target boxed and numbered as in the scene's text, and its size."""
    image = _decode(screenshot)
    image.thumbnail((_MODEL_SIDE, _MODEL_SIDE))
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(12)
    for element in scene.elements:
        if is_target(element, scene):
            box = _scaled(element.bounds, scene.size, image)
            draw.rectangle(box, outline=_MARK)
            draw.rectangle(draw.textbbox(box[:2], f" {element.ref} ", font), fill=_MARK)
            draw.text(box[:2], f" {element.ref} ", "white", font)
    return _encode(image), image.size


def masked(screenshot: bytes, size: tuple[int, int], areas: Iterable[Bounds]) -> bytes:
    image = _decode(screenshot)
    draw = ImageDraw.Draw(image)
    for area in areas:
        draw.rectangle(_scaled(area, size, image), fill="#444")
    return _encode(image)


def cropped(screenshot: bytes, size: tuple[int, int], area: Bounds) -> Image.Image:
    image = _decode(screenshot)
    return image.crop(_scaled(area, size, image))


def redrawn(before: bytes, screenshot: Callable[[], bytes], scene: Scene, ignored: Iterable[Bounds]) -> bool:
    """Whether something was drawn since, apart from those places and what keeps changing by itself."""
    first = _decode(screenshot())
    changed = _difference(_decode(before), first)
    draw = ImageDraw.Draw(changed)
    status_bar = Bounds(0, 0, scene.size[0], 0 if scene.platform == "web" else scene.size[1] // 20)
    for area in (status_bar, *ignored):
        left, top, right, bottom = _scaled(area, scene.size, changed)
        draw.rectangle((left - 2, top - 2, right + 2, bottom + 2), fill=0)
    for _ in range(_SAMPLES):
        if changed.histogram()[255] < _SPECKS:
            return False
        time.sleep(_SAMPLE_GAP)
        changed.paste(0, mask=_difference(first, _decode(screenshot())).filter(ImageFilter.MaxFilter(15)))
    return changed.histogram()[255] >= _SPECKS


def _difference(one: Image.Image, other: Image.Image) -> Image.Image:
    """White where the two differ by more than compression would, at a size that makes this cheap."""
    size = _COMPARED_WIDTH, _COMPARED_WIDTH * one.height // one.width
    gap = ImageChops.difference(
        one.resize(size, Image.Resampling.BOX), other.resize(size, Image.Resampling.BOX)
    )
    return ImageChops.lighter(ImageChops.lighter(*gap.split()[:2]), gap.split()[2]).point(
        lambda level: 255 * (level > 24)
    )


def _scaled(bounds: Bounds, size: tuple[int, int], image: Image.Image) -> tuple[float, float, float, float]:
    across, down = image.width / size[0], image.height / size[1]
    return bounds.left * across, bounds.top * down, bounds.right * across, bounds.bottom * down


def _decode(screenshot: bytes) -> Image.Image:
    try:
        return Image.open(io.BytesIO(screenshot)).convert("RGB")
    except OSError as error:
        raise DeviceError("the device's screenshot is not a picture") from error


def _encode(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=80)
    return buffer.getvalue()
