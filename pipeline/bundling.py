"""Concatenates Lua or JavaScript modules into one piece of source, with constants supplied by Python."""

import json
from collections.abc import Mapping, Sequence
from importlib.resources import files


def read_resource(package: str, name: str) -> str:
    return files(package).joinpath(name).read_text(encoding="utf-8")


def lua_bundle(package: str, modules: Sequence[str], constants: Mapping[str, object], exported: str) -> str:
    """Return source, for Lua 5.1 to 5.4 and LuaJIT, that binds the last module's results to `exported`.

    `exported` is a comma-separated list of locals. Each module is a file in the package's `lua` folder, and
    can use the earlier modules by name.
    """
    *sources, last = (read_resource(package, f"lua/{name}.lua") for name in modules)
    lines = [f"local {name} = {lua_literal(value)}\n" for name, value in constants.items()]
    for name, text in zip(modules, sources, strict=False):
        lines.append(f"local {name} = (function()\n{text}end)()\n")
    return f"local {exported} = (function()\n{''.join(lines)}{last}end)()\n"


def js_bundle(
    package: str, modules: Sequence[str], constants: Mapping[str, object], exported: str, value: str
) -> str:
    """Return a statement that runs files from the `js` folder and sets the constant `exported` to `value`.

    The statement is safe inside a `<script>` element.
    """
    lines = "".join(f"const {name} = {json.dumps(each)};\n" for name, each in constants.items())
    sources = (read_resource(package, f"js/{name}.js") for name in modules)
    body = lines.replace("<", r"\u003c") + "".join(sources)
    return f'const {exported} = (() => {{\n"use strict";\n{body}return {value};\n}})();\n'


def lua_literal(value: object) -> str:
    """Return Lua source for a string, number, boolean or None, or for a mapping, list or tuple of those.

    Strings use decimal escapes, the only kind that Lua 5.1 has.

    >>> print(lua_literal({"cards": (3, 8), "solvable": True, "level": None}))
    {["cards"] = {3, 8}, ["solvable"] = true, ["level"] = nil}
    """
    if value is None:
        return "nil"
    if isinstance(value, Mapping):
        fields = (f"[{lua_literal(key)}] = {lua_literal(item)}" for key, item in value.items())
        return "{" + ", ".join(fields) + "}"
    if isinstance(value, list | tuple):
        return "{" + ", ".join(map(lua_literal, value)) + "}"
    if isinstance(value, str):
        return '"' + "".join(map(_escape_lua_character, value)) + '"'
    return json.dumps(value)


def _escape_lua_character(character: str) -> str:
    if character in '"\\':
        return "\\" + character
    return character if character.isprintable() else "".join(f"\\{byte:03}" for byte in character.encode())
