"""Stores the general solver's tables one after another. Only the last table is *open* to new values.

A value is referred to by its index in the store.
"""

from math import gcd
from typing import NamedTuple

import numpy as np

from pipeline.engine.runtime.allocators import Allocator
from pipeline.engine.runtime.kernel import Ints, Record, inlined, kernel
from pipeline.engine.tables.values import bucket_of
from pipeline.game.operations import NEGATE

NONE = -1

# The *cost* of a derivation ranks it, and the lowest wins. From the least significant bit up, it holds two
# flags, the number of lone minus signs, and the number of house operations.
HAS_NEGATIVE = 1
HAS_FRACTION = 2
LONE_SIGN = 4
HOUSE_OPERATION = 64 * LONE_SIGN
FLAGS = HAS_NEGATIVE | HAS_FRACTION

# The statuses that make the caller retry a hand
STORE_FULL = 1
OVERFLOW = 2
BITSETS_FULL = 3
TOO_SHALLOW = 4

MIN_SLOTS = 8
SLOTS_PER_VALUE = 4
"""A table's slots are doubled when half of them are in use, so it has at most this many for each value."""


class StoreState(Record):
    values: int  # how many there are, in all tables
    slots: int
    derivations: int
    multisets: int
    improved: bool  # whether any value's derivation has improved
    status: int
    deferred_status: int  # see `backward_search`
    best_match: int  # the value of the cheapest match: see `matches`


class StoreTable(Record):
    first: int  # the range of its values
    end: int
    end_of_whole: int  # once it is closed, no value from here on is a whole number
    first_slot: int
    slots: int
    height: int  # the highest |n| + d among its values. It is 0 until the table is closed
    is_signed: bool  # whether every value counts as having a negative step, so that such steps cost nothing
    smaller: int  # the table of its multiset without the card below, or NONE for a lone card
    card_n: int
    card_d: int  # times 2, plus 1 if the card may be joined


class DerivationBuffers(NamedTuple):
    """How the values are made. The buffers are empty if only the values themselves are wanted."""

    # By value
    cost: Ints
    whole: Ints  # whether any derivation has only whole numbers, even if the best one does not
    best: Ints
    # By derivation
    operation: Ints
    left: Ints  # its operand values, or NONE
    right: Ints
    other: Ints  # the next derivation of the same value, or NONE
    keeps_all: bool  # whether to keep more than the best derivation, for listing every solution


class ValueStore(NamedTuple):
    state: list[StoreState]  # a buffer of one record
    tables: list[StoreTable]  # a hash table of multisets
    # Temporary tables, by subset of the current hand. The first is the top table.
    scratch_tables: list[StoreTable]
    n: Ints  # by value
    d: Ints
    slots: Ints  # a hash table for each table. A slot holds a value's index plus 1, or 0 if it is empty
    derivations: DerivationBuffers


class CandidateStep(NamedTuple):
    """A derivation that is proposed for a value."""

    operation: int
    left: int
    right: int
    house_operations: int


def bytes_per_value(allocator: Allocator, with_derivations: bool) -> float:
    """Return the memory per value: two numbers, its half-width slots, and optionally two derivations."""
    return allocator.item_bytes * (2 + SLOTS_PER_VALUE / 2 + 11 * with_derivations)


def make_store(
    allocator: Allocator, values: int, multisets: int, size: int, with_derivations: bool, keeps_all: bool
) -> ValueStore:
    by_value = (allocator.ints(values * with_derivations) for _ in range(3))
    by_derivation = (allocator.ints(2 * values * with_derivations) for _ in range(4))
    return ValueStore(
        state=allocator.records(StoreState, 1),
        tables=allocator.records(StoreTable, 2 * multisets),
        scratch_tables=allocator.records(StoreTable, 1 << size),
        n=allocator.ints(values),
        d=allocator.ints(values),
        slots=allocator.ints(SLOTS_PER_VALUE * values, np.int32),
        derivations=DerivationBuffers._make([*by_value, *by_derivation, keeps_all]),
    )


@inlined
def table_index(store: ValueStore, smaller: int, card_n: int, card_d: int) -> int:
    """Return the index of a multiset's table. A new multiset gets an empty one, unless the store is full."""
    index = bucket_of(card_n ^ ((card_d & 0xFFF) << 20) ^ (smaller << 32), len(store.tables))
    while store.tables[index].card_d:
        table = store.tables[index]
        if table.smaller == smaller and table.card_n == card_n and table.card_d == card_d:
            return index
        index = (index + 1) % len(store.tables)
    if 2 * store.state[0].multisets == len(store.tables):
        store.state[0].status = STORE_FULL
        return index
    table = store.tables[index]
    table.smaller, table.card_n, table.card_d = smaller, card_n, card_d
    store.state[0].multisets += 1
    return index


@kernel
def open_table(store: ValueStore, table: StoreTable) -> None:
    """Empty a table and open it. Until it is closed, no other table may get a value."""
    state, table.height = store.state[0], 0
    table.first = table.end = state.values
    table.first_slot, table.slots = state.slots, 0
    rehash(store, table, MIN_SLOTS)


@kernel
def close_table(store: ValueStore, table: StoreTable) -> None:
    """Compute a table's height, which marks it as complete. If the status is nonzero, it stays 0."""
    table.height, table.end_of_whole = int(store.state[0].status == 0), table.end
    for value in range(table.first, table.end if table.height else 0):
        table.height = max(table.height, value_height(store, value))


@inlined
def value_height(store: ValueStore, value: int) -> int:
    return abs(store.n[value]) + store.d[value]


@kernel
def rehash(store: ValueStore, table: StoreTable, slots: int) -> None:
    """Move the open table's values to a hash table with this many slots."""
    if table.first_slot + slots > len(store.slots):
        store.state[0].status = STORE_FULL
        return
    table.slots, store.state[0].slots = slots, table.first_slot + slots
    for slot in range(table.first_slot, table.first_slot + slots):
        store.slots[slot] = 0
    for value in range(table.first, table.end):
        store.slots[slot_of(store, table, store.n[value], store.d[value])] = value + 1


@inlined
def slot_of(store: ValueStore, table: StoreTable, n: int, d: int) -> int:
    """Return the slot of a table that holds n/d, or else the empty slot where it belongs."""
    bucket = bucket_of(n ^ ((d & 0xFFFFFFF) << 32), table.slots)
    while store.slots[table.first_slot + bucket]:
        value = store.slots[table.first_slot + bucket] - 1
        if store.n[value] == n and store.d[value] == d:
            break
        bucket = (bucket + 1) & (table.slots - 1)
    return table.first_slot + bucket


@inlined
def find_value(store: ValueStore, table: StoreTable, n: int, d: int) -> int:
    """Return the index of n/d, which must be in lowest terms, or NONE if the table does not have it."""
    return store.slots[slot_of(store, table, n, d)] - 1 if table.slots else NONE


@inlined
def lowest_terms(n: int, d: int) -> tuple[int, int]:
    if d == 1:
        return n, d
    common = gcd(n % d, d)
    return n // common, d // common


@inlined
def insert_value(store: ValueStore, table: StoreTable, n: int, d: int, candidate: CandidateStep) -> None:
    """Add n/d, in lowest terms, to the open table if it is new, and record the candidate derivation."""
    value = find_value(store, table, n, d)
    if value == NONE:
        value = add_value(store, table, n, d)
    if len(store.derivations.best) and value != NONE:
        cost = HAS_NEGATIVE * (n < 0 or table.is_signed) + HAS_FRACTION * (d > 1)
        add_derivation(store, value, candidate, cost, d == 1)


@kernel
def add_value(store: ValueStore, table: StoreTable, n: int, d: int) -> int:
    """Append a new value to the open table. Return its index, or NONE if the store is full."""
    state = store.state[0]
    value = state.values
    if 2 * (table.end - table.first) == table.slots and not state.status:
        rehash(store, table, 2 * table.slots)
    if value == len(store.n) or state.status:
        state.status = state.status or STORE_FULL
        return NONE
    store.n[value], store.d[value] = n, d
    store.slots[slot_of(store, table, n, d)] = table.end = state.values = value + 1
    if len(store.derivations.best):
        store.derivations.best[value], store.derivations.whole[value] = NONE, 0
    return value


@kernel
def add_derivation(store: ValueStore, value: int, candidate: CandidateStep, cost: int, whole: bool) -> bool:
    """Record a derivation, and return whether it is the value's cheapest so far.

    `cost` and `whole` describe the value alone. Those of the operation and its operands are added here.
    """
    state, derivations = store.state[0], store.derivations
    cost += HOUSE_OPERATION * candidate.house_operations + LONE_SIGN * (candidate.operation == NEGATE)
    for operand in (candidate.left, candidate.right):
        if operand != NONE:
            cost = (cost + (derivations.cost[operand] & ~FLAGS)) | (derivations.cost[operand] & FLAGS)
            whole &= derivations.whole[operand] == 1
    if whole and not derivations.whole[value]:
        derivations.whole[value], state.improved = 1, True
    is_cheaper = derivations.best[value] == NONE or cost < derivations.cost[value]
    if state.derivations == len(derivations.operation):
        state.status = STORE_FULL
    elif is_cheaper or derivations.keeps_all:
        new, state.derivations, state.improved = state.derivations, state.derivations + 1, True
        derivations.operation[new] = candidate.operation
        derivations.left[new], derivations.right[new] = candidate.left, candidate.right
        derivations.other[new] = derivations.best[value] if derivations.keeps_all else NONE
        derivations.best[value] = new
        derivations.cost[value] = cost if is_cheaper else derivations.cost[value]
    return is_cheaper
