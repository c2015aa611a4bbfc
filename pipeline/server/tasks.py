"""The tasks that run in the solver workers. Each enforces the time limit that it is given."""

import os
from contextlib import suppress
from fractions import Fraction
from typing import Any

from pipeline.batch.workers import has_backlog
from pipeline.checker.judge import Verdict, judge
from pipeline.clock import reminder, time_limit
from pipeline.errors import MemoryLimitError, TimeLimitError
from pipeline.game.puzzle import Puzzle
from pipeline.solver import hint, solve, warm_up

SOLVER_NICENESS = 5

BACKLOG_POLL_SECONDS = 0.05
"""How often counting checks for waiting requests. A small hand is counted before the first check."""


def init_solver() -> None:
    """Load the kernels, then lower this process's priority below that of the server and the dealers."""
    warm_up()
    if hasattr(os, "nice"):
        os.nice(SOLVER_NICENESS)


def solve_task(puzzle: Puzzle, seconds: float) -> dict[str, Any]:
    """Find a solution, then count solutions in the time left. Counting stops if other requests wait."""
    result, n_distinct = solve(*puzzle), None
    with time_limit(seconds):
        solution = result.solution
        polling = reminder(BACKLOG_POLL_SECONDS, _stop_if_backlogged, repeats=True)
        with suppress(TimeLimitError, MemoryLimitError), polling:
            n_distinct = result.n_distinct
    text = None if solution is None else str(solution)
    return {"solvable": text is not None, "solution": text, "n_distinct": n_distinct}


def _stop_if_backlogged() -> None:
    if has_backlog():
        raise TimeLimitError


def check_task(answer: str, puzzle: Puzzle, lang: str, may_solve: bool, seconds: float) -> Verdict:
    with time_limit(seconds):
        return judge(answer, puzzle, lang, (lambda: solve(*puzzle).solvable) if may_solve else None)


def hint_task(puzzle: Puzzle, steps: str | list[str] | None, lang: str, seconds: float) -> dict[str, Any]:
    result = hint(*puzzle, steps, lang, seconds)
    left = [int(number) if _is_json_safe_integer(number) else str(number) for number in result.left]
    return {"possible": result.possible, "step": result.step, "left": left}


def _is_json_safe_integer(number: Fraction) -> bool:
    """Return whether it is an integer that every JSON parser reads exactly. Exports use the same bound."""
    return number.denominator == 1 and abs(number) < 10**15
