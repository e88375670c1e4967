"""A versioned SQLite file, with one connection for each thread. A commit is on disk when it returns."""

import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tapwright.core.errors import SetupError
from tapwright.core.home import private_folder
from tapwright.storage.locks import exclusive

BUSY_SECONDS = 30


class Database:
    def __init__(self, path: Path, migrations: Sequence[str]) -> None:
        """`migrations[n]` is the script that takes a file from version n to n + 1."""
        self.path = path
        self._migrations = migrations
        self._local = threading.local()

    def execute(self, sql: str, *values: Any) -> list[sqlite3.Row]:
        try:
            return self._connection().execute(sql, values).fetchall()
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise
        except (sqlite3.DatabaseError, OSError) as error:
            raise SetupError(
                f"cannot use {self.path}: {error}",
                "Check that the disk has room and the file is yours. If it is damaged, restore a backup.",
            ) from error

    def one(self, sql: str, *values: Any) -> sqlite3.Row | None:
        return next(iter(self.execute(sql, *values)), None)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.execute("BEGIN IMMEDIATE")
        try:
            yield
            self.execute("COMMIT")
        finally:
            self._connection().rollback()

    def close(self) -> None:
        """Close this thread's connection."""
        if connection := vars(self._local).pop("connection", None):
            connection.close()

    def _connection(self) -> sqlite3.Connection:
        if not hasattr(self._local, "connection"):
            self._local.connection = self._connect()
        connection: sqlite3.Connection = self._local.connection
        return connection

    def _connect(self) -> sqlite3.Connection:
        private_folder(self.path.parent)
        if not self.path.exists():
            os.close(os.open(self.path, os.O_CREAT | os.O_WRONLY, 0o600))
        connection = sqlite3.connect(self.path, timeout=BUSY_SECONDS, isolation_level=None)
        connection.row_factory = sqlite3.Row
        if self._version(connection) < len(self._migrations):
            with exclusive(self.path.with_suffix(".lock"), wait=BUSY_SECONDS):
                connection.execute("PRAGMA journal_mode = WAL")
                for version in range(self._version(connection), len(self._migrations)):
                    script = self._migrations[version]
                    connection.executescript(f"BEGIN; {script}; PRAGMA user_version = {version + 1}; COMMIT")
        connection.execute("PRAGMA synchronous = FULL")
        return connection

    def _version(self, connection: sqlite3.Connection) -> int:
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > len(self._migrations):
            raise SetupError(f"{self.path} was written by a newer Tapwright", "Upgrade Tapwright to use it.")
        return version
