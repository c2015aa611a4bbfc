"""What the Lua and JavaScript exports share: rows as blocks of text, and scripts of the same names."""

from collections.abc import Iterable, Iterator
from itertools import islice

from pipeline.bundling import text_of_file
from pipeline.library.entries import Row

MAX_EMBEDDED_ROWS = 1_000_000

BLOCK_ROWS = 100
"""Rows in one string. A million make 10,000 constants, and LuaJIT allows a function 65,536."""

_SCRIPTS = ("lookup", "dealing", "asking", "solving")
"""Each is a file in both languages that adds functions to `library`, and may use the ones before it."""


def row_blocks(rows: Iterable[Row]) -> Iterator[str]:
    """The layout is explained in scripts/lookup.lua."""
    lines = map(_line, rows)
    while block := "".join(islice(lines, BLOCK_ROWS)):
        yield block


def _line(row: Row) -> str:
    steps = "f" if row["needs_fractions"] else "w"
    count = "?" if row.get("n_distinct") is None else row["n_distinct"]
    facts = f"{row['key']} {row['target']} {row.get('level') or '?'} {steps} {count}"
    return " ".join([f"\n{facts}", *row["solutions"]])


def library_source(ending: str) -> str:
    return "\n".join(text_of_file(__package__, f"scripts/{name}{ending}") for name in _SCRIPTS)
