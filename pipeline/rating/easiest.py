"""Orders solutions by the difficulty model, so that every feature shows the same one first."""

from collections.abc import Sequence
from typing import TypeVar

from pipeline.game.columns import RATED_SOLUTIONS
from pipeline.game.expression import Expression, parse_expression
from pipeline.game.puzzle import Puzzle
from pipeline.rating.model import relative_effort

Solution = TypeVar("Solution", bound=Expression | str)

MAX_COMPARED_SIZE = 6
MAX_COMPARED_SIZE_WITHOUT_CORES = 4
"""Above these sizes the first solution counts as the easiest, because listing more would be slow."""


def compared_solutions(puzzle: Puzzle) -> int:
    """Return how many of a puzzle's first solutions are candidates for the easiest."""
    has_cores = not puzzle.rules.basic.cause_of_no_cores(puzzle.signed)
    max_size = MAX_COMPARED_SIZE if has_cores else MAX_COMPARED_SIZE_WITHOUT_CORES
    return RATED_SOLUTIONS if len(puzzle.hand) <= max_size else 1


def easiest_first(solutions: Sequence[Solution]) -> list[Solution]:
    """Sort a puzzle's first `RATED_SOLUTIONS` solutions by effort, with those in whole numbers first.

    Ties, and any further solutions, keep their order. One that needs a house rule is never compared, because
    it is the only one that its puzzle shows.

    >>> easiest_first(["(3*11-9)*1", "1+3+9+11"])
    ['1+3+9+11', '(3*11-9)*1']
    """
    if len(solutions) < 2:
        return list(solutions)
    return [*sorted(solutions[:RATED_SOLUTIONS], key=_sort_key), *solutions[RATED_SOLUTIONS:]]


def _sort_key(solution: Expression | str) -> tuple[bool, float]:
    expression = solution if isinstance(solution, Expression) else parse_expression(solution)
    return not expression.is_whole(), relative_effort(expression)
