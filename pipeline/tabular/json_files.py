"""Reads and writes JSON and JSON Lines. Each row's original text is kept, to be written back unchanged."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, starmap
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from pipeline.errors import InputError, quoted, setting
from pipeline.tabular.cells import json_text, replace_non_finite
from pipeline.tabular.column_types import TypeInferrer
from pipeline.tabular.table import (
    StreamingTable,
    TableBatch,
    TableFile,
    create_text,
    make_batches,
    needs_byte_order_mark,
    normalize_name,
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
    is_list = _is_single_list(start, format, source.header)
    is_object = format == "json" and source.header and _is_single_object(start)
    object_records = _read_single_object(source) if is_object else []

    def records(max_rows: int | None = None) -> Iterator[list[_JsonRecord]]:
        if object_records:
            yield from make_batches(object_records, lambda record: len(record.text))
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
    return StreamingTable(names, length, batches, types, byte_order_mark=needs_byte_order_mark(source))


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


def _read_single_object(source: TableFile) -> list[_JsonRecord]:
    """Read a file that is one JSON object: as one row if it has cards, and otherwise as a row per key."""
    members: list[tuple[str, Any]] = []

    def capture_pairs(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        members[:] = pairs  # the last call is for the outermost object. A list keeps repeated keys
        return dict(pairs)

    with open_text(source) as file:
        text = file.read()
    try:
        document = json.loads(text, object_pairs_hook=capture_pairs)
    except (ValueError, RecursionError):
        return []
    if any(normalize_name(key) in source.card_names for key in document):
        return [_record_from_object("item", 1, _join_lines(text), document)]
    for key, value in document.items():
        if isinstance(value, list) and value and all(map(_is_record, value)):
            fix = "save them as JSON Lines, or in a .json file that holds their list and nothing around it"
            raise InputError(f"{source.path} has its rows inside {quoted(key)}: {fix}", "ambiguous", "file")
    return [_JsonRecord(json_text(row := {"key": key, "value": value}), row) for key, value in members]


def _is_record(item: object) -> bool:
    """Return whether an item is an object other than a chat message."""
    return isinstance(item, dict) and "role" not in item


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
    where = "in its list" if is_list else "on a line of its own"
    return InputError(
        f"{source.path} has no JSON object {where}: save the rows as JSON Lines, or in a .json file that "
        f"holds their list and nothing around it. If each row is a list, give {no_header}"
    )


def write_json(table: StreamingTable, path: Path, format: str) -> None:
    with create_text(path) as file:
        if format == "jsonl":
            file.writelines(f"{record}\n" for record in table.records())
            return
        file.write("[")
        file.writelines(f"{',' if index else ''}\n{record}" for index, record in enumerate(table.records()))
        file.write("\n]\n")
