"""Writes a run as an answer library, a batch of rows at a time."""

import csv
import json
import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from tqdm import tqdm

from pipeline.errors import InputError, setting
from pipeline.library.comparing import difference
from pipeline.library.embedding import MAX_EMBEDDED_ROWS, declarations_text, write_js, write_lua
from pipeline.library.entries import FACTS, LIBRARY_FORMAT, About, Row
from pipeline.library.order import WITH_CODE, Export
from pipeline.library.selection import Selection
from pipeline.library.sqlite import write_sqlite
from pipeline.shell import command_line
from pipeline.store.files import make_folder
from pipeline.store.generated import (
    CHECKSUM_PLACEHOLDER,
    FileState,
    WriteResult,
    add_checksum,
    inspect_file,
    write_generated,
)
from pipeline.store.owned import checked_destination, refuse_to_replace
from pipeline.store.run_folder import RunFolder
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
    "json": write_json,
    "sqlite": write_sqlite,
    "csv": write_csv,
}


def checked_places(order: Export, overwrite: bool | None) -> tuple[Path, Path | None]:
    """The real paths of an export and of its declarations.

    With `overwrite`, even a database that has other tables may be replaced, or the user's own declarations.
    """
    path = checked_destination(order.to, overwrite=overwrite)
    declarations = order.declarations(path)
    if declarations and inspect_file(declarations).state is FileState.FOREIGN:  # the user did not name it
        fault = f"the TypeScript declarations would replace {declarations}, which no export wrote"
        refuse_to_replace(fault, "to", overwrite)
    return path, declarations


def export(
    run: RunFolder, order: Export, overwrite: bool | None = False, is_named: bool = True
) -> tuple[WriteResult, int]:
    """Write the selected rows. Return what happened to the file, and the number of rows.

    If the file `is_named` in a command, it is always replaced. Otherwise an edited or current one is kept.
    """
    selection, rows = Selection(run, order.only, order.difficulty), 0
    path, declarations = checked_places(order, overwrite)
    check_count(selection.n_candidates if selection.certain else min(selection.n_candidates, 1), order.format)
    make_folder(path.parent)

    def write(temporary: Path) -> None:
        nonlocal rows
        rows = _write(selection, order, temporary)

    command = partial(command_line, "export", run.path, **order.settings())
    result = write_generated(path, write, None if is_named else f"run: {command()}")
    if declarations:
        remedy = None if overwrite else f"run: {command(overwrite=True)}"
        write_generated(declarations, declarations_text(order), remedy)
    return result, rows


def stale_files(run: RunFolder, order: Export) -> list[str]:
    """A message about each file that differs from what the export would write."""
    messages = []
    with tempfile.TemporaryDirectory() as folder:
        _write(Selection(run, order.only, order.difficulty), order, fresh := Path(folder, "fresh"))
        if not order.to.exists():
            return [f"{order.to} is missing."]
        if inspect_file(order.to) != add_checksum(fresh):
            messages.append(f"{order.to} {difference(order.to, fresh, order.format)}")
        if declarations := order.declarations(order.to.resolve()):
            fresh.write_bytes(declarations_text(order).encode())
            if inspect_file(declarations) != add_checksum(fresh):
                messages.append(f"{declarations} is {'out of date' if declarations.exists() else 'missing'}.")
    return messages


def _write(selection: Selection, order: Export, path: Path) -> int:
    manifest, written = selection.run.manifest, 0
    about = {
        "format_version": min(manifest.spec.format_version, LIBRARY_FORMAT),
        "fingerprint": manifest.fingerprint,  # before `lang`, unlike in the files that have no checksum
        "lang": manifest.lang,
        "rules": manifest.spec.rules.written(),
        "coverage": selection.coverage(),
    }

    def rows() -> Iterator[Row]:
        nonlocal written
        with tqdm(total=selection.n_candidates, unit="row", disable=None, delay=1) as progress:
            for batch in selection.batches():
                if passed := selection.settle(batch):
                    written += len(passed)
                    check_count(written, order.format)
                    yield from _rows_of(passed)
                progress.update(len(batch))
        check_count(written, order.format)

    if order.format in WITH_CODE:
        (write_lua if order.format == "lua" else write_js)(path, about, rows(), order)
    else:
        WRITERS[order.format](path, about | {"checksum": CHECKSUM_PLACEHOLDER}, rows())
    return written


def check_count(rows: int, format: str) -> None:
    if not rows:
        raise InputError("no row of the run matches: loosen the filters", "no_match")
    if format in WITH_CODE and rows > MAX_EMBEDDED_ROWS:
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
