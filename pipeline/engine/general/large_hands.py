"""Solves hands that are too large for a top table, by working back from each target in a store with ways."""

from pipeline.engine.general.combining import fill_tables_of_hand
from pipeline.engine.general.hands import Game, Puzzles
from pipeline.engine.general.meetings import turned_forward
from pipeline.engine.general.needs import work_back
from pipeline.engine.general.store import FULL, NONE, Store
from pipeline.engine.general.windows import Windows, begin_windows
from pipeline.engine.runtime.kernel import Ints, kernel, slow_to_compile


@slow_to_compile(seconds=12)
@kernel
def solve_by_needs(
    game: Game, puzzles: Puzzles, store: Store, first: int, found: Ints, windows: Windows
) -> tuple[int, int]:
    """As `solve_hands`. The windows stay empty, as a bit has no way, but they bound each part's height.

    If the search for one target is inconclusive, its row gets `NONE - status`, and the other targets go on.
    """
    width, hands, progress = len(puzzles.target_n), len(puzzles.n) // puzzles.size, store.progress[0]
    for hand in range(first, hands):
        if fill_tables_of_hand(game, puzzles, store, hand, windows.depth):
            begin_windows(game, puzzles, store, windows)
        if progress.trouble:
            return hand, progress.trouble
        for column in range(width):
            row, before = hand * width + column, (progress.values, progress.slots, progress.ways)
            work_back(game, puzzles, store, windows, puzzles.target_n[column], puzzles.target_d[column])
            if progress.trouble == FULL:
                return hand, FULL
            found[row] = NONE - progress.trouble if progress.trouble else turned_forward(store)
            if found[row] <= NONE:
                progress.values, progress.slots, progress.ways = before
                progress.trouble = 0
    return hands, 0
