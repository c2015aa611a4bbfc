"""Finds a JSON object in a normalized reply, and the fields of it that may hold the answer.

A JSON parser would not do: the object is among other text, may have Python's quotes, and often has
LaTeX whose backslashes are not escaped.
"""

import re

from pipeline.checker import spelling
from pipeline.checker.lexer import normalize

_OBJECT_START = re.compile(r"""\{[ \n]*["'][^"']*["'][ \n]*:""")
_BRACE = re.compile("[{}]")
_LIST_END = re.compile(r"[ \n]*\]")
_ESCAPE = re.compile(r"\\(?:u([0-9a-f]{4})|(.))", re.DOTALL)
_FIELDS = [
    re.compile(rf"""["']{key}["'][ \n]*:[ \n]*(["'])(.*?)\1""", re.DOTALL) for key in spelling.ANSWER_KEYS
]


def closing_brace(text: str, start: int) -> int | None:
    """Return the index of the brace that closes the one at `start`, if there is one."""
    depth = 0
    for brace in _BRACE.finditer(text, start):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return brace.start()
    return None


def split_at_last_object(text: str) -> tuple[str, str, str] | None:
    """Return the text before, inside and after the last outermost object. Its escapes are decoded.

    If the object ends a list, the list's closing bracket is dropped.

    >>> split_at_last_object('so [{"a": {"b": 1}}].')
    ('so [', '"a": {"b": 1}', '.')
    """
    start, end = None, 0
    while (found := _OBJECT_START.search(text, end)) and (closing := closing_brace(text, found.start())):
        start, end = found.start(), closing
    if start is None:
        return None
    list_end = _LIST_END.match(text, end + 1)
    after = text[list_end.end() if list_end else end + 1 :]
    return text[:start], _ESCAPE.sub(_decode_escape, text[start + 1 : end]), after


def _decode_escape(escape: re.Match[str]) -> str:
    code, character = escape.groups()
    return normalize(chr(int(code, 16))) if code else spelling.JSON_ESCAPES.get(character, escape[0])


def answer_fields(members: str) -> list[str]:
    """Return the last string under each of ANSWER_KEYS that an object has, in that order."""
    return [value for field in _FIELDS for _, value in field.findall(members)[-1:]]
