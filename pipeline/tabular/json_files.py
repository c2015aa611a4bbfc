"""Reads and writes JSON and JSON Lines. Each row's original text is kept, to be written back unchanged."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, starmap
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from pipeline.errors import InputError, setting
from pipeline.tabular.cells import json_text, replace_non_finite
from pipeline.tabular.column_types import TypeInferrer
from pipeline.tabular.json_documents import NestedTable, find_table, object_members
from pipeline.tabular.table import (
    StreamingTable,
    TableBatch,
    TableFile,
    create_text,
    make_batches,
    needs_byte_order_mark,
    open_text,
)

UNREAD_FIELD = "unread_line"
"""The field that preserves the text of a line or item that is not a valid row."""

CHUNK_SIZE = 1 << 20
"""The number of characters read at a time from a JSON list."""

_DECODER = json.JSONDecoder()
_ITEM_START = re.compile(r"[ \t\r\n]*")
_ITEM_END = re.compile(r"[ \t\r\n]*([,\]])")
_NOT_JSON = object()


class _JsonRecord(NamedTuple):
    text: str
    fields: dict[str, Any]
    error: str | None = None


def read_json(source: TableFile, format: str) -> StreamingTable:
    with open_text(source) as file:
        start = file.read(CHUNK_SIZE).lstrip()
    if not start:
        raise InputError(f"{source.path} has no rows: give a table with a column of cards")
    is_nested = source.records is not None or (format == "json" and _is_single_object(start))
    nested = find_table(source) if is_nested else None
    is_list = nested.is_list if nested else _is_single_list(start, format, source.header)
    nested_records = _read_nested(source, nested) if nested else None
    has_hand_keys = nested is not None and nested.has_hand_keys and source.records is not None

    def records(max_rows: int | None = None) -> Iterator[list[_JsonRecord]]:
        if nested_records is not None:
            yield from make_batches(nested_records, lambda record: len(record.text))
            return
        with open_text(source) as file:
            items = islice(_parse_list_items(file, source.path) if is_list else _parse_lines(file), max_rows)
            make_record = _record_from_object if source.header else _record_from_list
            yield from make_batches(starmap(make_record, items), lambda record: len(record.text))

    inferrer, length, invalid = TypeInferrer(), 0, 0
    for chunk in records():
        inferrer.add([record.fields for record in chunk])
        length += len(chunk)
        invalid += sum(record.error is not None for record in chunk)
    if invalid == length or not inferrer.fields:
        raise _no_rows_error(source, is_list)
    if invalid and format == "json" and not is_list:
        _reject_multiline_object(source)
    names = list(inferrer.fields)

    def batches() -> Iterator[TableBatch]:
        for chunk in records(length):  # ignore rows appended since the first pass
            texts, rows, errors = zip(*chunk, strict=True)
            columns = [[row.get(name) for row in rows] for name in names]
            errors_by_row = {index: error for index, error in enumerate(errors) if error}
            yield TableBatch(columns, errors_by_row, list(texts))

    types = [inferrer.arrow_type() for inferrer in inferrer.fields.values()]
    mark, cards_name = needs_byte_order_mark(source), "key" if has_hand_keys else None
    return StreamingTable(names, length, batches, types, byte_order_mark=mark, cards_name=cards_name)


def _is_json_lines(start: str) -> bool:
    """Return whether the start of a file looks like JSON Lines with more than one row."""
    first_line, _, rest = start.partition("\n")
    with suppress(ValueError, RecursionError):
        json.loads(first_line)
        return bool(rest.strip())
    return False


def _is_single_list(start: str, format: str, header: bool) -> bool:
    """Return whether the file is a single JSON list. The content decides, as the extension may be wrong."""
    if _is_json_lines(start):
        return False
    return start.startswith("[") if format == "json" else header and bool(re.match(r"\[\s*\{", start))


def _is_single_object(start: str) -> bool:
    return start.startswith("{") and not _is_json_lines(start)


def _read_nested(source: TableFile, nested: NestedTable) -> list[_JsonRecord]:
    """Read a list as its items. Read an object as one row if it has cards, and otherwise as a row per key."""
    if nested.is_list:
        make_record = _record_from_object if source.header else _record_from_list
        return list(starmap(make_record, _parse_list_items(io.StringIO(nested.text), source.path)))
    if not source.header:
        return []
    if nested.is_one_row:
        return [_record_from_object("item", 1, _join_lines(nested.text), nested.value)]
    records = []
    for key, text, value in object_members(nested.text):
        row = f'{{"key": {json_text(key)}, "value": {_join_lines(text)}}}'
        records.append(_record_from_object("item", 1, row, {"key": key, "value": value}))
    return records


def _join_lines(text: str) -> str:
    return " ".join(map(str.strip, re.split("[\r\n]+", text.strip())))


def _parse_lines(file: TextIO) -> Iterator[tuple[str, int, str, object]]:
    """Yield ("line", line number, text, parsed value) for each non-empty line."""
    for number, line in enumerate(file, 1):
        if line := line.strip():
            try:
                value, end = _DECODER.raw_decode(line)
            except (ValueError, RecursionError):
                end = 0
            yield "line", number, line, value if end == len(line) else _NOT_JSON


def _parse_list_items(file: TextIO, path: Path) -> Iterator[tuple[str, int, str, object]]:
    """Yield ("item", item number, text, parsed value) for a file that is one list, decoding incrementally.

    Streaming JSON parsers would lose each item's original text, and reject the NaN that Python writes.
    """
    text, offset, number, delimiter = file.read(CHUNK_SIZE).lstrip(), 1, 0, ","
    if text[1:].lstrip().startswith("]"):
        return
    while delimiter == ",":
        offset = _ITEM_START.match(text, offset).end()  # type: ignore[union-attr]
        try:
            value, end = _DECODER.raw_decode(text, offset)
            if not (after := _ITEM_END.match(text, end)):
                raise ValueError("a comma or the closing bracket should follow it")
        except (ValueError, RecursionError) as error:
            if more := file.read(max(CHUNK_SIZE, len(text) - offset)):  # the item may continue there
                text, offset = text[offset:] + more, 0
                continue
            cause = getattr(error, "msg", error)
            message = f"item {number + 1} of the list in {path} is not valid JSON ({cause}): fix it"
            raise InputError(message, "unreadable", "file") from None
        number += 1
        yield "item", number, _join_lines(text[offset:end]), value
        offset, delimiter = after.end(), after[1]
    if (text[offset:] + file.read(CHUNK_SIZE)).strip():
        message = f"{path} has more text after its list: put all the rows in one list"
        raise InputError(message, "unreadable", "file")


def _record_from_object(unit: str, number: int, text: str, value: object) -> _JsonRecord:
    if isinstance(value, dict):
        return _JsonRecord(replace_non_finite(text) if value else "{}", value)
    return _invalid_record(text, f"{unit} {number} is not a JSON object")


def _record_from_list(unit: str, number: int, text: str, value: object) -> _JsonRecord:
    """Make a record with columns named by position, from a list of cells or from a single string."""
    if not isinstance(value, list | str):
        return _invalid_record(text, f"{unit} {number} is not a JSON list")
    cells = value if isinstance(value, list) else [value]
    fields = {str(position): cell for position, cell in enumerate(cells, 1)}
    return _JsonRecord(json_text(fields), fields)


def _invalid_record(text: str, error: str) -> _JsonRecord:
    return _JsonRecord(json.dumps({UNREAD_FIELD: text}), {UNREAD_FIELD: text}, error)


def _reject_multiline_object(source: TableFile) -> None:
    """Reject a single object that spans many lines, even if some of its lines are valid objects."""
    with open_text(source) as file:
        *_, text, value = next(_parse_lines(file))
    if value is _NOT_JSON and text.startswith("{") and text.endswith(("{", "[", ",")):
        raise _no_rows_error(source, is_list=False)


def _no_rows_error(source: TableFile, is_list: bool) -> InputError:
    no_header = setting("header", False)
    if not source.header:
        fix = f"if they are objects, leave out {no_header}"
        return InputError(f"{source.path} has no rows that are lists: {fix}")
    fix = f"If each row is a list or a text, give {no_header}"
    if is_list:
        return InputError(f"{source.path} has no JSON object in its list. {fix}")
    fix += f". If the rows are inside one object, give {setting('records')}"
    return InputError(f"{source.path} has no JSON object on a line of its own. {fix}")


def write_json(table: StreamingTable, path: Path, format: str) -> None:
    with create_text(path) as file:
        if format == "jsonl":
            file.writelines(f"{record}\n" for record in table.records())
            return
        file.write("[")
        file.writelines(f"{',' if index else ''}\n{record}" for index, record in enumerate(table.records()))
        file.write("\n]\n")
