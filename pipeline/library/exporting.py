"""Writes a run as an answer library, a batch of rows at a time."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from tqdm import tqdm

from pipeline.errors import InputError, setting
from pipeline.library.embedding import (
    JS_ENDINGS,
    MAX_EMBEDDED_ROWS,
    checked_declarations,
    write_declarations,
    write_js,
    write_lua,
)
from pipeline.library.entries import FACTS, LIBRARY_FORMAT, About, Row
from pipeline.library.selection import Selection
from pipeline.library.sqlite import write_sqlite
from pipeline.store.files import make_folder, replacing
from pipeline.store.owned import checked_destination
from pipeline.tabular.cells import cell, solution_cell


def write_json(path: Path, about: About, rows: Iterable[Row]) -> None:
    """One object, with a line for each hand."""
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(json.dumps(about).removesuffix("}") + ', "hands": {')
        for count, (key, group) in enumerate(groupby(rows, itemgetter("key"))):
            entries = {row["target"]: _without_names(row) for row in group}
            file.write(f'{"," if count else ""}\n"{key}":{json.dumps(entries, separators=(",", ":"))}')
        file.write("\n}}\n")


def write_csv(path: Path, about: About, rows: Iterable[Row]) -> None:
    """A plain table. Its last column holds `about`, in the first row only."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        for count, row in enumerate(rows):
            cells = {
                "key": row["key"],
                "cards": f"[{row['key'].replace(',', ', ')}]",
                "target": row["target"],
            }
            cells |= _without_names(row)
            solutions = [solution_cell(solution, row["target"]) for solution in cells.pop("solutions")]
            cells["solution"] = solutions[0] if solutions else None
            if about["coverage"]["solutions"] != 1:
                cells["solutions"] = "; ".join(map(cell, solutions))
            cells["about"] = None if count else about
            if not count:
                writer.writerow(cells)
            writer.writerow(map(cell, cells.values()))


def _without_names(row: Row) -> Row:
    return {name: value for name, value in row.items() if name not in ("key", "target")}


WRITERS: dict[str, Callable[[Path, About, Iterable[Row]], None]] = {
    "lua": write_lua,
    "js": write_js,
    "json": write_json,
    "sqlite": write_sqlite,
    "csv": write_csv,
}
ENDINGS = {f".{format}": format for format in WRITERS} | {".sqlite3": "sqlite", ".db": "sqlite"}
ENDINGS |= dict.fromkeys(JS_ENDINGS, "js")


def export(selection: Selection, format: str, to: Path, overwrite: bool = False) -> int:
    """Write the selected rows, and return how many they are.

    With `overwrite`, even a database that has other tables is replaced, or the user's own declarations.
    """
    path, manifest = checked_destination(to, overwrite=overwrite), selection.run.manifest
    declarations = checked_declarations(path, overwrite) if format == "js" else None
    is_es_module = format == "js" and path.suffix.lower() == ".mjs"
    write = partial(write_js, is_es_module=True) if is_es_module else WRITERS[format]
    candidates = selection.count_candidates()
    _check_count(candidates if selection.certain else min(candidates, 1), format)
    about = {
        "format_version": min(manifest.spec.format_version, LIBRARY_FORMAT),
        "lang": manifest.lang,
        "rules": manifest.spec.rules.written(),
        "coverage": selection.coverage(),
    }
    written = 0

    def rows(advance: Callable[[int], object]) -> Iterator[Row]:
        nonlocal written
        for batch in selection.batches():
            if passed := selection.settle(batch):
                written += len(passed)
                _check_count(written, format)
                yield from _rows_of(passed)
            advance(len(batch))
        _check_count(written, format)

    make_folder(path.parent)
    with replacing(path) as temporary, tqdm(total=candidates, unit="row", disable=None, delay=1) as progress:
        write(temporary, about, rows(progress.update))
    if declarations:
        write_declarations(declarations, is_es_module)
    return written


def _check_count(rows: int, format: str) -> None:
    if not rows:
        raise InputError("no row of the run matches: loosen the filters", "no_match")
    if format in ("lua", "js") and rows > MAX_EMBEDDED_ROWS:
        raise InputError(
            f"at least {rows:,} rows match, "
            f"and a library in Lua or JavaScript has a limit of {MAX_EMBEDDED_ROWS:,}: "
            f"choose fewer with {setting('targets')}, {setting('sizes')} or {setting('solvable', True)}, "
            f"or use {setting('format', 'sqlite')}",
            "past_limit",
            "format",
        )


def _rows_of(table: pa.Table) -> list[Row]:
    columns = {"key": pc.replace_substring(table["hand"], " ", ","), "target": table["target"]}
    columns |= {name: table[name] for name in FACTS if name in table.column_names}
    values = {name: column.to_pylist() for name, column in columns.items()}
    if "solutions" in table.column_names:
        values["solutions"] = table["solutions"].to_pylist()
    else:
        values["solutions"] = [[text] if text else [] for text in table["solution"].to_pylist()]
    return [dict(zip(values, row, strict=True)) for row in zip(*values.values(), strict=True)]
