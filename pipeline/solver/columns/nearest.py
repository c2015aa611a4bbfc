"""The column `nearest`: the whole number nearest to the target that a hand can make.

Verdicts decide most rows. If a hand makes 949 and 952 but nothing between them, then 949 is the nearest to
950. For the other rows, the hand is solved for ever wider ranges of numbers around the target. If it makes
none of those either, the general solver enumerates all its values.
"""

from dataclasses import replace
from math import ceil, floor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipeline.engine.tables.multisets import Array
from pipeline.engine.tables.values import DOUBLE_BOUNDS
from pipeline.errors import TooLargeError
from pipeline.game.expression import Expression
from pipeline.game.puzzle import Puzzle
from pipeline.limits import MAX_COUNTED_SIZE
from pipeline.solver.columns.base import Calculator, SolvedRequest
from pipeline.solver.general import costs
from pipeline.solver.general.solver import GeneralSolver
from pipeline.solver.methods.staged import first_solutions, solver_for_puzzle
from pipeline.solver.options import SolverOptions
from pipeline.solver.request import Request
from pipeline.solver.solutions import Solver

Mask = NDArray[np.bool_]
"""A matrix with a line for each hand, and a column for each target."""

FAR = 2**61
"""A sentinel that is further from any target than a real number is."""

MAX_ENUMERATION_BYTES = 200_000_000
"""Outside a job, enumerating the values of one of the largest hands stops here, after a few seconds."""


def _compute(solved: SolvedRequest) -> Any:
    """The result is masked where a hand makes no whole number."""
    parts, solvable = [], solved.solutions.solvable
    for request in solved.request.unpaired():
        verdicts, solvable = solvable[: request.rows], solvable[request.rows :]
        nearby, unknown = _search_nearby(solved.solver, request, verdicts.reshape(len(request.hands), -1))
        nearest = np.ma.array(nearby)
        if len(hands := np.flatnonzero(unknown.any(axis=1))):
            options = solved.solver.options
            if not solved.in_a_job:  # a job cannot leave a row empty, so it does not give up early
                options = _enumeration_options(options, request)
            numbers = GeneralSolver(options).nearest(request.for_hands(hands))
            if any(number and abs(number) >= 2**63 for number in numbers):
                raise TooLargeError("nearest")
            found = np.ma.array([number or 0 for number in numbers], mask=[n is None for n in numbers])
            nearest[hands] = found.reshape(len(hands), -1)
        parts.append(nearest.ravel())
    return np.ma.concatenate(parts)


CALCULATOR = Calculator(_compute)


def nearest_solution(puzzle: Puzzle, options: SolverOptions) -> Expression | None:
    """Return a solution for the nearest number, or for the lower of two as near. None if there is none."""
    request = Request.from_puzzle(puzzle)
    nearest, unknown = _search_nearby(solver_for_puzzle(puzzle, options), request, None)
    enumerator = GeneralSolver(_enumeration_options(options, request))
    [number] = enumerator.nearest(request) if unknown.any() else [int(nearest.item())]
    if number is None:
        return None
    return first_solutions(puzzle._replace(target=number), 1, options)[0]


def _enumeration_options(options: SolverOptions, request: Request) -> SolverOptions:
    if not costs.uses_backward_search(request.size, request.rules):
        return options
    return replace(options, max_hand_bytes=min(options.max_hand_bytes, MAX_ENUMERATION_BYTES))


def search_radii(request: Request) -> tuple[int, ...]:
    """Return the distances from the target to try in turn. There are none if enumerating is faster."""
    size, last = request.size, request.puzzle(request.rows - 1)
    fits_doubles = DOUBLE_BOUNDS.allows(last.hand, 3, [last.target])
    if request.rules.cause_of_no_cores(request.signed):
        # With higher numbers, the backward search is far too slow.
        return (1, 2, 4, 8) if costs.uses_backward_search(size, request.rules) and fits_doubles else ()
    if request.rows > 1:
        return () if size < 4 else (8,) if size == 4 else (8, 100)
    if size <= (4 if fits_doubles else 6):
        return ()
    return (1, 8, 100) if size <= MAX_COUNTED_SIZE else (8,)


def _search_nearby(solver: Solver, request: Request, solvable: Mask | None) -> tuple[Array, Mask]:
    """Return the nearest numbers for each hand and target, and a mask of those that are still unknown."""
    floors, doubles = np.array([(floor(target), ceil(2 * target)) for target in request.targets]).T
    nearest = np.tile(floors, (len(request.hands), 1))
    unknown = np.ones(nearest.shape, bool)
    # Unless a card is negative, a hand that makes -n makes n too, which is nearer to any target above 0.
    lowest = -FAR if request.signed else 0

    def update(hands: Array, tried: Array, verdicts: Mask) -> None:
        columns = np.flatnonzero(unknown.any(axis=0))
        found, is_certain = _nearest_among(tried, verdicts, floors[columns], doubles[columns], lowest)
        block = np.ix_(hands, columns)
        nearest[block] = np.where(unknown[block], found, nearest[block])
        unknown[block] &= ~is_certain

    if solvable is not None and floors.tolist() == list(request.targets):
        unknown = ~solvable
        hands = np.flatnonzero(unknown.any(axis=1))
        update(hands, floors, solvable[hands])
    for radius in search_radii(request):
        if len(hands := np.flatnonzero(unknown.any(axis=1))):
            around = floors[unknown.any(axis=0), None] + np.arange(-radius, radius + 1)
            tried = np.unique(np.maximum(around, lowest))
            verdicts = solver.solve(request.for_hands(hands).for_targets(tried.tolist()), 0).solvable
            update(hands, tried, verdicts.reshape(len(hands), -1))
    if request.targets[0] == lowest and request.rules.negatives and "-" in request.rules.operators:
        _prefer_negatives(request, nearest[:, 0], ~unknown[:, 0], solver.options)
    return nearest, unknown


def _nearest_among(
    tried: Array, made: Mask, floors: Array, doubles: Array, lowest: int
) -> tuple[Array, Mask]:
    """Return the nearest numbers, assuming that every untried number can be made, and which are certain.

    A result is certain if it is one of the numbers that were tried. To keep to integers, each target is given
    by its floor, and by the ceiling of twice its value.
    """
    has_gap = np.diff(tried, prepend=lowest - 1, append=FAR) > 1  # before each number, and after the last
    under = np.where(made, tried, np.where(has_gap[:-1], tried - 1, -FAR))
    over = np.where(made, tried, np.where(has_gap[1:], tried + 1, FAR))
    indexes = np.searchsorted(tried, floors)
    below = np.maximum.accumulate(under, axis=1)[:, indexes]
    above = np.minimum.accumulate(over[:, ::-1], axis=1)[:, ::-1][:, indexes + (doubles > 2 * floors)]
    found = np.where(below + above < doubles, above, below)
    return found, np.isin(found, tried)


def _prefer_negatives(request: Request, nearest: Array, is_known: Mask, options: SolverOptions) -> None:
    """For the target 0, -n is as near as n. Replace n with it wherever the hand can make it."""
    if len(hands := np.flatnonzero(is_known & (nearest > 0))):
        negated = Request(request.hands[hands], (-nearest[hands]).tolist(), request.rules, paired=True)
        nearest[hands[GeneralSolver(options).solve(negated, 0).solvable]] *= -1
