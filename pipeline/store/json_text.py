"""Writes JSON in which one long list has a line for each item."""

import json
from collections.abc import Iterable, Mapping


def json_with_lines(head: Mapping[str, object], key: str, items: Iterable[object], ensure_ascii: bool) -> str:
    """Format an indented JSON object with the members of `head`, then `items` as a list under `key`.

    Each item takes one line, so that the file stays short and two versions of it are easy to compare.

    >>> print(json_with_lines({"name": "n4"}, "groups", [{"target": 24}, {"target": 25}], True), end="")
    {
      "name": "n4",
      "groups": [
        {"target": 24},
        {"target": 25}
      ]
    }
    """
    indented = json.JSONEncoder(ensure_ascii=ensure_ascii, indent=2).encode
    one_line = json.JSONEncoder(ensure_ascii=ensure_ascii).encode
    members = [f"{one_line(name)}: {indented(value)}" for name, value in head.items()]
    members.append(f"{one_line(key)}: {_indent_block('[', map(one_line, items), ']')}")
    return _indent_block("{", members, "}") + "\n"


def _indent_block(opening: str, entries: Iterable[str], closing: str) -> str:
    """Indent the entries between two brackets. Strings are unaffected, as JSON escapes their line breaks."""
    body = ",\n".join(entries).replace("\n", "\n  ")
    return f"{opening}\n  {body}\n{closing}"
