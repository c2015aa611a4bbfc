"""A small exact solver with hints, as Lua and JavaScript source for an answer library or a page.

Each bundle must come after the checker's source (see `checker/ports.py`). It defines
`search(cards, target, rules, steps, lang)`, which js/solver.js describes. Both find the same solutions.
"""

from typing import Literal

from pipeline.bundling import js_bundle, lua_bundle
from pipeline.game.rules import HOUSE_OPERATIONS
from pipeline.limits import MAX_PORTED_SIZE

_CONSTANTS = {"MAX_SEARCHED": MAX_PORTED_SIZE, "HOUSE_OPERATIONS": HOUSE_OPERATIONS}

_MODULES = ("numbers", "expressions", "backward_search", "solver")


def solver_source(language: Literal["lua", "js"]) -> str:
    if language == "lua":
        return lua_bundle(__package__, _MODULES, _CONSTANTS, "search")
    return js_bundle(__package__, _MODULES, _CONSTANTS, "search", "search")
