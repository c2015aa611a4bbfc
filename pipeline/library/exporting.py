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
from pipeline.game.puzzle import Puzzle
from pipeline.game.spec import Spec
from pipeline.library.diff import describe_difference
from pipeline.library.easiest import easiest_solutions
from pipeline.library.entries import LIBRARY_FORMAT, RESULT_COLUMNS, LibraryMetadata, LibraryRow
from pipeline.library.options import SCRIPT_FORMATS, ExportOptions
from pipeline.library.script_writers import MAX_EMBEDDED_ROWS, typescript_declarations, write_js, write_lua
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
from pipeline.store.paths import refuse_to_replace, resolve_destination
from pipeline.store.run_folder import RunFolder
from pipeline.tabular.cells import escape_solution, format_cell


def write_json(path: Path, about: LibraryMetadata, rows: Iterable[LibraryRow]) -> None:
    """Write one JSON object, with a line for each hand."""
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(json.dumps(about).removesuffix("}") + ', "hands": {')
        for index, (key, group) in enumerate(groupby(rows, itemgetter("key"))):
            entries = {row["target"]: _without_key_columns(row) for row in group}
            file.write(f'{"," if index else ""}\n"{key}":{json.dumps(entries, separators=(",", ":"))}')
        file.write("\n}}\n")


def write_csv(path: Path, about: LibraryMetadata, rows: Iterable[LibraryRow]) -> None:
    """Write a plain table. Its last column holds `about`, in the first row only."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        for index, row in enumerate(rows):
            cards = f"[{row['key'].replace(',', ', ')}]"
            cells = {"key": row["key"], "cards": cards, "target": row["target"]}
            cells |= _without_key_columns(row)
            solutions = [escape_solution(solution, row["target"]) for solution in cells.pop("solutions")]
            cells["solution"] = solutions[0] if solutions else None
            if about["coverage"]["solutions"] != 1:
                cells["solutions"] = "; ".join(map(format_cell, solutions))
            cells["about"] = None if index else about
            if not index:
                writer.writerow(cells)
            writer.writerow(map(format_cell, cells.values()))


def _without_key_columns(row: LibraryRow) -> LibraryRow:
    return {name: value for name, value in row.items() if name not in ("key", "target")}


WRITERS: dict[str, Callable[[Path, LibraryMetadata, Iterable[LibraryRow]], None]] = {
    "json": write_json,
    "sqlite": write_sqlite,
    "csv": write_csv,
}


def resolve_paths(options: ExportOptions, overwrite: bool | None) -> tuple[Path, Path | None]:
    """Return the real paths of an export and of its TypeScript declarations. Raise if either is unusable.

    `overwrite` allows replacing a database that has other tables, or declarations that the user wrote.
    """
    path = resolve_destination(options.to, overwrite=overwrite)
    declarations = options.declarations_path(path)
    if declarations and inspect_file(declarations).state is FileState.FOREIGN:  # the user did not name it
        problem = f"the TypeScript declarations would replace {declarations}, which no export wrote"
        refuse_to_replace(problem, "to", overwrite)
    return path, declarations


def export(
    run: RunFolder, options: ExportOptions, overwrite: bool | None = False, always_replace: bool = True
) -> tuple[WriteResult, int]:
    """Write the selected rows. Return what happened to the file, and the number of rows.

    `always_replace` is for a file named on the command line. Without it, an edited or current file is kept.
    """
    selection, rows = Selection(run, options.row_filter, options.difficulty), 0
    path, declarations = resolve_paths(options, overwrite)
    min_rows = selection.n_candidates if selection.all_candidates_pass else min(selection.n_candidates, 1)
    check_row_count(min_rows, options.format)
    make_folder(path.parent)

    def write(temporary: Path) -> None:
        nonlocal rows
        rows = _write_rows(selection, options, temporary)

    command = partial(command_line, "export", run.path, **options.to_flags())
    result = write_generated(path, write, None if always_replace else f"run: {command()}")
    if declarations:
        remedy = None if overwrite else f"run: {command(overwrite=True)}"
        write_generated(declarations, typescript_declarations(options), remedy)
    return result, rows


def find_stale_files(run: RunFolder, options: ExportOptions) -> list[str]:
    """Return a message for each file that differs from what the export would write."""
    messages = []
    with tempfile.TemporaryDirectory() as folder:
        fresh = Path(folder, "fresh")
        _write_rows(Selection(run, options.row_filter, options.difficulty), options, fresh)
        if not options.to.exists():
            return [f"{options.to} is missing."]
        if inspect_file(options.to) != add_checksum(fresh):
            messages.append(f"{options.to} {describe_difference(options.to, fresh, options.format)}")
        if declarations := options.declarations_path(options.to.resolve()):
            fresh.write_bytes(typescript_declarations(options).encode())
            if inspect_file(declarations) != add_checksum(fresh):
                messages.append(f"{declarations} is {'out of date' if declarations.exists() else 'missing'}.")
    return messages


def _write_rows(selection: Selection, options: ExportOptions, path: Path) -> int:
    manifest, written = selection.run.manifest, 0
    about = {
        "format_version": min(manifest.spec.format_version, LIBRARY_FORMAT),
        "fingerprint": manifest.fingerprint,  # before `lang`, so that `legacy_files` never matches this file
        "lang": manifest.lang,
        "rules": manifest.spec.rules.to_config(),
        "coverage": selection.coverage(),
    }

    def rows() -> Iterator[LibraryRow]:
        nonlocal written
        with tqdm(total=selection.n_candidates, unit="row", disable=None, delay=1) as progress:
            for batch in selection.batches():
                if passed := selection.complete_and_filter(batch):
                    written += len(passed)
                    check_row_count(written, options.format)
                    yield from _to_library_rows(passed, manifest.spec, options.easiest_first)
                progress.update(len(batch))
        check_row_count(written, options.format)

    if options.format in SCRIPT_FORMATS:
        (write_lua if options.format == "lua" else write_js)(path, about, rows(), options)
    else:
        WRITERS[options.format](path, about | {"checksum": CHECKSUM_PLACEHOLDER}, rows())
    return written


def check_row_count(rows: int, format: str) -> None:
    if not rows:
        raise InputError("no row of the run matches: loosen the filters", "no_match")
    if format in SCRIPT_FORMATS and rows > MAX_EMBEDDED_ROWS:
        limit = f"a library in Lua or JavaScript has a limit of {MAX_EMBEDDED_ROWS:,}"
        filters = f"{setting('targets')}, {setting('sizes')} or {setting('solvable', True)}"
        fix = f"choose fewer with {filters}, or use {setting('format', 'sqlite')}"
        raise InputError(f"at least {rows:,} rows match, and {limit}: {fix}", "past_limit", "format")


def _to_library_rows(table: pa.Table, spec: Spec, easiest_first: bool) -> list[LibraryRow]:
    columns = {"key": pc.replace_substring(table["hand"], " ", ","), "target": table["target"]}
    columns |= {name: table[name] for name in RESULT_COLUMNS if name in table.column_names}
    values = {name: column.to_pylist() for name, column in columns.items()}
    if "solutions" in table.column_names:
        values["solutions"] = table["solutions"].to_pylist()
    else:
        values["solutions"] = [[text] if text else [] for text in table["solution"].to_pylist()]
    if easiest_first:
        hands = map(tuple, table["cards"].to_pylist())
        puzzles = [Puzzle(*pair, spec.rules) for pair in zip(hands, values["target"], strict=True)]
        values["solutions"] = easiest_solutions(puzzles, values["solutions"], max(spec.columns.shown, 1))
    return [dict(zip(values, row, strict=True)) for row in zip(*values.values(), strict=True)]
