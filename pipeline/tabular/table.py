"""A format-independent table that is read in batches of rows, and helpers for opening its file."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, TextIO, TypeAlias, TypeVar

import pyarrow as pa

from pipeline.errors import InputError, quoted, setting
from pipeline.tabular.cells import json_text, json_texts, python_values

EXTENSIONS = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".txt": "tsv",
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".xlsx": "xlsx",
    ".parquet": "parquet",
}
SEPARATORS = {"csv": ",", "tsv": "\t"}

BATCH_ROWS = 20_000
BATCH_BYTES = 8_000_000
"""A batch ends when it reaches BATCH_ROWS rows or about BATCH_BYTES bytes of input."""

Column: TypeAlias = Sequence[Any] | pa.ChunkedArray
Item = TypeVar("Item")

BYTE_ORDER_MARK = "\ufeff"


@dataclass(frozen=True)
class TableFile:
    """A user's table file and the options for reading it."""

    path: Path
    card_names: Collection[str]  # normalized names of card columns, used to find the header
    encoding: str = "utf-8"
    header: bool = True  # without one, columns are named by position, from 1
    sheet: str | None = None
    min_columns: int = 1  # the highest column position that the user referred to
    records: str | None = None  # the dotted path to the table inside a JSON file


class Formula(NamedTuple):
    """A formula cell in a workbook. `value` is its cached result, or the formula's text if there is none."""

    text: str
    value: Any
    is_calculated: bool


@dataclass(frozen=True)
class TableBatch:
    """Consecutive rows of a table, stored by column."""

    columns: Sequence[Column]
    errors: dict[int, str] = field(default_factory=dict)  # for unreadable rows, by row index
    raw_json: list[str] | None = None  # for JSON input, the original text of each row's object
    added_columns: int = 0  # the number of appended columns, which `raw_json` lacks
    formulas: dict[int, dict[int, Formula]] = field(default_factory=dict)  # by column, and then by row

    def __len__(self) -> int:
        return len(self.columns[0])

    @property
    def is_full(self) -> bool:
        """Whether the batch reached the row limit. If not, it reached the byte limit or is the last one."""
        return len(self) >= BATCH_ROWS

    def values(self, column_index: int) -> Sequence[Any]:
        """Return the cells of a column as Python values."""
        column = self.columns[column_index]
        return python_values(column) if isinstance(column, pa.ChunkedArray) else column

    def rows(self) -> Iterator[tuple[Any, ...]]:
        return zip(*map(self.values, range(len(self.columns))), strict=True)


@dataclass(frozen=True)
class StreamingTable:
    """A table that is read in batches, with the metadata needed to write it back as it was read."""

    names: list[str]
    length: int
    batches: Callable[[], Iterable[TableBatch]]  # each call reads from the start
    types: list[pa.DataType | None] = field(default_factory=list)  # None for a column of mixed types
    schema: pa.Schema | None = None  # the original schema, if the data came from Parquet or Arrow
    has_header: bool = True  # if False, columns are named by position
    separators: dict[str, str] = field(default_factory=SEPARATORS.copy)
    byte_order_mark: bool = False  # without one, spreadsheets read CSV in the local encoding
    cards_name: str | None = None  # the column with the cards, if the file's structure shows which it is

    @classmethod
    def from_arrow(cls, table: pa.Table) -> "StreamingTable":
        def batches() -> Iterator[TableBatch]:
            for start in range(0, len(table), BATCH_ROWS):
                yield TableBatch(table.slice(start, BATCH_ROWS).columns)

        return cls(table.column_names, len(table), batches, table.schema.types, table.schema)

    def with_columns(
        self, schema: pa.Schema, pairs: Callable[[], Iterable[tuple[TableBatch, pa.Table]]]
    ) -> "StreamingTable":
        """Return the table with columns appended. `pairs` yields each batch with its new columns."""

        def batches() -> Iterator[TableBatch]:
            for batch, extra in pairs():
                yield replace(batch, columns=[*batch.columns, *extra.columns], added_columns=len(schema))

        names, types = self.names + schema.names, self.types + schema.types
        return replace(self, names=names, types=types, batches=batches)

    def records(self) -> Iterator[str]:
        """Yield each row as the text of a JSON object."""
        for batch in self.batches():
            if batch.raw_json is None:
                yield from self._encode_rows(batch, 0)
            elif not batch.added_columns:
                yield from batch.raw_json
            else:
                added_rows = self._encode_rows(batch, len(self.names) - batch.added_columns)
                for original, added in zip(batch.raw_json, added_rows, strict=True):
                    yield added if original == "{}" else f"{original[:-1].rstrip()}, {added[1:]}"

    def _encode_rows(self, batch: TableBatch, first_column: int) -> Iterator[str]:
        keys = [json_text(name).replace("%", "%%") for name in self.names[first_column:]]
        template = "{" + ", ".join(f"{key}: %s" for key in keys) + "}"
        return (template % row for row in zip(*map(json_texts, batch.columns[first_column:]), strict=True))


def make_batches(
    items: Iterable[Item], count_bytes: Callable[[Item], int], count_rows: Callable[[Item], int] | None = None
) -> Iterator[list[Item]]:
    """Group items into batches. Each item counts as one row, unless `count_rows` is given."""
    batch, size, rows = [], 0, 0
    for item in items:
        batch.append(item)
        size += count_bytes(item)
        rows += count_rows(item) if count_rows else 1
        if rows >= BATCH_ROWS or size >= BATCH_BYTES:
            yield batch
            batch, size, rows = [], 0, 0
    if batch:
        yield batch


def normalize_name(name: str) -> str:
    """Normalize a column name for matching, ignoring case, underscores and extra spaces."""
    return " ".join(name.replace("_", " ").split()).casefold()


def match_name(given: str, names: Collection[Item]) -> Item | str | None:
    """Return the name that a user means: an exact match, or else the first that normalizes to the same."""
    if given in names:
        return given
    return next((name for name in names if normalize_name(str(name)) == normalize_name(given)), None)


def format_from_path(path: Path, extensions: Mapping[str, str], field: str, advice: str = "") -> str:
    """Return the format for a file's extension. If it is unknown, `advice` ends the error message."""
    if format := extensions.get(path.suffix.lower()):
        return format
    fix = f"use one that ends in {', '.join(extensions)}{advice}"
    raise InputError(f"the name {str(path)!r} has no known format: {fix}", field=field)


@contextmanager
def open_text(source: TableFile) -> Iterator[TextIO]:
    """Open the file as text, skipping any byte-order mark. Line endings are not translated."""
    try:
        file = source.path.open(encoding=source.encoding, newline="")
    except LookupError:
        message = f"{setting('encoding')} is {quoted(source.encoding)}: give one such as utf-8 or cp1252"
        raise InputError(message, field="encoding") from None
    try:
        with file:
            if file.read(1) != BYTE_ORDER_MARK:
                file.seek(0)
            yield file
    except UnicodeError:
        fix = f"give its {setting('encoding')}, such as utf-16, cp1252 or gbk"
        message = f"{source.path} is not {source.encoding} text: {fix}"
        raise InputError(message, "unreadable", "encoding") from None


def needs_byte_order_mark(source: TableFile) -> bool:
    """Return whether the user's spreadsheet probably needs a byte-order mark to recognize UTF-8."""
    with source.path.open("rb") as file:
        return source.encoding != "utf-8" or file.read(3) == BYTE_ORDER_MARK.encode()


def create_text(path: Path, byte_order_mark: bool = False) -> TextIO:
    encoding = "utf-8-sig" if byte_order_mark else "utf-8"
    return path.open("w", encoding=encoding, errors="backslashreplace", newline="")
