"""The one place where rows are built, for a job, a user's table, a look-up or `solve`."""

from typing import TYPE_CHECKING, Any

import numpy as np

from pipeline.game.rules import Rules
from pipeline.rating import K, Rating, rate
from pipeline.solver.columns import OPTIONS, Column, ColumnSelection
from pipeline.solver.request import Request
from pipeline.solver.solutions import Solutions, SolutionTexts, Solver, gather_ranges

if TYPE_CHECKING:
    import pyarrow as pa


def max_shown(requested: int, rules: Rules) -> int:
    """Under a house operation only one solution is shown, because a longer list would be incomplete."""
    return min(requested, 1) if rules.house_operations else requested


class RowBuilder:
    """The rows of a request. Nothing is solved until a column needs it, and nothing is solved twice."""

    def __init__(
        self, solver: Solver, request: Request, wanted: ColumnSelection, in_a_job: bool = False
    ) -> None:
        """A job has higher limits for some columns, as its hands share their work."""
        self.solver, self.request, self._wanted, self.in_a_job = solver, request, wanted, in_a_job
        self._max_shown = max_shown(wanted.shown, request.rules)
        self._found: Solutions | None = None
        self._ratings: list[Rating] = []

    @property
    def found(self) -> Solutions:
        """What the solver finds. Outside a job, a hand that is too large to count gets one solution."""
        if self._found is None:
            n_distinct, is_rated = OPTIONS["count_distinct"], "difficulty" in self._wanted
            most = max(self._max_shown, K if is_rated else 0)
            with_counts = is_rated or ("count_distinct" in self._wanted and self.has(n_distinct))
            if not self._fits(n_distinct):
                with_counts = False
                most = most if self.in_a_job else min(most, 1)
            self._found = self.solver.solve(self.request, most, with_counts)
        return self._found

    def column(self, column: Column) -> Any:
        """A NumPy array, which is masked where a row has no such figure."""
        if self.has(column):
            return np.asanyarray(column.work_out(self))
        return np.ma.masked_all(self.request.rows, object if column.type == "string" else column.type)

    def has(self, column: Column) -> bool:
        return self._fits(column) and not column.why_undefined(self.request.rules, self.request.signed)

    def _fits(self, column: Column) -> bool:
        return self.request.size <= (column.max_job_cards if self.in_a_job else column.max_cards)

    def rated(self, attribute: str) -> Any:
        """The score or the level of each row."""
        found = self.found
        if not self._ratings:
            for row in np.flatnonzero(found.solvable).tolist():
                hand, target, _ = self.request.puzzle(row)
                solutions = found.expressions(row, hand, K)
                count = max(int(found.counts[row]), len(solutions))  # it may not have been counted
                self._ratings.append(rate(solutions, count, hand, target))
        values = np.ma.masked_all(self.request.rows, float if attribute == "score" else object)
        values[found.solvable] = [getattr(rating, attribute) for rating in self._ratings]
        return values

    def as_dict(self, place: int = 0) -> dict[str, Any]:
        """One row, as Python's own values. It always has `solution` and `solutions`."""
        row = {each.name: self.column(each)[place : place + 1].tolist()[0] for each in self._wanted.declared}
        first, end = self.found.solution_ends[place : place + 2].tolist()
        shown = min(end - first, self._max_shown)
        texts = self._texts().between(first, first + shown) if shown else []
        return row | {"solution": texts[0] if texts else None, "solutions": texts}

    def as_arrow(self) -> "pa.Table":
        """The columns are named and ordered as in docs/columns.md."""
        import pyarrow as pa  # here, because it is slow to import, and imports pandas

        columns = {each.name: pa.array(self.column(each), each.type) for each in self._wanted.declared}
        if shown := self._wanted.shown:
            texts, starts = self._texts(), self.found.solution_ends[:-1]
            lengths = np.minimum(np.diff(self.found.solution_ends), self._max_shown)
            columns["solution"] = texts.as_arrow(starts, present=lengths > 0)
            if shown > 1:
                ends, places = gather_ranges(starts, lengths)
                items = texts.as_arrow(places, present=np.ones(len(places), bool))
                columns["solutions"] = pa.ListArray.from_arrays(ends, items)
        return pa.table(columns)

    def _texts(self) -> SolutionTexts:
        return self.solver.format_solutions(self.found, self.request.hands)
