"""Locks between threads and processes, which the system frees when their holder dies."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from tapwright.core.errors import SetupError
from tapwright.core.home import private_folder


class Busy(SetupError):
    code = "busy"


@contextmanager
def exclusive(path: Path, *, wait: float = 0, what: str = "") -> Iterator[None]:
    """SQLite's own file lock: it works on every platform, and costs no import at start-up."""
    private_folder(path.parent)
    with closing(sqlite3.connect(path, timeout=wait, isolation_level=None, check_same_thread=False)) as lock:
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            raise Busy(
                f"{what or path} is in use by another process", "Wait for it, or cancel its run."
            ) from error
        yield


def file_name(name: str) -> str:
    """A safe and distinct file name for any text."""
    if name.isascii() and name.replace("-", "").isalnum() and name == name.lower() and len(name) <= 60:
        return name
    readable = "".join(each if each.isalnum() else "-" for each in name[:40])
    return f"{readable}_{hashlib.sha256(name.encode()).hexdigest()[:10]}"
