"""The whole number nearest to a target that a hand can make: for many rows at once, and for one puzzle.

Most of it follows from verdicts. If a hand makes 949 and 952 but nothing between, then 949 is the nearest to
950. Only where a gap runs past the numbers that were tried is the hand solved for more of them. If it makes
none near the target, the general solver goes through its whole set of values.
"""

from math import ceil, floor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipeline.engine.tables.multisets import Array
from pipeline.errors import TooLargeError
from pipeline.game.expression import Expression
from pipeline.game.puzzle import Puzzle
from pipeline.solver.choice import listing_options, nearest_radii
from pipeline.solver.columns.rows import RowBuilder
from pipeline.solver.options import SolverOptions
from pipeline.solver.request import Request
from pipeline.solver.solutions import Solver
from pipeline.solver.solvers import solver_for_puzzle
from pipeline.solver.solvers.general import GeneralSolver

Verdicts = NDArray[np.bool_]
"""By hand and target."""

FAR = 2**61
"""Stands for a number that is further than any other."""


def column(rows: RowBuilder) -> Any:
    """It is masked where a hand makes no whole number."""
    pieces, solvable = [], rows.found.solvable
    for request in rows.request.unpaired():
        nearest, unknown = _close_by(
            rows.solver, request, solvable[: request.rows].reshape(-1, request.rows_per_hand)
        )
        nearest, solvable = np.ma.array(nearest), solvable[request.rows :]
        if len(some := np.flatnonzero(unknown.any(axis=1))):
            # A job cannot leave a row without its number, so it does not give up early on a large hand.
            options = rows.solver.options if rows.in_a_job else listing_options(rows.solver.options, request)
            numbers = GeneralSolver(options).nearest(request.for_hands(some))
            if any(number and abs(number) >= 2**63 for number in numbers):
                raise TooLargeError("nearest")
            listed = np.ma.array([number or 0 for number in numbers], mask=[n is None for n in numbers])
            nearest[some] = listed.reshape(len(some), -1)
        pieces.append(nearest.ravel())
    return np.ma.concatenate(pieces)


def nearest_solution(puzzle: Puzzle, options: SolverOptions) -> Expression | None:
    """An answer worth the nearest number, or the lower of two as near. None if there is no whole one."""
    request = Request.from_puzzle(puzzle)
    nearest, unknown = _close_by(solver_for_puzzle(puzzle, options), request, None)
    lister = GeneralSolver(listing_options(options, request))
    [number] = lister.nearest(request) if unknown.any() else [int(nearest.item())]
    if number is None:
        return None
    other = puzzle._replace(target=number)
    return (
        solver_for_puzzle(other, options).solve(Request.from_puzzle(other), 1).expressions(0, other.hand)[0]
    )


def _close_by(solver: Solver, request: Request, made: Verdicts | None) -> tuple[Array, Verdicts]:
    """The nearest numbers by hand and target, and which of them are still unknown."""
    floors, doubles = np.array([(floor(target), ceil(2 * target)) for target in request.targets]).T
    nearest = np.tile(floors, (len(request.hands), 1))
    unknown = np.ones(nearest.shape, bool)
    # Unless a card is negative, a hand that makes -n makes n too, which is nearer to any target above 0.
    lowest = -FAR if request.signed else 0

    def narrow(some: Array, tried: Array, verdicts: Verdicts) -> None:
        columns = np.flatnonzero(unknown.any(axis=0))
        found, is_certain = _nearest_among(tried, verdicts, floors[columns], doubles[columns], lowest)
        block = np.ix_(some, columns)
        nearest[block] = np.where(unknown[block], found, nearest[block])
        unknown[block] &= ~is_certain

    if made is not None and floors.tolist() == list(request.targets):
        unknown = ~made
        some = np.flatnonzero(unknown.any(axis=1))
        narrow(some, floors, made[some])
    for radius in nearest_radii(request):
        if len(some := np.flatnonzero(unknown.any(axis=1))):
            around = floors[unknown.any(axis=0), None] + np.arange(-radius, radius + 1)
            tried = np.unique(np.maximum(around, lowest))
            verdicts = solver.solve(request.for_hands(some).for_targets(tried.tolist()), 0).solvable
            narrow(some, tried, verdicts.reshape(len(some), -1))
    if request.targets[0] == lowest and request.rules.negatives and "-" in request.rules.operators:
        _prefer_negatives(request, nearest[:, 0], ~unknown[:, 0], solver.options)
    return nearest, unknown


def _nearest_among(
    tried: Array, made: Verdicts, floors: Array, doubles: Array, lowest: int
) -> tuple[Array, Verdicts]:
    """By hand and target: the nearest number if every untried one were made, and whether it was tried.

    A target is given by its floor, and by the ceiling of its double.
    """
    has_gap = np.diff(tried, prepend=lowest - 1, append=FAR) > 1  # before each, and after the last
    under = np.where(made, tried, np.where(has_gap[:-1], tried - 1, -FAR))
    over = np.where(made, tried, np.where(has_gap[1:], tried + 1, FAR))
    places = np.searchsorted(tried, floors)
    below = np.maximum.accumulate(under, axis=1)[:, places]
    above = np.minimum.accumulate(over[:, ::-1], axis=1)[:, ::-1][:, places + (doubles > 2 * floors)]
    found = np.where(below + above < doubles, above, below)
    return found, np.isin(found, tried)


def _prefer_negatives(request: Request, nearest: Array, is_known: Verdicts, options: SolverOptions) -> None:
    """For the target 0, -n is as near as n, and wins if it can be made."""
    if len(some := np.flatnonzero(is_known & (nearest > 0))):
        mirrored = Request(request.hands[some], (-nearest[some]).tolist(), request.rules, paired=True)
        nearest[some[GeneralSolver(options).solve(mirrored, 0).solvable]] *= -1
