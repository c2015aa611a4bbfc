"""Writes the JavaScript module, and the TypeScript declarations that go beside it.

No one file can be both a classic script and an ES module. A name that ends in .mjs gets an ES module.
Any other gets a script that is a CommonJS module where there are modules, and otherwise defines `census24`.
"""

import json
import os
from collections.abc import Iterable
from pathlib import Path

from pipeline.answers import js_solver_source
from pipeline.bundling import text_of_file
from pipeline.checker.ports import js_source
from pipeline.game.rules import RULES, SWITCHES
from pipeline.library.embedding import library_source, row_blocks
from pipeline.library.entries import About, Row
from pipeline.store.files import write_file
from pipeline.store.owned import refuse_to_replace

_DECLARATION_ENDINGS = {".js": ".d.ts", ".cjs": ".d.cts", ".mjs": ".d.mts"}
JS_ENDINGS = tuple(_DECLARATION_ENDINGS)

_FUNCTIONS = ("lookup", "solve", "hint", "search", "check", "deal", "dealer")
_EXPORTED = ("format_version", "lang", "rules", "coverage", *_FUNCTIONS)
_NAMES = f"{{ {', '.join(_EXPORTED)} }}"

_HEADING = "// An answer library for the 24 game, written by census24. It needs ES2021, and no other file.\n"
_SIGNATURE = "// The declarations of an answer library, written by census24. Each export replaces them.\n"


def write_js(path: Path, about: About, rows: Iterable[Row], is_es_module: bool = False) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(_HEADING if is_es_module else f"{_HEADING}(() => {{\n")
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
