"""Calls functions in Node and in each Lua version, converting arguments and results to and from Python."""

import importlib
import json
import subprocess
from contextlib import contextmanager

from tests.commands import program

LUAS = ["lua51", "lua52", "lua53", "lua54", "luajit21"]

_REQUEST_LOOP = """
require("readline").createInterface({ input: process.stdin }).on("line", async (line) => {
  const [name, ...values] = JSON.parse(line);
  try {
    console.log(JSON.stringify({ value: (await functions[name](...values)) ?? null }));
  } catch (error) {
    console.log(JSON.stringify({ error: `${error.name}: ${error.message}` }));
  }
});
"""


class Raised(Exception):
    """The JavaScript or Lua function raised an error."""


@contextmanager
def node_calls(source):
    """Yield `call(name, *values)`, which calls into the object `functions` that the source must define."""
    argv = [program("node"), "--disallow-code-generation-from-strings", "-e", source + _REQUEST_LOOP]
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as node:

        def call(*request):
            print(json.dumps(request), file=node.stdin, flush=True)
            reply = json.loads(node.stdout.readline())
            if "error" in reply:
                raise Raised(reply["error"])
            return reply["value"]

        yield call


def lua_calls(name, source):
    """Return `call(function, *values)`, which calls into the table that the Lua source returns.

    `name` is the Lua version. The source cannot load code, and raises if it uses an unknown global.
    """
    lupa = importlib.import_module(f"lupa.{name}")
    lua = lupa.LuaRuntime()
    lua.execute("""
        load, loadstring, dofile, loadfile = nil
        local function refuse(_, name) error("global " .. name) end
        setmetatable(_G, {__index = refuse, __newindex = refuse})
    """)
    functions = lua.execute(source)

    def as_lua(value):
        return lua.table_from(value, recursive=True) if isinstance(value, list | dict) else value

    def as_python(value):
        if isinstance(value, tuple):
            return tuple(map(as_python, value))
        if lupa.lua_type(value) != "table":
            return value
        items = {key: as_python(item) for key, item in value.items()}
        return items if items and 1 not in items else [items[key] for key in sorted(items)]

    def call(function, *values):
        try:
            return as_python(functions[function](*map(as_lua, values)))
        except lupa.LuaError as error:
            raise Raised(str(error)) from None

    return call
