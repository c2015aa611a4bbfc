"""Finds the whole number nearest to a target that a hand can make."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, floor

from pipeline.engine.question import Question
from pipeline.engine.signed import Search, TooLongError, usable_parts
from pipeline.engine.solver import answer_hand
from pipeline.game.rules import Rules
from pipeline.limits import MAX_COUNTED_SIZE

RADII = (1, 8, 100)
"""The engine tries these neighbourhoods of the target. A hand that misses them has all its values listed."""

MOST_STEPS = 1_000_000
"""For that list: a few seconds, and enough for any five cards."""


def nearest_whole(hand: Sequence[Fraction], target: Fraction, rules: Rules) -> int | None:
    """The lower of two that are as near. None if there is none, or if the list grows too long."""

    def nearest(made: list[int]) -> int | None:
        return min(made, key=lambda number: (abs(number - target), number), default=None)

    counted = len(hand) <= MAX_COUNTED_SIZE  # counting builds deep enough tables at the first try
    radii = RADII if counted else RADII[1:2]
    for radius in radii if len(hand) > 4 and min(*hand, target) >= 0 else ():
        near = range(max(ceil(target - radius), 0), floor(target + radius) + 1)
        answers = answer_hand(hand, rules, Question(near, counted, 0))
        if made := [number for number, solvable in zip(near, answers.solvable, strict=True) if solvable]:
            return nearest(made)
    search = Search(rules, MOST_STEPS)
    try:
        values = [value for part in usable_parts(hand, rules) for value in search.values(part)]
    except TooLongError:
        return None
    return nearest([int(value) for value in values if value.denominator == 1])
