"""The difficulty model: a hand takes as long as the first of its solutions takes to be spotted.

A solution's effort is a weighted sum of its features, and it is spotted at a rate of exp(-effort) per second.
The rates add up, so the expected time is MIN_SECONDS + 1 / (the sum of the rates).
"""

from collections.abc import Iterable
from dataclasses import dataclass
from math import exp, fsum, inf
from operator import mul

from pipeline.game.cards import Value
from pipeline.game.expression import Expression
from pipeline.rating.cores import magnitude
from pipeline.rating.features import (
    FEATURE_NAMES,
    SOLUTION_FEATURE_NAMES,
    extract_features,
    solution_features,
)

MIN_SECONDS = 4.0
"""Seconds to read the cards and enter an answer: just under the fastest human time."""

# Printed by benchmarks/fit_difficulty.py.
WEIGHTS = {
    "base": -0.837,
    "leads": 0.158,
    "mean_card": -0.097,
    "mixed_leftover": 0.641,
    "cards": 0.744,
    "ones": -0.412,
    "repeats": -0.355,
    "stray_steps": 0.442,
    "inner_sums": 0.138,
    "strides": 0.304,
    "overshoots": 0.273,
    "common_factor": -0.711,
    "nested_products": 0.818,
    "divisions": 0.580,
    "split_divisor": 1.480,
    "fractions": 1.359,
}

_SOLUTION_WEIGHTS = [WEIGHTS[name] for name in SOLUTION_FEATURE_NAMES]

HOUSE_EFFORT = 1.0
"""The extra effort per house operation, and per operation inside one. It is a guess: there are no timings."""

_LEVEL_UPPER_BOUNDS = {"easy": 7.0, "medium": 10.0, "hard": 20.0, "expert": inf}
LEVELS = tuple(_LEVEL_UPPER_BOUNDS)


@dataclass(frozen=True, slots=True)
class Rating:
    """How hard a hand is. Both attributes are None if it is unsolvable.

    Attributes:
        score: Higher is harder. For four cards and 24, it is about the seconds that a player takes.
        level: One of `LEVELS`.
    """

    score: float | None
    level: str | None


def rate(solutions: Iterable[Expression], n_distinct: int, cards: Iterable[Value], target: Value) -> Rating:
    """Rate a puzzle from its first `RATED_SOLUTIONS` solutions and its total number of solutions.

    >>> from pipeline.game.expression import parse_expression
    >>> rate([parse_expression("4*6+5-5")], 1, [4, 5, 5, 6], 24).level
    'easy'
    """
    solutions = list(solutions)
    collapsed = list(map(_collapse_house_operations, solutions))
    rows = extract_features(collapsed, list(map(magnitude, cards)), magnitude(target))
    if not rows:
        return Rating(None, None)
    weights = [WEIGHTS[name] for name in FEATURE_NAMES]
    n_collapsed = _count_operations(solutions[0]) - _count_operations(collapsed[0])
    rates = [exp(-sum(map(mul, weights, row)) - HOUSE_EFFORT * n_collapsed) for row in rows]
    # Each solution that was not examined is assumed to be as hard as the hardest one that was.
    n_unexamined = max(n_distinct - len(rates), 0)
    score = round(MIN_SECONDS + 1 / (fsum(rates) + n_unexamined * min(rates)), 6)
    return Rating(score, next(level for level, bound in _LEVEL_UPPER_BOUNDS.items() if score < bound))


def relative_effort(solution: Expression) -> float:
    """Return a solution's effort, less the part that all solutions of its puzzle share.

    It must use no house rule. The result is rounded, so that equal efforts tie however they were added up.
    """
    return round(sum(map(mul, _SOLUTION_WEIGHTS, solution_features(solution)[1])), 9)


def _collapse_house_operations(solution: Expression) -> Expression:
    """Replace each house operation with a card of its value, as the features cover only sums and products."""
    if not solution.symbols():
        return Expression(solution.value) if solution.operator else solution
    left, right = map(_collapse_house_operations, solution.operands)
    unchanged = left is solution.operands[0] and right is solution.operands[1]
    return solution if unchanged else Expression(solution.value, solution.operator, (left, right))


def _count_operations(solution: Expression) -> int:
    return sum(bool(each.operator) for each in solution.walk())
