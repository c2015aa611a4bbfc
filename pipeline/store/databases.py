"""Helpers to open, inspect and safely replace an SQLite database."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path, PurePath
from urllib.parse import quote

from pipeline.errors import InputError

APPLICATION_ID = int.from_bytes(b"cs24")
"""The number in a database's header that marks it as an answer library."""

LIBRARY_TABLES = ("about", "answers")

_SCHEMA_OBJECTS = "FROM sqlite_master WHERE name NOT GLOB 'sqlite_*'"
"""Excludes SQLite's internal tables, such as the statistics that ANALYZE creates."""

MAGIC = b"SQLite format 3\0"
APPLICATION_ID_BYTES = slice(68, 72)
JOURNAL_SUFFIXES = ("-journal", "-wal", "-shm")

LOCK_TIMEOUT_SECONDS = 1.0
"""How long to wait for another program to unlock a database."""


def database_uri(path: PurePath, mode: str) -> str:
    r"""Return the SQLite URI for an absolute path.

    SQLite rejects a host in a URI, so the server of a Windows network path goes in the path part.

    >>> from pathlib import PureWindowsPath
    >>> database_uri(PureWindowsPath(r"\\server\share\a.db"), "ro")
    'file:////server/share/a.db?mode=ro'
    >>> database_uri(PureWindowsPath(r"C:\my games\a.db"), "ro")
    'file:///C:/my%20games/a.db?mode=ro'
    """
    name = path.as_posix()
    return f"file://{'' if name.startswith('/') else '/'}{quote(os.fsencode(name), safe='/:')}?mode={mode}"


def is_database(path: Path) -> bool:
    return _read_header(path).startswith(MAGIC)


def is_library(path: Path) -> bool:
    """Return whether a database was created as an answer library."""
    return int.from_bytes(_read_header(path)[APPLICATION_ID_BYTES]) == APPLICATION_ID


def dump_library(path: Path) -> Iterator[bytes]:
    """Yield a library's version, schema and rows, as text that does not depend on the SQLite version."""
    tables = [f"SELECT * FROM {table}" for table in LIBRARY_TABLES]
    with closing(_connect_for_reading(path)) as database:
        for query in ("PRAGMA user_version", f"SELECT sql {_SCHEMA_OBJECTS} ORDER BY name", *tables):
            cursor = database.execute(query)
            while rows := cursor.fetchmany(10_000):
                yield ascii(rows).encode()


def columns_by_object(path: Path) -> dict[str, set[str]]:
    """Map the name of each table, view, index and trigger in a database to its column names."""
    with closing(_connect_for_reading(path)) as database:
        return {
            name: {column for (column,) in database.execute("SELECT name FROM pragma_table_info(?)", [name])}
            for (name,) in database.execute(f"SELECT name {_SCHEMA_OBJECTS}").fetchall()
        }


def describe_foreign_content(path: Path) -> str | None:
    """Describe what a database may hold besides an answer library. Return None for any other file."""
    if not is_database(path):
        return None
    try:
        with closing(_connect_for_reading(path)) as database:
            cursor = database.execute("SELECT name FROM sqlite_master WHERE type IN ('table', 'view')")
            names = {name for (name,) in cursor if not name.startswith("sqlite_")}
    except sqlite3.Error as error:
        is_damaged = not isinstance(error, sqlite3.OperationalError)
        return None if is_library(path) and is_damaged else f"tables that cannot be listed ({error})"
    foreign = sorted(names - set(LIBRARY_TABLES) if is_library(path) else names)
    shown = [*foreign[:5], "..."] if len(foreign) > 5 else foreign
    return f"other tables ({', '.join(shown)})" if foreign else None


def remove_journals(path: Path, replacement: Path) -> None:
    """Remove the journals beside a file that is about to be replaced, if either file is a database.

    SQLite finds a journal by its name, and would apply the old database's journal to the new one.
    """
    journals = [Path(f"{path}{suffix}") for suffix in JOURNAL_SUFFIXES if os.path.lexists(f"{path}{suffix}")]
    if not journals or not (is_database(path) or is_database(replacement)):
        return
    if is_database(path):
        _recover(path)
    for journal in journals:
        journal.unlink(missing_ok=True)


def _recover(path: Path) -> None:
    """Have SQLite apply or roll back the journals, so that a crash after their removal loses nothing."""
    try:
        with closing(_connect(path, "rw")) as database:
            database.execute("PRAGMA journal_mode = DELETE")
            database.execute("BEGIN IMMEDIATE")  # this fails if another program is writing
    except sqlite3.Error as error:  # a database that is too damaged to recover can still be replaced
        if error.sqlite_errorname.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            message = f"another program is using the database {path}: close it, or choose another name"
            raise InputError(message, "in_the_way", "to") from None


def _connect_for_reading(path: Path) -> sqlite3.Connection:
    """Connect in read-write mode, which cleans up its journal files on closing, unless there is a WAL file.

    A read-write connection would checkpoint the WAL file, and so modify the database.
    """
    return _connect(path, "ro" if os.path.lexists(f"{path}-wal") else "rw")


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    return sqlite3.connect(database_uri(path.absolute(), mode), LOCK_TIMEOUT_SECONDS, uri=True)


def _read_header(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(APPLICATION_ID_BYTES.stop)
    except OSError:
        return b""
