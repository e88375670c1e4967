"""A saved dump as a Scene."""

from pathlib import Path

from tapwright.core.errors import DeviceError, InputError
from tapwright.core.scene import Scene
from tapwright.perception.uiautomator import UiautomatorProvider

MAX_BYTES = 20_000_000


def read_dump(path: Path) -> Scene:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
        if len(raw) > MAX_BYTES:
            raise InputError(f"{path} is larger than {MAX_BYTES:,} bytes", "Give the dump of one screen.")
        return UiautomatorProvider().perceive(raw)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}", "Check the path.") from None
    except DeviceError as error:
        raise InputError(
            f"{path}: {error.cause}", "Give a whole dump, as `uiautomator dump` saves it."
        ) from None
