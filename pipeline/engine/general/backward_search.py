"""Solves hands that are too large for a top table, by working back from each target in a store with ways."""

from pipeline.engine.general.bitsets import Bitsets, init_bitsets
from pipeline.engine.general.forward_search import fill_tables_of_hand
from pipeline.engine.general.matches import reverse_derivations
from pipeline.engine.general.needs import search_backward
from pipeline.engine.general.puzzles import Puzzles, SearchConfig
from pipeline.engine.general.store import NONE, STORE_FULL, ValueStore
from pipeline.engine.runtime.kernel import Ints, kernel, slow_to_compile


@slow_to_compile(seconds=12)
@kernel
def solve_general_backward(
    game: SearchConfig, puzzles: Puzzles, store: ValueStore, first: int, found: Ints, windows: Bitsets
) -> tuple[int, int]:
    """As `solve_general_forward`. The windows stay empty, as a bit has no way, but they bound each part's height.

    If the search for one target is inconclusive, its row gets `NONE - status`, and the other targets go on.
    """
    width, hands, state = len(puzzles.target_n), len(puzzles.n) // puzzles.size, store.state[0]
    for hand in range(first, hands):
        if fill_tables_of_hand(game, puzzles, store, hand, windows.depth):
            init_bitsets(game, puzzles, store, windows)
        if state.trouble:
            return hand, state.trouble
        for column in range(width):
            row, before = hand * width + column, (state.values, state.slots, state.derivations)
            search_backward(game, puzzles, store, windows, puzzles.target_n[column], puzzles.target_d[column])
            if state.trouble == STORE_FULL:
                return hand, STORE_FULL
            found[row] = NONE - state.trouble if state.trouble else reverse_derivations(store)
            if found[row] <= NONE:
                state.values, state.slots, state.derivations = before
                state.trouble = 0
    return hands, 0
