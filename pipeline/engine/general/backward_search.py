"""Decides whether a hand makes one target, by working back from it.

The hand 1 2 5 8 makes 52 if the 2 can be taken off, and {1 5 8} makes 50, 54, 26, 104, -50 or 1/26. Those are
*needs* of {1 5 8}. Each part that is too large for a table gets the set of all its needs, from those of the
larger parts around it, so a need that arises in many ways is followed only once. A part with a table is
simply asked. The smaller side of every split has a table, so nothing is left out, and a "no" is a proof.

A need that cannot be followed, as when it would overflow, leaves a *doubt*. That becomes a trouble only if
the target is not settled in some other way.
"""

from pipeline.engine.general.bitsets import Bitsets, fill_bitsets, has_bit, init_bitsets
from pipeline.engine.general.forward_search import SAME, fill_tables_of_hand
from pipeline.engine.general.house_operations import undo_house_operations, undo_powers
from pipeline.engine.general.inverses import missing_operand
from pipeline.engine.general.matches import (
    SplitSide,
    require,
    require_if_legal,
    reset_matches,
    reverse_derivations,
)
from pipeline.engine.general.puzzles import (
    Puzzles,
    SearchConfig,
    is_legal,
    may_overflow,
    next_submask,
    table_of,
)
from pipeline.engine.general.store import (
    NONE,
    OVERFLOW,
    STORE_FULL,
    CandidateStep,
    StoreTable,
    ValueStore,
    close_table,
    height_at,
    insert_value,
    open_table,
)
from pipeline.engine.runtime.cancellation import check_cancelled
from pipeline.engine.runtime.kernel import Ints, inlined, kernel, slow_to_compile
from pipeline.game.operations import ADD, MULTIPLY, POWER

WORDS_PER_PAIR = 8
"""Trying a pair of values takes about as long as this much work on windows."""


@inlined
def can_make(game: SearchConfig, puzzles: Puzzles, store: ValueStore, windows: Bitsets, target: int) -> bool:
    """Whether the hand makes a whole number. After trouble, it says no."""
    progress, state = store.state[0], windows.state[0]
    if progress.trouble:
        return False
    if has_bit(windows, windows.of[(1 << puzzles.size) - 1], target):
        return True
    if state.work_left < 0 and state.few < puzzles.size // 2:
        state.few += 1
        fill_bitsets(game, puzzles, store, windows)
    values, slots = progress.values, progress.slots
    is_settled = search_backward(game, puzzles, store, windows, target, 1)
    progress.values, progress.slots = values, slots
    return is_settled


@kernel
def search_backward(
    game: SearchConfig, puzzles: Puzzles, store: ValueStore, windows: Bitsets, n: int, d: int
) -> bool:
    """Whether the target n/d is settled, as `meet` defines that. Its needs are left in the store."""
    progress, whole = store.state[0], (1 << puzzles.size) - 1
    reset_matches(store, n, d)
    as_it_is = CandidateStep(
        SAME, progress.values, NONE, 0
    )  # the first need will be the whole hand's: the target
    for size in range(puzzles.size if is_legal(game, n, d) else 0, 0, -1):
        for part in range(1, whole + 1):
            if puzzles.sizes[part] != size or part != puzzles.lowest[part] or progress.trouble:
                continue
            is_large = size > windows.depth
            side = SplitSide(
                part, store.spares[part] if is_large else table_of(puzzles, store, part), windows.of[part]
            )
            if is_large:
                open_table(store, side.table)
            if is_large and part == whole:
                insert_value(store, side.table, n, d, CandidateStep(NONE, NONE, NONE, 0))
            elif not game.use_all and require_if_legal(game, store, windows, side, n, d, as_it_is):
                return True
            if gather_needs(game, puzzles, store, windows, side):
                return True
            if is_large:
                if undo_house_operations(game, puzzles, store, windows, side):
                    return True
                close_table(store, side.table)
    progress.trouble = progress.trouble or progress.doubt
    return False


@kernel
def gather_needs(
    game: SearchConfig, puzzles: Puzzles, store: ValueStore, windows: Bitsets, side: SplitSide
) -> bool:
    """Go through each larger part that has needs, and of which this one is the larger side."""
    part, size = side.part, puzzles.sizes[side.part]
    outside = (1 << puzzles.size) - 1 - part
    x = next_submask(0, outside) if 2 * size > windows.depth else 0
    while x and not store.state[0].trouble:
        # Equal sides are tried one way round. Single cards are not, for the sake of `missing_operand` and a card 0.
        is_smaller = puzzles.sizes[x] < size + (size == 1 or puzzles.lowest[x] <= part)
        if is_smaller and puzzles.sizes[x] > windows.depth - size and puzzles.lowest[part + x] == part + x:
            needs, taken = store.spares[part + x], table_of(puzzles, store, x)
            pairs = (needs.end - needs.first) * (taken.end - taken.first)
            windows.state[0].work_left -= WORDS_PER_PAIR * pairs
            if take_off(game, store, needs, taken, windows, side):
                return True
            has_powers = game.binary[len(game.binary) - 1] == POWER
            if has_powers and undo_powers(game, puzzles, store, needs, taken, windows, side):
                return True
        x = next_submask(x, outside)
    return False


@kernel
def take_off(
    game: SearchConfig,
    store: ValueStore,
    needs: StoreTable,
    taken: StoreTable,
    windows: Bitsets,
    side: SplitSide,
) -> bool:
    """Ask a side for what is left of each need, when an operator takes off a value of the other side."""
    is_risky = may_overflow(game, needs.height, taken.height)
    for need in range(needs.first, needs.end):
        check_cancelled(game.cancel_flag)
        n, d = store.n[need], store.d[need]
        for value in range(taken.first, taken.end):
            if is_risky and may_overflow(game, height_at(store, need), height_at(store, value)):
                store.state[0].doubt = OVERFLOW
                continue
            for i in range(len(game.binary)):
                operation = game.binary[i]
                for turned in range(0 if operation == POWER else 1 if operation in (ADD, MULTIPLY) else 2):
                    a, b = missing_operand(operation, turned, n, d, store.n[value], store.d[value])
                    offer = CandidateStep(operation, value if turned else need, need if turned else value, 0)
                    if is_legal(game, a, b) and require(store, windows, side, a, b, offer):
                        return True
    return False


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
