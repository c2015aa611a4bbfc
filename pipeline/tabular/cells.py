"""Turns a column's cells into Python's own values, and those into JSON or into the cells of a CSV file."""

import base64
import json
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import pyarrow as pa

from pipeline.game.cards import card_text

_INEXACT = {pa.float32(): pa.float64(), pa.time64("ns"): pa.string()}
"""Types that would change on their way to Python, and the types that they get instead, by way of text."""

_STRING_OR_CONSTANT = re.compile(r'("(?:[^"\\]++|\\.)*+")|NaN|-?Infinity')

_LIKE_A_DATE = re.compile(r"\d+([-/]\d+)+")


def python_values(column: pa.ChunkedArray) -> list[Any]:
    """A float32 keeps the decimal that it prints as. A time that Python cannot hold exactly becomes text.

    >>> python_values(pa.chunked_array([[[0.1]]], pa.list_(pa.float32())))
    [[0.1]]
    """
    in_text = _with_leaves(column.type, lambda kind: pa.string() if kind in _INEXACT else kind)
    if in_text != column.type:
        column = column.cast(in_text).cast(_with_leaves(column.type, lambda kind: _INEXACT.get(kind, kind)))
    try:
        return list(column.to_pylist())
    except OverflowError:  # Python's dates end with the year 9999
        in_text = _with_leaves(column.type, lambda kind: pa.string() if pa.types.is_temporal(kind) else kind)
        return list(column.cast(in_text).to_pylist())


def _with_leaves(kind: pa.DataType, change: Callable[[pa.DataType], pa.DataType]) -> pa.DataType:
    """A type with the simple types in it changed, however deep in lists and structs they are."""
    if pa.types.is_struct(kind):
        return pa.struct([each.with_type(_with_leaves(each.type, change)) for each in kind])
    if pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind):
        items = _with_leaves(kind.value_type, change)
        return kind if items == kind.value_type else pa.large_list(items)
    return kind if isinstance(kind, pa.BaseExtensionType) else change(kind)


def as_text(value: object) -> str:
    """The text that stands for a value in a format that has no type for it. Bytes are given in Base64."""
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)


_ENCODER = json.JSONEncoder(ensure_ascii=False, default=as_text)


def json_text(value: object) -> str:
    """
    >>> json_text([float("nan"), "NaN", b"24"])
    '[null, "NaN", "MjQ="]'
    """
    return valid_json(_ENCODER.encode(value))


def json_texts(column: Sequence[Any] | pa.ChunkedArray) -> list[str]:
    """Each cell of a column as JSON. Arrow writes whole numbers and truth values far sooner than Python."""
    if isinstance(column, pa.ChunkedArray):
        if is_whole_or_boolean(column):
            return list(column.cast(pa.string()).fill_null("null").to_pylist())
        column = python_values(column)
    return ["null" if value is None else json_text(value) for value in column]


def is_whole_or_boolean(column: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_integer(column.type) or pa.types.is_boolean(column.type))


def valid_json(text: str) -> str:
    """Python reads and writes NaN and Infinity, but JSON has no such words. They become null."""
    if "NaN" in text or "Infinity" in text:
        return _STRING_OR_CONSTANT.sub(lambda found: found[1] or "null", text)
    return text


def encodable(text: str) -> str:
    """JSON can hold half of a surrogate pair, which UTF-8 cannot. Such a half is written as its escape."""
    return text if text.isascii() else text.encode("utf-8", "backslashreplace").decode()


def cell(value: object) -> str:
    """
    >>> [cell(value) for value in (None, True, 24, [3, 8])]
    ['', 'true', '24', '[3, 8]']
    """
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, int):
        return str(value).lower()
    return json_text(value) if isinstance(value, (list, dict)) else as_text(value)


def column_cells(column: Sequence[Any] | pa.ChunkedArray) -> list[str]:
    if isinstance(column, pa.ChunkedArray):
        if is_whole_or_boolean(column) or column.type == pa.string():
            return list(column.cast(pa.string()).fill_null("").to_pylist())
        column = python_values(column)
    return list(map(cell, column))


def solution_cell(solution: str | None, target: Any) -> str | None:
    """A solution that a spreadsheet would take for a date is written as an equation, which `check` reads.

    One that starts with a sign would be taken for a formula, so it goes in brackets.

    >>> solution_cell("12/6", 2), solution_cell("12*2", 24), solution_cell("-(1+2)", -3)
    ('12/6 = 2', '12*2', '(-(1+2))')
    """
    if solution and solution.startswith("-"):
        return f"({solution})"
    return f"{solution} = {card_text(target)}" if solution and _LIKE_A_DATE.fullmatch(solution) else solution


def with_solution_cells(table: pa.Table, targets: Iterable[Any]) -> pa.Table:
    """The table, with its column `solution` made safe."""
    if "solution" not in table.column_names:
        return table
    cells = pa.array(map(solution_cell, table["solution"].to_pylist(), targets), pa.string())
    return table.set_column(table.column_names.index("solution"), "solution", cells)
