"""A table that is read a batch of rows at a time, whatever its format, and the file that it is in."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, TextIO, TypeAlias, TypeVar

import pyarrow as pa

from pipeline.errors import InputError, quoted, setting
from pipeline.tabular.cells import json_text, json_texts, python_values

ENDINGS = {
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
"""A batch ends when it has this many rows, or takes about this much room in its file."""

Column: TypeAlias = Sequence[Any] | pa.ChunkedArray
Item = TypeVar("Item")

BYTE_ORDER_MARK = "\ufeff"


@dataclass(frozen=True)
class TableFile:
    """A user's file, and what they say about how to read it."""

    path: Path
    card_names: Collection[str]  # the plain names by which a header is known
    encoding: str = "utf-8"
    header: bool = True  # without one, columns are named by position, from 1
    sheet: str | None = None
    least_width: int = 1  # the last column that is named by its position


class Formula(NamedTuple):
    """A cell of a workbook that is computed. Its `value` is the stored result, or else the formula's text."""

    text: str
    value: Any
    is_calculated: bool


@dataclass(frozen=True)
class Batch:
    """Some rows of a table."""

    columns: Sequence[Column]
    faults: dict[int, str] = field(default_factory=dict)  # of rows that could not be read, by place
    lines: list[str] | None = None  # each row's own columns as a JSON object, in its file's spelling
    added: int = 0  # how many columns on the right are not in those lines
    formulas: dict[int, dict[int, Formula]] = field(default_factory=dict)  # by column, and then by row

    def __len__(self) -> int:
        return len(self.columns[0])

    @property
    def is_full(self) -> bool:
        """Whether it has all the rows that a batch may. If not, its rows are wide, or it is the last."""
        return len(self) >= BATCH_ROWS

    def values(self, place: int) -> Sequence[Any]:
        """The cells of a column, as Python's own values."""
        column = self.columns[place]
        return python_values(column) if isinstance(column, pa.ChunkedArray) else column

    def rows(self) -> Iterator[tuple[Any, ...]]:
        return zip(*map(self.values, range(len(self.columns))), strict=True)


@dataclass(frozen=True)
class Table:
    """A table's columns, and what is needed to write them again as they were read."""

    names: list[str]
    length: int
    batches: Callable[[], Iterable[Batch]]  # each call reads the rows afresh
    types: list[pa.DataType | None] = field(default_factory=list)  # None where no one type holds a column
    schema: pa.Schema | None = None  # that of the Parquet file that it came from
    has_header: bool = True  # or else its columns are named by position
    separators: dict[str, str] = field(default_factory=SEPARATORS.copy)
    byte_order_mark: bool = False  # without the mark, a spreadsheet takes CSV to be in its local encoding

    @classmethod
    def from_arrow(cls, table: pa.Table) -> "Table":
        def batches() -> Iterator[Batch]:
            for start in range(0, len(table), BATCH_ROWS):
                yield Batch(table.slice(start, BATCH_ROWS).columns)

        return cls(table.column_names, len(table), batches, table.schema.types, table.schema)

    def extended(self, schema: pa.Schema, pairs: Callable[[], Iterable[tuple[Batch, pa.Table]]]) -> "Table":
        """The table with more columns on the right. `pairs` gives each batch with its cells of those."""

        def batches() -> Iterator[Batch]:
            for batch, more in pairs():
                yield replace(batch, columns=[*batch.columns, *more.columns], added=len(schema))

        return replace(
            self, names=self.names + schema.names, types=self.types + schema.types, batches=batches
        )

    def records(self) -> Iterator[str]:
        """Each row as a JSON object."""
        for batch in self.batches():
            if batch.lines is None:
                yield from self._objects(batch, 0)
            elif not batch.added:
                yield from batch.lines
            else:
                for own, added in zip(
                    batch.lines, self._objects(batch, len(self.names) - batch.added), strict=True
                ):
                    yield added if own == "{}" else f"{own[:-1].rstrip()}, {added[1:]}"

    def _objects(self, batch: Batch, first_column: int) -> Iterator[str]:
        keys = [json_text(name).replace("%", "%%") for name in self.names[first_column:]]
        pattern = "{" + ", ".join(f"{key}: %s" for key in keys) + "}"
        return (pattern % row for row in zip(*map(json_texts, batch.columns[first_column:]), strict=True))


def in_batches(
    items: Iterable[Item], bytes_in: Callable[[Item], int], rows_in: Callable[[Item], int] | None = None
) -> Iterator[list[Item]]:
    """Gather items into batches. An item is one row, unless `rows_in` says how many it is."""
    batch, size, rows = [], 0, 0
    for item in items:
        batch.append(item)
        size += bytes_in(item)
        rows += rows_in(item) if rows_in else 1
        if rows >= BATCH_ROWS or size >= BATCH_BYTES:
            yield batch
            batch, size, rows = [], 0, 0
    if batch:
        yield batch


def plain_name(name: str) -> str:
    """What stays the same however a column's name is typed."""
    return " ".join(name.replace("_", " ").split()).casefold()


def format_of(path: Path, endings: Mapping[str, str], field: str, or_else: str = "") -> str:
    """The format that a file's name ends in."""
    if format := endings.get(path.suffix.lower()):
        return format
    raise InputError(
        f"the name {str(path)!r} tells no known format: use one that ends in {', '.join(endings)}{or_else}",
        field=field,
    )


@contextmanager
def opened_text(source: TableFile) -> Iterator[TextIO]:
    """The file, past its byte-order mark if it has one. Line ends are left as they are."""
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
        raise InputError(
            f"{source.path} is not {source.encoding} text: {fix}", "unreadable", "encoding"
        ) from None


def needs_byte_order_mark(source: TableFile) -> bool:
    """Whether its owner's spreadsheet is likely to need the mark, to tell that a file is UTF-8."""
    with source.path.open("rb") as file:
        return source.encoding != "utf-8" or file.read(3) == BYTE_ORDER_MARK.encode()


def created_text(path: Path, byte_order_mark: bool = False) -> TextIO:
    encoding = "utf-8-sig" if byte_order_mark else "utf-8"
    return path.open("w", encoding=encoding, errors="backslashreplace", newline="")
