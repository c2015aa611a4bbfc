"""Writes and reads the SQLite export."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import Any

from pipeline.errors import InputError
from pipeline.game.columns import COLUMNS
from pipeline.library.entries import FACTS, LIBRARY_FORMAT, About, Row, hand_key
from pipeline.store.databases import APPLICATION_ID, database_uri
from pipeline.store.generated import CHECKSUM_PLACEHOLDER

_SQL_TYPES = {"bool": "INTEGER", "int64": "INTEGER", "float64": "REAL", "string": "TEXT"}
_DECLARED = {
    each.name: f"{each.name} {_SQL_TYPES[each.type]}{'' if each.option else ' NOT NULL'}" for each in COLUMNS
}
_ALWAYS = [each.name for each in COLUMNS if each.first_format == 1]
"""Every library has these columns. A newer one is there only if the run has it, and comes last."""

_FACT_COLUMNS = ",\n    ".join(map(_DECLARED.__getitem__, _ALWAYS))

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
    {_FACT_COLUMNS},
    solution TEXT,
    solutions TEXT NOT NULL,
    PRIMARY KEY (key, target)
) WITHOUT ROWID;
"""
"""SQLite stores the comment, so a library whose checksum is deleted does not pass for an older one."""


def write_sqlite(path: Path, about: About, rows: Iterable[Row]) -> None:
    try:
        with closing(sqlite3.connect(path)) as database:
            database.executescript(f"{SCHEMA}PRAGMA user_version = {about['format_version']};")
            facts = [(name, json.dumps(value)) for name, value in about.items()]
            database.executemany("INSERT INTO about VALUES (?, ?)", facts)
            first = next(rows := iter(rows))
            newer = [name for name in FACTS if name in first and name not in _ALWAYS]
            for name in newer:
                database.execute(f"ALTER TABLE answers ADD {_DECLARED[name]}")
            records = ((*_record(row), *map(row.get, newer)) for row in chain([first], rows))
            database.executemany(
                f"INSERT INTO answers VALUES (?,?,?,{'?,' * len(_ALWAYS + newer)}?,?)", records
            )
            database.commit()
    except sqlite3.OperationalError as error:  # such as a full disk
        raise OSError(str(error)) from error


def _record(row: Row) -> tuple[object, ...]:
    key, solutions = row["key"], row["solutions"]
    first = solutions[0] if solutions else None
    return key, row["target"], key.count(",") + 1, *map(row.get, _ALWAYS), first, json.dumps(solutions)


class SqliteFinder:
    """An export, open for reading."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            address = database_uri(path.resolve(), "ro")
            self._database = sqlite3.connect(address, uri=True, check_same_thread=False, cached_statements=0)
        except sqlite3.Error as error:
            raise InputError(f"cannot read {path}: {error}", "unreadable", "path") from None
        try:
            self.about = self._read_about()
            stored = {name for _, name, *_ in self._ask("PRAGMA table_info(answers)")}
            self._facts = [name for name in FACTS if name in stored]  # an older export lacks newer columns
        except InputError:
            self.close()
            raise

    def _read_about(self) -> About:
        if self._ask("PRAGMA application_id") != [(APPLICATION_ID,)]:
            raise InputError(
                f"{self._path} is a database, but not an answer library: make one with `export`",
                "unreadable",
                "path",
            )
        if (version := self._ask("PRAGMA user_version")[0][0]) > LIBRARY_FORMAT:
            raise InputError(
                f"{self._path} has format version {version}, which is newer than this program reads "
                f"({LIBRARY_FORMAT}): upgrade census24, or export it again",
                "newer_format",
                "path",
            )
        return {name: json.loads(value) for name, value in self._ask("SELECT name, value FROM about")}

    def find(self, hand: Sequence[int], target: int) -> Row | None:
        query = f"SELECT {', '.join(self._facts)}, solutions FROM answers WHERE key = ? AND target = ?"
        for solvable, needs_fractions, *facts, solutions in self._ask(query, hand_key(hand), target):
            values = (bool(solvable), bool(needs_fractions), *facts)
            return dict(zip(self._facts, values, strict=True), solutions=json.loads(solutions))
        return None

    def close(self) -> None:
        self._database.close()

    def _ask(self, query: str, *values: object) -> list[Any]:
        try:
            return self._database.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise InputError(
                f"cannot read {self._path} ({error}): give a run folder, or a sound SQLite export",
                "unreadable",
                "path",
            ) from None
