"""The stock Django admin, with auth's users and groups and a ledger of entries."""

import json
import sqlite3
import sys
from collections.abc import Iterable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from testbeds.base import Testbed
from testbeds.servers import HOST, free_ports, server_process


class DjangoAdmin(Testbed):
    """`url` is the admin's index. The truth is `rows`, over `auth_user`, `auth_group` and `ledger_entry`.

    `users` counts the administrator; the others are user001, user002 and so on.
    `entries` are (name, whole amount) pairs, listed in this order at `url + "ledger/entry/"`.
    """

    url: str
    username = "admin"
    password = "correct-horse-battery"

    def __init__(self, users: int = 51, entries: Iterable[tuple[str, int]] = ()) -> None:
        self._users = users
        self._entries = list(entries)

    def rows(self, sql: str, *params: object) -> list[tuple[Any, ...]]:
        with closing(sqlite3.connect(f"{self._database.as_uri()}?mode=ro", uri=True)) as connection:
            return connection.execute(sql, params).fetchall()

    def forget_entries(self) -> None:
        with closing(sqlite3.connect(self._database)) as connection, connection:
            connection.execute("DELETE FROM ledger_entry")

    def _start(self, folder: Path, stack: ExitStack) -> None:
        [port] = free_ports(1)
        self._database = folder / "db.sqlite3"
        setup = {
            "address": [HOST, port],
            "database": str(self._database),
            "seed": {
                "username": self.username,
                "password": self.password,
                "users": self._users,
                "entries": self._entries,
            },
        }
        setup_file = folder / "setup.json"
        setup_file.write_text(json.dumps(setup))
        command = [sys.executable, "-m", "testbeds.ledger", str(setup_file)]
        checkout = Path(__file__).parents[1]
        stack.enter_context(server_process(command, ports=[port], cwd=checkout, log=folder / "django.log"))
        self.url = f"http://{HOST}:{port}/admin/"
