"""What is stored is versioned, private, and refused untouched when it cannot be understood."""

import sqlite3
import stat
from contextlib import closing

import pytest

import tapwright
from tapwright.storage.database import Database
from tests.flows import open_chat, steps

FIRST, SECOND = "CREATE TABLE notes (text)", "ALTER TABLE notes ADD COLUMN seen DEFAULT 0"


def test_an_older_file_is_migrated_with_its_rows(tmp_path):
    Database(tmp_path / "x.sqlite3", [FIRST]).execute("INSERT INTO notes VALUES ('kept')")
    rows = Database(tmp_path / "x.sqlite3", [FIRST, SECOND]).execute("SELECT * FROM notes")
    assert list(map(tuple, rows)) == [("kept", 0)]


def test_a_commit_is_durable(tmp_path):
    database = Database(tmp_path / "x.sqlite3", [FIRST])
    assert database.one("PRAGMA journal_mode")[0] == "wal"
    assert database.one("PRAGMA synchronous")[0] == 2


@pytest.mark.parametrize("state", ["newer", "damaged"])
def test_a_file_that_cannot_be_understood_is_refused_untouched(home, state):
    path = home / "workflows" / "workflows.sqlite3"
    path.parent.mkdir()
    if state == "damaged":
        path.write_bytes(b"not a database" * 100)
    else:
        with closing(sqlite3.connect(path)) as newer:
            newer.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    with pytest.raises(tapwright.SetupError, match=state):
        tapwright.Workspace().runs()
    assert path.read_bytes() == before


def test_nobody_else_can_read_what_a_run_leaves(tmp_path):
    home = tmp_path / "new" / "home"
    with tapwright.connect("practice", home=home) as phone:
        phone.run(steps(open_chat(), {"screenshot": "chat"}))
    folders = [home, *(path for path in home.rglob("*") if path.is_dir())]
    assert {stat.S_IMODE(path.stat().st_mode) for path in folders} == {0o700}
