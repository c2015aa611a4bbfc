"""The rows of a run that pass a filter. What the run did not store is found by solving them again."""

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
from pipeline.library.entries import coverage_of
from pipeline.library.filters import Filter
from pipeline.solver import compute_rows
from pipeline.store.columns import schema_of
from pipeline.store.manifest import Shard
from pipeline.store.run_folder import RunFolder

BATCH_ROWS = 16_384


def narrowed(spec: Spec, only: Filter) -> Spec:
    """The sizes and targets of a job that pass a filter. A filter that cannot be applied is refused."""
    sizes, targets = only.among(spec.sizes, spec.targets, "the run")
    chosen = replace(spec, sizes=sizes, targets=targets)
    only.check(None if "count_distinct" in spec.columns else sizes[0], chosen.has_cores)
    return chosen


class Selection:
    """A *candidate* is a row that passes on its stored columns. `settle` decides the rest."""

    def __init__(self, run: RunFolder, only: Filter, difficulty: bool = False) -> None:
        spec = run.manifest.spec
        self.run, self.only = run, only
        self._chosen = narrowed(spec, only)
        self.sizes, self.targets = self._chosen.sizes, self._chosen.targets

        allowed = {"target": self.targets if only.targets else (), **only.allowed}
        self.stored = stored = schema_of(spec.columns).names
        tests = {name: values for name, values in allowed.items() if values}
        self._stored_tests = {name: values for name, values in tests.items() if name in stored}
        self._later_tests = {name: values for name, values in tests.items() if name not in stored}
        needed = {"solution", *tests, *(["difficulty", "level"] if difficulty or only.levels else [])}
        self._missing = sorted(needed - set(stored))

    @property
    def certain(self) -> bool:
        """Whether every candidate passes."""
        return not self._later_tests

    def coverage(self) -> dict[str, Any]:
        """The job's hands and targets, and the filters that are set."""
        only, solutions = self.only, self._chosen.columns.solutions
        coverage = coverage_of(replace(self._chosen, columns=ColumnSelection(solutions or 1))) | {
            "solvable": only.solvable,
            "needs_fractions": only.needs_fractions,
            "unique": only.unique or None,
            "levels": ", ".join(only.levels) or None,
        }
        return {name: value for name, value in coverage.items() if value is not None}

    def candidates(self) -> Iterator[tuple[Shard, Array]]:
        """Each shard that has candidates, and their places in it."""
        for shard in self.run.manifest.shards:
            if shard.size in self.sizes:
                passes = passing(self.run.read(shard, list(self._stored_tests)), self._stored_tests)
                if passes.any():
                    yield shard, np.flatnonzero(passes)

    @cached_property
    def n_candidates(self) -> int:
        return sum(len(places) for _, places in self.candidates())

    def batches(self) -> Iterator[pa.Table]:
        """The candidates, in the run's order."""
        for shard, places in self.candidates():
            table = self.run.read(shard)
            for start in range(0, len(places), BATCH_ROWS):
                yield table.take(places[start : start + BATCH_ROWS])

    def settle(self, candidates: pa.Table) -> pa.Table:
        """The candidates that pass, with the columns that the run lacks."""
        if not self._missing:
            return candidates
        wanted = ColumnSelection.of(
            count_distinct="n_distinct" in self._missing,
            difficulty="level" in self._missing,
        )
        rules = self.run.manifest.spec.rules
        hands, targets = candidates["cards"].to_pylist(), candidates["target"].to_pylist()
        answers = compute_rows(
            [Puzzle(tuple(hand), target, rules) for hand, target in zip(hands, targets, strict=True)], wanted
        )
        for name in self._missing:
            candidates = candidates.append_column(name, answers[name])
        return candidates.filter(passing(candidates, self._later_tests))


def passing(table: pa.Table, allowed: Mapping[str, Sequence[Any]]) -> Any:
    """Whether each row of a table has an allowed value in each of some columns."""
    passes = np.ones(len(table), bool)
    for name, values in allowed.items():
        passes &= pc.is_in(table[name], pa.array(values)).to_numpy()
    return passes
