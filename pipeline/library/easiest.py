"""Puts the easiest solution first in stored rows, for an export or a worksheet."""

from collections.abc import Sequence

from pipeline.game.columns import RATED_SOLUTIONS, ColumnSelection
from pipeline.game.puzzle import Puzzle
from pipeline.rating import compared_solutions, easiest_first
from pipeline.solver import compute_rows


def easiest_solutions(puzzles: Sequence[Puzzle], stored: Sequence[list[str]], limit: int) -> list[list[str]]:
    """Return each puzzle's easiest solutions, as many as are stored for it.

    `limit` is the most that a row can store. A row that may lack some candidates is solved again.
    """
    basic = [puzzle._replace(rules=puzzle.rules.basic) for puzzle in puzzles]  # as in `Result.easiest`
    compared = [row for row, puzzle in enumerate(basic) if compared_solutions(puzzle) > 1]
    incomplete = [row for row in compared if len(stored[row]) == limit < RATED_SOLUTIONS]
    solved = compute_rows([basic[row] for row in incomplete], ColumnSelection(RATED_SOLUTIONS))
    solutions = list(stored)
    for row, texts in zip(incomplete, solved["solutions"].to_pylist(), strict=True):
        solutions[row] = texts or stored[row]  # there are none if it needs a house rule
    for row in compared:
        solutions[row] = easiest_first(solutions[row])[:limit]
    return solutions
