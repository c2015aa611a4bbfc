"""Reads and writes Excel workbooks. One sheet is read, and strings are always written as text."""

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
from pipeline.tabular.cells import escape_surrogates, format_cell
from pipeline.tabular.grids import (
    MAX_HEADER_LINE,
    cell_text,
    check_header,
    has_text,
    score_header,
    table_from_rows,
)
from pipeline.tabular.sheets import fill_merged_cells, find_merged_ranges, open_workbook, read_rows
from pipeline.tabular.table import StreamingTable, TableFile, normalize_name

log = logging.getLogger(__name__)

# Excel's limits.
MAX_SHEET_ROWS = 1_048_576
MAX_SHEET_COLUMNS = 16_384
MAX_CELL_CHARS = 32_767
MAX_DIGITS = 15

TIME_FORMATS = {datetime: "yyyy-mm-dd hh:mm:ss", date: "yyyy-mm-dd", time: "hh:mm:ss", timedelta: "[h]:mm:ss"}
COLUMN_WIDTH = 18
"""In a narrower column, a spreadsheet shows a date and time as ####."""

OTHER_FORMATS = "write CSV, JSON or Parquet"


def read_xlsx(source: TableFile, format: str) -> StreamingTable:
    sheet, head = _choose_sheet(source)
    skipped_rows = 0
    if source.header and head:
        scores = [score_header(iter(head[index:]), source.card_names) for index in range(len(head))]
        skipped_rows = scores.index(max(scores))
        check_header(head[skipped_rows], head[:skipped_rows], source.card_names)

    ranges = find_merged_ranges(source.path, sheet)
    merged = [cells for cells in ranges if cells.min_row > skipped_rows + source.header]

    def rows() -> Iterator[list[Any]]:
        below_titles = islice(fill_merged_cells(read_rows(source.path, sheet), merged), skipped_rows, None)
        return (filled for row, filled in below_titles if has_text(map(cell_text, row)))

    return replace(table_from_rows(source, rows, text_only=False), byte_order_mark=True)


def _choose_sheet(source: TableFile) -> tuple[str, list[list[str]]]:
    """Return the name of the sheet that holds the puzzles, and the text of its first rows."""
    with open_workbook(source.path) as reader:
        all_names = [sheet.title for sheet in reader.wb.worksheets]
        names = [sheet.title for sheet in reader.wb.worksheets if sheet.sheet_state == "visible"]
    if source.sheet is not None:
        names = [name for name in all_names if name.casefold() == source.sheet.casefold()]
    if not names:
        message = f"{setting('sheet')} is {quoted(source.sheet)}, but the sheets are {quoted(all_names, 300)}"
        raise InputError(message, "missing", "sheet")
    heads = {
        name: [list(map(cell_text, row)) for row in islice(read_rows(source.path, name), MAX_HEADER_LINE)]
        for name in names
    }
    non_empty = [name for name in names if any(map(has_text, heads[name]))]
    texts = {name: {normalize_name(text) for row in heads[name] for text in row} for name in non_empty}
    with_cards = [name for name in texts if source.header and not texts[name].isdisjoint(source.card_names)]
    if len(choices := with_cards or non_empty or names[:1]) > 1:
        message = f"the sheets {quoted(choices, 300)} are all candidates: name one with {setting('sheet')}"
        raise InputError(message, "ambiguous", "sheet")
    if len(all_names) > 1:
        log.info("Reading the sheet %s. The other sheets are ignored.", quoted(choices[0]))
    return choices[0], heads[choices[0]]


def write_xlsx(table: StreamingTable, path: Path, format: str) -> None:
    if table.length >= MAX_SHEET_ROWS or len(table.names) > MAX_SHEET_COLUMNS:
        limits = f"{MAX_SHEET_ROWS - 1:,} rows below its header, and {MAX_SHEET_COLUMNS:,} columns"
        raise InputError(f"a workbook holds at most {limits}: {OTHER_FORMATS}", "past_limit", "to")
    with tempfile.TemporaryDirectory() as scratch, path.open("wb") as file:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        try:
            with xlsxwriter.Workbook(file, options) as book:
                _write_sheet(book, table)
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # the OSError that it wraps


def _write_sheet(book: Any, table: StreamingTable) -> None:
    sheet = book.add_worksheet()
    formats = {time_type: book.add_format({"num_format": text}) for time_type, text in TIME_FORMATS.items()}
    sheet.freeze_panes(1, 0)
    for column, name in enumerate(table.names):
        sheet.set_column(column, column, COLUMN_WIDTH)
        sheet.write_string(0, column, escape_surrogates(name))
    rows = (row for batch in table.batches() for row in batch.rows())
    for number, row in enumerate(rows, 1):
        for column, value in enumerate(row):
            if value is None or value == "":
                continue
            if isinstance(value, bool):
                sheet.write_boolean(number, column, value)
            elif _fits_as_number(value):
                sheet.write_number(number, column, value)
            elif _fits_as_time(value):
                time_type = next(time_type for time_type in formats if isinstance(value, time_type))
                sheet.write_datetime(number, column, value, formats[time_type])
            elif sheet.write_string(number, column, escape_surrogates(format_cell(value))):  # truncated
                limit = f"the {MAX_CELL_CHARS:,} characters that a workbook's cell holds"
                problem = f"in row {number}, {quoted(table.names[column])} is longer than {limit}"
                raise InputError(f"{problem}: {OTHER_FORMATS}", "past_limit", "to")


def _fits_as_number(value: object) -> bool:
    if isinstance(value, int | Decimal):
        return len(Decimal(value).as_tuple().digits) <= MAX_DIGITS
    return isinstance(value, float) and math.isfinite(value)


def _fits_as_time(value: object) -> bool:
    """Return whether Excel can store a time: no time zone, after the year 1900, and in whole milliseconds."""
    if not isinstance(value, date | time | timedelta) or getattr(value, "tzinfo", None):
        return False
    if isinstance(value, timedelta):
        sub_millisecond = value.microseconds % 1000 or getattr(value, "nanoseconds", 0)
        return value >= timedelta(0) and not sub_millisecond
    sub_millisecond = getattr(value, "microsecond", 0) % 1000 or getattr(value, "nanosecond", 0)
    return not sub_millisecond and getattr(value, "year", 1901) > 1900
