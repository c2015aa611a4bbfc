"""Converts Arrow columns to Python values, and Python values to JSON or CSV text."""

import base64
import json
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import pyarrow as pa

from pipeline.game.cards import card_text

_INEXACT_TYPES = {pa.float32(): pa.float64(), pa.time64("ns"): pa.string()}
"""Types that convert inexactly to Python, mapped to the type that each is cast to first, through a string."""

_STRING_OR_CONSTANT = re.compile(r'("(?:[^"\\]++|\\.)*+")|NaN|-?Infinity')

_DATE_LIKE = re.compile(r"\d+([-/]\d+)+")


def python_values(column: pa.ChunkedArray) -> list[Any]:
    """Convert a column to a list of Python values.

    A float32 keeps the decimal value that it prints as. A time that Python cannot represent exactly becomes a
    string.

    >>> python_values(pa.chunked_array([[[0.1]]], pa.list_(pa.float32())))
    [[0.1]]
    """
    text_type = _map_leaf_types(column.type, lambda dtype: pa.string() if dtype in _INEXACT_TYPES else dtype)
    if text_type != column.type:
        exact_type = _map_leaf_types(column.type, lambda dtype: _INEXACT_TYPES.get(dtype, dtype))
        column = column.cast(text_type).cast(exact_type)
    try:
        return list(column.to_pylist())
    except OverflowError:  # Python's dates end with the year 9999
        is_temporal = pa.types.is_temporal
        text_type = _map_leaf_types(column.type, lambda dtype: pa.string() if is_temporal(dtype) else dtype)
        return list(column.cast(text_type).to_pylist())


def _map_leaf_types(dtype: pa.DataType, convert: Callable[[pa.DataType], pa.DataType]) -> pa.DataType:
    """Apply `convert` to every scalar type in a data type, including those nested in lists and structs."""
    if pa.types.is_struct(dtype):
        return pa.struct([field.with_type(_map_leaf_types(field.type, convert)) for field in dtype])
    if pa.types.is_list(dtype) or pa.types.is_large_list(dtype) or pa.types.is_fixed_size_list(dtype):
        item_type = _map_leaf_types(dtype.value_type, convert)
        return dtype if item_type == dtype.value_type else pa.large_list(item_type)
    return dtype if isinstance(dtype, pa.BaseExtensionType) else convert(dtype)


def _fallback_text(value: object) -> str:
    """Return the text for a value whose type the output format lacks. Bytes are encoded as Base64."""
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)


_ENCODER = json.JSONEncoder(ensure_ascii=False, default=_fallback_text)


def json_text(value: object) -> str:
    """Encode a value as valid JSON.

    >>> json_text([float("nan"), "NaN", b"24"])
    '[null, "NaN", "MjQ="]'
    """
    return replace_non_finite(_ENCODER.encode(value))


def json_texts(column: Sequence[Any] | pa.ChunkedArray) -> list[str]:
    """Encode each cell of a column as JSON. Arrow formats integers and booleans much faster than Python."""
    if isinstance(column, pa.ChunkedArray):
        if _is_integer_or_boolean(column):
            return list(column.cast(pa.string()).fill_null("null").to_pylist())
        column = python_values(column)
    return ["null" if value is None else json_text(value) for value in column]


def _is_integer_or_boolean(column: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_integer(column.type) or pa.types.is_boolean(column.type))


def replace_non_finite(text: str) -> str:
    """Replace NaN and Infinity in JSON text with null. Python accepts them, but they are not valid JSON."""
    if "NaN" in text or "Infinity" in text:
        return _STRING_OR_CONSTANT.sub(lambda match: match[1] or "null", text)
    return text


def escape_surrogates(text: str) -> str:
    """Backslash-escape lone surrogates, which JSON can represent but UTF-8 cannot."""
    return text if text.isascii() else text.encode("utf-8", "backslashreplace").decode()


def format_cell(value: object) -> str:
    """Format a value as the text of a CSV cell.

    >>> [format_cell(value) for value in (None, True, 24, [3, 8])]
    ['', 'true', '24', '[3, 8]']
    """
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, int):
        return str(value).lower()
    return json_text(value) if isinstance(value, (list, dict)) else _fallback_text(value)


def format_column(column: Sequence[Any] | pa.ChunkedArray) -> list[str]:
    if isinstance(column, pa.ChunkedArray):
        if _is_integer_or_boolean(column) or column.type == pa.string():
            return list(column.cast(pa.string()).fill_null("").to_pylist())
        column = python_values(column)
    return list(map(format_cell, column))


def escape_solution(solution: str | None, target: Any) -> str | None:
    """Rewrite a solution so that a spreadsheet does not reinterpret it.

    One that looks like a date becomes an equation, which `check` accepts. One that starts with a minus sign
    would be treated as a formula, so it is put in parentheses.

    >>> escape_solution("12/6", 2), escape_solution("12*2", 24), escape_solution("-(1+2)", -3)
    ('12/6 = 2', '12*2', '(-(1+2))')
    """
    if solution and solution.startswith("-"):
        return f"({solution})"
    return f"{solution} = {card_text(target)}" if solution and _DATE_LIKE.fullmatch(solution) else solution


def escape_solution_column(table: pa.Table, targets: Iterable[Any]) -> pa.Table:
    """Apply `escape_solution` to the table's `solution` column, if it has one."""
    if "solution" not in table.column_names:
        return table
    cells = pa.array(map(escape_solution, table["solution"].to_pylist(), targets), pa.string())
    return table.set_column(table.column_names.index("solution"), "solution", cells)
