"""Finds the least whole number above 0 that a hand cannot make.

It counts up from 1. Most numbers show in the hand's window, and `needs` decides each one that does not. At
the end of the windows, they are made longer.
"""

from pipeline.engine.general.combining import fill_tables_of_hand
from pipeline.engine.general.hands import Game, Puzzles
from pipeline.engine.general.needs import is_made
from pipeline.engine.general.store import Store
from pipeline.engine.general.windows import Windows, begin_windows, fill_windows
from pipeline.engine.runtime.kernel import Ints, kernel, slow_to_compile

FIRST_LIMIT = 256
GROWTH = 4


@slow_to_compile(seconds=12)
@kernel
def find_first_misses(
    game: Game, puzzles: Puzzles, store: Store, first: int, found: Ints, windows: Windows
) -> tuple[int, int]:
    """Note the first miss of each hand from one on. Return where that stopped, and the trouble.

    A hand that has trouble is left with the number that it had reached, and goes on from there next time.
    """
    store.progress[0].trouble = 0
    for hand in range(first, len(found)):
        if fill_tables_of_hand(game, puzzles, store, hand, windows.depth):
            found[hand] = first_miss_from(game, puzzles, store, windows, max(found[hand], 1))
        if store.progress[0].trouble:
            return hand, store.progress[0].trouble
    return len(found), 0


@kernel
def first_miss_from(game: Game, puzzles: Puzzles, store: Store, windows: Windows, miss: int) -> int:
    begin_windows(game, puzzles, store, windows)
    while True:
        if miss > windows.state[0].limit:
            windows.state[0].limit = max(GROWTH * (miss - 1), FIRST_LIMIT)
            fill_windows(game, puzzles, store, windows)
        if not is_made(game, puzzles, store, windows, miss):
            return miss
        miss += 1
