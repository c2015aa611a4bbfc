"""Reads the rows of one size in a single pass, and computes every statistic that the reports need."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

import pyarrow as pa

from pipeline.game.puzzle import Puzzle
from pipeline.rating import compared_solutions
from pipeline.report.stats.card_totals import CardTotals
from pipeline.report.stats.distribution import CountDistribution
from pipeline.report.stats.groups import GroupCounter, Groups, total
from pipeline.report.stats.misses import FirstMisses, NearMisses
from pipeline.report.stats.notable import NotableRows
from pipeline.report.stats.row_chunk import Row, RowChunk
from pipeline.report.stats.sample import PageSample
from pipeline.report.stats.targets_made import TargetsMade
from pipeline.store.columns import schema_of
from pipeline.store.generated import CHECKSUM_PLACEHOLDER
from pipeline.store.run_folder import RunFolder

MIN_CHUNK_BYTES = 4_000_000
"""Small shards are concatenated until they take this much memory, because each chunk has a fixed cost."""

_SKIPPED_COLUMNS = ("cards", "n_cards")
"""These columns duplicate `hand`. Reading `cards` for every target of a hand would be slow."""


@dataclass(frozen=True)
class SizeStats:
    """The statistics of one size.

    Attributes:
        groups: The groups of summary.json, one for each target.
        lists: The notable rows that the page lists, by the name of the list.
        sample: The rows that the page embeds.
        targets_made: None if the job has one target.
        near_misses: None if the run has no column `nearest`.
        first_misses: None if it has no column `first_miss`.
        limit_divisor: 1 for a job of up to four sizes, 2 for up to eight, and so on. To keep the page
            small, the limits on the length of a list and on the dots in a chart are divided by it.
    """

    size: int
    groups: Groups
    distribution: CountDistribution
    card_totals: CardTotals
    lists: dict[str, list[Row]]
    sample: PageSample
    targets_made: TargetsMade | None
    near_misses: NearMisses | None
    first_misses: FirstMisses | None
    limit_divisor: int

    @property
    def has_one_hand(self) -> bool:
        """Whether the size has a single hand, as in four fours. Each target's share is then 0 or 100%."""
        return bool(self.groups[0]["hands"] == 1)


def compute_size_stats(run: RunFolder, size: int) -> SizeStats:
    spec = run.manifest.spec
    limit_divisor = ceil(len(spec.sizes) / 4)
    counter, distribution = GroupCounter(spec, size), CountDistribution(len(spec.targets))
    n_hands = spec.deck.count_hands(size)
    lowest = Puzzle((spec.deck.cards[0],) * size, spec.targets[0], spec.rules)
    n_compared = min(spec.columns.shown, compared_solutions(lowest))
    lists_every_target = n_hands == 1 and len(spec.targets) > 1
    notable = NotableRows(limit_divisor, lists_every_target, shows_easiest=n_compared > 1)
    card_totals, sample = CardTotals(spec.deck.cards, size), PageSample(spec.targets, n_hands, n_compared)
    targets_made = TargetsMade(len(spec.targets)) if len(spec.targets) > 1 else None
    near_misses = NearMisses(spec.targets, n_hands) if "nearest" in spec.columns else None
    first_misses = FirstMisses() if "first_miss" in spec.columns else None
    optional = (targets_made, near_misses, first_misses)
    for chunk in _read_chunks(run, size):
        for statistic in (counter, distribution, card_totals, notable, sample, *optional):
            if statistic:
                statistic.add(chunk)
    groups = list(counter.groups(distribution))
    lists = notable.lists(distribution.solvable_counts)
    return SizeStats(size, groups, distribution, card_totals, lists, sample, *optional, limit_divisor)


def _read_chunks(run: RunFolder, size: int) -> Iterator[RowChunk]:
    spec = run.manifest.spec
    columns = [name for name in schema_of(spec.columns).names if name not in _SKIPPED_COLUMNS]
    shards = [shard for shard in run.manifest.shards if shard.size == size]
    pending: list[pa.Table] = []
    first_row = 0
    for shard in shards:
        pending.append(run.read(shard, columns))
        if sum(each.get_total_buffer_size() for each in pending) >= MIN_CHUNK_BYTES or shard is shards[-1]:
            table, pending = pa.concat_tables(pending).combine_chunks(), []
            yield RowChunk(table, first_row, len(spec.targets))
            first_row += len(table)


def build_summary(
    run: RunFolder, lang: str, groups: Groups, all_stats: Sequence[SizeStats]
) -> dict[str, Any]:
    """Return the job, the run's totals, and whichever of the optional statistics it has."""
    totals = {"rows": total(groups, "hands")}
    for key in ("solvable", "needs_fractions", "n_distinct", "n_paths"):
        if key in groups[0]:
            totals[key] = total(groups, key)
    manifest = run.manifest
    summary: dict[str, Any] = {
        "name": manifest.name,
        "lang": lang,
        "job": manifest.spec.to_config(),
        "fingerprint": manifest.fingerprint,
        "checksum": CHECKSUM_PLACEHOLDER,
        "totals": totals,
    }
    for key in ("targets_made", "near_misses", "first_misses"):
        if getattr(all_stats[0], key):
            summary[key] = [{"n_cards": each.size} | getattr(each, key).to_json() for each in all_stats]
    return summary
