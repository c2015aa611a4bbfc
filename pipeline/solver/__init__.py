"""The one door to solving: puzzles go in, and rows come out. Other layers import from here, and no deeper.

one.py      `solve`, `difficulty`, and the row of one puzzle
hints.py    `hint`
many.py     the rows of any list of puzzles, which `batches.py` cuts up
census.py   the rows of a job, with the help of `kernels.py`, `pieces.py` and `sharing.py`
ports.py    the small solver that exports and the page carry

Each of the first four puts a `Request` to one of the three `solvers/`, and `columns/` makes rows of what is
found. `choice.py` picks the method, by the estimates in `costs.py` and within a `SolverOptions`.
`by_value.py` does both for counting by value.

A name is imported when it is first used, so that a layer which only reads rows loads no kernel.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pipeline.solver.by_value import is_quicker_by_value, value_costs
    from pipeline.solver.census import CensusCounter, answer_afresh, count_census, solver_for
    from pipeline.solver.choice import hand_seconds, target_seconds, works_back
    from pipeline.solver.columns import COLUMNS, OPTIONS, ColumnSelection
    from pipeline.solver.columns.rows import Rows
    from pipeline.solver.costs import solutions_per_row
    from pipeline.solver.hints import hint
    from pipeline.solver.kernels import load_kernel, load_kernels, uncompiled, with_compiling_weighed
    from pipeline.solver.many import BatchOptions, answer_puzzles, answer_request
    from pipeline.solver.memory_estimates import job_bytes, list_bytes
    from pipeline.solver.one import Result, answer_puzzle, difficulty, solve, warm_up
    from pipeline.solver.options import SolverOptions
    from pipeline.solver.pieces import Piece, plan_pieces
    from pipeline.solver.ports import MAX_SEARCHED, js_solver_source, lua_solver_source
    from pipeline.solver.request import Census, Request, check_size, fit_to_solve
    from pipeline.solver.sharing import file_bytes
    from pipeline.solver.solvers.solutions import Solver

_NAMES = {
    "by_value": "is_quicker_by_value value_costs",
    "census": "CensusCounter answer_afresh count_census solver_for",
    "choice": "hand_seconds target_seconds works_back",
    "columns": "COLUMNS OPTIONS ColumnSelection",
    "columns.rows": "Rows",
    "costs": "solutions_per_row",
    "hints": "hint",
    "kernels": "load_kernel load_kernels uncompiled with_compiling_weighed",
    "many": "BatchOptions answer_puzzles answer_request",
    "memory_estimates": "job_bytes list_bytes",
    "one": "Result answer_puzzle difficulty solve warm_up",
    "pieces": "Piece plan_pieces",
    "options": "SolverOptions",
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
