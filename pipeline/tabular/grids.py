"""Code shared by CSV and workbooks: rows of cells under a header, which may have title rows above it."""

import logging
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, zip_longest
from typing import Any

from pipeline.errors import InputError, quoted, setting
from pipeline.game.cards import parse_hand
from pipeline.tabular.cells import format_cell
from pipeline.tabular.column_types import TypeInferrer
from pipeline.tabular.table import (
    Formula,
    StreamingTable,
    TableBatch,
    TableFile,
    make_batches,
    normalize_name,
)

log = logging.getLogger(__name__)

MAX_HEADER_LINE = 50
"""The header is searched for in this many lines at the top of the file."""

_TOO_MANY_CELLS = "the row has more cells than the header: put quotes around a cell that holds the separator"


def cell_value(cell: Any) -> Any:
    return cell.value if isinstance(cell, Formula) else cell


def cell_text(value: Any) -> str:
    return format_cell(cell_value(value))


def has_text(cells: Iterable[str]) -> bool:
    return any(map(str.strip, cells))


def count_cards(text: str) -> int:
    """Return the number of cards in a cell, or 0 if it is not a hand."""
    with suppress(InputError):
        return len(parse_hand(text))
    return 0


def score_header(rows: Iterator[Sequence[str]], card_names: Collection[str]) -> tuple[bool, bool, bool]:
    """Score the first of `rows` as a candidate header. Higher is better.

    The best candidate names a card column and has a hand below that name. The name alone is not enough,
    because a title row may also say "Puzzles".
    """
    names = list(map(normalize_name, next(rows)))
    below = dict(zip(names, next(filter(has_text, rows), []), strict=False))
    matching_names = [name for name in names if name in card_names]
    has_hand_below = any(count_cards(below.get(name, "")) for name in matching_names)
    return bool(matching_names), has_hand_below, has_text(names)


def check_header(header: Sequence[str], above: Sequence[Sequence[str]], card_names: Collection[str]) -> None:
    """Reject a data row that was mistaken for the header because a column was requested by number."""
    line, titles = len(above) + 1, [list(filter(str.strip, row)) for row in above if has_text(row)]
    matching_names = [name for name in map(normalize_name, header) if name in card_names]
    if matching_names and all(name[:1].isdigit() and count_cards(name) for name in matching_names):
        fix = f"the table has no header, give {setting('header', False)} and name the columns by position"
        width = max(len(list(filter(str.strip, header))), 2)
        data_above = any(len(row) >= width or any(map(count_cards, row)) for row in titles)
        if data_above or max(map(count_cards, header)) > 1:
            message = f"line {line}, {quoted(header)}, has the requested name, but looks like data: if {fix}"
            raise InputError(message, "ambiguous", "header")
        log.warning("Line %d, %s, is taken for the header. If %s.", line, quoted(header), fix)
    if titles:
        log.info("The header is on line %d. The lines above it are skipped.", line)


def table_from_rows(
    source: TableFile, rows: Callable[[], Iterator[Sequence[Any]]], text_only: bool
) -> StreamingTable:
    """Build a table from non-empty rows. The first row is the header if `source.header` is set.

    This reads all the rows once, to find which columns are in use and to infer their types.
    """
    first = next(rows(), None)
    if first is None:
        raise InputError(f"{source.path} has no rows: give a table with a column of cards")
    header = list(map(cell_text, first)) if source.header else []
    empty = "" if text_only else None

    def row_bytes(row: Sequence[Any]) -> int:
        return sum(map(len, row if text_only else map(str, row))) + 8 * len(row)

    def data_batches(
        max_rows: int | None = None,
    ) -> Iterator[tuple[list[Sequence[Any]], list[Sequence[Any]]]]:
        """Yield each batch of data rows, both as rows and as columns."""
        for chunk in make_batches(islice(islice(rows(), int(source.header), None), max_rows), row_bytes):
            values = chunk if text_only else (map(cell_value, row) for row in chunk)
            yield chunk, list(zip_longest(*values, fillvalue=empty))

    inferrers = {index: TypeInferrer() for index, name in enumerate(header) if name}
    length = 0
    for chunk, columns in data_batches():
        length += len(chunk)
        for index, column in enumerate(columns):
            if column.count(empty) < len(column):
                inferrers.setdefault(index, TypeInferrer()).add(() if text_only else column)
    if not source.header:  # keep empty columns, because columns are named by position
        inferrers = {index: inferrers.get(index, TypeInferrer()) for index in range(max(inferrers) + 1)}
        header = [str(index + 1) for index in inferrers]
    used = sorted(inferrers)
    if text_only:  # an empty cell is text too
        for inferrer in inferrers.values():
            inferrer.add([""])

    def batches() -> Iterator[TableBatch]:
        for chunk, columns in data_batches(length):  # ignore rows appended since the first pass
            errors = {}
            if text_only and len(columns) > len(header):
                too_long = (index for index, row in enumerate(chunk) if has_text(row[len(header) :]))
                errors = dict.fromkeys(too_long, _TOO_MANY_CELLS)
            kept = [columns[index] if index < len(columns) else [empty] * len(chunk) for index in used]
            yield TableBatch(kept, errors, formulas={} if text_only else _find_formulas(chunk, used))

    names = [header[index] if index < len(header) else "" for index in used]
    return StreamingTable(names, length, batches, [inferrers[index].arrow_type() for index in used])


def _find_formulas(rows: Sequence[Sequence[Any]], used: Sequence[int]) -> dict[int, dict[int, Formula]]:
    return {
        column: {
            index: row[source_column]
            for index, row in enumerate(rows)
            if source_column < len(row) and type(row[source_column]) is Formula
        }
        for column, source_column in enumerate(used)
    }
