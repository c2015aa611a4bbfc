"""Reads the rows of one size once, and gathers all that the summary and the page need to know of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

import pyarrow as pa

from pipeline.report.stats.distribution import Distribution
from pipeline.report.stats.groups import GroupCounter, Groups
from pipeline.report.stats.misses import FirstMisses, NearMisses
from pipeline.report.stats.notable import Notable
from pipeline.report.stats.pairs import Pairs
from pipeline.report.stats.sample import Sample
from pipeline.report.stats.stretch import Row, Stretch
from pipeline.store.columns import schema_of
from pipeline.store.run_folder import RunFolder

LEAST_BYTES = 4_000_000
"""Small shards are joined until they take this much memory, because each stretch has a fixed cost."""

_UNREAD = ("cards", "n_cards")
"""Columns that repeat what `hand` says. Reading `cards` for every target of a hand would be slow."""


@dataclass(frozen=True)
class Survey:
    """The statistics of one size.

    Attributes:
        groups: The figures of summary.json, with a group for each target.
        lists: The notable rows that the page lists, by the name of the list.
        sample: The rows that the page embeds.
        near_misses: None if the run has no column `nearest`.
        first_misses: None if it has no column `first_miss`.
        crowding: 1 for a job of up to four sizes, 2 for up to eight, and so on. The page divides the
            length of its lists and the number of its dots by this, to stay small.
    """

    size: int
    groups: Groups
    distribution: Distribution
    pairs: Pairs
    lists: dict[str, list[Row]]
    sample: Sample
    near_misses: NearMisses | None
    first_misses: FirstMisses | None
    crowding: int

    @property
    def has_one_hand(self) -> bool:
        """If so, as in four fours, there are no hands to compare and a share is all or nothing."""
        return bool(self.groups[0]["hands"] == 1)


def survey_size(run: RunFolder, size: int) -> Survey:
    spec = run.manifest.spec
    crowding = ceil(len(spec.sizes) / 4)
    counter, distribution = GroupCounter(spec, size), Distribution(len(spec.targets))
    n_hands = spec.deck.count_hands(size)
    notable = Notable(crowding, lists_every_target=n_hands == 1 and len(spec.targets) > 1)
    pairs, sample = Pairs(spec.deck.cards, size), Sample(spec.targets, n_hands)
    near_misses = NearMisses(spec.targets, n_hands) if "nearest" in spec.columns else None
    first_misses = FirstMisses() if "first_miss" in spec.columns else None
    for stretch in _stretches(run, size):
        for statistic in (counter, distribution, pairs, notable, sample, near_misses, first_misses):
            if statistic:
                statistic.add(stretch)
    groups = list(counter.groups(distribution))
    lists = notable.lists(distribution.solvable_counts)
    return Survey(size, groups, distribution, pairs, lists, sample, near_misses, first_misses, crowding)


def _stretches(run: RunFolder, size: int) -> Iterator[Stretch]:
    spec = run.manifest.spec
    columns = [name for name in schema_of(spec.columns).names if name not in _UNREAD]
    shards = [shard for shard in run.manifest.shards if shard.size == size]
    waiting: list[pa.Table] = []
    first_row = 0
    for shard in shards:
        waiting.append(run.read(shard, columns))
        if sum(each.get_total_buffer_size() for each in waiting) >= LEAST_BYTES or shard is shards[-1]:
            table, waiting = pa.concat_tables(waiting).combine_chunks(), []
            yield Stretch(table, first_row, len(spec.targets))
            first_row += len(table)
