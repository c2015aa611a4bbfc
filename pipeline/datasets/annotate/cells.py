"""Finds the column that a name means, and what its cells hold.

A dotted name, such as `metadata.numbers`, reaches inside a column.
"""

import ast
import json
import re
import warnings
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from pipeline.errors import InputError, quoted, setting
from pipeline.tabular.table import StreamingTable, TableBatch, normalize_name

_NESTED_TEXT = re.compile(r"""\s*(\[\s*)*[\[{]\s*["']""")

_TIMES = {date, datetime, time, timedelta}

ERROR_VALUES = ("#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!")


class TableField(NamedTuple):
    """A column of a table, or a field of the objects that a column holds."""

    name: str
    place: int
    keys: tuple[str, ...] = ()

    def cells(self, batch: TableBatch) -> Sequence[Any]:
        cells = batch.values(self.place)
        for key in self.keys:
            cells = [_field_of(unpacked(cell), key) for cell in cells]
        return cells

    def doubts(self, batch: TableBatch, is_answer: bool = False) -> dict[int, str]:
        """By row, why a spreadsheet's cell is not what its owner meant."""
        as_text = "format the column as text, and type it again"
        cells = () if isinstance(batch.columns[self.place], pa.ChunkedArray) else batch.columns[self.place]
        found = {}
        if not _TIMES.isdisjoint(map(type, cells)):
            said = "the cell holds the date or time {}, which a spreadsheet makes of text such as 12/6: "
            found = {at: said.format(cell) + as_text for at, cell in enumerate(cells) if type(cell) in _TIMES}
        for at, (text, value, is_calculated) in batch.formulas.get(self.place, {}).items():
            if is_answer and not (
                is_calculated and isinstance(value, str | None) and value not in ERROR_VALUES
            ):
                found[at] = f"the cell is the formula {quoted(text)}, and not text: {as_text}"
            elif not is_calculated:
                fix = "open the workbook in a spreadsheet, and save it"
                found[at] = f"the cell is the formula {quoted(text)}, which was never calculated: {fix}"
        return found


def unpacked(cell: object) -> object:
    """CSV holds a list or an object as text: as JSON, or as Python prints it, which is what pandas writes.

    >>> unpacked('{"a": null}'), unpacked("['4*6']"), unpacked("[4*6]")
    ({'a': None}, ['4*6'], '[4*6]')
    """
    if isinstance(cell, str) and _NESTED_TEXT.match(cell):
        with suppress(ValueError, RecursionError):
            return json.loads(cell)
        with (
            suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError),
            warnings.catch_warnings(action="ignore"),  # of unknown escapes
        ):
            return ast.literal_eval(cell.strip())
    return cell


def _field_of(cell: object, key: str) -> Any:
    if not isinstance(cell, Mapping):
        return None
    if key in cell:
        return cell[key]
    return next(
        (value for name, value in cell.items() if normalize_name(str(name)) == normalize_name(key)), None
    )


def usual_field(table: StreamingTable, option: str, names: Collection[str]) -> TableField | None:
    """The column that has one of some plain names, if any has. `option` is the setting that would name it."""
    return _only(table, option, [at for at, name in enumerate(table.names) if normalize_name(name) in names])


def named_field(table: StreamingTable, option: str, given: str) -> TableField:
    """The field that a setting names. A column whose own name has dots comes before a field inside one."""
    parts = given.split(".")
    for length in range(len(parts), 0, -1):
        name, keys = ".".join(parts[:length]), tuple(parts[length:])
        exact = _only(table, option, [at for at, own in enumerate(table.names) if own == name])
        if column := exact or usual_field(table, option, [normalize_name(name)]):
            return _inside(table, option, column, keys) if keys else column
    fix = ""
    if given.strip().isdecimal() and table.has_header:
        fix = f": to name columns by position, in a file with no header, give {setting('header', False)}"
    message = f"{setting(option)} is {quoted(given)}, but the columns are {quoted(table.names, 300)}{fix}"
    raise InputError(message, "missing", option)


def _only(table: StreamingTable, option: str, places: list[int]) -> TableField | None:
    if len(places) > 1:
        both = " and ".join(quoted(table.names[place]) for place in places)
        message = f"the columns {both} could each be meant: name one with {setting(option)}, or rename one"
        raise InputError(message, "ambiguous", option)
    return TableField(table.names[places[0]], places[0]) if places else None


def _inside(table: StreamingTable, option: str, column: TableField, keys: tuple[str, ...]) -> TableField:
    """A field inside a column. It is refused if no row has it, as its name is then likely to be mistyped."""
    field = TableField(".".join([column.name, *keys]), column.place, keys)
    if not table.length or any(cell is not None for batch in table.batches() for cell in field.cells(batch)):
        return field
    names = [name for name in dotted_names(table) if name.startswith(f"{column.name}.")]
    has = f"the first row has {quoted(names, 300)}" if names else f"{quoted(column.name)} holds no objects"
    raise InputError(
        f"{setting(option)} is {quoted(field.name)}, but no row has that: {has}", "missing", option
    )


def dotted_names(table: StreamingTable) -> list[str]:
    """The names of the fields that are inside the cells of the first row."""
    first = next(iter(table.batches()), None)
    cells = [] if first is None else list(zip(table.names, next(first.rows()), strict=True))
    for name, cell in cells:  # the list grows as objects are opened
        if isinstance(inner := unpacked(cell), Mapping) and name.count(".") < 5:
            cells += [(f"{name}.{key}", value) for key, value in inner.items()]
    return [name for name, _ in cells[len(table.names) :]]


def items_in(cell: object) -> list[Any] | None:
    """The items of a cell that holds a list. None for any other cell, and for a chat, which is one reply."""
    value = unpacked(cell)
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, str) and value.strip() == "[]":
        return []
    is_list = isinstance(value, list | tuple) and not (value and all(map(is_message, value)))
    return list(value) if is_list else None  # type: ignore[call-overload]


def is_message(value: object) -> bool:
    return isinstance(value, Mapping) and "role" in value


def with_field(cell: object, keys: Sequence[str], value: object) -> object:
    """A copy of a cell, with another value in the field that some keys lead to."""
    if not keys or not isinstance(whole := unpacked(cell), Mapping):
        return cell if keys else value
    key = next(
        (
            name
            for name in (keys[0], *whole)
            if name in whole and normalize_name(str(name)) == normalize_name(keys[0])
        ),
        None,
    )
    return cell if key is None else {**whole, key: with_field(whole[key], keys[1:], value)}
