"""Solves each puzzle under the simplest rules that can solve it.

As a result, a puzzle's solution and rating do not depend on the other puzzles in its request, and turning on
a house rule does not change them. There are three stages:

1. Puzzles with no negative number are solved without house operations, by a solver that lists cores.
2. Puzzles with a negative number are solved without house operations or signs, by the general solver.
3. The general solver then tries the full rules on the puzzles that have no solution in whole numbers yet.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from pipeline.engine.search.listing import UNSOLVABLE, WHOLE
from pipeline.solver import choice
from pipeline.solver.options import SolverOptions
from pipeline.solver.request import HandArray, Request, RowMask
from pipeline.solver.solutions import Solutions, SolutionTexts, Solver
from pipeline.solver.solvers.general import GeneralSolver


@dataclass(frozen=True)
class StagedSolver:
    """A `Solver` for requests that have a house operation or a negative number.

    Attributes:
        core_solver: The solver of the first stage. Only its rows have counts, which their ratings need.
    """

    core_solver: Solver
    general_solver: GeneralSolver

    @property
    def options(self) -> SolverOptions:
        return self.general_solver.options

    def solve(self, request: Request, most: int, with_counts: bool = False) -> Solutions:
        if most == 0:  # every solver gives the same verdicts
            return self.general_solver.solve(request, most)
        basic, signed = replace(request, rules=request.rules.basic), request.signed_rows
        found = Solutions.from_verdicts(np.full(request.rows, UNSOLVABLE))
        found = _fill_rows(
            found, basic, ~signed, partial(self.core_solver.solve, most=most, with_counts=with_counts)
        )
        # For the largest hands under a house operation, the second stage would cost more than the third.
        if choice.uses_backward_search(request.size, request.rules) == choice.uses_backward_search(
            request.size, basic.rules
        ):
            found = _fill_rows(found, basic, signed, partial(self.general_solver.solve, most=most))
        return self._apply_house_rules(request, found)

    def _apply_house_rules(self, request: Request, found: Solutions) -> Solutions:
        """A row that has a solution keeps it, but a house rule may remove its need for fractions."""
        pending = found.verdicts != WHOLE
        if not request.rules.house_operations:  # signs alone matter only where a number is negative
            pending &= request.signed_rows & request.rules.signs
        if not pending.any():
            return found
        covering, rows = request.covering(pending)
        with_house_rules = self.general_solver.solve(covering, 1)
        unsolved = np.flatnonzero(~found.solvable[rows])
        found = found.with_rows(rows[unsolved], with_house_rules.take(unsolved))
        found.verdicts[rows] = with_house_rules.verdicts
        return found

    def format_solutions(self, solutions: Solutions, hands: HandArray) -> SolutionTexts:
        return self.general_solver.format_solutions(solutions, hands)


def _fill_rows(
    found: Solutions, request: Request, selected: RowMask, solve: Callable[[Request], Solutions]
) -> Solutions:
    """`found`, with the selected rows of the request replaced by what `solve` gives for them."""
    if selected.all():
        return solve(request)
    if not selected.any():
        return found
    covering, rows = request.covering(selected)
    kept = np.flatnonzero(selected[rows])
    return found.with_rows(rows[kept], solve(covering).take(kept))
