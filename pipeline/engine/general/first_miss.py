"""Finds the least whole number above 0 that a hand cannot make.

It counts up from 1. Most numbers show in the hand's window, and `needs` decides each one that does not. At
the end of the windows, they are made longer.

House operations have no windows, as they can bring any value down to a small one. The top table is filled.
"""

from pipeline.engine.general.combining import fill_tables_of_hand, fill_top
from pipeline.engine.general.hands import Game, Puzzles
from pipeline.engine.general.needs import is_made
from pipeline.engine.general.store import NONE, Store, value_in
from pipeline.engine.general.windows import Windows, begin_windows, fill_windows
from pipeline.engine.runtime.kernel import Ints, kernel

FIRST_LIMIT = 256
GROWTH = 4


@kernel
def find_first_misses(
    game: Game, puzzles: Puzzles, store: Store, first: int, found: Ints, windows: Windows
) -> tuple[int, int]:
    """Note the first miss of each hand from one on. Return where that stopped, and the trouble.

    A hand that has trouble is left with the number that it had reached, and goes on from there next time.
    Windows whose depth is the size of the hand ask for the top table instead.
    """
    store.progress[0].trouble = 0
    for hand in range(first, len(found)):
        if fill_tables_of_hand(game, puzzles, store, hand, min(windows.depth, puzzles.size - 1)):
            if windows.depth == puzzles.size:
                found[hand] = first_miss_of_top(game, puzzles, store, hand)
            else:
                found[hand] = first_miss_by_windows(game, puzzles, store, windows, found[hand])
        if store.progress[0].trouble:
            return hand, store.progress[0].trouble
    return len(found), 0


@kernel
def first_miss_of_top(game: Game, puzzles: Puzzles, store: Store, hand: int) -> int:
    fill_top(game, puzzles, store, hand, puzzles.size - 1, True)
    miss = 1
    while value_in(store, store.spares[0], miss, 1) != NONE:
        miss += 1
    return miss


@kernel
def first_miss_by_windows(game: Game, puzzles: Puzzles, store: Store, windows: Windows, reached: int) -> int:
    miss = max(reached, 1)
    begin_windows(game, puzzles, store, windows)
    while True:
        if miss > windows.state[0].limit:
            windows.state[0].limit = max(GROWTH * (miss - 1), FIRST_LIMIT)
            fill_windows(game, puzzles, store, windows)
        if not is_made(game, puzzles, store, windows, miss):
            return miss
        miss += 1
