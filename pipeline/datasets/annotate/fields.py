"""Reads values from a table's cells: by column name, from nested objects, and from the text of prompts.

A dotted name, such as `metadata.numbers`, refers to a field inside a column of objects. If it passes through
a list of objects, as `tries.text` does, it refers to the list of their fields.
"""

import ast
import json
import re
import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from pipeline.checker.extraction import reply_text
from pipeline.errors import InputError, quoted, setting
from pipeline.tabular.table import StreamingTable, TableBatch, match_name, normalize_name

_NESTED_TEXT = re.compile(r"""\s*(\[\s*)*[\[{]\s*["']""")

_TIME_TYPES = {date, datetime, time, timedelta}

ERROR_VALUES = ("#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!")


class TableField(NamedTuple):
    """A column of a table, or a field of the objects that a column holds."""

    name: str
    column_index: int
    keys: tuple[str, ...] = ()

    def cells(self, batch: TableBatch) -> Sequence[Any]:
        cells = batch.values(self.column_index)
        return [_get_field(cell, self.keys) for cell in cells] if self.keys else cells

    def spreadsheet_errors(self, batch: TableBatch, is_answer: bool = False) -> dict[int, str]:
        """Return an error, by row index, for each cell that became a date or an unusable formula."""
        retype_advice = "format the column as text, and type it again"
        column = batch.columns[self.column_index]
        cells = () if isinstance(column, pa.ChunkedArray) else column
        errors = {}
        if not _TIME_TYPES.isdisjoint(map(type, cells)):
            date_message = "the cell holds the date or time {}, as a spreadsheet converts text such as 12/6: "
            times = {row: cell for row, cell in enumerate(cells) if type(cell) in _TIME_TYPES}
            errors = {row: date_message.format(cell) + retype_advice for row, cell in times.items()}
        for row, (text, value, is_calculated) in batch.formulas.get(self.column_index, {}).items():
            is_text = is_calculated and isinstance(value, str | None) and value not in ERROR_VALUES
            if is_answer and not is_text:
                errors[row] = f"the cell is the formula {quoted(text)}, and not text: {retype_advice}"
            elif not is_calculated:
                fix = "open the workbook in a spreadsheet, and save it"
                errors[row] = f"the cell is the formula {quoted(text)}, which was never calculated: {fix}"
        return errors


def parse_nested(cell: object) -> object:
    """Parse a list or object that is stored as JSON text, or as the Python literal that pandas writes to CSV.

    >>> parse_nested('{"a": null}'), parse_nested("['4*6']"), parse_nested("[4*6]")
    ({'a': None}, ['4*6'], '[4*6]')
    """
    if isinstance(cell, str) and _NESTED_TEXT.match(cell):
        with suppress(ValueError, RecursionError):
            return json.loads(cell)
        with (
            suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError),
            warnings.catch_warnings(action="ignore"),  # warnings about unknown escape sequences
        ):
            return ast.literal_eval(cell.strip())
    return cell


def _get_field(cell: object, keys: Sequence[str]) -> Any:
    """Return a nested field, or None if it is missing. Several lists on the way to it give one flat list.

    >>> _get_field([{"a": [{"b": 1}, {"b": 2}]}, {"a": [{}]}], ["a", "b"])
    [1, 2, None]
    """
    for depth, key in enumerate(keys):
        cell = parse_nested(cell)
        if _as_list(cell) is not None:
            return list(_fields_in_list(cell, keys[depth:]))
        cell = _get_member(cell, key)
    return cell


def _fields_in_list(cell: object, keys: Sequence[str]) -> Iterator[Any]:
    if not keys:
        yield cell
        return
    items = _as_list(value := parse_nested(cell))
    for item in [value] if items is None else items:
        yield from _fields_in_list(_get_member(parse_nested(item), keys[0]), keys[1:])


def _get_member(value: object, key: str) -> Any:
    return value.get(match_name(key, value)) if isinstance(value, Mapping) else None


def split_field(cell: object, keys: Sequence[str], in_list: bool = False) -> Iterator[tuple[object, bool]]:
    """Yield a copy of a cell for each item of its field, with that item in place of the list that held it.

    Each comes with whether it has an item. An empty list has none, and is replaced with None.

    >>> list(split_field({"a": [{"b": 1}, {"b": 2}], "c": 3}, ["a", "b"]))
    [({'a': {'b': 1}, 'c': 3}, True), ({'a': {'b': 2}, 'c': 3}, True)]
    """
    if in_list and not keys:  # the field of a list's object is one item, even if it is a list itself
        yield cell, True
        return
    items = _as_list(parse_nested(cell)) if keys else list_items(cell)
    if items == []:
        yield None, False
        return
    for item in items or [cell]:
        value = parse_nested(item) if keys else None
        if not isinstance(value, Mapping) or (key := match_name(keys[0], value)) is None:
            yield item, True
            continue
        for part, has_item in split_field(value[key], keys[1:], in_list or items is not None):
            yield (item if part is value[key] else {**value, key: part}), has_item


def find_default_field(table: StreamingTable, option: str, names: Collection[str]) -> TableField | None:
    """Return the column whose normalized name is in `names`, if any. `option` is the setting for errors."""
    indexes = [index for index, name in enumerate(table.names) if normalize_name(name) in names]
    return _single_column(table, option, indexes)


def resolve_field(table: StreamingTable, option: str, given: str) -> TableField:
    """Return the field named by a setting. A column with dots in its name wins over a nested field."""
    parts = given.split(".")
    for length in range(len(parts), 0, -1):
        name, keys = ".".join(parts[:length]), tuple(parts[length:])
        indexes = [index for index, column_name in enumerate(table.names) if column_name == name]
        exact = _single_column(table, option, indexes)
        if column := exact or find_default_field(table, option, [normalize_name(name)]):
            return _nested_field(table, option, column, keys) if keys else column
    fix = ""
    if given.strip().isdecimal() and table.has_header:
        fix = f": to name columns by position, in a file with no header, give {setting('header', False)}"
    message = f"{setting(option)} is {quoted(given)}, but the columns are {quoted(table.names, 300)}{fix}"
    raise InputError(message, "missing", option)


def _single_column(table: StreamingTable, option: str, indexes: list[int]) -> TableField | None:
    if len(indexes) > 1:
        listed = " and ".join(quoted(table.names[index]) for index in indexes)
        message = f"the columns {listed} are all candidates: name one with {setting(option)}, or rename one"
        raise InputError(message, "ambiguous", option)
    return TableField(table.names[indexes[0]], indexes[0]) if indexes else None


def _nested_field(
    table: StreamingTable, option: str, column: TableField, keys: tuple[str, ...]
) -> TableField:
    """Return a nested field. Raise InputError if no row has it, because the name is probably a typo."""
    field = TableField(".".join([column.name, *keys]), column.column_index, keys)
    cells = (cell for batch in table.batches() for cell in batch.values(column.column_index))
    if not table.length or any(each is not None for cell in cells for each in _fields_in_list(cell, keys)):
        return field
    names = [name for name in dotted_names(table) if name.startswith(f"{column.name}.")]
    hint = f"the first row has {quoted(names, 300)}" if names else f"{quoted(column.name)} holds no objects"
    message = f"{setting(option)} is {quoted(field.name)}, but no row has that field: {hint}"
    raise InputError(message, "missing", option)


def dotted_names(table: StreamingTable) -> list[str]:
    """Return the dotted names of the nested fields in the first row."""
    first = next(iter(table.batches()), None)
    cells = [] if first is None else list(zip(table.names, next(first.rows()), strict=True))
    for name, cell in cells:  # nested objects are appended, and visited in turn
        inner = parse_nested(cell)
        inner = next(iter(_as_list(inner) or ()), inner)  # a list is represented by its first item
        if isinstance(inner, Mapping) and name.count(".") < 5:
            cells += [(f"{name}.{key}", value) for key, value in inner.items()]
    return [name for name, _ in cells[len(table.names) :]]


def list_items(cell: object) -> list[Any] | None:
    """Return the items of a list cell, or None for any other cell. A chat is one reply, and not a list."""
    items = _as_list(parse_nested(cell))
    return None if items and all(map(is_message, items)) else items


def _as_list(value: object) -> list[Any] | None:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, str) and value.strip() == "[]":
        return []
    return list(value) if isinstance(value, list | tuple) else None


def is_message(value: object) -> bool:
    return isinstance(value, Mapping) and "role" in value


EXAMPLE_PATTERN = r"\[(?P<cards>.*)\], make (?P<target>\d+)"

_AND = re.compile(r"\band\b|[和与]", re.IGNORECASE)


def compile_pattern(regex: object) -> re.Pattern[str]:
    try:
        pattern = regex if isinstance(regex, re.Pattern) else re.compile(str(regex))
        problem = "" if "cards" in pattern.groupindex else "it has no group named cards"
    except (re.error, OverflowError, RecursionError) as error:
        problem = f"it is not a regular expression: {error}"
    if problem:
        fix = f"Write one such as {EXAMPLE_PATTERN}"
        message = f"{setting('cards_pattern')} is {quoted(regex)}, but {problem}. {fix}"
        raise InputError(message, field="cards_pattern")
    return pattern


def extract_puzzle(cell: object, pattern: re.Pattern[str]) -> tuple[str, str | None]:
    """Return the text of the cards and of any target. In a chat, the last user message is searched."""
    value = parse_nested(cell)
    if isinstance(value, list | tuple | np.ndarray) and len(value) and all(map(is_message, value)):
        cell = reply_text([{"content": turn.get("content")} for turn in value if turn["role"] == "user"])
    text = "" if cell is None else str(cell)
    matches = {(match["cards"] or "", match.groupdict().get("target")) for match in pattern.finditer(text)}
    if len(matches) != 1:
        problem = f"matches {len(matches)} different puzzles in" if matches else "does not match"
        raise InputError(f"{setting('cards_pattern')} {problem} {quoted(text)}", field="cards")
    [(cards, target)] = matches
    return _AND.sub(" ", cards), target
