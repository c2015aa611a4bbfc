"""Reads and writes tables, dispatching on the file format."""

import logging
import shutil
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from pipeline.errors import InputError, quoted, setting
from pipeline.store.files import atomic_replace, make_folder
from pipeline.tabular.csv_files import read_csv, write_csv
from pipeline.tabular.json_files import read_json, write_json
from pipeline.tabular.parquet_files import read_parquet, write_parquet
from pipeline.tabular.table import SEPARATORS, StreamingTable, TableBatch, TableFile, normalize_name

log = logging.getLogger(__name__)

JSON_FORMATS = ("json", "jsonl")

Reader = Callable[[TableFile, str], StreamingTable]
Writer = Callable[[StreamingTable, Path, str], None]


def _reader_and_writer(format: str) -> tuple[Reader, Writer]:
    if format == "xlsx":
        from pipeline.tabular.xlsx_files import read_xlsx, write_xlsx  # its libraries are slow to import

        return read_xlsx, write_xlsx
    if format == "parquet":
        return read_parquet, write_parquet
    return (read_csv, write_csv) if format in SEPARATORS else (read_json, write_json)


@contextmanager
def open_table(source: TableFile, format: str) -> Iterator[StreamingTable]:
    """Open a table file. Its rows can be read until the `with` block exits."""
    if source.sheet is not None and format != "xlsx":
        raise InputError(f"only a workbook has sheets: leave out {setting('sheet')}", "conflict", "sheet")
    if source.records is not None and format not in JSON_FORMATS:
        message = f"{setting('records')} applies only to a JSON file: leave it out"
        raise InputError(message, "conflict", "records")
    read, _ = _reader_and_writer(format)
    with ExitStack() as stack:
        with _translate_os_errors(source.path):
            if source.path.is_fifo():  # tables are read several times, but a pipe only once
                copy = Path(stack.enter_context(tempfile.TemporaryDirectory()), source.path.name)
                with source.path.open("rb") as pipe, copy.open("wb") as file:
                    shutil.copyfileobj(pipe, file)
                source = replace(source, path=copy)
            table = read(source, format)

        def batches() -> Iterator[TableBatch]:
            remaining = table.length
            with _translate_os_errors(source.path):
                for batch in table.batches():
                    remaining -= len(batch)
                    yield batch
            if remaining:
                raise InputError(f"{source.path} changed while it was read: try again", "unreadable", "file")

        yield replace(table, batches=batches, has_header=source.header)


@contextmanager
def _translate_os_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}", "unreadable", "file") from None


def with_unique_names(table: StreamingTable, format: str) -> StreamingTable:
    """Return the table with unique column names, if the output format needs them.

    Unnamed columns are named by their position. Any other name that repeats raises InputError.
    """
    repeated = {name: count for name, count in Counter(table.names).items() if count > 1}
    if not repeated or format not in (*JSON_FORMATS, "parquet"):
        return table
    if name := next(filter(str.strip, repeated), None):
        message = f"{repeated[name]} columns are named {quoted(name)}: rename them, or write CSV, TSV or xlsx"
        raise InputError(message, "ambiguous", "file")
    names, taken = table.names.copy(), set(map(normalize_name, table.names))
    for index, name in enumerate(table.names):
        if not name.strip():
            names[index] = f"column_{index + 1}"
            while normalize_name(names[index]) in taken:
                names[index] = f"unnamed_{names[index]}"
            log.info("Column %d has no name, so it is written as %s.", index + 1, names[index])
    schema = None if table.schema is None else table.schema.empty_table().rename_columns(names).schema
    return replace(table, names=names, schema=schema)


def write_table(table: StreamingTable, path: Path, format: str) -> None:
    _, write = _reader_and_writer(format)
    make_folder(path.parent)
    with atomic_replace(path) as temporary:
        write(table, temporary, format)
