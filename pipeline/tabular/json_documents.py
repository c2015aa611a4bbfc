"""Finds the table in a JSON file that is one object. The file is loaded whole."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from pipeline.errors import InputError, quoted, setting
from pipeline.tabular.grids import count_cards
from pipeline.tabular.table import TableFile, match_name, normalize_name, open_text

_DECODER = json.JSONDecoder()
_PUNCTUATION = re.compile(r"[ \t\r\n,:]*")


class NestedTable(NamedTuple):
    """The list or object that holds the rows."""

    text: str
    value: Any
    is_one_row: bool = False  # an object that is itself a puzzle, and not a table of keys and values

    @property
    def is_list(self) -> bool:
        return isinstance(self.value, list)

    @property
    def has_hand_keys(self) -> bool:
        return not self.is_list and all(map(_is_hand, self.value))


def find_table(source: TableFile) -> NestedTable | None:
    """Return the value at the path `source.records`, or else the whole object, if the file is valid JSON."""
    with open_text(source) as file:
        text = file.read().strip()
    try:
        document = value = json.loads(text)
    except (ValueError, RecursionError) as error:
        if source.records is None:
            return None
        problem = f"{setting('records')} needs one JSON object, but {source.path} is not one ({error})"
        raise InputError(f"{problem}: fix it, or leave that out", "unreadable", "file") from None
    if not document and source.records is None:
        return None
    path = [] if source.records is None else source.records.split(".")
    while path and isinstance(value, dict):
        for length in range(len(path), 0, -1):  # a key may itself have dots
            if (key := match_name(".".join(path[:length]), value)) is not None:
                break
        else:
            break
        text, value = {name: member for name, member, _ in object_members(text)}[key], value[key]
        path = path[length:]
    if path or not isinstance(value, list | dict) or not value:
        found = list(_table_paths(document)) if isinstance(document, dict) else []
        fix = f"choose from {quoted(found, 300)}" if found else "leave it out"
        problem = f"{setting('records')} is {quoted(source.records)}, but there are no rows in that place"
        raise InputError(f"{problem}: {fix}", "missing", "records")
    if isinstance(value, list):
        return NestedTable(text, value)
    if _is_puzzle(value, source):
        return NestedTable(text, value, is_one_row=True)
    _refuse_inner_tables(value, source)
    return NestedTable(text, value)


def object_members(text: str) -> Iterator[tuple[str, str, Any]]:
    """Yield the key, the original text and the value of each member of a valid object, repeated or not."""

    def skip_punctuation(offset: int) -> int:
        return _PUNCTUATION.match(text, offset).end()  # type: ignore[union-attr]

    end = 1
    while text[start := skip_punctuation(end)] != "}":
        key, end = _DECODER.raw_decode(text, start)
        value, end = _DECODER.raw_decode(text, start := skip_punctuation(end))
        yield key, text[start:end], value


def _refuse_inner_tables(members: dict[str, Any], source: TableFile) -> None:
    """Raise InputError if an object is not a table of keys and values, but has a table further inside."""
    if "value" in source.card_names or any(map(_is_hand, members)):
        return
    prefix = "" if source.records is None else f"{source.records}."
    tables = _table_paths(members)
    if "key" in source.card_names:  # only an object can have that column
        tables = {path: table for path, table in tables.items() if isinstance(table, dict)}
    if tables:
        paths = [prefix + path for path in tables]
        problem = f"{source.path} has its rows inside {' or '.join(map(quoted, paths[:10]))}"
        raise InputError(f"{problem}: name the place with {setting('records')}", "ambiguous", "records")


def _table_paths(members: dict[str, Any]) -> dict[str, Any]:
    """Return everything in an object that looks like a table, by its dotted path."""
    places, tables = list(members.items()), {}
    for path, value in places:  # nested objects are appended, and visited in turn
        if _is_table(value):
            tables[path] = value
        elif isinstance(value, dict):
            places += [(f"{path}.{key}", inner) for key, inner in value.items()]
    return tables


def _is_table(value: object) -> bool:
    """Return whether a value is a list of objects or of hands, or an object keyed by hands."""
    if isinstance(value, dict):
        return any(map(_is_hand, value))
    first = value[0] if isinstance(value, list) and value else None
    is_record = isinstance(first, dict) and "role" not in first  # a chat is not a table
    return is_record or (isinstance(first, list | str) and count_cards(str(first)) > 1)


def _is_puzzle(members: dict[str, Any], source: TableFile) -> bool:
    """Return whether an object has cards. In {"puzzles": [...]}, that key may hold a table instead."""
    parents = {name.rpartition(".")[0] for name in source.card_names}
    named = [
        (name, value) for key, value in members.items() if (name := normalize_name(key)) in source.card_names
    ]
    return any(name in parents or not _is_table(value) for name, value in named)


def _is_hand(key: str) -> bool:
    return count_cards(key) > 1
