"""Reads an export back, and describes how its rows differ from those of a fresh export."""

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

KeyedRow = tuple[str, str]
"""A row's puzzle, such as "3,3,8,8 → 24", and its other fields as text."""

MAX_EXAMPLES = 3

_EMBEDDED_ROW = re.compile(r'(?:^|\\n)([-\d,]+) (-?\d+) (\S+ [fw] (?:[^\\\n"\]]|\\u)+)')
"""Matches a row on its own line or, as version 0.1.0 wrote it, inside a JavaScript string."""


def describe_difference(path: Path, fresh: Path, format: str) -> str:
    """Describe how a file differs from a fresh export. The caller puts the file's name before the text."""
    changes = None
    if inspect_file(path).state is not FileState.FOREIGN:
        with suppress(OSError, ValueError, LookupError, TypeError, csv.Error, sqlite3.Error):
            changes = _diff_rows(_READERS[format](path), _READERS[format](fresh))
    if changes is None:
        return f"cannot be read as an answer library in the format {format}."
    if not any(count for count, _ in changes.values()):
        return "is out of date. Its rows are right, but it was edited, or is from another job or version."
    counts = ", ".join(f"{count:,} {kind}" for kind, (count, _) in changes.items())
    examples = [f"  {kind}: {text}" for kind, (_, texts) in changes.items() for text in texts]
    return "\n".join([f"is out of date. Rows: {counts}.", *examples])


def _diff_rows(old: Iterator[KeyedRow], new: Iterator[KeyedRow]) -> dict[str, tuple[int, list[str]]]:
    """Count the added, removed and changed rows, and collect a few examples of each.

    Both inputs are in the same order, so few unmatched rows are held in memory at a time.
    """
    removed: dict[str, str] = {}
    added: dict[str, str] = {}
    n_changed, changed = 0, list[str]()
    for pair in zip_longest(old, new):
        for record, unmatched in zip(pair, (removed, added), strict=True):
            if record is None:
                continue
            puzzle, fields = record
            unmatched[puzzle] = fields
            if puzzle in removed and puzzle in added:
                before, now = removed.pop(puzzle), added.pop(puzzle)
                if before != now:
                    n_changed += 1
                    if len(changed) < MAX_EXAMPLES:
                        changed.append(f"{puzzle}: was {before:.200}\n    and is {now:.200}")
    return {
        "added": (len(added), list(added)[:MAX_EXAMPLES]),
        "removed": (len(removed), list(removed)[:MAX_EXAMPLES]),
        "changed": (n_changed, changed),
    }


def _read_lines(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        yield from file


def _query(path: Path, query: str) -> Iterator[dict[str, object]]:
    with closing(sqlite3.connect(database_uri(path.resolve(), "ro"), uri=True)) as database:
        database.row_factory = sqlite3.Row
        yield from map(dict, database.execute(query))


def _keyed_row(row: dict[str, object]) -> KeyedRow:
    puzzle = f"{row.pop('key')} → {row.pop('target')}"
    return puzzle, " ".join(f"{name}={value}" for name, value in row.items() if value is not None)


def _sqlite_rows(path: Path) -> Iterator[KeyedRow]:
    return map(_keyed_row, _query(path, "SELECT * FROM answers ORDER BY key, target"))


def _csv_rows(path: Path) -> Iterator[KeyedRow]:
    return (_keyed_row(row | {"cards": None, "about": None}) for row in csv.DictReader(_read_lines(path)))


def _json_rows(path: Path) -> Iterator[KeyedRow]:
    for line in _read_lines(path):
        if line.startswith('"'):
            [(key, rows)] = json.loads("{" + line.rstrip().removesuffix(",") + "}").items()
            yield from (_keyed_row({"key": key, "target": target, **row}) for target, row in rows.items())


def _embedded_rows(path: Path) -> Iterator[KeyedRow]:
    for line in _read_lines(path):
        yield from ((f"{key} → {target}", rest) for key, target, rest in _EMBEDDED_ROW.findall(line))


_READERS: dict[str, Callable[[Path], Iterator[KeyedRow]]] = {
    "lua": _embedded_rows,
    "js": _embedded_rows,
    "json": _json_rows,
    "sqlite": _sqlite_rows,
    "csv": _csv_rows,
}
