"""Recomputes one row of a job from scratch, so that the stored row can be compared with it."""

from collections import Counter
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from pipeline.clock import seconds_left
from pipeline.engine.runtime.backend import Backend
from pipeline.game.cards import Hand
from pipeline.game.columns import ALL_SOLUTIONS
from pipeline.game.deck import Deck
from pipeline.game.spec import Spec
from pipeline.solver.backend_choice import choose_backend
from pipeline.solver.columns.rows import RowBuilder
from pipeline.solver.costs import INTERPRETED_SLOWDOWN, solutions_per_row
from pipeline.solver.deck_tables import TABLE_BUILDER_KERNEL
from pipeline.solver.methods.by_value import COUNTING_KERNEL, ByValue
from pipeline.solver.methods.by_value_costs import KERNEL_LOAD_SECONDS
from pipeline.solver.methods.staged import solver_for_puzzle
from pipeline.solver.options import SolverOptions
from pipeline.solver.request import Request

MAX_LISTED_SOLUTIONS = 20_000
"""Up to this many, listing the solutions is a quick way to count them."""


class RecomputedRow(NamedTuple):
    row: dict[str, Any]
    by_other_method: bool  # whether its count comes from a method that the job did not use


def recompute_row(
    spec: Spec, hand: Hand, target: int, was_counted_by_value: bool, options: SolverOptions = SolverOptions()
) -> RecomputedRow:
    """Compute the row without any of the job's tables, and count it by the method that the job did not use.

    To count by value, the hand is treated as a deck of its own. If the time limit does not allow that, the
    solutions are counted by listing them, unless there are too many.
    """
    request = Request(np.array([hand]), [target], spec.rules)
    solver, by_other_method = solver_for_puzzle(request.puzzle(0), options), was_counted_by_value
    if spec.counted and not was_counted_by_value:
        copies = Counter(map(int, hand))
        deck = Deck(tuple(copies), tuple(copies.values()))
        method = ByValue(replace(spec, deck=deck, sizes=(len(hand),), targets=(target,)), options)
        if backend := _counting_backend(method):
            request, by_other_method = replace(request, counts=method.count_all(backend)), True
        elif solutions_per_row(len(hand), spec.rules) <= MAX_LISTED_SOLUTIONS:
            request = replace(request, counts=np.diff(solver.solve(request, ALL_SOLUTIONS).solution_ends))
    return RecomputedRow(RowBuilder(solver, request, spec.columns, in_a_job=True).to_dict(), by_other_method)


def _counting_backend(method: ByValue) -> Backend | None:
    """Return None if no backend would finish within the time limit."""
    interpreted_seconds = method.costs.total_seconds - KERNEL_LOAD_SECONDS
    if method.costs.fits_doubles:  # otherwise the estimate is for the interpreter already
        interpreted_seconds *= INTERPRETED_SLOWDOWN
        kernels = [TABLE_BUILDER_KERNEL.kernel, COUNTING_KERNEL.kernel]
        has_time = seconds_left() > KERNEL_LOAD_SECONDS
        if has_time and choose_backend(method.options, kernels, interpreted_seconds).compiled:
            return Backend.NATIVE
    return Backend.INTERPRETED if interpreted_seconds < seconds_left() / 4 else None
