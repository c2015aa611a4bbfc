"""What must be known of an SQLite database to open it, or to put another file in its place."""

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
"""SQLite's own tables, such as the statistics of ANALYZE, are left out."""

MAGIC = b"SQLite format 3\0"
APPLICATION_ID_BYTES = slice(68, 72)
JOURNAL_ENDINGS = ("-journal", "-wal", "-shm")

LOCK_SECONDS = 1.0
"""How long to wait for another program to let go of a database."""


def database_uri(path: PurePath, mode: str) -> str:
    r"""SQLite's address for an absolute path. It refuses a host's name, so a server goes into the path.

    >>> from pathlib import PureWindowsPath
    >>> database_uri(PureWindowsPath(r"\\server\share\a.db"), "ro")
    'file:////server/share/a.db?mode=ro'
    >>> database_uri(PureWindowsPath(r"C:\my games\a.db"), "ro")
    'file:///C:/my%20games/a.db?mode=ro'
    """
    name = path.as_posix()
    return f"file://{'' if name.startswith('/') else '/'}{quote(os.fsencode(name), safe='/:')}?mode={mode}"


def is_database(path: Path) -> bool:
    return _header(path).startswith(MAGIC)


def is_library(path: Path) -> bool:
    """Whether a database was created as an answer library."""
    return int.from_bytes(_header(path)[APPLICATION_ID_BYTES]) == APPLICATION_ID


def library_content(path: Path) -> Iterator[bytes]:
    """A library's version, schema and rows, as text that does not depend on the version of SQLite."""
    tables = [f"SELECT * FROM {table}" for table in LIBRARY_TABLES]
    with closing(_connect_to_read(path)) as database:
        for query in ("PRAGMA user_version", f"SELECT sql {_SCHEMA_OBJECTS} ORDER BY name", *tables):
            cursor = database.execute(query)
            while rows := cursor.fetchmany(10_000):
                yield ascii(rows).encode()


def columns_by_object(path: Path) -> dict[str, set[str]]:
    """The name of each table, view, index and trigger in a database, with the names of its columns."""
    with closing(_connect_to_read(path)) as database:
        return {
            name: {column for (column,) in database.execute("SELECT name FROM pragma_table_info(?)", [name])}
            for (name,) in database.execute(f"SELECT name {_SCHEMA_OBJECTS}").fetchall()
        }


def foreign_content(path: Path) -> str | None:
    """If a file is a database that may hold more than an answer library, a few words on what it holds."""
    if not is_database(path):
        return None
    try:
        with closing(_connect_to_read(path)) as database:
            listed = database.execute("SELECT name FROM sqlite_master WHERE type IN ('table', 'view')")
            names = {name for (name,) in listed if not name.startswith("sqlite_")}
    except sqlite3.Error as error:
        is_damaged = not isinstance(error, sqlite3.OperationalError)
        return None if is_library(path) and is_damaged else f"tables that cannot be listed ({error})"
    foreign = sorted(names - set(LIBRARY_TABLES) if is_library(path) else names)
    return f"other tables ({', '.join(foreign[:5])}{', ...' * (len(foreign) > 5)})" if foreign else None


def retire_journals(path: Path, successor: Path) -> None:
    """Remove the journals beside a file that is about to be replaced, if either file is a database.

    SQLite finds a journal by its name, and would apply the old database's to the new one.
    """
    journals = [Path(f"{path}{ending}") for ending in JOURNAL_ENDINGS if os.path.lexists(f"{path}{ending}")]
    if not journals or not (is_database(path) or is_database(successor)):
        return
    if is_database(path):
        _recover(path)
    for journal in journals:
        journal.unlink(missing_ok=True)


def _recover(path: Path) -> None:
    """Have SQLite make a database whole without its journals, so that a crash from here on harms nothing."""
    try:
        with closing(_connect(path, "rw")) as database:
            database.execute("PRAGMA journal_mode = DELETE")
            database.execute("BEGIN IMMEDIATE")  # this fails if another program is writing
    except sqlite3.Error as error:  # a database that is too damaged to recover can still be replaced
        if error.sqlite_errorname.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            raise InputError(
                f"another program is using the database {path}: close it, or choose another name",
                "in_the_way",
                "to",
            ) from None


def _connect_to_read(path: Path) -> sqlite3.Connection:
    """A connection that may write cleans up after itself, but it would also move a log into the database."""
    return _connect(path, "ro" if os.path.lexists(f"{path}-wal") else "rw")


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    return sqlite3.connect(database_uri(path.absolute(), mode), LOCK_SECONDS, uri=True)


def _header(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(APPLICATION_ID_BYTES.stop)
    except OSError:
        return b""
