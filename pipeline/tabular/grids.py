"""What CSV and workbooks share: rows of cells, under a header that may have a title above it."""

import logging
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, zip_longest
from typing import Any

from pipeline.errors import InputError, quoted, setting
from pipeline.game.cards import parse_hand
from pipeline.tabular.cells import cell
from pipeline.tabular.column_types import TypeFinder
from pipeline.tabular.table import Batch, Formula, Table, TableFile, in_batches, plain_name

log = logging.getLogger(__name__)

HEAD_LINES = 50
"""How far down the header may be."""

TOO_LONG = "the row has more cells than the header: put quotes around a cell that holds the separator"


def value_in(cell: Any) -> Any:
    return cell.value if isinstance(cell, Formula) else cell


def text_in(value: Any) -> str:
    return cell(value_in(value))


def has_text(cells: Iterable[str]) -> bool:
    return any(map(str.strip, cells))


def count_cards(text: str) -> int:
    """How many cards a cell holds, which is 0 if it is not a hand."""
    with suppress(InputError):
        return len(parse_hand(text))
    return 0


def header_merit(rows: Iterator[Sequence[str]], card_names: Collection[str]) -> tuple[bool, bool, bool]:
    """How good a header the first of some rows makes.

    The best has a name for cards, and a hand below that name, since a title may be "Puzzles" too.
    """
    names = list(map(plain_name, next(rows)))
    below = dict(zip(names, next(filter(has_text, rows), []), strict=False))
    named = [name for name in names if name in card_names]
    return bool(named), any(count_cards(below.get(name, "")) for name in named), has_text(names)


def check_header(header: Sequence[str], above: Sequence[Sequence[str]], card_names: Collection[str]) -> None:
    """Refuse a row of data that was taken for the header because one of its numbers is a column's name."""
    line, titles = len(above) + 1, [list(filter(str.strip, row)) for row in above if has_text(row)]
    named = [name for name in map(plain_name, header) if name in card_names]
    if named and all(name[:1].isdigit() and count_cards(name) for name in named):
        fix = f"the table has no header, give {setting('header', False)} and name the columns by position"
        width = max(len(list(filter(str.strip, header))), 2)
        data_above = any(len(row) >= width or any(map(count_cards, row)) for row in titles)
        if data_above or max(map(count_cards, header)) > 1:
            message = f"line {line}, {quoted(header)}, has the name asked for, but looks like data: if {fix}"
            raise InputError(message, "ambiguous", "header")
        log.warning("Line %d, %s, is taken for the header. If %s.", line, quoted(header), fix)
    if titles:
        log.info("The header is on line %d. What is above it is left out.", line)


def grid_table(source: TableFile, rows: Callable[[], Iterator[Sequence[Any]]], only_text: bool) -> Table:
    """The table of some rows, of which none is empty and the first is the header if there is one.

    The rows are gone through once here, to learn which columns are in use and what types they have.
    """
    first = next(rows(), None)
    if first is None:
        raise InputError(f"{source.path} has no rows: give a table with a column of cards")
    header = list(map(text_in, first)) if source.header else []
    empty = "" if only_text else None

    def bytes_in(row: Sequence[Any]) -> int:
        return sum(map(len, row if only_text else map(str, row))) + 8 * len(row)

    def body(most: int | None = None) -> Iterator[tuple[list[Sequence[Any]], list[Sequence[Any]]]]:
        """Each batch, as rows and as columns."""
        for some in in_batches(islice(islice(rows(), int(source.header), None), most), bytes_in):
            plain = some if only_text else (map(value_in, row) for row in some)
            yield some, list(zip_longest(*plain, fillvalue=empty))

    finders = {place: TypeFinder() for place, name in enumerate(header) if name}
    length = 0
    for some, columns in body():
        length += len(some)
        for place, column in enumerate(columns):
            if column.count(empty) < len(column):
                finders.setdefault(place, TypeFinder()).add(() if only_text else column)
    if not source.header:  # an empty column keeps its place, since that is how the others are named
        finders = {place: finders.get(place, TypeFinder()) for place in range(max(finders) + 1)}
        header = [str(place + 1) for place in finders]
    used = sorted(finders)
    if only_text:  # an empty cell is text too
        for finder in finders.values():
            finder.add([""])

    def batches() -> Iterator[Batch]:
        for some, columns in body(length):  # a program may still be adding rows
            faults = {}
            if only_text and len(columns) > len(header):
                faults = {place: TOO_LONG for place, row in enumerate(some) if has_text(row[len(header) :])}
            kept = [columns[at] if at < len(columns) else [empty] * len(some) for at in used]
            yield Batch(kept, faults, formulas={} if only_text else _formulas_in(some, used))

    names = [header[place] if place < len(header) else "" for place in used]
    return Table(names, length, batches, [finders[place].arrow_type() for place in used])


def _formulas_in(rows: Sequence[Sequence[Any]], used: Sequence[int]) -> dict[int, dict[int, Formula]]:
    return {
        column: {
            at: row[place] for at, row in enumerate(rows) if place < len(row) and type(row[place]) is Formula
        }
        for column, place in enumerate(used)
    }
