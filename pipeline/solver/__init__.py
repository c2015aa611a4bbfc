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
    from pipeline.solver.census import CensusCounter, count_census, recompute_row, solver_for
    from pipeline.solver.choice import hand_seconds, target_seconds, uses_backward_search
    from pipeline.solver.columns import COLUMNS, OPTIONS, ColumnSelection
    from pipeline.solver.columns.rows import RowBuilder
    from pipeline.solver.costs import solutions_per_row
    from pipeline.solver.hints import hint
    from pipeline.solver.kernels import load_kernel, load_kernels, uncompiled, with_compiling_weighed
    from pipeline.solver.memory_estimates import estimate_list_bytes, job_bytes
    from pipeline.solver.options import SolverOptions
    from pipeline.solver.pieces import Piece, plan_pieces
    from pipeline.solver.ports import MAX_SEARCHED, js_solver_source, lua_solver_source
    from pipeline.solver.puzzle_lists import BatchOptions, compute_paired_rows, compute_rows
    from pipeline.solver.request import Census, Request, check_hand_size, checked_puzzle
    from pipeline.solver.shared_tables import file_bytes
    from pipeline.solver.single_puzzle import Result, compute_row, difficulty, solve, warm_up
    from pipeline.solver.solutions import Solver

_NAMES = {
    "by_value": "is_quicker_by_value value_costs",
    "census": "CensusCounter recompute_row count_census solver_for",
    "choice": "hand_seconds target_seconds uses_backward_search",
    "columns": "COLUMNS OPTIONS ColumnSelection",
    "columns.rows": "RowBuilder",
    "costs": "solutions_per_row",
    "hints": "hint",
    "kernels": "load_kernel load_kernels uncompiled with_compiling_weighed",
    "puzzle_lists": "BatchOptions compute_rows compute_paired_rows",
    "memory_estimates": "job_bytes estimate_list_bytes",
    "single_puzzle": "Result compute_row difficulty solve warm_up",
    "pieces": "Piece plan_pieces",
    "options": "SolverOptions",
    "ports": "MAX_SEARCHED js_solver_source lua_solver_source",
    "request": "Census Request check_hand_size checked_puzzle",
    "shared_tables": "file_bytes",
    "solutions": "Solver",
}


def __getattr__(name: str) -> Any:
    for module, names in _NAMES.items():
        if name in names.split():
            return getattr(importlib.import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
