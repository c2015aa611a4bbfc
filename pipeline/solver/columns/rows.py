"""Builds rows from a solver's results, for jobs, lists of puzzles and single puzzles alike."""

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from pipeline.game.columns import Column, ColumnSelection
from pipeline.game.spec import Spec
from pipeline.solver.columns import first_miss, nearest, paths
from pipeline.solver.columns.base import Calculator, SolvedRequest
from pipeline.solver.solutions import SolutionTexts, gather_ranges

if TYPE_CHECKING:
    import pyarrow as pa

RATING_SECONDS = 70e-6
"""To rate a row of three cards. Larger hands have more solutions to look at."""


def _rating_column(attribute: str, dtype: type, solved: SolvedRequest) -> Any:
    values = np.ma.masked_all(solved.request.rows, dtype)
    values[solved.solutions.solvable] = [getattr(rating, attribute) for rating in solved.ratings]
    return values


def _rating_seconds(spec: Spec, size: int) -> float:
    return len(spec.targets) * RATING_SECONDS * (min(3.0 ** (size - 3), 20) if spec.has_cores else 10)


CALCULATORS = {
    "solvable": Calculator(lambda solved: solved.solutions.solvable),
    "needs_fractions": Calculator(lambda solved: solved.solutions.needs_fractions),
    "n_distinct": Calculator(lambda solved: solved.solutions.counts),
    "n_paths": paths.CALCULATOR,
    "nearest": nearest.CALCULATOR,
    "first_miss": first_miss.CALCULATOR,
    "difficulty": Calculator(partial(_rating_column, "score", float), seconds=_rating_seconds),
    "level": Calculator(partial(_rating_column, "level", object)),
}


def calculators_for(columns: ColumnSelection) -> list[Calculator]:
    return [CALCULATORS[column.name] for column in columns.declared]


class RowBuilder(SolvedRequest):
    def column(self, column: Column) -> Any:
        """Return a NumPy array, which is masked where a row has no value."""
        if self.has(column):
            return np.asanyarray(CALCULATORS[column.name].compute(self))
        return np.ma.masked_all(self.request.rows, object if column.type == "string" else column.type)

    def to_dict(self) -> dict[str, Any]:
        """Return the first row, as Python values. It always has `solution` and `solutions`."""
        row = {column.name: self.column(column)[:1].tolist()[0] for column in self.columns.declared}
        shown = min(int(self.solutions.solution_ends[1]), self.max_shown)
        texts = self._texts().to_list(0, shown) if shown else []
        return row | {"solution": texts[0] if texts else None, "solutions": texts}

    def to_arrow(self) -> "pa.Table":
        """Return all rows, with the columns named and ordered as in docs/columns.md."""
        import pyarrow as pa  # here, because it is slow to import

        arrays = {column.name: pa.array(self.column(column), column.type) for column in self.columns.declared}
        if self.columns.shown:
            texts, starts = self._texts(), self.solutions.solution_ends[:-1]
            lengths = np.minimum(np.diff(self.solutions.solution_ends), self.max_shown)
            arrays["solution"] = texts.to_arrow(starts, present=lengths > 0)
            if self.columns.shown > 1:
                offsets, indexes = gather_ranges(starts, lengths)
                items = texts.to_arrow(indexes, present=np.ones(len(indexes), bool))
                arrays["solutions"] = pa.ListArray.from_arrays(offsets, items)
        return pa.table(arrays)

    def _texts(self) -> SolutionTexts:
        return self.solver.format_solutions(self.solutions, self.request.hands)
