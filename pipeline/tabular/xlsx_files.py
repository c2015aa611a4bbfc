"""Excel workbooks. One sheet's values are read, and text is always written as text."""

import logging
import math
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

import xlsxwriter

from pipeline.errors import InputError, quoted, setting
from pipeline.tabular.cells import cell, encodable
from pipeline.tabular.grids import HEAD_LINES, check_header, grid_table, has_text, header_merit, text_in
from pipeline.tabular.sheets import filled_down, merged_cells, opened, rows_of
from pipeline.tabular.table import Table, TableFile, plain_name

log = logging.getLogger(__name__)

# Excel's limits.
MOST_ROWS = 1_048_576
MOST_COLUMNS = 16_384
LONGEST_TEXT = 32_767
MOST_DIGITS = 15

TIME_FORMATS = {datetime: "yyyy-mm-dd hh:mm:ss", date: "yyyy-mm-dd", time: "hh:mm:ss", timedelta: "[h]:mm:ss"}
COLUMN_WIDTH = 18
"""In a narrower column, a spreadsheet shows a date and time as ####."""

OTHER_FORMATS = "write CSV, JSON or Parquet"


def read_xlsx(source: TableFile, format: str) -> Table:
    sheet, head = _choose_sheet(source)
    titles = 0
    if source.header and head:
        titles = max(range(len(head)), key=lambda at: header_merit(iter(head[at:]), source.card_names))
        check_header(head[titles], head[:titles], source.card_names)

    merged = [cells for cells in merged_cells(source.path, sheet) if cells.min_row > titles + source.header]

    def rows() -> Iterator[list[Any]]:
        below_titles = islice(filled_down(rows_of(source.path, sheet), merged), titles, None)
        return (filled for row, filled in below_titles if has_text(map(text_in, row)))

    return replace(grid_table(source, rows, only_text=False), byte_order_mark=True)


def _choose_sheet(source: TableFile) -> tuple[str, list[list[str]]]:
    """The name of the sheet that holds the puzzles, and the text of its first rows."""
    with opened(source.path) as reader:
        every = [sheet.title for sheet in reader.wb.worksheets]
        names = [sheet.title for sheet in reader.wb.worksheets if sheet.sheet_state == "visible"]
    if source.sheet is not None:
        names = [name for name in every if name.casefold() == source.sheet.casefold()]
    if not names:
        message = f"{setting('sheet')} is {quoted(source.sheet)}, but the sheets are {quoted(every, 300)}"
        raise InputError(message, "missing", "sheet")
    heads = {
        name: [list(map(text_in, row)) for row in islice(rows_of(source.path, name), HEAD_LINES)]
        for name in names
    }
    filled = [name for name in names if any(map(has_text, heads[name]))]
    with_cards = [
        name
        for name in filled
        if source.header and any(plain_name(text) in source.card_names for row in heads[name] for text in row)
    ]
    if len(choices := with_cards or filled or names[:1]) > 1:
        message = f"the sheets {quoted(choices, 300)} could each be meant: name one with {setting('sheet')}"
        raise InputError(message, "ambiguous", "sheet")
    if len(every) > 1:
        log.info("The table is the sheet %s. The other sheets are left out.", quoted(choices[0]))
    return choices[0], heads[choices[0]]


def write_xlsx(table: Table, path: Path, format: str) -> None:
    if table.length >= MOST_ROWS or len(table.names) > MOST_COLUMNS:
        limits = f"{MOST_ROWS - 1:,} rows below its header, and {MOST_COLUMNS:,} columns"
        raise InputError(f"a workbook holds at most {limits}: {OTHER_FORMATS}", "past_limit", "to")
    with tempfile.TemporaryDirectory() as scratch, path.open("wb") as file:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        try:
            with xlsxwriter.Workbook(file, options) as book:
                _fill(book, table)
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # the OSError that it wraps


def _fill(book: Any, table: Table) -> None:
    sheet = book.add_worksheet()
    formats = {kind: book.add_format({"num_format": text}) for kind, text in TIME_FORMATS.items()}
    sheet.freeze_panes(1, 0)
    for place, name in enumerate(table.names):
        sheet.set_column(place, place, COLUMN_WIDTH)
        sheet.write_string(0, place, encodable(name))
    rows = (row for batch in table.batches() for row in batch.rows())
    for number, row in enumerate(rows, 1):
        for place, value in enumerate(row):
            if value is None or value == "":
                continue
            if isinstance(value, bool):
                sheet.write_boolean(number, place, value)
            elif _fits_as_number(value):
                sheet.write_number(number, place, value)
            elif _fits_as_time(value):
                kind = next(kind for kind in formats if isinstance(value, kind))
                sheet.write_datetime(number, place, value, formats[kind])
            elif sheet.write_string(number, place, encodable(cell(value))):  # it says so if it cuts the text
                raise InputError(
                    f"in row {number}, {quoted(table.names[place])} is longer than the {LONGEST_TEXT:,} "
                    f"characters that a workbook's cell holds: {OTHER_FORMATS}",
                    "past_limit",
                    "to",
                )


def _fits_as_number(value: object) -> bool:
    if isinstance(value, int | Decimal):
        return len(Decimal(value).as_tuple().digits) <= MOST_DIGITS
    return isinstance(value, float) and math.isfinite(value)


def _fits_as_time(value: object) -> bool:
    """A workbook has no time zones, no dates before 1900, and nothing finer than a millisecond."""
    if not isinstance(value, date | time | timedelta) or getattr(value, "tzinfo", None):
        return False
    if isinstance(value, timedelta):
        return (
            value >= timedelta(0) and not value.microseconds % 1000 and not getattr(value, "nanoseconds", 0)
        )
    finer = getattr(value, "microsecond", 0) % 1000 or getattr(value, "nanosecond", 0)
    return not finer and getattr(value, "year", 1901) > 1900
