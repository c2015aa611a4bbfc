"""Exporting to a path that holds, or recently held, an SQLite database."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest

from pipeline import Library
from pipeline.store import databases
from tests.commands import ROOT, command, subprocess_command

FORMAT_1_FIXTURES = ROOT / "tests/fixtures/format-1"

CRASHING_WRITER = """
import os, sqlite3, sys
database = sqlite3.connect(sys.argv[1])
database.executescript(sys.argv[2])
os._exit(0)
"""


@pytest.fixture
def old_library(tmp_path, monkeypatch):
    """A library that the first release exported."""
    monkeypatch.setattr(databases, "LOCK_TIMEOUT_SECONDS", 0)
    return Path(shutil.copy(FORMAT_1_FIXTURES / "finished.sqlite", tmp_path / "live.sqlite"))


def execute(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def execute_and_crash(path, script):
    """Run SQL in a process that exits without closing the database, so its journal remains."""
    assert subprocess_command("-c", CRASHING_WRITER, path, script, module=None).status == 0


def contents(folder):
    """Return each file's bytes, except for the WAL index, which has no data and which readers rebuild."""
    return {file.name: file.read_bytes() for file in folder.iterdir() if not file.name.endswith("-shm")}


def assert_valid_export_and_no_other_files(path):
    assert list(path.parent.iterdir()) == [path]
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert database.execute("SELECT count(*), sum(solvable) FROM answers").fetchall() == [(1820, 1362)]


@pytest.mark.parametrize("deleted", [False, True], ids=["kept", "deleted"])
@pytest.mark.parametrize(
    ("script", "journal"),
    [
        ("PRAGMA journal_mode = WAL; DELETE FROM answers", "-wal"),
        ("PRAGMA cache_size = 1; BEGIN; UPDATE answers SET solution = zeroblob(9000)", "-journal"),
        ("PRAGMA journal_mode = PERSIST; DELETE FROM answers", "-journal"),
    ],
    ids=["log", "rollback", "persistent"],
)
def test_no_stale_journal_is_left_beside_a_new_database(classic, old_library, script, journal, deleted):
    execute_and_crash(old_library, script)
    assert Path(f"{old_library}{journal}").stat().st_size
    if deleted:
        old_library.unlink()
    assert command("export", classic, "--to", old_library).status == 0
    assert_valid_export_and_no_other_files(old_library)


@pytest.mark.parametrize(
    "script", ["PRAGMA journal_mode = WAL; DELETE FROM answers", "BEGIN; DELETE FROM answers"]
)
def test_a_database_that_is_being_written_is_refused(classic, old_library, script):
    with closing(sqlite3.connect(old_library)) as other:
        other.executescript(script)
        result = command("export", classic, "--to", old_library, "--overwrite")
        assert result.status == 2 and "another program is using" in result.err
        other.commit()
    with Library.open(old_library) as library:
        assert library.coverage["sizes"] == "3-4" and library.lookup("3 3 8 8") is None


def test_a_library_that_is_open_for_reading_is_replaced(classic, old_library):
    with Library.open(old_library):
        assert command("export", classic, "--to", old_library).status == 0
    assert_valid_export_and_no_other_files(old_library)


@pytest.mark.parametrize(
    ("write", "script", "name"),
    [
        (execute, "CREATE TABLE scores (points)", "scores"),
        (execute, "CREATE VIEW easy AS SELECT * FROM answers", "easy"),
        (execute, "PRAGMA application_id = 0; DROP TABLE about", "answers"),
        (execute, "PRAGMA journal_mode = WAL; CREATE TABLE scores (points)", "scores"),
        (execute_and_crash, "PRAGMA journal_mode = WAL; CREATE TABLE scores (points)", "scores"),
    ],
)
def test_a_users_tables_are_lost_only_on_request(classic, old_library, write, script, name):
    write(old_library, script)
    before = contents(old_library.parent)
    for format in ("sqlite", "json"):
        result = command("export", classic, "--to", old_library, "--format", format)
        assert result.status == 2 and f"other tables ({name})" in result.err and "--overwrite" in result.err
    assert contents(old_library.parent) == before
    assert command("export", classic, "--to", old_library, "--overwrite").status == 0
    assert_valid_export_and_no_other_files(old_library)


def test_a_command_without_an_overwrite_flag_refuses_and_does_not_suggest_it(classic, tmp_path):
    execute(path := tmp_path / "a.csv", "CREATE TABLE scores (points)")
    result = command("deal", classic, "--to", path)
    assert result.status == 2 and "other tables (scores)" in result.err and "--overwrite" not in result.err


def test_an_index_and_statistics_do_not_prevent_replacing_a_library(classic, old_library):
    execute(old_library, "CREATE INDEX by_level ON answers (level); ANALYZE")
    assert command("export", classic, "--to", old_library).status == 0


@pytest.mark.parametrize(("script", "status"), [("", 0), ("PRAGMA application_id = 0", 2)])
def test_a_damaged_database_is_replaced_only_if_it_was_a_library(classic, old_library, script, status):
    execute(old_library, script)
    old_library.write_bytes(old_library.read_bytes()[:200])
    assert command("export", classic, "--to", old_library).status == status


def test_a_file_that_only_has_a_journals_name_is_kept(classic, tmp_path):
    (users_file := tmp_path / "a.csv-journal").write_text("mine")
    assert command("export", classic, "--to", tmp_path / "a.csv").status == 0
    assert users_file.read_text() == "mine"


def test_sqlite_accepts_the_uri_of_a_windows_network_path(old_library):
    """On POSIX, //tmp/folder is /tmp/folder, so SQLite can open what looks like a network path."""
    network_path = PureWindowsPath(f"/{old_library}")
    with pytest.raises(sqlite3.OperationalError, match="authority"):
        sqlite3.connect(network_path.as_uri(), uri=True)
    with closing(sqlite3.connect(databases.database_uri(network_path, "ro"), uri=True)) as database:
        assert database.execute("SELECT count(*) FROM answers").fetchall() == [(26,)]


def test_a_name_with_special_uri_characters_opens(old_library):
    with Library.open(old_library.rename(old_library.with_name("二十四 50%25 #1?mode=x.db"))) as library:
        assert library.lookup("3 3 8 8").solvable
