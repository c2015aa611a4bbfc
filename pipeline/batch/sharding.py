"""Divides a job into shards of similar estimated cost. The number of workers does not affect them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil

import numpy as np
from numpy.typing import NDArray

from pipeline.errors import InputError
from pipeline.limits import MAX_SHARDS
from pipeline.solver import Plan
from pipeline.store.manifest import Shard

TARGET_SHARD_COUNT = 128
"""Enough to keep many workers busy to the end."""

SHORT_JOB_SECONDS = 30
"""A shorter job gets half as many shards, because each has a fixed cost."""

# The bounds on the time of a shard. A crash loses at most one shard for each worker.
MIN_SECONDS = 0.02
MAX_SECONDS = 10

# The bounds on the size of a shard, which limit the memory of workers and readers.
MAX_ROWS = 250_000
MAX_SOLUTIONS = 2_000_000

# A job with few hands divides each hand's targets among several shards, within these bounds.
MIN_TARGET_RANGE_SECONDS = 1
MAX_TARGET_RANGES = 2000


class ShardCosts:
    """Interpolates the plan's estimates for the hands of one size, to give the time of any shard."""

    def __init__(self, plan: Plan, size: int) -> None:
        self.ranks, per_hand = plan.hand_seconds(size)
        self.hands = int(self.ranks[-1])
        per_target = plan.target_seconds(size) if self.hands < TARGET_SHARD_COUNT else np.zeros(1)
        self.divisible_seconds = float(per_target.sum())  # the part of a hand's time that is spent per target
        self.per_hand = np.maximum(per_hand, self.divisible_seconds)
        self._hand_totals = self.running_totals(self.per_hand)
        weights = np.ones(len(plan.spec.targets))
        if self.divisible_seconds:
            weights = per_target + per_target.mean() / 100
        self._target_totals = np.append(0, np.cumsum(weights))

    @property
    def total_seconds(self) -> float:
        return float(self._hand_totals[-1])

    def seconds(self, shard: Shard) -> float:
        seconds = np.ptp(np.interp([shard.hands.start, shard.hands.stop], self.ranks, self._hand_totals))
        weight = np.ptp(self._target_totals[[shard.targets.start, shard.targets.stop]])
        return float(seconds * weight / self._target_totals[-1])

    def running_totals(self, per_hand: NDArray[np.float64]) -> NDArray[np.float64]:
        """Given a value for each sampled hand, return its total over all hands below each of `ranks`."""
        return np.append(0, np.cumsum(per_hand * np.diff(self.ranks)))

    def target_ranges(self, count: int) -> list[range]:
        """Divide the indexes of the targets into at most `count` ranges of similar cost."""
        boundaries = self._target_totals[-1] * np.arange(count) / count
        starts = np.unique(np.searchsorted(self._target_totals, boundaries, "right") - 1).tolist()
        return [range(*ends) for ends in pairwise([*starts, len(self._target_totals) - 1])]


def shard_seconds(plan: Plan, shards: Sequence[Shard]) -> dict[str, float]:
    """Return the estimated time of each shard, by name."""
    costs = {size: ShardCosts(plan, size) for size in plan.spec.sizes}
    return {shard.name: costs[shard.size].seconds(shard) for shard in shards}


def make_shards(plan: Plan) -> list[Shard]:
    costs = {size: ShardCosts(plan, size) for size in plan.spec.sizes}
    total = sum(each.total_seconds for each in costs.values())
    count = TARGET_SHARD_COUNT // 2 if total < SHORT_JOB_SECONDS else TARGET_SHARD_COUNT
    seconds = min(max(total / count, MIN_SECONDS), MAX_SECONDS)
    shards: list[Shard] = []
    for size in plan.spec.sizes:
        for hands, targets in _shard_ranges(plan, size, costs[size], seconds):
            shards.append(Shard(f"part-{len(shards):05}.parquet", size, hands, targets))
    _check_shard_count(len(shards))
    return shards


def _shard_ranges(plan: Plan, size: int, costs: ShardCosts, seconds: float) -> Iterator[tuple[range, range]]:
    """Yield the hands and the targets of each shard of one size. Each should take about `seconds`."""
    targets = len(plan.spec.targets)
    solutions = min(plan.spec.columns.listed, plan.solutions_per_row(size))
    shards_to_store_hand = targets * max(1 / MAX_ROWS, solutions / MAX_SOLUTIONS)
    shards_per_hand = ceil(max(costs.per_hand.mean() / MAX_SECONDS, shards_to_store_hand))
    if costs.divisible_seconds:
        for_balance = ceil(costs.divisible_seconds / max(seconds, MIN_TARGET_RANGE_SECONDS))
        shards_per_hand = min(max(shards_per_hand, for_balance), MAX_TARGET_RANGES // costs.hands)
    shards_per_hand = min(shards_per_hand, targets)
    if shards_per_hand > 1:
        _check_shard_count(costs.hands * shards_per_hand)
        ranges = costs.target_ranges(shards_per_hand)
        yield from ((range(rank, rank + 1), each) for rank in range(costs.hands) for each in ranges)
        return
    share_of_shard = np.minimum(np.maximum(costs.per_hand / seconds, shards_to_store_hand), 1)
    totals = costs.running_totals(share_of_shard)
    _check_shard_count(count := ceil(totals[-1]))
    ranks = np.interp(np.linspace(0, totals[-1], count + 1), totals, costs.ranks).round().astype(int)
    yield from ((range(*ends), range(targets)) for ends in pairwise(sorted(set(ranks.tolist()))))


def _check_shard_count(count: int) -> None:
    if count > MAX_SHARDS:
        problem = f"the job needs {count:,} shards or more, and the limit is {MAX_SHARDS:,}"
        raise InputError(f"{problem}: choose fewer cards, sizes, targets or solutions", "past_limit")
