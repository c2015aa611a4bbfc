"""The rows of a run that pass a filter. What the run did not store is found by solving them again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.answers.grouping import answer_puzzles
from pipeline.answers.wanted import Wanted
from pipeline.engine.tables.multisets import Array
from pipeline.errors import InputError, quoted, setting
from pipeline.game.cards import ranges_text
from pipeline.game.puzzle import Puzzle
from pipeline.library.entries import coverage_of
from pipeline.limits import MAX_COUNTED_SIZE
from pipeline.rating import LEVELS
from pipeline.store.columns import schema_of
from pipeline.store.manifest import Shard
from pipeline.store.run_folder import RunFolder
from pipeline.store.spec import numbers_in

BATCH_ROWS = 16_384


@dataclass(frozen=True)
class Filter:
    """What a row must be. None, or an empty tuple, lets every row pass."""

    sizes: tuple[int, ...] = ()
    targets: tuple[int, ...] = ()
    solvable: bool | None = None
    needs_fractions: bool | None = None
    unique: bool = False
    levels: tuple[str, ...] = ()

    def check(self, size: int | None, has_cores: bool) -> None:
        """Refuse a filter that cannot be applied. `size` is that of the hands to count, if any must be."""
        if self.solvable is False and (self.levels or self.unique or self.needs_fractions):
            raise InputError(
                "an unsolvable hand has no level and no solution: leave out one of the filters", "conflict"
            )
        fix = f"leave out {setting('unique', True)}"
        if self.unique and size and size > MAX_COUNTED_SIZE:
            raise InputError(
                f"solutions are not counted above {MAX_COUNTED_SIZE} cards: {fix}", "past_limit", "unique"
            )
        if self.unique and not has_cores:
            fault = "solutions are not counted with a house operation or a negative number"
            raise InputError(f"{fault}: {fix}", "conflict", "unique")

    @property
    def allowed(self) -> dict[str, Sequence[Any]]:
        """The values that pass, for each column of an answer that is tested."""
        must_solve = self.levels or self.unique or self.needs_fractions
        allowed: dict[str, Sequence[Any]] = {
            "solvable": [True] if must_solve else _listed(self.solvable),
            "needs_fractions": _listed(self.needs_fractions),
            "n_distinct": [1] if self.unique else [],
            "level": self.levels,
        }
        return {name: values for name, values in allowed.items() if values}

    def passes(self, answers: pa.Table) -> Any:
        """Whether each row of a table of answers has values that are allowed."""
        return _passes(answers, {name: pa.array(values) for name, values in self.allowed.items()})


def read_numbers(written: object, name: str) -> tuple[int, ...]:
    """The sizes or targets of a filter. None gives an empty tuple."""
    try:
        return () if written is None else numbers_in(written)
    except InputError as error:
        raise InputError(
            f"{setting(name)} is {quoted(_as_typed(written))}: {error}", error.code, name
        ) from None


def read_levels(written: object) -> tuple[str, ...]:
    """The levels of a filter, from text or a list. None gives an empty tuple."""
    if written is None:
        return ()
    named = set(_as_typed(written).lower().replace(",", " ").split())
    if not named or not named <= set(LEVELS):
        fault = f"{setting('level')} is {quoted(_as_typed(written))}"
        raise InputError(f"{fault}: choose from {', '.join(LEVELS)}", field="level")
    return tuple(level for level in LEVELS if level in named)


def _as_typed(written: object) -> str:
    return ",".join(map(str, written)) if isinstance(written, list | tuple | set) else str(written)


class Selection:
    """A *candidate* is a row that passes on its stored columns. `settle` decides the rest."""

    def __init__(self, run: RunFolder, only: Filter, difficulty: bool = False) -> None:
        spec = run.manifest.spec
        self.run, self.only = run, only
        self.sizes = _among(spec.sizes, only.sizes, "sizes")
        self.targets = _among(spec.targets, only.targets, "targets")
        has_cores = replace(spec, targets=self.targets).census.has_cores
        only.check(None if spec.count_distinct else self.sizes[0], has_cores)

        allowed = {"target": self.targets if only.targets else (), **only.allowed}
        self.stored = stored = schema_of(spec).names
        tests = {name: pa.array(values) for name, values in allowed.items() if values}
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
        only, spec = self.only, self.run.manifest.spec
        narrowed = replace(spec, sizes=self.sizes, targets=self.targets, solutions=spec.solutions or 1)
        coverage = coverage_of(narrowed) | {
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
                passes = _passes(self.run.read(shard, list(self._stored_tests)), self._stored_tests)
                if passes.any():
                    yield shard, np.flatnonzero(passes)

    def count_candidates(self) -> int:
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
        wanted = Wanted(
            count_distinct="n_distinct" in self._missing,
            difficulty="level" in self._missing,
        )
        rules = self.run.manifest.spec.rules
        hands, targets = candidates["cards"].to_pylist(), candidates["target"].to_pylist()
        answers = answer_puzzles(
            [Puzzle(tuple(hand), target, rules) for hand, target in zip(hands, targets, strict=True)], wanted
        )
        for name in self._missing:
            candidates = candidates.append_column(name, answers[name])
        return candidates.filter(_passes(candidates, self._later_tests))


def _listed(value: bool | None) -> list[bool]:
    return [] if value is None else [value]


def _among(held: tuple[int, ...], asked: tuple[int, ...], what: str) -> tuple[int, ...]:
    if both := tuple(sorted(set(held).intersection(asked or held))):
        return both
    raise InputError(
        f"{setting(what)} is {ranges_text(asked)}, but the run has {ranges_text(held)}: choose from those",
        "no_match",
        what,
    )


def _passes(table: pa.Table, tests: dict[str, pa.Array]) -> Any:
    passes = np.ones(len(table), bool)
    for name, values in tests.items():
        passes &= pc.is_in(table[name], values).to_numpy()
    return passes
