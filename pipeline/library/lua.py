"""Writes the Lua module: the rows, the checker, the solver, and then the functions that an app calls."""

from collections.abc import Iterable
from pathlib import Path

from pipeline.answers import lua_solver_source
from pipeline.bundling import lua_literal
from pipeline.checker.ports import lua_source
from pipeline.library.embedding import library_source, row_blocks
from pipeline.library.entries import About, Row

HEADING = """\
-- An answer library for the 24 game, written by census24. For Lua 5.1 to 5.4 and LuaJIT.
--   library.lookup(cards, target)                a list of the stored solutions
--   library.solve(cards, target, options)        a list of one solution, or of none
--   library.hint(cards, target, steps, options)  { possible, step, left }
--   library.search(cards, target, steps, lang)   a function that searches a little at each call
--   library.check(text, cards, target, lang)     { ok, reason, message }
--   library.deal(options)                        { cards, target, solution, ... }
--   library.dealer(options)                      a function that deals without repeats
-- A function that has no answer returns nil and a message.
"""


def write_lua(path: Path, about: About, rows: Iterable[Row]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(f"{HEADING}local library = {lua_literal(about)}\n\nlocal blocks = {{\n")
        for block in row_blocks(rows):
            file.write(f"[[\n{block}]],\n")  # Lua drops the first line break of a long string
        file.write(f"}}\n\n{lua_source()}\n{lua_solver_source()}\n{library_source('.lua')}\nreturn library\n")
