"""JSON and JSON Lines. Each row's own text is kept, so that it can be written back in its own spelling."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, starmap
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from pipeline.errors import InputError, quoted, setting
from pipeline.tabular.cells import json_text, valid_json
from pipeline.tabular.column_types import TypeFinder
from pipeline.tabular.table import (
    Batch,
    Table,
    TableFile,
    created_text,
    in_batches,
    needs_byte_order_mark,
    opened_text,
    plain_name,
)

UNREAD = "unread_line"
"""The field that keeps what should have been a row, and is not."""

CHUNK = 1 << 20
"""The characters of a JSON list that are read at a time."""

_DECODER = json.JSONDecoder()
_ITEM_START = re.compile(r"[ \t\r\n]*")
_ITEM_END = re.compile(r"[ \t\r\n]*([,\]])")
_NOT_JSON = object()


class _Record(NamedTuple):
    text: str
    fields: dict[str, Any]
    fault: str | None = None


def read_json(source: TableFile, format: str) -> Table:
    with opened_text(source) as file:
        start = file.read(CHUNK).lstrip()
    if not start:
        raise InputError(f"{source.path} has no rows: give a table with a column of cards")
    is_list = _is_one_list(start, format, source.header)
    whole = (
        _records_of_an_object(source) if format == "json" and source.header and _is_one_object(start) else []
    )

    def records(most: int | None = None) -> Iterator[list[_Record]]:
        if whole:
            yield from in_batches(whole, lambda record: len(record.text))
            return
        with opened_text(source) as file:
            items = islice(_list_items(file, source.path) if is_list else _lines(file), most)
            as_record = _named if source.header else _by_position
            yield from in_batches(starmap(as_record, items), lambda record: len(record.text))

    finder, length, unread = TypeFinder(), 0, 0
    for some in records():
        finder.add([record.fields for record in some])
        length += len(some)
        unread += sum(record.fault is not None for record in some)
    if unread == length or not finder.fields:
        raise _no_rows(source, is_list)
    if unread and format == "json" and not is_list:
        _refuse_one_object(source)
    names = list(finder.fields)

    def batches() -> Iterator[Batch]:
        for some in records(length):  # a program may still be adding rows
            lines, rows, faults = zip(*some, strict=True)
            columns = [[row.get(name) for row in rows] for name in names]
            yield Batch(columns, {at: fault for at, fault in enumerate(faults) if fault}, list(lines))

    types = [each.arrow_type() for each in finder.fields.values()]
    return Table(names, length, batches, types, byte_order_mark=needs_byte_order_mark(source))


def _has_lines(start: str) -> bool:
    """Whether a file's start is that of JSON Lines with several rows."""
    first_line, _, rest = start.partition("\n")
    with suppress(ValueError, RecursionError):
        json.loads(first_line)
        return bool(rest.strip())
    return False


def _is_one_list(start: str, format: str, header: bool) -> bool:
    """A JSON list and JSON Lines may each have the other's ending."""
    if _has_lines(start):
        return False
    return start.startswith("[") if format == "json" else header and bool(re.match(r"\[\s*\{", start))


def _is_one_object(start: str) -> bool:
    return start.startswith("{") and not _has_lines(start)


def _records_of_an_object(source: TableFile) -> list[_Record]:
    """A row for each key and its value, or the object itself if it has cards."""
    members: list[tuple[str, Any]] = []

    def note(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        members[:] = pairs  # the outermost object is the last to end. A dict would lose a repeated key
        return dict(pairs)

    with opened_text(source) as file:
        text = file.read()
    try:
        whole = json.loads(text, object_pairs_hook=note)
    except (ValueError, RecursionError):
        return []
    if any(plain_name(key) in source.card_names for key in whole):
        return [_named("item", 1, _on_one_line(text), whole)]
    for key, value in whole.items():
        if isinstance(value, list) and value and all(map(_is_record, value)):
            fix = "save them as JSON Lines, or in a .json file that holds their list and nothing around it"
            raise InputError(f"{source.path} has its rows inside {quoted(key)}: {fix}", "ambiguous", "file")
    return [_Record(json_text(row := {"key": key, "value": value}), row) for key, value in members]


def _is_record(item: object) -> bool:
    """A chat's message is none."""
    return isinstance(item, dict) and "role" not in item


def _on_one_line(text: str) -> str:
    return " ".join(map(str.strip, re.split("[\r\n]+", text.strip())))


def _lines(file: TextIO) -> Iterator[tuple[str, int, str, object]]:
    """For each line that is not empty: the word for it, its number, its text and its value."""
    for number, line in enumerate(file, 1):
        if line := line.strip():
            try:
                value, end = _DECODER.raw_decode(line)
            except (ValueError, RecursionError):
                end = 0
            yield "line", number, line, value if end == len(line) else _NOT_JSON


def _list_items(file: TextIO, path: Path) -> Iterator[tuple[str, int, str, object]]:
    """As `_lines`, for a file that is one list. The decoder is given an item at a time.

    The streaming JSON parsers would lose an item's spelling, and refuse the NaN that Python writes.
    """
    text, at, number, mark = file.read(CHUNK).lstrip(), 1, 0, ","
    if text[1:].lstrip().startswith("]"):
        return
    while mark == ",":
        at = _ITEM_START.match(text, at).end()  # type: ignore[union-attr]
        try:
            value, end = _DECODER.raw_decode(text, at)
            if not (after := _ITEM_END.match(text, end)):
                raise ValueError("a comma or the closing bracket should follow it")
        except (ValueError, RecursionError) as error:
            if more := file.read(max(CHUNK, len(text) - at)):  # the item may only be cut short
                text, at = text[at:] + more, 0
                continue
            cause = getattr(error, "msg", error)
            message = f"item {number + 1} of the list in {path} is not valid JSON ({cause}): mend it"
            raise InputError(message, "unreadable", "file") from None
        number += 1
        yield "item", number, _on_one_line(text[at:end]), value
        at, mark = after.end(), after[1]
    if (text[at:] + file.read(CHUNK)).strip():
        message = f"{path} goes on after its list: put all the rows in one list"
        raise InputError(message, "unreadable", "file")


def _named(word: str, number: int, text: str, value: object) -> _Record:
    if isinstance(value, dict):
        return _Record(valid_json(text) if value else "{}", value)
    return _unread(text, f"{word} {number} is not a JSON object")


def _by_position(word: str, number: int, text: str, value: object) -> _Record:
    """A list is a row of cells, and a string is a row of one cell."""
    if not isinstance(value, list | str):
        return _unread(text, f"{word} {number} is not a JSON list")
    fields = {str(place): cell for place, cell in enumerate(value if isinstance(value, list) else [value], 1)}
    return _Record(json_text(fields), fields)


def _unread(text: str, fault: str) -> _Record:
    return _Record(json.dumps({UNREAD: text}), {UNREAD: text}, fault)


def _refuse_one_object(source: TableFile) -> None:
    """An object that is spread over many lines is not JSON Lines, even if some of the lines are objects."""
    with opened_text(source) as file:
        *_, text, value = next(_lines(file))
    if value is _NOT_JSON and text.startswith("{") and text.endswith(("{", "[", ",")):
        raise _no_rows(source, is_list=False)


def _no_rows(source: TableFile, is_list: bool) -> InputError:
    no_header = setting("header", False)
    if not source.header:
        return InputError(
            f"{source.path} has no rows that are lists: if they are objects, leave out {no_header}"
        )
    place = "in its list" if is_list else "on a line of its own"
    return InputError(
        f"{source.path} has no JSON object {place}: save the rows as JSON Lines, or in a .json file that "
        f"holds their list and nothing around it. If each row is a list, give {no_header}"
    )


def write_json(table: Table, path: Path, format: str) -> None:
    with created_text(path) as file:
        if format == "jsonl":
            file.writelines(f"{record}\n" for record in table.records())
            return
        file.write("[")
        file.writelines(f"{',' if place else ''}\n{record}" for place, record in enumerate(table.records()))
        file.write("\n]\n")
