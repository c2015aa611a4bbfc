"""Asks a part for a need. There is a *meeting* when the part's table has that very value.

In a store that keeps ways, a need has a way too, but it points backward: it is the operation that the need
would be an operand of, with the need that this serves standing in its place. So its cost is that of all the
steps from it to the target. The cheapest meeting is kept, and `reverse_derivations` makes a solution of it.
"""

from typing import NamedTuple

from pipeline.engine.general.bitsets import WORD_BITS, Bitset, Bitsets, has_bit
from pipeline.engine.general.puzzles import SearchConfig, is_legal
from pipeline.engine.general.store import (
    HAS_FRACTION,
    NONE,
    CandidateStep,
    StoreTable,
    ValueStore,
    add_derivation,
    add_value,
    find_value,
    insert_value,
    lowest_terms,
    open_table,
)
from pipeline.engine.runtime.kernel import inlined, kernel


class SplitSide(NamedTuple):
    """The larger side of some splits."""

    part: int
    table: StoreTable  # of its values, or else the open one of its needs
    window: Bitset


@inlined
def require(
    store: ValueStore, windows: Bitsets, side: SplitSide, n: int, d: int, offer: CandidateStep
) -> bool:
    """Whether a need settles the target. A side that has no table of values gets it as a need of its own."""
    _, table, window = side
    if n and max(abs(n), d) // min(abs(n), d) >= window.height:  # this saves most of the reducing
        return False
    n, d = lowest_terms(n, d)
    if abs(n) > window.height - d:
        return False
    if d == 1 and has_bit(windows, window, n):
        return True
    if not table.height:
        insert_value(store, table, n, d, offer)
        return False
    if d == 1 and 0 <= n < WORD_BITS * window.words:  # a window has all that its part's table has there
        return False
    value = find_value(store, table, n, d)
    return value != NONE and record_match(store, value, offer)


@kernel
def require_if_legal(
    game: SearchConfig,
    store: ValueStore,
    windows: Bitsets,
    side: SplitSide,
    n: int,
    d: int,
    offer: CandidateStep,
) -> bool:
    """As `require`, for a need that may not be legal, and where speed matters less."""
    return is_legal(game, n, d) and require(store, windows, side, n, d, offer)


@inlined
def reset_matches(store: ValueStore, n: int, d: int) -> None:
    """The ways of the meetings are noted as ways to the one value of the top table, which is the target."""
    store.state[0].doubt = 0
    open_table(store, store.spares[0])
    add_value(store, store.spares[0], n, d)


@kernel
def record_match(store: ValueStore, value: int, offer: CandidateStep) -> bool:
    """Whether a meeting *settles* the target, so that no other could be better.

    Where only verdicts are wanted, any does. Otherwise it must have no house operation and no fraction.
    The value is NONE if the need is met by joining cards.
    """
    derivations, top = store.derivations, store.spares[0].first
    if not len(derivations.best) or store.state[0].trouble:
        return not store.state[0].trouble
    cost, whole = (0, True) if value == NONE else (derivations.cost[value], derivations.whole[value] == 1)
    if add_derivation(store, top, offer, cost, whole):
        store.state[0].met = value
    return derivations.best[top] != NONE and derivations.cost[top] < HAS_FRACTION


@kernel
def reverse_derivations(store: ValueStore) -> int:
    """Turn each way round, from the cheapest meeting to the target. Return the target's place, or NONE."""
    derivations, top = store.derivations, store.spares[0].first
    value, way = store.state[0].met, derivations.best[top]
    if way == NONE:
        return NONE
    while derivations.operation[way] != NONE:
        need = max(derivations.left[way], derivations.right[way])  # needs lie after all tables
        (derivations.left if derivations.left[way] == need else derivations.right)[way] = value
        value, derivations.best[need], way = need, way, derivations.best[need]
    derivations.whole[value] = derivations.whole[top]
    return value
