"""Finds the least whole number above 0 that a hand cannot make.

It counts up from 1. Most numbers are in the hand's bitset, and `backward_search` decides each one that is
not. When the count passes the end of the bitsets, they are rebuilt with a higher limit.
"""

from pipeline.engine.general.backward_search import can_make
from pipeline.engine.general.bitsets import Bitsets, fill_bitsets, init_bitsets
from pipeline.engine.general.forward_search import fill_tables_of_hand
from pipeline.engine.general.puzzles import Puzzles, SearchConfig
from pipeline.engine.general.store import ValueStore
from pipeline.engine.runtime.kernel import Ints, kernel, slow_to_compile

INITIAL_LIMIT = 256
GROWTH_FACTOR = 4


@slow_to_compile(seconds=12)
@kernel
def find_first_misses(
    config: SearchConfig, puzzles: Puzzles, store: ValueStore, first: int, found: Ints, bitsets: Bitsets
) -> tuple[int, int]:
    """Set `found` to each hand's first miss, from the hand `first` on. Return the next hand and the status.

    If a hand stops early, `found` keeps the number that it had reached, and the next call resumes there.
    """
    store.state[0].status = 0
    for hand in range(first, len(found)):
        if fill_tables_of_hand(config, puzzles, store, hand, bitsets.depth):
            found[hand] = first_miss_from(config, puzzles, store, bitsets, max(found[hand], 1))
        if store.state[0].status:
            return hand, store.state[0].status
    return len(found), 0


@kernel
def first_miss_from(
    config: SearchConfig, puzzles: Puzzles, store: ValueStore, bitsets: Bitsets, miss: int
) -> int:
    init_bitsets(config, puzzles, store, bitsets)
    while True:
        if miss > bitsets.state[0].limit:
            bitsets.state[0].limit = max(GROWTH_FACTOR * (miss - 1), INITIAL_LIMIT)
            fill_bitsets(config, puzzles, store, bitsets)
        if not can_make(config, puzzles, store, bitsets, miss):
            return miss
        miss += 1
