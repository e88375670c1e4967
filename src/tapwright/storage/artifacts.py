"""Files that runs leave behind: the screenshots that were asked for, and the captures round each action."""

import os
from itertools import count
from pathlib import Path

from tapwright.core.errors import SetupError
from tapwright.core.home import private_folder
from tapwright.storage.locks import file_name


class Artifacts:
    def __init__(self, home: Path) -> None:
        self.root = home / "artifacts"

    def save_named(self, run_id: str, name: str, picture: bytes) -> Path:
        """A name that is used again gets a number, so a loop overwrites nothing."""
        stem = "".join(each if each.isalnum() or each in "-_" else "-" for each in name[:60]) or "screenshot"
        folder = self.root / file_name(run_id)
        paths = (folder / f"{stem}{f'-{n}' if n > 1 else ''}{_suffix(picture)}" for n in count(1))
        return _write(next(path for path in paths if not path.exists()), picture)

    def new_capture(self, run_id: str) -> str:
        """The key under which a capture can be saved later."""
        return f"{file_name(run_id)}/captures/{os.urandom(6).hex()}"

    def save_capture(self, key: str, picture: bytes) -> None:
        _write(self.root / (key + _suffix(picture)), picture)

    def capture(self, key: str | None) -> Path | None:
        paths = (self.root / (key + suffix) for suffix in (".png", ".jpg")) if key else ()
        return next((path for path in paths if path.exists()), None)


def _suffix(picture: bytes) -> str:
    return ".png" if picture.startswith(b"\x89PNG") else ".jpg"


def _write(path: Path, picture: bytes) -> Path:
    private_folder(path.parent)
    try:
        path.touch(0o600)
        path.write_bytes(picture)
    except OSError as error:
        raise SetupError(f"cannot write {path}: {error.strerror}", "Check that the disk has room.") from error
    return path
