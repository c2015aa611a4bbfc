"""Tests a required value against a subset. There is a *match* when the subset's table has that value.

In a store that keeps derivations, a required value has one too, but it points toward the target. It is the
operation that would use the value, and in place of that operand it holds the required value that the
operation would produce. So its cost is that of all the steps from there to the target. The cheapest match is
kept, and `reverse_derivations` turns it into a solution.

A target is *final* once it has a match that no other could improve on, which ends the search.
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
    """A subset that is the larger side of some splits."""

    subset: int
    table: StoreTable  # its values, or for a large subset the open table of its required values
    bitset: Bitset


@inlined
def require(
    store: ValueStore, bitsets: Bitsets, side: SplitSide, n: int, d: int, candidate: CandidateStep
) -> bool:
    """Require a side to make n/d, and return whether that makes the target final.

    A side that has no table of values adds n/d to its own required values instead.
    """
    _, table, bitset = side
    if n and max(abs(n), d) // min(abs(n), d) >= bitset.height:  # this avoids most of the GCDs
        return False
    n, d = lowest_terms(n, d)
    if abs(n) > bitset.height - d:
        return False
    if d == 1 and has_bit(bitsets, bitset, n):
        return True
    if not table.height:
        insert_value(store, table, n, d, candidate)
        return False
    if d == 1 and 0 <= n < WORD_BITS * bitset.words:  # in this range, the bitset has all that the table has
        return False
    value = find_value(store, table, n, d)
    return value != NONE and record_match(store, value, candidate)


@kernel
def require_if_legal(
    config: SearchConfig,
    store: ValueStore,
    bitsets: Bitsets,
    side: SplitSide,
    n: int,
    d: int,
    candidate: CandidateStep,
) -> bool:
    """Like `require`, for a value that may be illegal. It is not inlined, so use it outside hot loops."""
    return is_legal(config, n, d) and require(store, bitsets, side, n, d, candidate)


@inlined
def reset_matches(store: ValueStore, n: int, d: int) -> None:
    """Make the target n/d the only value of the top table. Matches are recorded as derivations of it."""
    store.state[0].deferred_status = 0
    open_table(store, store.scratch_tables[0])
    add_value(store, store.scratch_tables[0], n, d)


@kernel
def record_match(store: ValueStore, value: int, candidate: CandidateStep) -> bool:
    """Record a match, and return whether it makes the target final.

    If only verdicts are wanted, any match does. Otherwise it must have no house operation and no fraction.
    `value` is NONE if the match is made by joining cards.
    """
    derivations, top = store.derivations, store.scratch_tables[0].first
    if not len(derivations.best) or store.state[0].status:
        return not store.state[0].status
    cost, whole = (0, True) if value == NONE else (derivations.cost[value], derivations.whole[value] == 1)
    if add_derivation(store, top, candidate, cost, whole):
        store.state[0].best_match = value
    return derivations.best[top] != NONE and derivations.cost[top] < HAS_FRACTION


@kernel
def reverse_derivations(store: ValueStore) -> int:
    """Reverse the derivations from the best match to the target. Return the target's index, or NONE."""
    derivations, top = store.derivations, store.scratch_tables[0].first
    value, step = store.state[0].best_match, derivations.best[top]
    if step == NONE:
        return NONE
    while derivations.operation[step] != NONE:
        required = max(derivations.left[step], derivations.right[step])  # required values are stored last
        (derivations.left if derivations.left[step] == required else derivations.right)[step] = value
        value, derivations.best[required], step = required, step, derivations.best[required]
    derivations.whole[value] = derivations.whole[top]
    return value
