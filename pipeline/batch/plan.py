"""Picks a job's way of counting, and cuts it into shards of similar cost. The workers have no say in it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from math import ceil

import numpy as np
from numpy.typing import NDArray

from pipeline.answers import Census, hand_seconds, is_quicker_by_value, solutions_per_row
from pipeline.engine.tables.multisets import Hands
from pipeline.errors import InputError
from pipeline.limits import MAX_SHARDS, MAX_SIZE
from pipeline.store.manifest import Shard

AIMED_SHARDS = 128
"""Enough to keep many workers busy to the end."""

LEAST_SECONDS = 0.02
MOST_SECONDS = 10
"""The bounds on a shard's time. The upper one is the most that a crash can lose."""

MOST_ROWS = 250_000
MOST_SOLUTIONS = 2_000_000
"""The most in one shard. They bound the memory of workers and readers."""

SAMPLES = 20_000


class Costs:
    """The estimated seconds for the hands of one size, from an even sample of them."""

    def __init__(self, census: Census, size: int) -> None:
        hands = Hands(census.deck.copies_up_to(size), size)
        samples = min(len(hands), SAMPLES)
        self.ranks = np.arange(samples + 1) * len(hands) // samples
        self.per_hand = hand_seconds(census, np.asarray(census.deck.cards)[hands.at(self.ranks[:-1])])
        self._totals = self.running_totals(self.per_hand)

    def running_totals(self, per_hand: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.append(0, np.cumsum(per_hand * np.diff(self.ranks)))

    def seconds(self, hands: range | None = None) -> float:
        ends = [hands.start, hands.stop] if hands else [0, self.ranks[-1]]
        return float(np.ptp(np.interp(ends, self.ranks, self._totals)))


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
    return {s.name: costs[s.size].seconds(s.hands) * len(s.targets) / len(census.targets) for s in shards}


def plan(census: Census) -> list[Shard]:
    census = census.given_counts(counts_by_value(census))
    costs = {size: costs_of(census, size) for size in census.sizes}
    total = sum(each.seconds() for each in costs.values())
    seconds = min(max(total / AIMED_SHARDS, LEAST_SECONDS), MOST_SECONDS)
    shards: list[Shard] = []
    for size, cost in costs.items():
        for hands, targets in _cuts(census, size, cost, seconds):
            shards.append(Shard(f"part-{len(shards):05}.parquet", size, hands, targets))
    if len(shards) > MAX_SHARDS:
        raise _too_much_work(len(shards))
    return shards


def _cuts(census: Census, size: int, cost: Costs, seconds: float) -> Iterator[tuple[range, range]]:
    targets = len(census.targets)
    listed = min(census.wanted.listed, solutions_per_row(size, census.rules))
    bulk = targets * max(1 / MOST_ROWS, listed / MOST_SOLUTIONS)
    shares = np.maximum(cost.per_hand / seconds, bulk)  # of a shard, for each hand
    totals = cost.running_totals(np.minimum(shares, 1))
    pieces = min(ceil(max(cost.per_hand.mean() / MOST_SECONDS, bulk)), targets)
    count = int(cost.ranks[-1]) * pieces if pieces > 1 else ceil(totals[-1])
    if count > MAX_SHARDS:
        raise _too_much_work(count)
    if pieces > 1:  # one hand is too much for a shard
        spans = [range(*ends) for ends in pairwise(targets * piece // pieces for piece in range(pieces + 1))]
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
