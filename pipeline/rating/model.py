"""The solutions of a hand race to be spotted, and the hand takes as long as the winner.

A solution's effort is a weighted sum of its features, and it is spotted at the rate exp(-effort) a second.
Rates add up, so the expected time is FLOOR + 1 / (the sum of the rates).
"""

from collections.abc import Iterable
from dataclasses import dataclass
from math import exp, fsum, inf
from operator import mul

from pipeline.game.cards import Value
from pipeline.game.columns import RATED_SOLUTIONS
from pipeline.game.expression import Expression
from pipeline.rating.cores import magnitude
from pipeline.rating.features import NAMES, measure

K = RATED_SOLUTIONS
"""How many of a hand's solutions are looked at. No four cards of 1 to 13 make 24 in more than 11 ways."""

FLOOR = 4.0
"""Seconds to read the cards and enter an answer: just under the quickest human time."""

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

HOUSE_EFFORT = 1.0
"""For a house operation, and for each operation under one. It is a guess, as nobody has timed those."""

_LEVEL_ENDS = {"easy": 7.0, "medium": 10.0, "hard": 20.0, "expert": inf}
LEVELS = tuple(_LEVEL_ENDS)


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
    """Rate a puzzle from its first `K` solutions, and from how many it has in all.

    >>> from pipeline.game.expression import parse_expression
    >>> rate([parse_expression("4*6+5-5")], 1, [4, 5, 5, 6], 24).level
    'easy'
    """
    solutions = list(solutions)
    rows = measure(map(_without_house_operations, solutions), list(map(magnitude, cards)), magnitude(target))
    if not rows:
        return Rating(None, None)
    weights = [WEIGHTS[name] for name in NAMES]
    hidden = _operations(solutions[0]) - _operations(_without_house_operations(solutions[0]))
    rates = [exp(-sum(map(mul, weights, row)) - HOUSE_EFFORT * hidden) for row in rows]
    unseen = max(n_distinct - len(rates), 0)  # each is taken to be as hard as the hardest one seen
    score = round(FLOOR + 1 / (fsum(rates) + unseen * min(rates)), 6)
    return Rating(score, next(level for level, end in _LEVEL_ENDS.items() if score < end))


def _without_house_operations(solution: Expression) -> Expression:
    """The features know only sums and products, so to them the result of any other operation is a card."""
    if not solution.symbols():
        return Expression(solution.value) if solution.operator else solution
    left, right = map(_without_house_operations, solution.operands)
    unchanged = left is solution.operands[0] and right is solution.operands[1]
    return solution if unchanged else Expression(solution.value, solution.operator, (left, right))


def _operations(solution: Expression) -> int:
    return sum(bool(each.operator) for each in solution.walk())
