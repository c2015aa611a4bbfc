"""A small exact solver, with hints, as Lua and as JavaScript source for an answer library or a page.

Each fragment must follow the checker's source (see `checker/ports.py`), and defines
`search(cards, target, rules, steps, lang)`, which js/solver.js describes. The two find the same solutions.
"""

from pipeline.bundling import js_bundle, lua_bundle
from pipeline.game.rules import HOUSE_OPERATIONS

MAX_SEARCHED = 6
"""Numbers on a table that the ports search. Each further one is some thirty times the work."""

_SHARED = {"MAX_SEARCHED": MAX_SEARCHED, "HOUSE_OPERATIONS": HOUSE_OPERATIONS}

_MODULES = ("numbers", "ways", "searching", "solver")


def lua_solver_source() -> str:
    return lua_bundle(__package__, _MODULES, _SHARED, "search")


def js_solver_source() -> str:
    return js_bundle(__package__, _MODULES, _SHARED, "search", "search")
