"""Computes the rows of one shard of a job, using any results that are known already."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from pipeline.engine.output import NEEDS_FRACTIONS, NOT_COUNTED, TO_COUNT, UNSOLVABLE, WHOLE
from pipeline.engine.tables.multisets import Array
from pipeline.game.spec import Spec
from pipeline.solver.columns.rows import RowBuilder
from pipeline.solver.options import SolverOptions
from pipeline.solver.request import HandArray, Request
from pipeline.solver.shared_tables import array_bytes
from pipeline.solver.solutions import Solutions, SolutionTexts, Solver


class KnownResults(NamedTuple):
    """What a count by value and other runs have found for a shard.

    Attributes:
        counts: The count of each row, or TO_COUNT. None if no count is known.
        by_value: Whether any of those come from a count by value.
        copied: Tables of finished rows.
        copied_indexes: The index in the shard of each row of those tables.
    """

    counts: Array | None = None
    by_value: bool = False
    copied: tuple[pa.Table, ...] = ()
    copied_indexes: Array = np.zeros(0, np.int64)

    @staticmethod
    def unknown_counts(*shape: int) -> Array:
        return np.full(shape, TO_COUNT)


@dataclass(frozen=True)
class FractionsCheck:
    """A `Solver` for requests that have all their counts, and that need no solutions.

    A row with a count above 0 is solvable, and needs fractions unless `whole_solver` solves it without them.
    """

    whole_solver: Solver

    @property
    def options(self) -> SolverOptions:
        return self.whole_solver.options

    def solve(self, request: Request, max_solutions: int, with_counts: bool = False) -> Solutions:
        assert request.counts is not None and request.has_all_counts and not max_solutions
        solvable = request.counts > 0
        verdicts = np.where(solvable, WHOLE, UNSOLVABLE)
        if request.rules.fractions:
            rules, counts = replace(request.rules, fractions=False), np.where(solvable, NOT_COUNTED, 0)
            in_whole_numbers = self.whole_solver.solve(replace(request, rules=rules, counts=counts), 0)
            verdicts[solvable & ~in_whole_numbers.solvable] = NEEDS_FRACTIONS
        return replace(Solutions.from_verdicts(verdicts), counts=request.counts)

    def format_solutions(self, solutions: Solutions, hands: HandArray) -> SolutionTexts:
        return self.whole_solver.format_solutions(solutions, hands)


@dataclass(frozen=True)
class ShardSolver:
    """Computes the rows of a job with the solver that its method has built."""

    spec: Spec
    solver: Solver

    def compute_rows(self, hands: Array, targets: tuple[int, ...], known: KnownResults) -> pa.Table:
        """Return a row for each hand and target."""
        request = Request(hands, targets, self.spec.rules, counts=known.counts)
        if not known.copied:
            return self._solve(request)
        tables, indexes = list(known.copied), known.copied_indexes
        is_missing = np.ones(request.rows, bool)
        is_missing[indexes] = False
        if is_missing.any():
            covering, rows = request.covering(is_missing)
            tables.append(self._solve(covering))
            indexes = np.append(indexes, rows)
        positions = np.empty(request.rows, np.int64)
        positions[indexes] = np.arange(len(indexes))
        return pa.concat_tables(tables).take(positions)

    def _solve(self, request: Request) -> pa.Table:
        return RowBuilder(self.solver, request, self.spec.columns, in_a_job=True).to_arrow()

    def file_bytes(self) -> int:
        """Return the disk space that the tables take if workers share them."""
        return array_bytes(self.solver)
