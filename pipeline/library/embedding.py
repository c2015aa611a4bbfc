"""Writes the exports that carry code: the rows as blocks of text, the checker, the solver and the scripts.

No one file can be both a classic script and an ES module. A name that ends in .mjs gets an ES module. Any
other JavaScript is a CommonJS module where there are modules, and otherwise defines `census24`.
"""

import json
import os
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from pipeline.answers import js_solver_source, lua_solver_source
from pipeline.bundling import lua_literal, text_of_file
from pipeline.checker.ports import js_source, lua_source
from pipeline.game.rules import RULES, SWITCHES
from pipeline.library.entries import About, Row
from pipeline.store.files import write_file
from pipeline.store.owned import refuse_to_replace

MAX_EMBEDDED_ROWS = 1_000_000

BLOCK_ROWS = 100
"""Rows in one string. A million make 10,000 constants, and LuaJIT allows a function 65,536."""

_SCRIPTS = ("lookup", "dealing", "asking", "solving")
"""Each is a file in both languages that adds functions to `library`, and may use the ones before it."""

_LUA_HEADING = """\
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

_DECLARATION_ENDINGS = {".js": ".d.ts", ".cjs": ".d.cts", ".mjs": ".d.mts"}
JS_ENDINGS = tuple(_DECLARATION_ENDINGS)

_FUNCTIONS = ("lookup", "solve", "hint", "search", "check", "deal", "dealer")
_EXPORTED = ("format_version", "lang", "rules", "coverage", *_FUNCTIONS)
_NAMES = f"{{ {', '.join(_EXPORTED)} }}"

_JS_HEADING = (
    "// An answer library for the 24 game, written by census24. It needs ES2021, and no other file.\n"
)
_SIGNATURE = "// The declarations of an answer library, written by census24. Each export replaces them.\n"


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


def write_lua(path: Path, about: About, rows: Iterable[Row]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(f"{_LUA_HEADING}local library = {lua_literal(about)}\n\nlocal blocks = {{\n")
        for block in row_blocks(rows):
            file.write(f"[[\n{block}]],\n")  # Lua drops the first line break of a long string
        file.write(f"}}\n\n{lua_source()}\n{lua_solver_source()}\n{library_source('.lua')}\nreturn library\n")


def write_js(path: Path, about: About, rows: Iterable[Row], is_es_module: bool = False) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(_JS_HEADING if is_es_module else f"{_JS_HEADING}(() => {{\n")
        file.write(f'const library = (() => {{\n"use strict";\nconst library = {json.dumps(about)};\n')
        file.write("\nconst blocks = [\n")
        file.writelines(f"{json.dumps(block)},\n" for block in row_blocks(rows))
        file.write(f"];\n\n{js_source()}\n{js_solver_source()}\n{library_source('.js')}")
        file.write("\nreturn library;\n})();\n\n")
        if is_es_module:
            file.write(f"export const {_NAMES} = library;\nexport default library;\n")
        else:
            # Node lets an `import` name only what it can see in such a list.
            file.write(f"const {_NAMES} = library;\n")
            file.write(f'if (typeof module === "object" && module?.exports) module.exports = {_NAMES};\n')
            file.write("else globalThis.census24 = library;\n})();\n")


def checked_declarations(module: Path, overwrite: bool) -> Path:
    """Where a module's declarations go. The user did not name that file, so it must be free or ours."""
    ending = _DECLARATION_ENDINGS.get(module.suffix.lower())
    path = module.with_suffix(ending) if ending else module.with_name(f"{module.name}.d.ts")
    if os.path.lexists(path) and not _is_ours(path):
        fault = f"the TypeScript declarations would replace {path}, which no export wrote"
        refuse_to_replace(fault, "to", overwrite)
    return path


def _is_ours(path: Path) -> bool:
    if path.is_symlink() or not path.is_file() or not os.access(path, os.R_OK):
        return False
    with path.open(encoding="utf-8", errors="replace") as file:
        return file.read(len(_SIGNATURE)) == _SIGNATURE


def write_declarations(path: Path, is_es_module: bool) -> None:
    fields = "".join(f"  {name}: typeof {name};\n" for name in _EXPORTED)
    default = f"declare const library: {{\n{fields}}};\nexport default library;\n"
    ending = default if is_es_module else "export as namespace census24;\n"
    declarations = text_of_file(__package__, "scripts/library.d.ts")
    write_file(path, f"{_SIGNATURE}\n{declarations}\n{_rules_type()}\n{ending}".encode())


def _rules_type() -> str:
    """A house rule is there only if it is on."""
    lines = []
    for name, rule in RULES.items():
        if rule.is_house:
            lines.append(f"  {name}?: {' | '.join(map(str, rule.choices)) or 'true'};\n")
        else:
            lines.append(f"  {name}: {'boolean' if name in SWITCHES else 'string'};\n")
    return f"export const rules: {{\n{''.join(lines)}}};\n"
