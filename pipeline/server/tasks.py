"""What the worker processes are asked to do. Each task keeps to the time limit that it is given."""

import os
from contextlib import suppress
from fractions import Fraction
from typing import Any

from pipeline.batch.workers import is_nudged
from pipeline.checker.judge import Verdict, judge
from pipeline.clock import reminder, time_limit
from pipeline.errors import MemoryLimitError, TimeLimitError
from pipeline.game.puzzle import Puzzle
from pipeline.solver import hint, solve, warm_up

SOLVER_NICENESS = 5

GLANCE_SECONDS = 0.05
"""A count looks this often for requests that are waiting. That of a small hand is over before it looks."""


def prepare_to_solve() -> None:
    """Load the kernels, and from then on give way to the server and its dealers when cores are short."""
    warm_up()
    if hasattr(os, "nice"):
        os.nice(SOLVER_NICENESS)


def solving(puzzle: Puzzle, seconds: float) -> dict[str, Any]:
    """The verdict and a solution come first. Counting gets whatever time is left, unless others wait."""
    result, n_distinct = solve(*puzzle), None
    with time_limit(seconds):
        solution = result.solution
        with suppress(TimeLimitError, MemoryLimitError), reminder(GLANCE_SECONDS, _give_way, repeats=True):
            n_distinct = result.n_distinct
    text = None if solution is None else str(solution)
    return {"solvable": text is not None, "solution": text, "n_distinct": n_distinct}


def _give_way() -> None:
    if is_nudged():
        raise TimeLimitError


def judging(answer: str, puzzle: Puzzle, lang: str, may_solve: bool, seconds: float) -> Verdict:
    with time_limit(seconds):
        return judge(answer, puzzle, lang, (lambda: solve(*puzzle).solvable) if may_solve else None)


def hinting(puzzle: Puzzle, steps: str | list[str] | None, lang: str, seconds: float) -> dict[str, Any]:
    found = hint(*puzzle, steps, lang, seconds)
    left = [int(number) if _fits_a_double(number) else str(number) for number in found.left]
    return {"possible": found.possible, "step": found.step, "left": left}


def _fits_a_double(number: Fraction) -> bool:
    """Whether every reader of JSON holds it exactly. The exports draw the same line."""
    return number.denominator == 1 and abs(number) < 10**15
