"""The one door to solving: puzzles go in, and rows come out. Other layers import from here, and no deeper.

one.py      `solve`, `difficulty`, and the row of one puzzle
hints.py    `hint`
many.py     the rows of any list of puzzles, which `batches.py` cuts up
census.py   the rows of a job, with the help of `kernels.py`, `pieces.py` and `sharing.py`
ports.py    the small solver that exports and the page carry

Each of the first four puts a `Request` to one of the three `solvers/`, and `columns/` makes rows of what is
found. `choice.py` picks the method, by the estimates in `costs.py` and within a `Policy`.
`by_value.py` does both for counting by value.

A name is imported when it is first used, so that a layer which only reads rows loads no kernel.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pipeline.answers.by_value import is_quicker_by_value, value_costs
    from pipeline.answers.census import CensusCounter, answer_afresh, count_census, solver_for
    from pipeline.answers.choice import hand_seconds, target_seconds, works_back
    from pipeline.answers.columns import COLUMNS, OPTIONS, Wanted
    from pipeline.answers.columns.rows import Rows
    from pipeline.answers.costs import solutions_per_row
    from pipeline.answers.hints import hint
    from pipeline.answers.kernels import load_kernel, load_kernels, uncompiled, with_compiling_weighed
    from pipeline.answers.many import Patience, answer_puzzles, answer_request
    from pipeline.answers.memory_estimates import job_bytes, list_bytes
    from pipeline.answers.one import Result, answer_puzzle, difficulty, solve, warm_up
    from pipeline.answers.pieces import Piece, plan_pieces
    from pipeline.answers.policy import Policy
    from pipeline.answers.ports import MAX_SEARCHED, js_solver_source, lua_solver_source
    from pipeline.answers.request import Census, Request, check_size, fit_to_solve
    from pipeline.answers.sharing import file_bytes
    from pipeline.answers.solvers.solutions import Solver

_NAMES = {
    "by_value": "is_quicker_by_value value_costs",
    "census": "CensusCounter answer_afresh count_census solver_for",
    "choice": "hand_seconds target_seconds works_back",
    "columns": "COLUMNS OPTIONS Wanted",
    "columns.rows": "Rows",
    "costs": "solutions_per_row",
    "hints": "hint",
    "kernels": "load_kernel load_kernels uncompiled with_compiling_weighed",
    "many": "Patience answer_puzzles answer_request",
    "memory_estimates": "job_bytes list_bytes",
    "one": "Result answer_puzzle difficulty solve warm_up",
    "pieces": "Piece plan_pieces",
    "policy": "Policy",
    "ports": "MAX_SEARCHED js_solver_source lua_solver_source",
    "request": "Census Request check_size fit_to_solve",
    "sharing": "file_bytes",
    "solvers.solutions": "Solver",
}


def __getattr__(name: str) -> Any:
    for module, names in _NAMES.items():
        if name in names.split():
            return getattr(importlib.import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
