"""The output that every solver shares: a verdict, a count and some solutions for each row."""

from typing import NamedTuple

from pipeline.engine.runtime.kernel import Ints

# The verdicts on a row
UNSOLVABLE = 0
WHOLE = 1  # solvable with whole numbers at every step
NEEDS_FRACTIONS = 2

# Placeholders for a row's count
NOT_COUNTED = -1
TO_COUNT = -2


class SolutionBuffers(NamedTuple):
    """The output of a search. Both lists of ends start with a 0."""

    max_solutions: int  # per row
    verdicts: Ints  # by row
    solution_ends: Ints  # by row
    token_ends: Ints  # by solution
    tokens: Ints
