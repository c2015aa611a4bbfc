"""Takes results from finished runs, so that a new job need not compute them again.

A row depends only on its puzzle. So a row is copied whole if a run has it with all the job's columns. If the
run lacks some column, the row is computed, but its count of distinct solutions is still taken from the run.
"""

import logging
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import compress
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.engine.tables.multisets import Array, Hands, copy_numbers
from pipeline.errors import InputError, counted, quoted, setting
from pipeline.game.deck import Deck
from pipeline.game.rules import RULES
from pipeline.game.spec import Spec
from pipeline.solver import KnownResults
from pipeline.store.manifest import ENGINE_VERSION, Shard
from pipeline.store.run_folder import RunFolder, RunSource, folder_of

log = logging.getLogger(__name__)

Runs = RunSource | Sequence[RunSource] | None


class Source:
    """One finished run, and what it can give to a job."""

    def __init__(self, run: RunFolder, spec: Spec) -> None:
        self.run, self._spec, self._stored = run, spec, run.manifest.spec
        self.gives_rows = _has_every_column(run, spec)
        self.gives_counts = spec.counted and "count_distinct" in self._stored.columns
        columns = list(spec.columns.types) if self.gives_rows else []
        self._columns = list(dict.fromkeys([*columns, "n_distinct"] if self.gives_counts else columns))
        self.shared_hands = {size: self._count_shared_hands(size) for size in spec.sizes}
        self._read = lru_cache(1)(run.read)  # consecutive shards of the job often overlap one shard here

    def _count_shared_hands(self, size: int) -> int:
        """Count the job's hands of a size that it has something for."""
        ours, theirs = (_copies_by_card(each.deck, size) for each in (self._spec, self._stored))
        if not (self._columns and size in self._stored.sizes and (common := ours & theirs)):
            return 0
        return Deck(tuple(common), tuple(common.values())).count_hands(size)

    def shared_targets(self) -> Array:
        """Return the indexes of the job's targets that it has."""
        return np.flatnonzero(np.isin(self._spec.targets, self._stored.targets))

    def locate(self, shard: Shard) -> tuple[Array, Array]:
        """Return the indexes of the rows that it shares with a shard: in the shard, and among its own rows.

        Both ascend. Its own rows are numbered from the first that has the shard's size.
        """
        deck, stored, size = self._spec.deck, self._stored, shard.size
        hands = np.asarray(deck.cards)[Hands(deck.copies_up_to(size), size).at(np.asarray(shard.hands))]
        cards = np.minimum(np.searchsorted(stored.deck.cards, hands), len(stored.deck.cards) - 1)
        copies = stored.deck.copies_up_to(size)
        has_card = np.take(stored.deck.cards, cards) == hands
        has_copy = copy_numbers(hands) <= np.take(copies, cards)
        shared_hands = np.flatnonzero((has_card & has_copy).all(axis=1))
        ranks = Hands(copies, size).ranks_of(cards[shared_hands])
        targets = self._spec.targets[shard.targets.start : shard.targets.stop]
        _, columns, stored_columns = np.intersect1d(targets, stored.targets, return_indices=True)
        rows = np.add.outer(shared_hands * len(targets), columns)
        return rows.ravel(), np.add.outer(ranks * len(stored.targets), stored_columns).ravel()

    def take(self, size: int, rows: Array) -> pa.Table:
        """Read the useful columns of some of its rows, which are numbered as by `locate`."""
        shards = [shard for shard in self.run.manifest.shards if shard.size == size]
        starts = np.cumsum([0, *(shard.rows for shard in shards)])
        ends = np.searchsorted(rows, starts)
        return pa.concat_tables(
            self._read(shards[i], tuple(self._columns)).take(rows[ends[i] : ends[i + 1]] - starts[i])
            for i in np.flatnonzero(np.diff(ends))
        )


def _copies_by_card(deck: Deck, size: int) -> Counter[int]:
    return Counter(dict(zip(deck.cards, deck.copies_up_to(size), strict=True)))


def _has_every_column(run: RunFolder, spec: Spec) -> bool:
    """Return whether a run has all of a job's columns, with the values that this version would compute."""
    manifest, stored = run.manifest, run.manifest.spec.columns
    has_old_solutions = any(map(manifest.has_old_solution_order, manifest.records.values()))
    if manifest.suspect_shards or (has_old_solutions and spec.columns.shown):
        return False
    return stored.options >= spec.columns.options and stored.shown >= spec.columns.shown


@dataclass(frozen=True)
class Reuse:
    """The runs that a job takes results from. Those that give whole rows come first."""

    spec: Spec
    sources: tuple[Source, ...] = ()

    @classmethod
    def open(cls, runs: Runs, spec: Spec, output: Path) -> "Reuse":
        """Raise InputError unless each run is finished and intact, and has the job's rules."""
        listed = runs if isinstance(runs, list | tuple) else [] if runs is None else [runs]
        try:
            opened = [RunFolder.open(folder_of(run), unchecked=True) for run in listed]
            for run in opened:
                _check_source(run, spec, output)
        except InputError as error:
            raise InputError(f"{setting('reuse')}: {error}", error.code, "reuse") from None
        sources = (Source(run, spec) for run in opened)
        return cls(spec, tuple(sorted(sources, key=lambda source: not source.gives_rows)))

    def log_sources(self) -> None:
        for source in self.sources:
            rows = sum(source.shared_hands.values()) * len(source.shared_targets())
            what = counted(rows, "row") if source.gives_rows else f"the counts of {counted(rows, 'row')}"
            if rows:
                log.info("Reusing %s from %s.", what, source.run.path)
            else:
                log.warning("%s has nothing that this job can reuse.", source.run.path)

    def uncounted(self) -> tuple[tuple[Spec, ...], float]:
        """Return parts of the job that cover the rows that no source has, and those rows' share of the parts.

        A part has some targets, and every size up to the largest for which they lack a hand.
        If a size has hands from several sources, only the source with the most is taken into account.
        """
        spec = self.spec
        hands = np.array([spec.deck.count_hands(size) for size in spec.sizes])
        missing = np.tile(hands, (len(spec.targets), 1))  # by target and size
        for source in self.sources:
            targets, shared = source.shared_targets(), list(source.shared_hands.values())
            missing[targets] = np.minimum(missing[targets], hands - shared)
        n_sizes = ((missing > 0) * np.arange(1, len(hands) + 1)).max(axis=1)
        parts = tuple(
            replace(spec, sizes=spec.sizes[:n], targets=tuple(compress(spec.targets, n_sizes == n)))
            for n in np.unique(n_sizes[n_sizes > 0])
        )
        return parts, int(missing.sum()) / max(sum(part.rows for part in parts), 1)

    def add_to(self, known: KnownResults, shard: Shard) -> KnownResults:
        """Add all that the sources have for a shard."""
        for source in self.sources:
            if not source.shared_hands[shard.size]:
                continue
            rows, stored_rows = source.locate(shard)
            is_new = np.isin(rows, known.copied_indexes, invert=True)
            if is_new.any():
                known = self._add_rows(known, shard, source, rows[is_new], stored_rows[is_new])
        return known

    def _add_rows(
        self, known: KnownResults, shard: Shard, source: Source, rows: Array, stored_rows: Array
    ) -> KnownResults:
        table, columns = source.take(shard.size, stored_rows), self.spec.columns
        if source.gives_counts:
            counts = known.unknown_counts(shard.rows) if known.counts is None else known.counts
            counts[rows] = table["n_distinct"].to_numpy()
            known = known._replace(counts=counts)
        if source.gives_rows:
            arrays = {name: table[name] for name in columns.types}
            if 1 < columns.shown < source.run.manifest.spec.columns.shown:
                arrays["solutions"] = pc.list_slice(table["solutions"], 0, columns.shown)
            copied = (*known.copied, pa.table(arrays, pa.schema(columns.types.items())))
            known = known._replace(copied=copied, copied_indexes=np.append(known.copied_indexes, rows))
        was_by_value = any(record.by_value for record in source.run.manifest.records.values())
        return known._replace(by_value=known.by_value or (was_by_value and self.spec.counted))


def _check_source(run: RunFolder, spec: Spec, output: Path) -> None:
    real_output = Path(os.path.realpath(output))
    if real_output == run.path.resolve() or real_output.is_relative_to(run.results.resolve()):
        fix = f"a reused run is only read, so give this job another {setting('name')} or {setting('output')}"
        raise InputError(f"this job would write in {run.path}: {fix}", "conflict")
    for rule in RULES:
        theirs, ours = getattr(run.manifest.spec.rules, rule), getattr(spec.rules, rule)
        if theirs != ours:
            difference = f"{rule} is {quoted(theirs)} in that run but {quoted(ours)} in this job"
            raise InputError(f"{run.path} has other rules: {difference}", "conflict")
    if not run.manifest.complete:
        raise InputError(f"{run.describe_progress()}: run its job again to finish it", "unfinished")
    if run.manifest.engine_version != ENGINE_VERSION:
        raise InputError(f"{run.path} was computed by another version of the engine", "conflict")
    for shard in run.manifest.shards:
        run.shard_bytes(shard)  # raises if the file is damaged
