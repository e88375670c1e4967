"""Words from pixels, by rapidocr. Its models come inside its package, so nothing is downloaded."""

import os
from functools import cache
from importlib.util import find_spec
from typing import Any

from PIL import Image

from tapwright.core.scene import Bounds

MAX_SIDE = 1280


def available() -> bool:
    return all(map(find_spec, ("rapidocr", "onnxruntime")))


def words_in(image: Image.Image) -> list[tuple[str, Bounds]]:
    """Each run of text, with its box in the image's own pixels."""
    found = _engine()(image)
    return [
        (text.strip(), Bounds(*map(int, box.min(axis=0)), *map(int, box.max(axis=0))))
        for text, box in zip(found.txts or (), () if found.boxes is None else found.boxes, strict=True)
        if text.strip()
    ]


@cache
def _engine() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    settings = {"log_level": "error", "use_cls": False, "max_side_len": MAX_SIDE}
    return RapidOCR(
        params={f"Global.{name}": value for name, value in settings.items()} | {"Det.limit_type": "max"}
    )
