"""Recognizes the data cards, reports and exports of versions 0.1.0 and 0.2.0, so they can be regenerated.

Only their data card has a checksum. The other files are recognized by how they begin, so most edits to them
go unnoticed. Current files begin differently, so removing a checksum cannot make one look like an old file.
"""

import hashlib
import re
from pathlib import Path

from pipeline.store import databases

MAX_SCANNED_CHARS = 2_000_000

_RESULT_COLUMNS = "solvable|needs_fractions|n_distinct|n_paths|nearest|first_miss|difficulty|level"

_PREFIX_PATTERNS = {
    "summary.md": r"# .*\n\n(Cards `.+`; sizes .+\n\nRules: |牌：`.+`；张数：.+\n\n规则：)",
    "summary.json": r'\{\s*"name":\s*".*",\s*"lang":\s*"\w+",\s*"fingerprint":\s*"[0-9a-f]{64}",\s*"job":',
    "index.html": r'<!doctype html>\n<html lang=.*\n<head>\n<meta charset="utf-8">\n<meta name="viewport".*\n'
    r"""<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src """
    r'(?s:.*) · <b id="name">',
    "Lua and JavaScript": r"(--|//) An answer library for the 24 game, written by census24\.",
    "TypeScript": r"// The declarations of an answer library, written by census24\.",
    "JSON": r'\{"format_version": \d, "lang": "\w+", "rules": \{[^}]*\}, "coverage": \{.*\}, '
    r'("fingerprint": "[0-9a-f]{64}", )?"hands": \{\n',
    "CSV": rf"key,cards,target,(({_RESULT_COLUMNS}),)+solution,(solutions,)?about\n"
    r'.*,"\{""format_version"": \d, ""lang"": ',
}

_DATA_CARD = re.compile(
    r"(.*)<!-- census24 wrote this card, and keeps it up to date unless it is edited: (\w+) -->\n(.*)",
    re.DOTALL,
)

_SQLITE_COLUMNS = {
    "name",
    "value",
    "key",
    "target",
    "n_cards",
    "solution",
    "solutions",
    *_RESULT_COLUMNS.split("|"),
}


def is_intact(path: Path) -> bool | None:
    """Return True if a legacy file looks unedited, False if it is edited, and None for any other file."""
    if databases.is_database(path):
        schema = databases.columns_by_object(path)
        has_only_our_tables = schema.keys() == set(databases.LIBRARY_TABLES)
        return has_only_our_tables and all(columns <= _SQLITE_COLUMNS for columns in schema.values())
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        start = file.read(MAX_SCANNED_CHARS)
    if card := _DATA_CARD.match(start):
        text, checksum, appended = card.groups()
        return hashlib.sha256(text.encode()).hexdigest()[:16] == checksum and not appended
    return True if any(re.match(pattern, start) for pattern in _PREFIX_PATTERNS.values()) else None
