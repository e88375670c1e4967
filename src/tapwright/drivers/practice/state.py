"""All that the phone knows, and the file that keeps it for every process."""

import json
import sqlite3
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tapwright.core.errors import DeviceError

Json = dict[str, Any]
Call = list[Any]  # a package, a method of its app, then arguments: plain data, so that it can wait on disk

LAUNCHER = "dev.tapwright.launcher"


@dataclass
class State:
    revision: int = 0
    front: str = LAUNCHER
    dialog: Json | None = None
    pages: dict[str, list[Json]] = field(default_factory=dict)  # each app's back stack, until it stops
    data: dict[str, Json] = field(default_factory=dict)  # each app's storage, until it is cleared
    due: list[tuple[float, Call]] = field(default_factory=list)  # by wall time, earliest first
    faults: list[Json] = field(default_factory=list)
    quirks: dict[str, Json] = field(default_factory=dict)  # what faults have done to each app's looks
    requests: list[Json] = field(default_factory=list)  # the latest few
    # The apps' servers, which clearing an app does not reach.
    sent: list[tuple[str, str]] = field(default_factory=list)
    orders: list[Json] = field(default_factory=list)
    products: list[tuple[str, float]] | None = None


class StateFile:
    """One JSON document in SQLite, which lends it atomic writes, a lock and notice of others' changes."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.RLock()
        self._state = State()
        self._version: int | None = None
        with self._guard():
            self._db = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
            weakref.finalize(self, self._db.close)
            self._db.execute("PRAGMA synchronous = OFF")  # it must outlive a process, not a power cut
            self._db.execute("CREATE TABLE IF NOT EXISTS phone (id INTEGER PRIMARY KEY, state TEXT)")

    @contextmanager
    def read(self) -> Iterator[State]:
        with self._guard():
            (version,) = self._db.execute("PRAGMA data_version").fetchone()
            if version != self._version:
                row = self._db.execute("SELECT state FROM phone").fetchone()
                self._state, self._version = State(**json.loads(row[0])) if row else State(), version
            yield self._state

    @contextmanager
    def change(self) -> Iterator[State]:
        with self._guard(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            with self.read() as state:
                version, self._version = self._version, None  # a change that fails halfway is read anew
                yield state
                state.revision += 1
                self._db.execute("REPLACE INTO phone VALUES (1, ?)", [json.dumps(vars(state))])
                self._db.commit()
                self._version = version

    @contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except sqlite3.Error as error:
            raise DeviceError(
                f"cannot use the practice phone's state: {error}", f"Delete {self._path} for a new phone."
            ) from error
