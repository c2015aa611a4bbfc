"""Solves many hands of whole numbers with one set of tables. One that they cannot serve is solved alone."""

from dataclasses import dataclass, replace

import numpy as np

from pipeline.engine.tables.multisets import Array
from pipeline.solver.choice import answers_together
from pipeline.solver.deck_tables import DeckTables
from pipeline.solver.options import SolverOptions
from pipeline.solver.request import HandArray, Request
from pipeline.solver.solutions import Solutions, SolutionTexts
from pipeline.solver.standalone import StandaloneSolver


@dataclass(frozen=True)
class DeckSolver:
    """A `Solver` that threads may share.

    Attributes:
        all_targets: Whether it may answer all of a hand's targets in one pass, which takes another kernel.
    """

    tables: DeckTables
    options: SolverOptions = SolverOptions()
    all_targets: bool = False

    def solve(self, request: Request, most: int, with_counts: bool = False) -> Solutions:
        with_counts = with_counts and request.counts is None
        needs_counts = with_counts or most > 1  # the pass lists one solution at most, but its counts help
        together = answers_together(
            self.options, request.size, request.rows_per_hand, self.tables.reach, needs_counts
        )
        if not (self.all_targets and together) or (most > 1 and request.counts is not None):
            return self._completed(
                request, most, with_counts, *self.tables.by_hand(request, most, with_counts)
            )
        if most <= 1:
            return self._completed(
                request, most, with_counts, *self.tables.all_targets(request, most, with_counts)
            )
        return self.solve(replace(request, counts=self.solve(request, 0, with_counts=True).counts), most)

    def _completed(
        self, request: Request, most: int, with_counts: bool, found: Solutions, troubles: Array
    ) -> Solutions:
        """What was found, with each hand that had trouble solved alone."""
        troubled = np.flatnonzero(troubles)
        if not len(troubled):
            return found
        return found.with_hands(
            troubled, StandaloneSolver(self.options).solve(request.for_hands(troubled), most, with_counts)
        )

    def format_solutions(self, solutions: Solutions, hands: HandArray) -> SolutionTexts:
        return solutions.written(self.tables.backend, hands)
