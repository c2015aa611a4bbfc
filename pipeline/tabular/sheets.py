"""Reads the cells of a workbook's sheet, and knows where a value is not what was typed or what is shown."""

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
"""Of the characters that XML cannot hold, and of `_` itself. No program escapes any other."""

_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)["']""")
_STALE = re.compile(rb"""fullCalcOnLoad=["'](1|true)""")

CHUNK = 1 << 20


class _Reader(ExcelReader):
    def read_strings(self) -> None:
        """openpyxl's own would drop the mark that tells a typed `_x000D_` from an escape."""
        package: Any = self.package
        if part := package.find(SHARED_STRINGS):
            with self.archive.open(part.PartName[1:]) as source:
                for _, node in iterparse(source):
                    if node.tag.endswith("}si"):
                        self.shared_strings.append(cast(Any, Text).from_tree(node).content)
                        node.clear()


@contextmanager
def opened(path: Path, results: bool = False) -> Iterator[Any]:
    """A reader whose `wb` is the workbook, with either its formulas or their stored results."""
    try:
        with path.open("rb") as file:
            reader = _Reader(file, read_only=True, data_only=results, keep_links=False)
            with warnings.catch_warnings(action="ignore"):  # they are about styles, which are not kept anyway
                reader.read()
            with closing(reader.wb):
                yield reader
    except (BadZipFile, zlib.error, LookupError, SyntaxError, TypeError, ValueError) as error:
        message = f"cannot read {path} as a workbook ({error}): save it again as .xlsx, with no password"
        raise InputError(message, "unreadable", "file") from None


def rows_of(path: Path, sheet: str) -> Iterator[list[Any]]:
    """A program that cannot calculate stores no result for a formula, or 0 in a file marked as stale."""
    with opened(path) as reader:
        is_stale = bool(_STALE.search(reader.archive.read(reader.parser.workbook_part_name)))
    with_results = enumerate(_cells(path, sheet, results=True))  # this is read only as far as it is needed
    for number, row in enumerate(_cells(path, sheet)):
        values = list(map(_value_of, row))
        if formulas := [place for place, each in enumerate(row) if each.data_type == "f"]:
            results = next(results for at, results in with_results if at == number)
            for place in formulas:
                text, result = str(values[place]), results[place]
                is_known = (
                    result.data_type == "str"
                    if result.value is None
                    else not (is_stale and result.value == 0)
                )
                values[place] = Formula(text, _value_of(result) if is_known else text, is_known)
        yield values


def _cells(path: Path, sheet: str, results: bool = False) -> Iterator[tuple[Any, ...]]:
    with opened(path, results) as reader:
        reader.wb[sheet].reset_dimensions()  # some programs store a wrong size, which would hide rows
        yield from reader.wb[sheet].iter_rows()


def _value_of(cell: Any) -> Any:
    value = getattr(cell.value, "text", cell.value)  # an array formula is an object
    if isinstance(value, str):
        return _ESCAPES.sub(lambda escape: unescape(escape[0]), value)
    is_midnight = isinstance(value, datetime) and value.time() == time()
    return value.date() if is_midnight and is_datetime(cell.number_format.lower()) == "date" else value


def merged_cells(path: Path, sheet: str) -> list[CellRange]:
    """openpyxl does not list them for a sheet that it streams, and parsing the XML again would be slow."""
    found: set[bytes] = set()
    with opened(path) as reader:
        part = next(link.target for each, link in reader.parser.find_sheets() if each.name == sheet)
        with reader.archive.open(part) as source:
            text = b""
            while chunk := source.read(CHUNK):
                text = text[-100:] + chunk
                found.update(_MERGED.findall(text))
        return [CellRange(each.decode()) for each in found]


def filled_down(rows: Iterator[list[Any]], merged: list[CellRange]) -> Iterator[tuple[list[Any], list[Any]]]:
    """Each row as it is, and with the value of any cell that is merged into it from above."""
    starts: dict[int, list[CellRange]] = {}
    for cells in merged:
        starts.setdefault(cells.min_row, []).append(cells)
    reaching: dict[int, tuple[int, Any]] = {}  # by column: the last row, and the value
    for number, row in enumerate(rows, 1):
        for cells in starts.get(number, ()):
            if cells.min_col <= len(row):
                reaching[cells.min_col - 1] = cells.max_row, row[cells.min_col - 1]
        reaching = {column: each for column, each in reaching.items() if each[0] >= number}
        filled = row + [None] * (max(reaching, default=-1) + 1 - len(row))
        for column, (_, value) in reaching.items():
            filled[column] = value
        yield row, filled
