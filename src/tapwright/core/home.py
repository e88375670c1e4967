"""Where state lives. It holds logins, messages and screenshots, so only its owner may read it."""

import os
from pathlib import Path

from tapwright.core.errors import SetupError


def find_home(home: str | os.PathLike[str] | None = None) -> Path:
    if chosen := home or os.environ.get("TAPWRIGHT_HOME"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_data_path

    return user_data_path("tapwright", appauthor=False)


def private_folder(path: Path) -> Path:
    """Make it, and any missing parent, for the owner alone."""
    try:
        if not path.parent.is_dir():
            private_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise SetupError(
            f"cannot make the folder {path}: {error.strerror}",
            "Set TAPWRIGHT_HOME to a folder that you can write to.",
        ) from error
    return path
