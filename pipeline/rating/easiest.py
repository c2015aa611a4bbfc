"""Orders solutions by the difficulty model, so that every feature shows the same one first."""

from collections.abc import Sequence
from typing import TypeVar

from pipeline.game.columns import RATED_SOLUTIONS
from pipeline.game.expression import Expression, parse_expression
from pipeline.game.puzzle import Puzzle
from pipeline.rating.model import rate

Solution = TypeVar("Solution", bound=Expression | str)

MAX_COMPARED_SIZE = 6
MAX_COMPARED_SIZE_WITHOUT_CORES = 4
"""Above these sizes the first solution counts as the easiest, because listing more would be slow."""


def compared_solutions(puzzle: Puzzle) -> int:
    """Return how many of a puzzle's first solutions are candidates for the easiest."""
    has_cores = not puzzle.rules.basic.cause_of_no_cores(puzzle.signed)
    max_size = MAX_COMPARED_SIZE if has_cores else MAX_COMPARED_SIZE_WITHOUT_CORES
    return RATED_SOLUTIONS if len(puzzle.hand) <= max_size else 1


def easiest_first(solutions: Sequence[Solution], puzzle: Puzzle) -> list[Solution]:
    """Sort the candidates by effort, with whole numbers first. Ties and the other solutions keep their order.

    >>> easiest_first(["(3*11-9)*1", "1+3+9+11"], Puzzle.read("1 3 9 11"))
    ['1+3+9+11', '(3*11-9)*1']
    """

    def effort(solution: Expression | str) -> tuple[bool, float | None]:
        expression = solution if isinstance(solution, Expression) else parse_expression(solution)
        return not expression.is_whole(), rate([expression], 1, puzzle.hand, puzzle.target).score

    count = compared_solutions(puzzle)
    if min(count, len(solutions)) < 2:
        return list(solutions)
    return [*sorted(solutions[:count], key=effort), *solutions[count:]]
