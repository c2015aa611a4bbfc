"""Finds the least whole number above 0 that a hand cannot make.

It counts up from 1. Most numbers show in the hand's window, and `needs` decides each one that does not. At
the end of the windows, they are made longer. And once the numbers that they failed to show have cost more
work than the windows did, they are made better, by taking off more cards at a time.

House operations have no windows, as they can bring any value down to a small one. The top table is filled.
"""

from pipeline.engine.general.combining import fill_tables_of_size, fill_top
from pipeline.engine.general.hands import Game, Puzzles, spare_table, take_up
from pipeline.engine.general.needs import makes
from pipeline.engine.general.store import NONE, Store, value_in
from pipeline.engine.general.windows import Windows, bound_heights, fill_windows, lay_out, shows
from pipeline.engine.runtime.kernel import Ints, kernel

WINDOWS_FULL = 3
"""A trouble, like those of `store`."""

FIRST_LIMIT = 256
GROWTH = 4

WORDS_PER_PAIR = 8
"""Trying a pair of values takes about as long as this much work on windows."""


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
        take_up(puzzles, hand)
        for size in range(1, windows.depth + 1):
            fill_tables_of_size(game, puzzles, store, hand, size)
        if store.progress[0].trouble == 0 and windows.depth == puzzles.size:
            found[hand] = first_miss_of_top(game, puzzles, store, hand)
        elif store.progress[0].trouble == 0:
            found[hand] = first_miss_by_windows(game, puzzles, store, windows, hand, found[hand])
        if store.progress[0].trouble:
            return hand, store.progress[0].trouble
    return len(found), 0


@kernel
def first_miss_of_top(game: Game, puzzles: Puzzles, store: Store, hand: int) -> int:
    fill_top(game, puzzles, store, hand, puzzles.size - 1, True)
    miss = 1
    while value_in(store, store.tables[spare_table(store, 0)], miss, 1) != NONE:
        miss += 1
    return miss


@kernel
def first_miss_by_windows(
    game: Game, puzzles: Puzzles, store: Store, windows: Windows, hand: int, reached: int
) -> int:
    top, miss, limit, few = windows.of[(1 << puzzles.size) - 1], max(reached, 1), FIRST_LIMIT, 1
    while limit < miss:
        limit *= GROWTH
    bound_heights(game, puzzles, store, windows, hand)
    while lay_out(puzzles, windows, limit):
        work_left = GROWTH * fill_windows(game, puzzles, store, windows, hand, few)
        while miss <= limit and (work_left >= 0 or few == puzzles.size // 2):
            if not shows(windows, top, miss):
                is_made, pairs = makes(game, puzzles, store, windows, hand, miss)
                if not is_made:
                    return miss
                work_left -= WORDS_PER_PAIR * pairs
            miss += 1
        if miss > limit:
            limit *= GROWTH
        else:
            few += 1
    store.progress[0].trouble = WINDOWS_FULL
    return miss
