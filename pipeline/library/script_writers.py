"""Writes the Lua and JavaScript exports: the rows as blocks of text, the checker, the solver and the scripts.

A file cannot be both a classic script and an ES module. A name that ends in .mjs gets an ES module. Any other
JavaScript export is a CommonJS module if `module` exists, and otherwise defines the global `census24`.
"""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from zlib import crc32

from pipeline.bundling import lua_literal, read_resource
from pipeline.checker.ports import js_cards_source, js_source, lua_source
from pipeline.game.rules import RULES, SWITCHES
from pipeline.library.entries import LibraryMetadata, LibraryRow
from pipeline.library.options import ExportOptions
from pipeline.solver import solver_source
from pipeline.store.generated import CHECKSUM_PLACEHOLDER

MAX_EMBEDDED_ROWS = 1_000_000

BLOCK_ROWS = 100
"""Average rows per string. A million rows make 10,000 constants, and LuaJIT allows 65,536 per function."""

_SCRIPTS = ("lookup", "dealer")
_SOLVING_SCRIPTS = ("server_client", "solver_api")
"""Files in scripts/, one per language. Each adds functions to `library`, and may use the earlier files."""

_FUNCTIONS = {
    "lookup": "(cards, target): a list of the stored solutions",
    "entry": "(cards, target): the hand's whole row, as { cards, target, solutions, level, ... }",
    "rows": "(options): a list of the matching puzzles, easiest first",
    "deal": "(options): a random puzzle. The options include size, target, level and seed",
    "dealer": "(options): a function that deals without repeats",
    "daily": "(day, options): the puzzle for a day, which is a count of days",
}
_SOLVING_FUNCTIONS = {
    "solve": "(cards, target, options): a list with one solution, or an empty list",
    "hint": "(cards, target, steps, options): { possible, step, left }, after steps such as '1+3=4'",
    "search": "(cards, target, steps, lang): a function that spreads a search over many calls",
    "check": "(text, cards, target, lang): { ok, reason, message }",
}
_NAMED_COLUMNS = ("difficulty", "nearest", "first_miss")  # a row has these as name=value
_FIELDS = ("format_version", "lang", "rules", "coverage", "fingerprint")

_HEADING = "An answer library for the 24 game."
_NOTICE = f"census24 regenerates this file unless it is edited. {CHECKSUM_PLACEHOLDER}"


def row_blocks(rows: Iterable[LibraryRow]) -> Iterator[str]:
    """Yield the rows as blocks of text, in the layout that scripts/lookup.lua describes.

    A hash of a row's puzzle decides whether a block ends after it. So adding or removing a row moves no other
    block boundary, and a diff shows only that row.
    """
    lines: list[str] = []
    for row in rows:
        lines.append(_format_row(row))
        if crc32(f"{row['key']} {row['target']}".encode()) % BLOCK_ROWS == 0:
            yield "".join(lines)
            lines.clear()
    if lines:
        yield "".join(lines)


def _format_row(row: LibraryRow) -> str:
    fraction_flag = "f" if row["needs_fractions"] else "w"
    count = "?" if row.get("n_distinct") is None else row["n_distinct"]
    fields = f"{row['key']} {row['target']} {row.get('level') or '?'} {fraction_flag} {count}"
    named_fields = [f"{name}={row[name]}" for name in _NAMED_COLUMNS if row.get(name) is not None]
    return " ".join([f"\n{fields}", *row["solutions"], *named_fields])


def _read_scripts(suffix: str, data_only: bool) -> str:
    names = _SCRIPTS if data_only else _SCRIPTS + _SOLVING_SCRIPTS
    return "\n".join(read_resource(__package__, f"scripts/{name}{suffix}") for name in names)


def _runtime_source(options: ExportOptions) -> str:
    """Return the export's code. A data-only export omits comments and indentation, to stay small."""
    is_lua, scripts = options.format == "lua", _read_scripts(f".{options.format}", options.data_only)
    if options.data_only:
        lines = map(str.strip, (scripts if is_lua else js_cards_source() + scripts).splitlines())
        return "".join(f"{line}\n" for line in lines if line and not line.startswith(("--", "//")))
    checker, solver = (lua_source(), solver_source("lua")) if is_lua else (js_source(), solver_source("js"))
    return f"{checker}\n{solver}\n{scripts}"


def _exported_functions(options: ExportOptions) -> dict[str, str]:
    return _FUNCTIONS if options.data_only else _FUNCTIONS | _SOLVING_FUNCTIONS


def write_lua(path: Path, about: LibraryMetadata, rows: Iterable[LibraryRow], options: ExportOptions) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(f"-- {_HEADING} For Lua 5.1 to 5.4 and LuaJIT.\n-- {_NOTICE}\n")
        for name, usage in _exported_functions(options).items():
            file.write(f"--   library.{name}{usage}\n")
        file.write("-- A function that has no answer returns nil and a message.\n")
        file.write(f"local library = {lua_literal(about)}\n\nlocal blocks = {{\n")
        file.writelines(f"[[\n{block}\n]],\n" for block in row_blocks(rows))  # Lua drops the first line break
        file.write(f"}}\n\n{_runtime_source(options)}\nreturn library\n")


def write_js(path: Path, about: LibraryMetadata, rows: Iterable[LibraryRow], options: ExportOptions) -> None:
    names = f"{{ {', '.join([*_FIELDS, *_exported_functions(options)])} }}"
    with path.open("w", encoding="ascii", errors="backslashreplace", newline="") as file:
        file.write(f"// {_HEADING} It needs ES2021, and no other file.\n// {_NOTICE}\n")
        if not options.is_es_module:
            file.write("(() => {\n")
        file.write(f'const library = (() => {{\n"use strict";\nconst library = {json.dumps(about)};\n')
        file.write("\nconst blocks = [\n")
        file.writelines(f"`{block}\n`,\n" for block in row_blocks(rows))
        file.write(f"];\n\n{_runtime_source(options)}\nreturn library;\n}})();\n\n")
        if options.is_es_module:
            file.write(f"export const {names} = library;\nexport default library;\n")
        else:
            # Node finds a CommonJS module's named exports by parsing it, so they are listed literally.
            file.write(f"const {names} = library;\n")
            file.write(f'if (typeof module === "object" && module?.exports) module.exports = {names};\n')
            file.write("else globalThis.census24 = library;\n})();\n")


def typescript_declarations(options: ExportOptions) -> str:
    """Return the contents of a JavaScript export's .d.ts file."""
    fields = "".join(f"  {name}: typeof {name};\n" for name in (*_FIELDS, *_exported_functions(options)))
    default = f"declare const library: {{\n{fields}}};\nexport default library;\n"
    footer = default if options.is_es_module else "export as namespace census24;\n"
    names = ["library"] if options.data_only else ["library", "solver_api"]
    declarations = "\n".join(read_resource(__package__, f"scripts/{name}.d.ts") for name in names)
    heading = f"// The declarations of an answer library.\n// {_NOTICE}\n"
    return f"{heading}\n{declarations}\n{_rules_type()}\n{footer}"


def _rules_type() -> str:
    """Return the declaration of `rules`. A house rule is optional, as it is present only if it is on."""
    lines = []
    for name, rule in RULES.items():
        if rule.is_house:
            lines.append(f"  {name}?: {' | '.join(map(str, rule.choices)) or 'true'};\n")
        else:
            lines.append(f"  {name}: {'boolean' if name in SWITCHES else 'string'};\n")
    return f"export const rules: {{\n{''.join(lines)}}};\n"
