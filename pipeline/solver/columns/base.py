"""What the calculator of a column provides, and what it is given."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pipeline.game.columns import OPTIONS, RATED_SOLUTIONS, Column, ColumnSelection
from pipeline.game.rules import Rules
from pipeline.game.spec import Spec
from pipeline.limits import MAX_SIZE
from pipeline.rating import Rating, rate
from pipeline.solver.backend_choice import KernelLoader
from pipeline.solver.options import SolverOptions
from pipeline.solver.request import Request
from pipeline.solver.solutions import Solutions, Solver


class SolvedRequest:
    """A request and its results. Nothing is solved until a column needs it, and nothing is solved twice."""

    def __init__(
        self, solver: Solver, request: Request, columns: ColumnSelection, in_a_job: bool = False
    ) -> None:
        """A job has higher size limits for some columns, because its hands share their work."""
        self.solver, self.request, self.columns, self.in_a_job = solver, request, columns, in_a_job
        self.max_shown = max_shown(columns.shown, request.rules)
        # Not `cached_property`, which in Python 3.11 has one lock for all instances.
        self._solutions: Solutions | None = None
        self._ratings: list[Rating] | None = None

    @property
    def solutions(self) -> Solutions:
        """Outside a job, a hand that is too large to count gets only one solution."""
        if self._solutions is None:
            n_distinct, is_rated = OPTIONS["count_distinct"], "difficulty" in self.columns
            max_solutions = max(self.max_shown, RATED_SOLUTIONS if is_rated else 0)
            with_counts = is_rated or ("count_distinct" in self.columns and self.has(n_distinct))
            if not self._is_within_limit(n_distinct):
                with_counts = False
                max_solutions = max_solutions if self.in_a_job else min(max_solutions, 1)
            self._solutions = self.solver.solve(self.request, max_solutions, with_counts)
        return self._solutions

    @property
    def ratings(self) -> list[Rating]:
        """One for each solvable row."""
        if self._ratings is None:
            self._ratings = [self._rate(row) for row in self.solutions.solvable.nonzero()[0].tolist()]
        return self._ratings

    def has(self, column: Column) -> bool:
        """Return whether the column is defined for these puzzles, and they are within its size limit."""
        request = self.request
        return self._is_within_limit(column) and not column.why_undefined(request.rules, request.signed)

    def _is_within_limit(self, column: Column) -> bool:
        return self.request.size <= (column.max_job_cards if self.in_a_job else column.max_cards)

    def _rate(self, row: int) -> Rating:
        hand, target, _ = self.request.puzzle(row)
        expressions = self.solutions.expressions(row, hand, RATED_SOLUTIONS)
        count = max(int(self.solutions.counts[row]), len(expressions))  # the row may not have been counted
        return rate(expressions, count, hand, target)


def max_shown(requested: int, rules: Rules) -> int:
    """Under a house operation only one solution is shown, because a longer list would be incomplete."""
    return min(requested, 1) if rules.house_operations else requested


@dataclass(frozen=True)
class Calculator:
    """Computes one column, and estimates what that adds to the cost of solving.

    Attributes:
        compute: Returns an array with one item per row, masked where a row has none.
        kernel: A large kernel that only this column needs.
        seconds: Given a job and a size, returns the time for all the rows of one hand.
        interpreted_seconds: Likewise, the time that `kernel` takes in the interpreter.
        worker_bytes: Returns the memory that each worker of a job needs.
        max_fast_size: The largest hand for which the column is sure to take only a fraction of a second.
    """

    compute: Callable[[SolvedRequest], Any]
    kernel: KernelLoader | None = None
    seconds: Callable[[Spec, int], float] = lambda spec, size: 0
    interpreted_seconds: Callable[[Spec, int], float] = lambda spec, size: 0
    worker_bytes: Callable[[Spec, SolverOptions], float] = lambda spec, options: 0
    max_fast_size: int = MAX_SIZE
