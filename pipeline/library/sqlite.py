"""Writes and reads the SQLite export."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import Any

from pipeline.errors import InputError, newer_format_error
from pipeline.game.columns import COLUMNS
from pipeline.library.entries import LIBRARY_FORMAT, RESULT_COLUMNS, LibraryMetadata, LibraryRow, hand_key
from pipeline.store.databases import APPLICATION_ID, database_uri
from pipeline.store.generated import CHECKSUM_PLACEHOLDER

_SQL_TYPES = {"bool": "INTEGER", "int64": "INTEGER", "float64": "REAL", "string": "TEXT"}
_COLUMN_DEFINITIONS = {
    column.name: f"{column.name} {_SQL_TYPES[column.type]}{'' if column.option else ' NOT NULL'}"
    for column in COLUMNS
}
_BASE_COLUMNS = [column.name for column in COLUMNS if column.first_format == 1]
"""Every library has these columns. A newer column comes last, and is present only if the run has it."""

_BASE_COLUMNS_SQL = ",\n    ".join(map(_COLUMN_DEFINITIONS.__getitem__, _BASE_COLUMNS))

SCHEMA = f"""
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
PRAGMA application_id = {APPLICATION_ID};
CREATE TABLE about (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL -- the row `checksum` has the form {CHECKSUM_PLACEHOLDER}
) WITHOUT ROWID;
CREATE TABLE answers (
    key TEXT NOT NULL,
    target INTEGER NOT NULL,
    n_cards INTEGER NOT NULL,
    {_BASE_COLUMNS_SQL},
    solution TEXT,
    solutions TEXT NOT NULL,
    PRIMARY KEY (key, target)
) WITHOUT ROWID;
"""
"""SQLite stores the SQL comment, so a library whose checksum row is deleted is not taken for a legacy one."""


def write_sqlite(path: Path, about: LibraryMetadata, rows: Iterable[LibraryRow]) -> None:
    try:
        with closing(sqlite3.connect(path)) as database:
            database.executescript(f"{SCHEMA}PRAGMA user_version = {about['format_version']};")
            metadata = [(name, json.dumps(value)) for name, value in about.items()]
            database.executemany("INSERT INTO about VALUES (?, ?)", metadata)
            first = next(rows := iter(rows))
            newer = [name for name in RESULT_COLUMNS if name in first and name not in _BASE_COLUMNS]
            for name in newer:
                database.execute(f"ALTER TABLE answers ADD {_COLUMN_DEFINITIONS[name]}")
            records = ((*_to_record(row), *map(row.get, newer)) for row in chain([first], rows))
            placeholders = "?," * len(_BASE_COLUMNS + newer)
            database.executemany(f"INSERT INTO answers VALUES (?,?,?,{placeholders}?,?)", records)
            database.commit()
    except sqlite3.OperationalError as error:  # such as a full disk
        raise OSError(str(error)) from error


def _to_record(row: LibraryRow) -> tuple[object, ...]:
    key, solutions = row["key"], row["solutions"]
    first = solutions[0] if solutions else None
    return key, row["target"], key.count(",") + 1, *map(row.get, _BASE_COLUMNS), first, json.dumps(solutions)


class SqliteFinder:
    """Looks up rows in an SQLite export, which it opens read-only."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            uri = database_uri(path.resolve(), "ro")
            self._database = sqlite3.connect(uri, uri=True, check_same_thread=False, cached_statements=0)
        except sqlite3.Error as error:
            raise InputError(f"cannot read {path}: {error}", "unreadable", "path") from None
        try:
            self.about = self._read_about()
            stored = {name for _, name, *_ in self._query("PRAGMA table_info(answers)")}
            self._result_columns = [name for name in RESULT_COLUMNS if name in stored]
        except InputError:
            self.close()
            raise

    def _read_about(self) -> LibraryMetadata:
        if self._query("PRAGMA application_id") != [(APPLICATION_ID,)]:
            message = f"{self._path} is a database, but not an answer library: make one with `export`"
            raise InputError(message, "unreadable", "path")
        if (version := self._query("PRAGMA user_version")[0][0]) > LIBRARY_FORMAT:
            raise newer_format_error(self._path, version, LIBRARY_FORMAT, "export it again")
        return {name: json.loads(value) for name, value in self._query("SELECT name, value FROM about")}

    def find(self, hand: Sequence[int], target: int) -> LibraryRow | None:
        columns = ", ".join(self._result_columns)
        query = f"SELECT {columns}, solutions FROM answers WHERE key = ? AND target = ?"
        for solvable, needs_fractions, *others, solutions in self._query(query, hand_key(hand), target):
            values = (bool(solvable), bool(needs_fractions), *others)
            return dict(zip(self._result_columns, values, strict=True), solutions=json.loads(solutions))
        return None

    def close(self) -> None:
        self._database.close()

    def _query(self, query: str, *values: object) -> list[Any]:
        try:
            return self._database.execute(query, values).fetchall()
        except sqlite3.Error as error:
            message = f"cannot read {self._path} ({error}): give a run folder, or a valid SQLite export"
            raise InputError(message, "unreadable", "path") from None
