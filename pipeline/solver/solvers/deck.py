"""Solves many hands of whole numbers with one set of tables. One that they cannot serve is solved alone."""

from dataclasses import dataclass, replace

import numpy as np

from pipeline.engine.tables.multisets import Array
from pipeline.solver.choice import answers_together
from pipeline.solver.options import SolverOptions
from pipeline.solver.request import HandArray, Request
from pipeline.solver.solvers.hand import HandSolver
from pipeline.solver.solvers.solutions import Solutions, Texts
from pipeline.solver.solvers.tables import DeckTables


@dataclass(frozen=True)
class DeckSolver:
    """A `Solver` that threads may share.

    Attributes:
        all_targets: Whether it may answer all of a hand's targets in one pass, which takes another kernel.
    """

    tables: DeckTables
    options: SolverOptions = SolverOptions()
    all_targets: bool = False

    def answer(self, request: Request, most: int, counting: bool = False) -> Solutions:
        counting = counting and request.counts is None
        needs_counts = counting or most > 1  # the pass lists one solution at most, but its counts help
        together = answers_together(
            self.options, request.size, request.width, self.tables.reach, needs_counts
        )
        if not (self.all_targets and together) or (most > 1 and request.counts is not None):
            return self._completed(request, most, counting, *self.tables.by_hand(request, most, counting))
        if most <= 1:
            return self._completed(request, most, counting, *self.tables.all_targets(request, most, counting))
        return self.answer(replace(request, counts=self.answer(request, 0, counting=True).counts), most)

    def _completed(
        self, request: Request, most: int, counting: bool, found: Solutions, troubles: Array
    ) -> Solutions:
        """What was found, with each hand that had trouble solved alone."""
        troubled = np.flatnonzero(troubles)
        if not len(troubled):
            return found
        return found.with_hands(
            troubled, HandSolver(self.options).answer(request.for_hands(troubled), most, counting)
        )

    def write(self, solutions: Solutions, hands: HandArray) -> Texts:
        return solutions.written(self.tables.backend, hands)
