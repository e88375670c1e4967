"""The programs and downloads that testbeds need."""

import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from testbeds import Unavailable

CACHE = user_cache_path("tapwright") / "testbeds"


def program(name: str, remedy: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise Unavailable(f"{name} was not found. {remedy}")
    return path


def cached(name: str, download: Callable[[Path], Path]) -> Path:
    """Return the cache's folder `name`. If missing, `download(scratch)` supplies the folder to keep."""
    CACHE.mkdir(parents=True, exist_ok=True)
    folder = CACHE / name
    with FileLock(CACHE / f"{name}.lock"):
        if not folder.exists():
            # The rename is atomic, so an interrupted download never passes for a whole one.
            with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
                download(Path(scratch)).rename(folder)
    return folder


def fetch(*command: str, cwd: Path) -> None:
    """Run a package manager's download command."""
    done = subprocess.run(command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode != 0:
        raise Unavailable(
            f"`{' '.join(command)}` failed. Check the network and run again.\n{done.stderr.strip()}"
        )
