"""Reads the cells of a worksheet, handling formulas, escaped characters, dates and merged cells."""

import re
import warnings
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime, time
from pathlib import Path
from typing import Any, cast
from xml.etree.ElementTree import iterparse
from zipfile import BadZipFile

from openpyxl.cell.text import Text
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import is_datetime
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.xml.constants import SHARED_STRINGS

from pipeline.errors import InputError
from pipeline.tabular.table import Formula

_ESCAPES = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_", re.IGNORECASE)
"""Escapes for the characters that XML forbids, and for `_`. Spreadsheet programs escape nothing else."""

_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)["']""")
_STALE = re.compile(rb"""fullCalcOnLoad=["'](1|true)""")

CHUNK_SIZE = 1 << 20


class _WorkbookReader(ExcelReader):
    def read_strings(self) -> None:
        """Read shared strings verbatim. openpyxl's version makes a typed `_x000D_` look like an escape."""
        package: Any = self.package
        if part := package.find(SHARED_STRINGS):
            with self.archive.open(part.PartName[1:]) as source:
                for _, node in iterparse(source):
                    if node.tag.endswith("}si"):
                        self.shared_strings.append(cast(Any, Text).from_tree(node).content)
                        node.clear()


@contextmanager
def open_workbook(path: Path, results: bool = False) -> Iterator[Any]:
    """Yield a reader whose `wb` is the workbook. It has formulas, or with `results` their cached values."""
    try:
        with path.open("rb") as file:
            reader = _WorkbookReader(file, read_only=True, data_only=results, keep_links=False)
            with warnings.catch_warnings(action="ignore"):  # warnings about styles, which are dropped
                reader.read()
            with closing(reader.wb):
                yield reader
    except (BadZipFile, zlib.error, LookupError, SyntaxError, TypeError, ValueError) as error:
        message = f"cannot read {path} as a workbook ({error}): save it again as .xlsx, with no password"
        raise InputError(message, "unreadable", "file") from None


def read_rows(path: Path, sheet: str) -> Iterator[list[Any]]:
    """Yield the values of each row, with a `Formula` for each formula cell.

    A program that cannot evaluate formulas stores either no result, or 0 in a file flagged for recalculation.
    Both count as not calculated.
    """
    with open_workbook(path) as reader:
        is_stale = bool(_STALE.search(reader.archive.read(reader.parser.workbook_part_name)))
    result_rows = enumerate(_read_cells(path, sheet, results=True))  # lazy: advanced only for formulas
    for number, row in enumerate(_read_cells(path, sheet)):
        values = list(map(_decode_cell, row))
        if formula_columns := [column for column, cell in enumerate(row) if cell.data_type == "f"]:
            results = next(results for index, results in result_rows if index == number)
            for column in formula_columns:
                text, result = str(values[column]), results[column]
                is_placeholder = is_stale and result.value == 0
                is_calculated = result.data_type == "str" if result.value is None else not is_placeholder
                values[column] = Formula(text, _decode_cell(result) if is_calculated else text, is_calculated)
        yield values


def _read_cells(path: Path, sheet: str, results: bool = False) -> Iterator[tuple[Any, ...]]:
    with open_workbook(path, results) as reader:
        reader.wb[sheet].reset_dimensions()  # some programs store a wrong size, which would hide rows
        yield from reader.wb[sheet].iter_rows()


def _decode_cell(cell: Any) -> Any:
    value = getattr(cell.value, "text", cell.value)  # an array formula is an object
    if isinstance(value, str):
        return _ESCAPES.sub(lambda escape: unescape(escape[0]), value)
    is_midnight = isinstance(value, datetime) and value.time() == time()
    return value.date() if is_midnight and is_datetime(cell.number_format.lower()) == "date" else value


def find_merged_ranges(path: Path, sheet: str) -> list[CellRange]:
    """Find merged ranges by regex: openpyxl omits them when streaming, and parsing the XML again is slow."""
    found: set[bytes] = set()
    with open_workbook(path) as reader:
        part = next(link.target for entry, link in reader.parser.find_sheets() if entry.name == sheet)
        with reader.archive.open(part) as source:
            text = b""
            while chunk := source.read(CHUNK_SIZE):
                text = text[-100:] + chunk
                found.update(_MERGED.findall(text))
        return [CellRange(reference.decode()) for reference in found]


def fill_merged_cells(
    rows: Iterator[list[Any]], merged: list[CellRange]
) -> Iterator[tuple[list[Any], list[Any]]]:
    """Yield each row twice: as stored, and with the values of vertically merged cells filled down."""
    starts: dict[int, list[CellRange]] = {}
    for cells in merged:
        starts.setdefault(cells.min_row, []).append(cells)
    active: dict[int, tuple[int, Any]] = {}  # by column: the last row, and the value
    for number, row in enumerate(rows, 1):
        for cells in starts.get(number, ()):
            if cells.min_col <= len(row):
                active[cells.min_col - 1] = cells.max_row, row[cells.min_col - 1]
        active = {column: merge for column, merge in active.items() if merge[0] >= number}
        filled = row + [None] * (max(active, default=-1) + 1 - len(row))
        for column, (_, value) in active.items():
            filled[column] = value
        yield row, filled
