"""Drawing on screenshots: numbers for a model to point at, and masks over secrets."""

import io
from collections.abc import Iterable

from PIL import Image, ImageDraw, ImageFont

from tapwright.core.errors import DeviceError
from tapwright.core.scene import Bounds, Scene
from tapwright.perception.text import is_target

_MODEL_SIDE = 1024  # providers scale larger pictures down anyway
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
