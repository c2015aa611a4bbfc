"""What the worker processes are asked to do. Each task keeps to the time limit that it is given."""

import os
from collections.abc import Collection
from contextlib import suppress
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

from pipeline.answers import hint, solve, warm_up
from pipeline.checker.judge import Verdict, judge
from pipeline.clock import time_limit
from pipeline.errors import MemoryLimitError, TimeLimitError
from pipeline.game.puzzle import Puzzle
from pipeline.library.lookup import Library
from pipeline.server.dealing import Dealt, filtered_puzzle, for_a_round
from pipeline.server.forms import DealQuery
from pipeline.server.games import OfferedGame

SOLVER_NICENESS = 5


def prepare_to_solve() -> None:
    """Load the kernels, and from then on give way to the server and its dealers when cores are short."""
    warm_up()
    if hasattr(os, "nice"):
        os.nice(SOLVER_NICENESS)


def prepare_to_deal(library: Path | None) -> None:
    """Few games need a kernel, so a dealer loads one only when it must."""
    _opened(library)


@cache
def _opened(library: Path | None) -> Library | None:
    return Library.open(library) if library else None


def solving(puzzle: Puzzle, seconds: float) -> dict[str, Any]:
    """The verdict and a solution come first. Counting gets whatever time is left."""
    result, n_distinct = solve(*puzzle), None
    with time_limit(seconds):
        solution = result.solution
        with suppress(TimeLimitError, MemoryLimitError):
            n_distinct = result.n_distinct
    text = None if solution is None else str(solution)
    return {"solvable": text is not None, "solution": text, "n_distinct": n_distinct}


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


def dealing_one(query: DealQuery, game: OfferedGame, library: Path | None, seconds: float) -> Puzzle:
    return filtered_puzzle(query, game, _opened(library), seconds)


def dealing_a_round(
    game: OfferedGame, library: Path | None, level: str, played: Collection[Puzzle], seconds: float
) -> Dealt:
    with time_limit(seconds):
        return for_a_round(game, _opened(library), level, played)
