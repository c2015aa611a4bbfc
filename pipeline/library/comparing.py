"""Reads an export back, to tell how its rows differ from those of a fresh one."""

import csv
import json
import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from itertools import zip_longest
from pathlib import Path

from pipeline.store.databases import database_uri
from pipeline.store.generated import FileState, inspect_file

Record = tuple[str, str]
"""A row's puzzle, such as "3,3,8,8 → 24", and the rest of it."""

EXAMPLES = 3

_EMBEDDED_ROW = re.compile(r'(?:^|\\n)([-\d,]+) (-?\d+) (\S+ [fw] (?:[^\\\n"\]]|\\u)+)')
"""It is on a line of its own, or else in a string of JavaScript, as version 0.1.0 wrote it."""


def difference(path: Path, fresh: Path, format: str) -> str:
    """The rest of a sentence about a file that is not the same as the fresh one."""
    changes = None
    if inspect_file(path).state is not FileState.FOREIGN:
        with suppress(OSError, ValueError, LookupError, TypeError, csv.Error, sqlite3.Error):
            changes = _changes(_READERS[format](path), _READERS[format](fresh))
    if changes is None:
        return f"cannot be read as an answer library in the format {format}."
    if not any(count for count, _ in changes.values()):
        return "is out of date. Its rows are right, but it was edited, or is from another job or version."
    counts = ", ".join(f"{count:,} {word}" for word, (count, _) in changes.items())
    examples = [f"  {word}: {text}" for word, (_, texts) in changes.items() for text in texts]
    return "\n".join([f"is out of date. Rows: {counts}.", *examples])


def _changes(old: Iterator[Record], new: Iterator[Record]) -> dict[str, tuple[int, list[str]]]:
    """The count and some examples of each kind. Both are in one order, so few rows wait for their twin."""
    went: dict[str, str] = {}
    came: dict[str, str] = {}
    n_changed, changed = 0, list[str]()
    for pair in zip_longest(old, new):
        for record, waiting in zip(pair, (went, came), strict=True):
            if record is None:
                continue
            puzzle, waiting[puzzle] = record
            if (
                puzzle in went
                and puzzle in came
                and (before := went.pop(puzzle)) != (now := came.pop(puzzle))
            ):
                n_changed += 1
                changed += [f"{puzzle}: was {before:.200}\n    and is {now:.200}"][: EXAMPLES - len(changed)]
    return {
        "came": (len(came), list(came)[:EXAMPLES]),
        "went": (len(went), list(went)[:EXAMPLES]),
        "changed": (n_changed, changed),
    }


def _lines(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        yield from file


def _query(path: Path, query: str) -> Iterator[dict[str, object]]:
    with closing(sqlite3.connect(database_uri(path.resolve(), "ro"), uri=True)) as database:
        database.row_factory = sqlite3.Row
        yield from map(dict, database.execute(query))


def _record(row: dict[str, object]) -> Record:
    puzzle = f"{row.pop('key')} → {row.pop('target')}"
    return puzzle, " ".join(f"{name}={value}" for name, value in row.items() if value is not None)


def _sqlite_rows(path: Path) -> Iterator[Record]:
    return map(_record, _query(path, "SELECT * FROM answers ORDER BY key, target"))


def _csv_rows(path: Path) -> Iterator[Record]:
    return (_record(row | {"cards": None, "about": None}) for row in csv.DictReader(_lines(path)))


def _json_rows(path: Path) -> Iterator[Record]:
    for line in _lines(path):
        if line.startswith('"'):
            [(key, rows)] = json.loads("{" + line.rstrip().removesuffix(",") + "}").items()
            yield from (_record({"key": key, "target": target, **row}) for target, row in rows.items())


def _embedded_rows(path: Path) -> Iterator[Record]:
    for line in _lines(path):
        yield from ((f"{key} → {target}", rest) for key, target, rest in _EMBEDDED_ROW.findall(line))


_READERS: dict[str, Callable[[Path], Iterator[Record]]] = {
    "lua": _embedded_rows,
    "js": _embedded_rows,
    "json": _json_rows,
    "sqlite": _sqlite_rows,
    "csv": _csv_rows,
}
