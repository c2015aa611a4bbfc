"""The column `nearest`, for many rows at once.

Most of it follows from the verdicts. If a hand makes 949 and 952 but nothing between, then 949 is the nearest
to 950. Only where a gap runs past the numbers that were tried does the hand have to be solved for more.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipeline.answers.general_solver import GeneralSolver
from pipeline.answers.nearest import nearest_of_all, nearest_solution
from pipeline.answers.solutions import HandArray
from pipeline.answers.solver import Solver
from pipeline.answers.wanted import NEAREST_TOO_LARGE
from pipeline.engine.tables.multisets import Array
from pipeline.errors import TooLargeError
from pipeline.game.cards import Value
from pipeline.game.puzzle import Puzzle

RADII = (8, 100)
"""These neighbourhoods of the targets are tried in turn. If a hand misses them, its values are listed."""

FAR = 2**61
"""Stands for a number that is further than any other."""


def nearest_column(
    solver: Solver, hands: HandArray, targets: Sequence[Value], solvable: NDArray[np.bool_]
) -> NDArray[Any]:
    """It is masked where a hand makes no whole number."""
    if len(solvable) == 1:  # its numbers may be fractions
        return _as_column([_nearest_alone(hands[0], targets[0], solver)])
    goals, made = np.array(targets), solvable.reshape(len(hands), -1)
    nearest, unknown = np.ma.array(np.tile(goals, (len(hands), 1))), ~made
    if not isinstance(solver, GeneralSolver):
        tried = goals
        for radius in (0, *RADII):
            if not len(some := np.flatnonzero(unknown.any(axis=1))):
                break
            columns = np.flatnonzero(unknown.any(axis=0))
            if radius:
                tried = np.unique(np.maximum(goals[columns, None] + np.arange(-radius, radius + 1), 0))
            known = solver.find(hands[some], tried.tolist(), 0).solvable if radius else made[some]
            found, certain = _nearest_among(tried, known.reshape(len(some), -1), goals[columns])
            block = np.ix_(some, columns)
            nearest[block] = np.where(unknown[block], found, nearest.data[block])
            unknown[block] &= ~certain
        for hand in np.flatnonzero(~made[:, 0] & (goals[0] == 0)):  # there, a negative number may win a tie
            nearest[hand, :1], unknown[hand, 0] = _as_column([_nearest_alone(hands[hand], 0, solver)]), False
    if len(some := np.flatnonzero(unknown.any(axis=1))):
        nearest[some] = _as_column(nearest_of_all(hands[some], targets, solver.rules)).reshape(len(some), -1)
    return nearest.ravel()


def _nearest_among(tried: Array, made: NDArray[np.bool_], goals: Array) -> tuple[Array, NDArray[np.bool_]]:
    """By hand and goal: the nearest of the numbers tried, and whether no untried one could be as near."""
    places = np.searchsorted(tried, goals)
    below = np.maximum.accumulate(np.where(made, tried, -FAR), axis=1)[:, places]
    above = np.minimum.accumulate(np.where(made, tried, FAR)[:, ::-1], axis=1)[:, ::-1][:, places]
    distance = np.minimum(goals - below, above - goals)

    # The ends of the unbroken run of tried numbers that each goal is in. None below 0 needs trying.
    starts = np.flatnonzero(np.diff(tried, prepend=-FAR) > 1)
    runs = np.searchsorted(starts, places, "right") - 1
    first, last = tried[starts[runs]], tried[np.append(starts[1:], len(tried))[runs] - 1]
    certain = ((goals - distance >= first) | (first == 0)) & (goals + distance <= last)
    return np.where(goals - below == distance, below, above), certain


def _nearest_alone(hand: HandArray, target: Value, solver: Solver) -> int | None:
    found = nearest_solution(Puzzle(tuple(hand.tolist()), target, solver.rules))
    return None if found is None else int(found.value)


def _as_column(numbers: Sequence[int | None]) -> NDArray[Any]:
    if any(number and abs(number) >= 2**63 for number in numbers):
        raise TooLargeError(NEAREST_TOO_LARGE, "past_limit", "nearest")
    return np.ma.array([number or 0 for number in numbers], np.int64, mask=[n is None for n in numbers])
