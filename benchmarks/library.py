"""CPU time of lookups, and of a Lua library of a million rows.

python -m benchmarks.library [lookup] [lua]
"""

import importlib
import random
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

from benchmarks.measuring import census24
from pipeline import Library

INTERPRETERS = ("lua51", "lua52", "lua53", "lua54", "luajit21")
LUA_LOOKUPS = """
    local random = math.random
    for _ = 1, 10000 do
      assert(library.lookup({random(13), random(13), random(13), random(13)}, random(549)))
    end
"""


def measure_command(*arguments: object) -> str:
    """Run a command, and return its CPU time and memory use as text."""
    usage = census24(*arguments)
    return f"{usage.cpu:.1f} s, {usage.memory / 1e6:,.0f} MB"


def cpu_seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


@cache
def million_row_run(folder: Path) -> Path:
    """Compute a run of the 1,820 four-card hands and 549 targets, which is 999,180 rows."""
    folder_flags = ("--output", folder / "run", "--reports", folder / "reports")
    measure_command(
        "run", "--cards", "1-13", "--sizes", 4, "--targets", "1-549", "--workers", 1, *folder_flags
    )
    return folder / "run"


def lookup(folder: Path) -> None:
    run, export, rng = million_row_run(folder), folder / "library.sqlite", random.Random(24)
    print("export as SQLite:", measure_command("export", run, "--to", export))
    random_puzzles = [(rng.choices(range(1, 14), k=4), rng.randint(1, 549)) for _ in range(3000)]

    def microseconds(library: Library, puzzles: list[tuple[list[int], int]]) -> float:
        return cpu_seconds(lambda: [library.lookup(*puzzle) for puzzle in puzzles]) / len(puzzles) * 1e6

    for path in (export, run):
        with Library.open(path) as library:
            print(
                f"lookup in {path.name}: {microseconds(library, random_puzzles):,.0f} µs at random,", end=" "
            )
            print(f"{microseconds(library, random_puzzles[:20] * 500):,.0f} µs in recently read rows")


def lua(folder: Path) -> None:
    module = folder / "library.lua"
    print("export as Lua:", measure_command("export", million_row_run(folder), "--to", module), end=", ")
    print(f"a file of {module.stat().st_size / 1e6:.0f} MB")
    for name in INTERPRETERS:
        runtime = importlib.import_module(f"lupa.{name}").LuaRuntime()
        runtime.globals().path = str(module)
        loading = cpu_seconds(runtime.execute, "library = dofile(path)")
        megabytes = runtime.eval("collectgarbage() and collectgarbage('count')") / 1024
        lookups = cpu_seconds(runtime.execute, LUA_LOOKUPS)
        first, later = (cpu_seconds(runtime.execute, "assert(library.deal())") for _ in range(2))
        print(
            f"{name:9} loads in {loading:.2f} s and {megabytes:.0f} MB; lookup {lookups * 100:.0f} µs; "
            f"deal {first:.2f} s at first, then {later * 1000:.1f} ms"
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (lookup, lua)}
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or parts:
            parts[name](Path(scratch))
