"""CSV and TSV. Cells stay text, so that they can be written back unchanged."""

import csv
import logging
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice, product
from pathlib import Path

from pipeline.errors import InputError, quoted
from pipeline.tabular.cells import column_cells
from pipeline.tabular.grids import HEAD_LINES, check_header, count_cards, grid_table, has_text, header_merit
from pipeline.tabular.table import (
    SEPARATORS,
    Table,
    TableFile,
    created_text,
    needs_byte_order_mark,
    opened_text,
)

log = logging.getLogger(__name__)

KNOWN_SEPARATORS = ",\t;|"

_LIKE_A_FORMULA = re.compile(r"[=@].|[-+](?![\d.,]*([eE][-+]?\d+)?%?$)")


def read_csv(source: TableFile, format: str) -> Table:
    csv.field_size_limit(2**31 - 1)  # a model's answer can be long
    with opened_text(source) as file:
        head = list(islice(file, HEAD_LINES))
    if source.header and head:
        titles, separator = _find_header(head, SEPARATORS[format], source.card_names)
        above = list(csv.reader(head[:titles], delimiter=separator))
        check_header(next(csv.reader(head[titles:], delimiter=separator)), above, source.card_names)
    else:
        titles, separator = 0, _find_separator(head, SEPARATORS[format], source)

    def rows() -> Iterator[list[str]]:
        with opened_text(source) as file:
            reader, lines_read = csv.reader(islice(file, titles, None), delimiter=separator, strict=True), 0
            try:
                for row in reader:
                    if has_text(row):
                        yield row
                    lines_read = reader.line_num
            except csv.Error as error:
                raise InputError(
                    f"the row on line {titles + lines_read + 1} has a stray quotation mark ({error}): "
                    "close it, or double it"
                ) from None

    table = grid_table(source, rows, only_text=True)
    separators = SEPARATORS | ({format: separator} if separator in "".join(head[titles:]) else {})
    return replace(table, separators=separators, byte_order_mark=needs_byte_order_mark(source))


def _find_header(head: list[str], usual: str, card_names: Collection[str]) -> tuple[int, str]:
    """The lines above the header, and the separator.

    If the header has one cell, a separator that no line has leaves `1,2,3,4` in one piece.
    """
    text = "".join(head)

    def merit(choice: tuple[int, str]) -> tuple[int, ...]:
        place, separator = choice
        width = len(next(csv.reader(head[place:], delimiter=separator)))
        as_header = header_merit(csv.reader(head[place:], delimiter=separator), card_names)
        return *as_header, -place, width, separator not in text

    return max(product(range(len(head)), usual + KNOWN_SEPARATORS), key=merit)


def _find_separator(head: list[str], usual: str, source: TableFile) -> str:
    """With no header, it is the one that gives every column asked for, and most cards in those for cards.

    It must cut most lines, except that a text file may be a plain list of hands such as `1,2,3,4`.
    """
    places = {int(name) - 1 for name in source.card_names if name.isdecimal()} or {0}

    def merit(separator: str) -> tuple[int, ...]:
        rows = list(filter(has_text, csv.reader(head, delimiter=separator)))
        possible = separator == usual == "\t" or 2 * sum(len(row) > 1 for row in rows) > len(rows)
        if not possible:
            return (False,)
        cards = sum(count_cards(text) for row in rows for place, text in enumerate(row) if place in places)
        return True, any(len(row) >= source.least_width for row in rows), cards

    return max(usual + KNOWN_SEPARATORS, key=merit)


def write_csv(table: Table, path: Path, format: str) -> None:
    formula = None
    with created_text(path, table.byte_order_mark) as file:
        writer = csv.writer(file, delimiter=table.separators[format])
        writer.writerow(table.names)
        for batch in table.batches():
            columns = list(map(column_cells, batch.columns))
            writer.writerows(zip(*columns, strict=True))
            formula = formula or _first_formula(columns)
    if formula:
        log.warning(
            "A spreadsheet may take a cell such as %s for a formula. In an .xlsx file it stays text.",
            quoted(formula),
        )


def _first_formula(columns: Sequence[Sequence[str]]) -> str | None:
    """CSV has no way to mark a cell as text without changing it."""
    return next((text for column in columns for text in filter(_LIKE_A_FORMULA.match, set(column))), None)
