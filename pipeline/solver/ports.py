"""A small exact solver with hints, as Lua and JavaScript source for an answer library or a page.

Each bundle must come after the checker's source (see `checker/ports.py`). It defines
`search(cards, target, rules, steps, lang)`, which js/solver.js describes. Both find the same solutions.
"""

from pipeline.bundling import js_bundle, lua_bundle
from pipeline.game.rules import HOUSE_OPERATIONS

MAX_SEARCHED = 6
"""The most numbers that the ports will search. Each extra number multiplies the work by about thirty."""

_CONSTANTS = {"MAX_SEARCHED": MAX_SEARCHED, "HOUSE_OPERATIONS": HOUSE_OPERATIONS}

_MODULES = ("numbers", "expressions", "backward_search", "solver")


def lua_solver_source() -> str:
    return lua_bundle(__package__, _MODULES, _CONSTANTS, "search")


def js_solver_source() -> str:
    return js_bundle(__package__, _MODULES, _CONSTANTS, "search", "search")
