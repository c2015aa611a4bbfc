"""The whole number nearest to a target that a hand can make: for many rows at once, and for one puzzle.

Most of the column follows from the verdicts. If a hand makes 949 and 952 but nothing between, then 949 is the
nearest to 950. Only where a gap runs past the numbers that were tried is the hand solved for more of them. If
it makes none near the target, the general solver lists all its values.
"""

from collections.abc import Sequence
from itertools import compress
from math import ceil, floor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipeline.answers.choice import listing_policy, lists_every_value, nearest_radii
from pipeline.answers.columns.rows import Rows
from pipeline.answers.policy import Policy
from pipeline.answers.request import Request
from pipeline.answers.solvers import solver_of
from pipeline.answers.solvers.general import GeneralSolver
from pipeline.answers.solvers.solutions import Solver
from pipeline.engine.tables.multisets import Array
from pipeline.errors import TooLargeError
from pipeline.game.expression import Expression
from pipeline.game.operations import SIGN
from pipeline.game.puzzle import Puzzle
from pipeline.limits import MAX_COUNTED_SIZE

FAR = 2**61
"""Stands for a number that is further than any other."""


def column(rows: Rows) -> Any:
    """It is masked where a hand makes no whole number."""
    pieces, solvable = [], rows.found.solvable
    for request in rows.request.unpaired():
        pieces.append(_of_rows(rows.solver, request, solvable[: request.rows].reshape(-1, request.width)))
        solvable = solvable[request.rows :]
    return np.ma.concatenate(pieces)


def _of_rows(solver: Solver, request: Request, made: NDArray[np.bool_]) -> NDArray[Any]:
    """`made` has the verdicts, by hand and target."""
    if request.rows == 1 and not (made.all() and request.puzzle(0).is_whole):
        return _of_puzzles([request.puzzle(0)], solver.policy)
    goals = np.array(request.targets)
    nearest, unknown = np.ma.array(np.tile(goals, (len(made), 1))), ~made
    if not (request.signed or request.rules.house_operations):
        for radius in (0, *nearest_radii(request.size)):
            some, columns = np.flatnonzero(unknown.any(axis=1)), np.flatnonzero(unknown.any(axis=0))
            if not len(some):
                break
            tried, known = goals, made[some]
            if radius:
                tried = np.unique(np.maximum(goals[columns, None] + np.arange(-radius, radius + 1), 0))
                known = solver.answer(request.for_hands(some).for_targets(tried.tolist()), 0).solvable
            found, certain = _nearest_among(tried, known.reshape(len(some), -1), goals[columns])
            block = np.ix_(some, columns)
            nearest[block] = np.where(unknown[block], found, nearest.data[block])
            unknown[block] &= ~certain
        at_zero = np.flatnonzero(~made[:, 0] & (goals[0] == 0))  # there, a negative number may win a tie
        puzzles = [request.puzzle(hand * request.width) for hand in at_zero.tolist()]
        nearest[at_zero, 0], unknown[at_zero, 0] = _of_puzzles(puzzles, solver.policy), False
    if len(some := np.flatnonzero(unknown.any(axis=1))):
        nearest[some] = _as_column(_of_every_value(request.for_hands(some), solver.policy)).reshape(
            len(some), -1
        )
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


def _of_every_value(request: Request, policy: Policy) -> list[int | None]:
    return GeneralSolver(listing_policy(policy, request.size)).nearest(request)


def _of_puzzles(puzzles: Sequence[Puzzle], policy: Policy) -> NDArray[Any]:
    solutions = (nearest_solution(puzzle, policy) for puzzle in puzzles)
    return _as_column([None if solution is None else int(solution.value) for solution in solutions])


def _as_column(numbers: Sequence[int | None]) -> NDArray[Any]:
    if any(number and abs(number) >= 2**63 for number in numbers):
        raise TooLargeError("nearest")
    return np.ma.array([number or 0 for number in numbers], np.int64, mask=[n is None for n in numbers])


def nearest_solution(puzzle: Puzzle, policy: Policy) -> Expression | None:
    """An answer worth the nearest number, or the lower of two as near. None if there is no whole one."""

    def solution_for(number: int) -> Expression | None:
        other = puzzle._replace(target=number)
        return next(
            iter(solver_of(other, policy).answer(Request.of(other), 1).expressions(0, other.hand)), None
        )

    number = None if lists_every_value(puzzle) else _nearest_close_by(puzzle, policy)
    if number is None:
        [number] = _of_every_value(Request.of(puzzle), policy)
        return None if number is None else solution_for(number)
    solution = solution_for(number)
    # Only numbers of 0 or more were tried. Cards that make -n make n too, and n is the nearer of the two
    # to any target above 0. So only for the target 0 can a negative number win, by being the lower.
    if solution and puzzle.target == 0 < number and puzzle.rules.negatives and "-" in puzzle.rules.operators:
        signed = Expression.of(SIGN, solution) if puzzle.rules.signs else None
        return _negated(solution) or signed or solution_for(-number) or solution
    return solution


def _nearest_close_by(puzzle: Puzzle, policy: Policy) -> int | None:
    """The hand is counted if it can be, since that builds deep enough tables at the first try."""
    countable, radii = len(puzzle.hand) <= MAX_COUNTED_SIZE, nearest_radii(len(puzzle.hand))
    for radius in (1, *radii) if countable else radii[:1]:
        near = range(max(ceil(puzzle.target - radius), 0), floor(puzzle.target + radius) + 1)
        found = solver_of(puzzle, policy).answer(Request.of(puzzle).for_targets(near), 0, countable)
        if found.solvable.any():
            return min(compress(near, found.solvable), key=lambda n: (abs(n - puzzle.target), n))
    return None


def _negated(expression: Expression) -> Expression | None:
    """An expression of the same cards with the opposite value, if turning a subtraction round gives one."""
    if not expression.operator:
        return None
    symbol, (left, right) = expression.operator, expression.operands
    if symbol == "-":
        return right.join("-", left)
    if opposite := _negated(left):
        return opposite.join("-" if symbol == "+" else symbol, right)
    if opposite := _negated(right):
        return opposite.join("-", left) if symbol == "+" else left.join(symbol, opposite)
    return None
