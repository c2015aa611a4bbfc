"""Finds the least whole number above 0 that a hand cannot make.

It counts up from 1. Most numbers show in the hand's window, and `needs` decides each one that does not. At
the end of the windows, they are made longer.
"""

from pipeline.engine.general.backward_search import can_make
from pipeline.engine.general.bitsets import Bitsets, fill_bitsets, init_bitsets
from pipeline.engine.general.forward_search import fill_tables_of_hand
from pipeline.engine.general.puzzles import Puzzles, SearchConfig
from pipeline.engine.general.store import ValueStore
from pipeline.engine.runtime.kernel import Ints, kernel, slow_to_compile

FIRST_LIMIT = 256
GROWTH = 4


@slow_to_compile(seconds=12)
@kernel
def find_first_misses(
    game: SearchConfig, puzzles: Puzzles, store: ValueStore, first: int, found: Ints, windows: Bitsets
) -> tuple[int, int]:
    """Note the first miss of each hand from one on. Return where that stopped, and the trouble.

    A hand that has trouble is left with the number that it had reached, and goes on from there next time.
    """
    store.state[0].trouble = 0
    for hand in range(first, len(found)):
        if fill_tables_of_hand(game, puzzles, store, hand, windows.depth):
            found[hand] = first_miss_from(game, puzzles, store, windows, max(found[hand], 1))
        if store.state[0].trouble:
            return hand, store.state[0].trouble
    return len(found), 0


@kernel
def first_miss_from(
    game: SearchConfig, puzzles: Puzzles, store: ValueStore, windows: Bitsets, miss: int
) -> int:
    init_bitsets(game, puzzles, store, windows)
    while True:
        if miss > windows.state[0].limit:
            windows.state[0].limit = max(GROWTH * (miss - 1), FIRST_LIMIT)
            fill_bitsets(game, puzzles, store, windows)
        if not can_make(game, puzzles, store, windows, miss):
            return miss
        miss += 1
