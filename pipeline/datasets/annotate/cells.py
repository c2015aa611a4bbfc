"""Finds the column that a name means, and what its cells hold.

A dotted name, such as `metadata.numbers`, reaches inside a column.
"""

import ast
import json
import re
import warnings
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from pipeline.errors import InputError, quoted, setting
from pipeline.tabular.table import Batch, Table, plain_name

_NESTED_TEXT = re.compile(r"""\s*(\[\s*)*[\[{]\s*["']""")


class TableField(NamedTuple):
    """A column of a table, or a field of the objects that a column holds."""

    name: str
    place: int
    keys: tuple[str, ...] = ()

    def cells(self, batch: Batch) -> Sequence[Any]:
        cells = batch.values(self.place)
        for key in self.keys:
            cells = [_field_of(unpacked(cell), key) for cell in cells]
        return cells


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
    return next((value for name, value in cell.items() if plain_name(str(name)) == plain_name(key)), None)


def usual_field(table: Table, option: str, names: Collection[str]) -> TableField | None:
    """The column that has one of some plain names, if any has. `option` is the setting that would name it."""
    return _only(table, option, [at for at, name in enumerate(table.names) if plain_name(name) in names])


def named_field(table: Table, option: str, given: str) -> TableField:
    """The field that a setting names. A column whose own name has dots comes before a field inside one."""
    parts = given.split(".")
    for length in range(len(parts), 0, -1):
        name, keys = ".".join(parts[:length]), tuple(parts[length:])
        exact = _only(table, option, [at for at, own in enumerate(table.names) if own == name])
        if column := exact or usual_field(table, option, [plain_name(name)]):
            return _inside(table, option, column, keys) if keys else column
    fix = ""
    if given.strip().isdecimal() and table.has_header:
        fix = f": to name columns by position, in a file with no header, give {setting('header', False)}"
    message = f"{setting(option)} is {quoted(given)}, but the columns are {quoted(table.names, 300)}{fix}"
    raise InputError(message, "missing", option)


def _only(table: Table, option: str, places: list[int]) -> TableField | None:
    if len(places) > 1:
        both = " and ".join(quoted(table.names[place]) for place in places)
        message = f"the columns {both} could each be meant: name one with {setting(option)}, or rename one"
        raise InputError(message, "ambiguous", option)
    return TableField(table.names[places[0]], places[0]) if places else None


def _inside(table: Table, option: str, column: TableField, keys: tuple[str, ...]) -> TableField:
    """A field inside a column. It is refused if no row has it, as its name is then likely to be mistyped."""
    field = TableField(".".join([column.name, *keys]), column.place, keys)
    if not table.length or any(cell is not None for batch in table.batches() for cell in field.cells(batch)):
        return field
    names = [name for name in dotted_names(table) if name.startswith(f"{column.name}.")]
    has = f"the first row has {quoted(names, 300)}" if names else f"{quoted(column.name)} holds no objects"
    raise InputError(
        f"{setting(option)} is {quoted(field.name)}, but no row has that: {has}", "missing", option
    )


def dotted_names(table: Table) -> list[str]:
    """The names of the fields that are inside the cells of the first row."""
    first = next(iter(table.batches()), None)
    cells = [] if first is None else list(zip(table.names, next(first.rows()), strict=True))
    for name, cell in cells:  # the list grows as objects are opened
        if isinstance(inner := unpacked(cell), Mapping) and name.count(".") < 5:
            cells += [(f"{name}.{key}", value) for key, value in inner.items()]
    return [name for name, _ in cells[len(table.names) :]]


def reply_in(cell: object) -> str | list[dict[str, Any]]:
    """Text or chat messages, as the checker takes them. A list of one answer is that answer.

    >>> reply_in(["4*6"]), reply_in(None), reply_in('{"role": "assistant", "content": "4*6"}')
    ('4*6', '', [{'role': 'assistant', 'content': '4*6'}])
    """
    value = unpacked(cell)
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if _is_message(value):
        value = [value]
    if isinstance(value, list | tuple):
        if value and all(map(_is_message, value)):
            return list(map(dict, value))
        if len(value) > 1:
            raise InputError(f"the cell holds several answers ({len(value)}): give each a row of its own")
        return reply_in(value[0]) if value else ""
    if isinstance(cell, Mapping):
        raise InputError(
            f"the cell holds the fields {quoted(list(cell))}: "
            f"add a dot and the one that has the answer to {setting('answer_column')}"
        )
    return "" if cell is None else str(cell)


def _is_message(value: object) -> bool:
    return isinstance(value, Mapping) and "role" in value
