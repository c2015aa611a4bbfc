"""Decides whether a hand makes one target, by searching backward from it.

The hand 1 2 5 8 makes 52 if the 2 is the last operand, and {1 5 8} makes 50, 54, 26, 104, -50 or 1/26. Those
are *required values* of {1 5 8}. Each subset that is too large for a table gets the set of all its required
values, from those of its supersets, so a value that is required in many ways is followed only once. For a
subset with a table, the value is just looked up. The smaller side of every split has a table, so the search
is complete, and a "no" is a proof.

If a required value cannot be followed, as when it would overflow, the search records a *deferred status*.
That becomes its status only if no other branch makes the target final.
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
    insert_value,
    open_table,
    value_height,
)
from pipeline.engine.runtime.cancellation import check_cancelled
from pipeline.engine.runtime.kernel import Ints, inlined, kernel, slow_to_compile
from pipeline.game.operations import ADD, MULTIPLY, POWER

WORDS_PER_PAIR = 8
"""Trying a pair of values takes about as long as updating this many words of a bitset."""


@inlined
def can_make(
    config: SearchConfig, puzzles: Puzzles, store: ValueStore, bitsets: Bitsets, target: int
) -> bool:
    """Return whether the hand makes a whole number. Return False if the status is nonzero."""
    state, bitset_state = store.state[0], bitsets.state[0]
    if state.status:
        return False
    if has_bit(bitsets, bitsets.of[(1 << puzzles.size) - 1], target):
        return True
    if bitset_state.work_left < 0 and bitset_state.max_removed < puzzles.size // 2:
        bitset_state.max_removed += 1
        fill_bitsets(config, puzzles, store, bitsets)
    values, slots = state.values, state.slots
    is_final = search_backward(config, puzzles, store, bitsets, target, 1)
    state.values, state.slots = values, slots
    return is_final


@kernel
def search_backward(
    config: SearchConfig, puzzles: Puzzles, store: ValueStore, bitsets: Bitsets, n: int, d: int
) -> bool:
    """Return whether the target n/d becomes final (see `matches`). Its required values stay in the store."""
    state, full = store.state[0], (1 << puzzles.size) - 1
    reset_matches(store, n, d)
    unchanged = CandidateStep(SAME, state.values, NONE, 0)  # the target will be the first required value
    for size in range(puzzles.size if is_legal(config, n, d) else 0, 0, -1):
        for subset in range(1, full + 1):
            if puzzles.sizes[subset] != size or subset != puzzles.canonical[subset] or state.status:
                continue
            is_large = size > bitsets.depth
            table = store.scratch_tables[subset] if is_large else table_of(puzzles, store, subset)
            side = SplitSide(subset, table, bitsets.of[subset])
            if is_large:
                open_table(store, side.table)
            if is_large and subset == full:
                insert_value(store, side.table, n, d, CandidateStep(NONE, NONE, NONE, 0))
            elif not config.use_all and require_if_legal(config, store, bitsets, side, n, d, unchanged):
                return True
            if search_supersets(config, puzzles, store, bitsets, side):
                return True
            if is_large:
                if undo_house_operations(config, puzzles, store, bitsets, side):
                    return True
                close_table(store, side.table)
    state.status = state.status or state.deferred_status
    return False


@kernel
def search_supersets(
    config: SearchConfig, puzzles: Puzzles, store: ValueStore, bitsets: Bitsets, side: SplitSide
) -> bool:
    """Undo the last step of each superset that has required values, and has this side as its larger one."""
    subset, size = side.subset, puzzles.sizes[side.subset]
    outside = (1 << puzzles.size) - 1 - subset
    x = next_submask(0, outside) if 2 * size > bitsets.depth else 0
    while x and not store.state[0].status:
        # Sides of equal size are tried in one order only. Single cards are tried in both, because
        # `missing_operand` relies on that for a card 0.
        is_smaller = puzzles.sizes[x] < size + (size == 1 or puzzles.canonical[x] <= subset)
        is_large = puzzles.sizes[x] + size > bitsets.depth
        if is_smaller and is_large and puzzles.canonical[subset + x] == subset + x:
            requirements, other = store.scratch_tables[subset + x], table_of(puzzles, store, x)
            pairs = (requirements.end - requirements.first) * (other.end - other.first)
            bitsets.state[0].work_left -= WORDS_PER_PAIR * pairs
            if undo_operators(config, store, requirements, other, bitsets, side):
                return True
            has_powers = config.binary[len(config.binary) - 1] == POWER
            if has_powers and undo_powers(config, puzzles, store, requirements, other, bitsets, side):
                return True
        x = next_submask(x, outside)
    return False


@kernel
def undo_operators(
    config: SearchConfig,
    store: ValueStore,
    requirements: StoreTable,
    other: StoreTable,
    bitsets: Bitsets,
    side: SplitSide,
) -> bool:
    """Undo each operator on each required value and each value of `other`, and pass the result to `side`."""
    check_each = may_overflow(config, requirements.height, other.height)
    for required in range(requirements.first, requirements.end):
        check_cancelled(config.cancel_flag)
        n, d = store.n[required], store.d[required]
        for value in range(other.first, other.end):
            if check_each and may_overflow(config, value_height(store, required), value_height(store, value)):
                store.state[0].deferred_status = OVERFLOW
                continue
            for i in range(len(config.binary)):
                operation = config.binary[i]
                for swapped in range(0 if operation == POWER else 1 if operation in (ADD, MULTIPLY) else 2):
                    a, b = missing_operand(operation, swapped, n, d, store.n[value], store.d[value])
                    left, right = (value, required) if swapped else (required, value)
                    candidate = CandidateStep(operation, left, right, 0)
                    if is_legal(config, a, b) and require(store, bitsets, side, a, b, candidate):
                        return True
    return False


@slow_to_compile(seconds=12)
@kernel
def solve_general_backward(
    config: SearchConfig, puzzles: Puzzles, store: ValueStore, first: int, found: Ints, bitsets: Bitsets
) -> tuple[int, int]:
    """Like `solve_general_forward`, for hands that are too large for a top table.

    The bitsets stay empty, because a bit has no derivation, but they bound each subset's height. If the
    search for one target is inconclusive, its row gets `NONE - status`, and the other targets continue.
    """
    width, hands, state = len(puzzles.target_n), len(puzzles.n) // puzzles.size, store.state[0]
    for hand in range(first, hands):
        if fill_tables_of_hand(config, puzzles, store, hand, bitsets.depth):
            init_bitsets(config, puzzles, store, bitsets)
        if state.status:
            return hand, state.status
        for column in range(width):
            row, before = hand * width + column, (state.values, state.slots, state.derivations)
            n, d = puzzles.target_n[column], puzzles.target_d[column]
            search_backward(config, puzzles, store, bitsets, n, d)
            if state.status == STORE_FULL:
                return hand, STORE_FULL
            found[row] = NONE - state.status if state.status else reverse_derivations(store)
            if found[row] <= NONE:
                state.values, state.slots, state.derivations = before
                state.status = 0
    return hands, 0
