"""Picks a job's way of counting, and cuts it into shards of similar cost. The workers have no say in it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from math import ceil

import numpy as np
from numpy.typing import NDArray

from pipeline.engine.tables.multisets import Hands
from pipeline.errors import InputError
from pipeline.limits import MAX_SHARDS, MAX_SIZE
from pipeline.solver import Census, hand_seconds, is_quicker_by_value, solutions_per_row, target_seconds
from pipeline.store.manifest import Shard

AIMED_SHARDS = 128
"""Enough to keep many workers busy to the end."""

SHORT_JOB_SECONDS = 30
"""A shorter job aims at half as many, because each shard has a fixed cost."""

LEAST_SECONDS = 0.02
MOST_SECONDS = 10
"""The bounds on a shard's time. The upper one is the most that a crash can lose."""

MOST_ROWS = 250_000
MOST_SOLUTIONS = 2_000_000
"""The most in one shard. They bound the memory of workers and readers."""

LEAST_PIECE_SECONDS = 1
MOST_PIECES = 2000
"""A job of few hands cuts each into pieces by its targets, within these bounds."""

SAMPLES = 20_000


class Costs:
    """The estimated seconds for the hands of one size, from an even sample of them."""

    def __init__(self, census: Census, size: int) -> None:
        hands = Hands(census.deck.copies_up_to(size), size)
        samples = min(len(hands), SAMPLES)
        self.ranks = np.arange(samples + 1) * len(hands) // samples
        cards = np.asarray(census.deck.cards)[hands.at(self.ranks[:-1])]
        per_target = target_seconds(census, cards) if len(hands) < AIMED_SHARDS else np.zeros(1)
        self.for_targets = float(per_target.sum())  # the part of a hand's time that is spent target by target
        self.per_hand = np.maximum(hand_seconds(census, cards), self.for_targets)
        self._totals = self.running_totals(self.per_hand)
        weights = per_target + per_target.mean() / 100 if self.for_targets else np.ones(len(census.targets))
        self._target_totals = np.append(0, np.cumsum(weights))

    def running_totals(self, per_hand: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.append(0, np.cumsum(per_hand * np.diff(self.ranks)))

    def seconds(self, shard: Shard | None = None) -> float:
        """For a shard, or for all of them."""
        if shard is None:
            return float(self._totals[-1])
        seconds = np.ptp(np.interp([shard.hands.start, shard.hands.stop], self.ranks, self._totals))
        share = (
            np.ptp(self._target_totals[[shard.targets.start, shard.targets.stop]]) / self._target_totals[-1]
        )
        return float(seconds * share)

    def spans_of_targets(self, pieces: int) -> list[range]:
        """The places of the targets, in up to so many spans that take about as long as one another."""
        aims = self._target_totals[-1] * np.arange(pieces) / pieces
        starts = np.unique(np.searchsorted(self._target_totals, aims, "right") - 1).tolist()
        return [range(*ends) for ends in pairwise([*starts, len(self._target_totals) - 1])]


costs_of = lru_cache(2 * MAX_SIZE)(Costs)


def counts_by_value(census: Census, share_left: float = 1) -> bool:
    """Whether counting the whole job by value is quicker than counting some share of its hands one by one."""
    if not census.counted:
        return False
    with_counting, without = (
        sum(costs_of(census.given_counts(given), size).seconds() for size in census.sizes)
        for given in (False, True)
    )
    return is_quicker_by_value(census, share_left * (with_counting - without))


def shard_seconds(census: Census, shards: Sequence[Shard], by_value: bool) -> dict[str, float]:
    """The estimated time of each shard, by name."""
    costs = {size: costs_of(census.given_counts(by_value), size) for size in census.sizes}
    return {s.name: costs[s.size].seconds(s) for s in shards}


def plan(census: Census) -> list[Shard]:
    census = census.given_counts(counts_by_value(census))
    costs = {size: costs_of(census, size) for size in census.sizes}
    total = sum(each.seconds() for each in costs.values())
    aimed = AIMED_SHARDS // 2 if total < SHORT_JOB_SECONDS else AIMED_SHARDS
    seconds = min(max(total / aimed, LEAST_SECONDS), MOST_SECONDS)
    shards: list[Shard] = []
    for size, cost in costs.items():
        for hands, targets in _cuts(census, size, cost, seconds):
            shards.append(Shard(f"part-{len(shards):05}.parquet", size, hands, targets))
    if len(shards) > MAX_SHARDS:
        raise _too_much_work(len(shards))
    return shards


def _cuts(census: Census, size: int, cost: Costs, seconds: float) -> Iterator[tuple[range, range]]:
    targets = len(census.targets)
    listed = min(census.columns.listed, solutions_per_row(size, census.rules))
    bulk = targets * max(1 / MOST_ROWS, listed / MOST_SOLUTIONS)
    shares = np.maximum(cost.per_hand / seconds, bulk)  # of a shard, for each hand
    totals = cost.running_totals(np.minimum(shares, 1))
    pieces = ceil(max(cost.per_hand.mean() / MOST_SECONDS, bulk))
    if cost.for_targets:
        wanted = max(pieces, ceil(cost.for_targets / max(seconds, LEAST_PIECE_SECONDS)))
        pieces = min(wanted, MOST_PIECES // int(cost.ranks[-1]))
    pieces = min(pieces, targets)
    count = int(cost.ranks[-1]) * pieces if pieces > 1 else ceil(totals[-1])
    if count > MAX_SHARDS:
        raise _too_much_work(count)
    if pieces > 1:  # one hand is too much for a shard
        spans = cost.spans_of_targets(pieces)
        yield from ((range(rank, rank + 1), span) for rank in range(cost.ranks[-1]) for span in spans)
        return
    ranks = np.interp(np.linspace(0, totals[-1], count + 1), totals, cost.ranks).round().astype(int)
    yield from ((range(*ends), range(targets)) for ends in pairwise(sorted(set(ranks.tolist()))))


def _too_much_work(shards: int) -> InputError:
    return InputError(
        f"the job needs {shards:,} shards or more, and the limit is {MAX_SHARDS:,}: "
        "choose fewer cards, sizes, targets or solutions",
        "past_limit",
    )
