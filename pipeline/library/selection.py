"""Selects the rows of a run that pass a filter. A column that the run lacks is computed by solving again."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.engine.tables.multisets import Array
from pipeline.game.columns import ColumnSelection
from pipeline.game.puzzle import Puzzle
from pipeline.game.spec import Spec
from pipeline.library.entries import describe_coverage
from pipeline.library.filters import RowFilter
from pipeline.solver import compute_rows
from pipeline.store.columns import schema_of
from pipeline.store.manifest import Shard
from pipeline.store.run_folder import RunFolder

BATCH_ROWS = 16_384


def narrow_spec(spec: Spec, row_filter: RowFilter) -> Spec:
    """Restrict a job to the sizes and targets that pass a filter. Raise if the filter cannot be applied."""
    sizes, targets = row_filter.restrict(spec.sizes, spec.targets, "the run")
    chosen = replace(spec, sizes=sizes, targets=targets)
    row_filter.check(None if "count_distinct" in spec.columns else sizes[0], chosen.cause_of_no_cores)
    return chosen


class Selection:
    """The rows of a run that pass a filter, found in two stages.

    A *candidate* is a row whose stored columns pass. `complete_and_filter` then tests the other columns.
    """

    def __init__(self, run: RunFolder, row_filter: RowFilter, difficulty: bool = False) -> None:
        spec = run.manifest.spec
        self.run, self._filter = run, row_filter
        self._narrowed_spec = narrow_spec(spec, row_filter)
        self.sizes, self.targets = self._narrowed_spec.sizes, self._narrowed_spec.targets

        allowed = {"target": self.targets if row_filter.targets else (), **row_filter.allowed}
        self.stored = stored = schema_of(spec.columns).names
        conditions = {name: values for name, values in allowed.items() if values}
        self._stored_conditions = {name: values for name, values in conditions.items() if name in stored}
        self._deferred_conditions = {name: conditions[name] for name in conditions if name not in stored}
        needed = {"solution", *conditions}
        if difficulty or row_filter.levels:
            needed |= {"difficulty", "level"}
        self._missing_columns = sorted(needed - set(stored))

    @property
    def all_candidates_pass(self) -> bool:
        """Whether the stored columns decide the filter, so that every candidate passes."""
        return not self._deferred_conditions

    def coverage(self) -> dict[str, Any]:
        """Return the export's `coverage`: the selected hands and targets, and the filters that are set."""
        row_filter, solutions = self._filter, self._narrowed_spec.columns.solutions
        spec = replace(self._narrowed_spec, columns=ColumnSelection(solutions or 1))
        coverage = describe_coverage(spec) | {
            "solvable": row_filter.solvable,
            "needs_fractions": row_filter.needs_fractions,
            "unique": row_filter.unique or None,
            "levels": ", ".join(row_filter.levels) or None,
        }
        return {name: value for name, value in coverage.items() if value is not None}

    def candidates(self) -> Iterator[tuple[Shard, Array]]:
        """Yield each shard that has candidates, with their row indexes."""
        for shard in self.run.manifest.shards:
            if shard.size in self.sizes:
                table = self.run.read(shard, list(self._stored_conditions))
                passes = passing_mask(table, self._stored_conditions)
                if passes.any():
                    yield shard, np.flatnonzero(passes)

    @cached_property
    def n_candidates(self) -> int:
        return sum(len(indexes) for _, indexes in self.candidates())

    def batches(self) -> Iterator[pa.Table]:
        """Yield the candidates in batches, in the run's order."""
        for shard, indexes in self.candidates():
            table = self.run.read(shard)
            for start in range(0, len(indexes), BATCH_ROWS):
                yield table.take(indexes[start : start + BATCH_ROWS])

    def complete_and_filter(self, candidates: pa.Table) -> pa.Table:
        """Compute the needed columns that the run lacks, and return the candidates that pass."""
        if not self._missing_columns:
            return candidates
        missing = self._missing_columns
        columns = ColumnSelection.of(count_distinct="n_distinct" in missing, difficulty="level" in missing)
        rules = self.run.manifest.spec.rules
        hands, targets = candidates["cards"].to_pylist(), candidates["target"].to_pylist()
        puzzles = [Puzzle(tuple(hand), target, rules) for hand, target in zip(hands, targets, strict=True)]
        answers = compute_rows(puzzles, columns)
        for name in self._missing_columns:
            candidates = candidates.append_column(name, answers[name])
        return candidates.filter(passing_mask(candidates, self._deferred_conditions))


def passing_mask(table: pa.Table, allowed: Mapping[str, Sequence[Any]]) -> Any:
    """Return a mask of the rows that have an allowed value in every column of `allowed`."""
    passes = np.ones(len(table), bool)
    for name, values in allowed.items():
        passes &= pc.is_in(table[name], pa.array(values)).to_numpy()
    return passes
