"""Reads and writes CSV and TSV. Cells are kept as text, so that they can be written back unchanged."""

import csv
import logging
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice, product
from pathlib import Path

from pipeline.errors import InputError, quoted
from pipeline.tabular.cells import format_column
from pipeline.tabular.grids import (
    MAX_HEADER_LINE,
    check_header,
    count_cards,
    has_text,
    score_header,
    table_from_rows,
)
from pipeline.tabular.table import (
    SEPARATORS,
    StreamingTable,
    TableFile,
    create_text,
    needs_byte_order_mark,
    open_text,
)

log = logging.getLogger(__name__)

KNOWN_SEPARATORS = ",\t;|"

_FORMULA_LIKE = re.compile(r"[=@].|[-+](?![\d.,]*([eE][-+]?\d+)?%?$)")


def read_csv(source: TableFile, format: str) -> StreamingTable:
    csv.field_size_limit(2**31 - 1)  # a model's answer can be long
    with open_text(source) as file:
        head = list(islice(file, MAX_HEADER_LINE))
    if source.header and head:
        skipped_lines, separator = _find_header(head, SEPARATORS[format], source.card_names)
        above = list(csv.reader(head[:skipped_lines], delimiter=separator))
        check_header(next(csv.reader(head[skipped_lines:], delimiter=separator)), above, source.card_names)
    else:
        skipped_lines, separator = 0, _find_separator(head, SEPARATORS[format], source)

    def rows() -> Iterator[list[str]]:
        with open_text(source) as file:
            reader = csv.reader(islice(file, skipped_lines, None), delimiter=separator, strict=True)
            lines_read = 0
            try:
                for row in reader:
                    if has_text(row):
                        yield row
                    lines_read = reader.line_num
            except csv.Error as error:
                line = skipped_lines + lines_read + 1
                problem = f"the row on line {line} has a stray quotation mark ({error})"
                raise InputError(f"{problem}: close it, or double it") from None

    table = table_from_rows(source, rows, text_only=True)
    separators = SEPARATORS | ({format: separator} if separator in "".join(head[skipped_lines:]) else {})
    return replace(table, separators=separators, byte_order_mark=needs_byte_order_mark(source))


def _find_header(head: list[str], default: str, card_names: Collection[str]) -> tuple[int, str]:
    """Return the number of lines above the header, and the separator.

    For a header with a single cell, prefer a separator that appears on no line, so that a cell such as
    `1,2,3,4` is not split.
    """
    text = "".join(head)

    def score(choice: tuple[int, str]) -> tuple[int, ...]:
        index, separator = choice
        width = len(next(csv.reader(head[index:], delimiter=separator)))
        header_score = score_header(csv.reader(head[index:], delimiter=separator), card_names)
        return *header_score, -index, width, separator not in text

    return max(product(range(len(head)), default + KNOWN_SEPARATORS), key=score)


def _find_separator(head: list[str], default: str, source: TableFile) -> str:
    """Guess the separator of a file that has no header.

    Prefer one that yields every requested column, then the one that yields the most cards in the card
    columns. It must split most lines. The exception is a tab in a .tsv or .txt file, which may be a plain
    list of hands such as `1,2,3,4`.
    """
    card_columns = {int(name) - 1 for name in source.card_names if name.isdecimal()} or {0}

    def score(separator: str) -> tuple[int, ...]:
        rows = list(filter(has_text, csv.reader(head, delimiter=separator)))
        plausible = separator == default == "\t" or 2 * sum(len(row) > 1 for row in rows) > len(rows)
        if not plausible:
            return (False,)
        cards = sum(
            count_cards(row[index]) for row in rows for index in card_columns if 0 <= index < len(row)
        )
        return True, any(len(row) >= source.min_columns for row in rows), cards

    return max(default + KNOWN_SEPARATORS, key=score)


def write_csv(table: StreamingTable, path: Path, format: str) -> None:
    formula = None
    with create_text(path, table.byte_order_mark) as file:
        writer = csv.writer(file, delimiter=table.separators[format])
        writer.writerow(table.names)
        for batch in table.batches():
            columns = list(map(format_column, batch.columns))
            writer.writerows(zip(*columns, strict=True))
            formula = formula or _first_formula(columns)
    if formula:
        message = "A spreadsheet may take a cell such as %s for a formula. In an .xlsx file it stays text."
        log.warning(message, quoted(formula))


def _first_formula(columns: Sequence[Sequence[str]]) -> str | None:
    """Return a cell that a spreadsheet may treat as a formula. CSV cannot escape it without changing it."""
    return next((text for column in columns for text in filter(_FORMULA_LIKE.match, set(column))), None)
