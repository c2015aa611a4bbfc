"""The tables of the general solver. They lie one after another, and only the last is open to new values."""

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

# The reasons why a hand may have to be begun again
STORE_FULL = 1
OVERFLOW = 2
BITSETS_FULL = 3
TOO_SHALLOW = 4

FEWEST_SLOTS = 8
SLOTS_PER_VALUE = 4
"""A table's slots are doubled when half of them are in use, so it has at most this many for each value."""


class StoreState(Record):
    values: int  # how many there are, in all tables
    slots: int
    derivations: int
    multisets: int
    improved: bool  # whether a value has got a better way
    trouble: int
    doubt: int  # see `needs`
    met: int  # the value of the cheapest of its `meetings`


class StoreTable(Record):
    first: int  # its values
    end: int
    end_of_whole: int  # once it is closed, no value from here on is a whole number
    first_slot: int
    slots: int
    height: int  # the highest |n| + d among its values. It is 0 until the table is closed
    is_signed: bool  # whether every value counts as having a negative step, so that such steps cost nothing
    smaller: int  # its multiset is that of another table, or NONE, and one more card
    card_n: int
    card_d: int  # times 2, plus 1 if the card may be joined


class Derivations(NamedTuple):
    """How the values are made. The buffers are empty if only the values themselves are wanted."""

    # By value
    cost: Ints
    whole: Ints  # whether some way to it has only whole numbers, even if its best way has not
    best: Ints
    # By way
    operation: Ints
    left: Ints  # the values that it took, or NONE
    right: Ints
    other: Ints  # the next way to the same value, or NONE
    keeps_all: bool  # which is only for listing solutions


class ValueStore(NamedTuple):
    state: list[StoreState]  # a buffer of one record
    tables: list[StoreTable]  # a hash table of multisets
    spares: list[StoreTable]  # by part of the present hand, for what is not kept. The top table is the first
    n: Ints  # by value
    d: Ints
    slots: Ints  # each table has a hash table, of 1 more than each of its values
    derivations: Derivations


class CandidateStep(NamedTuple):
    """A way to a value."""

    operation: int
    left: int
    right: int
    house_operations: int


def bytes_per_value(allocator: Allocator, with_derivations: bool) -> float:
    """A value has two numbers and its slots, which are half as wide. With ways, it has two of those."""
    return allocator.item_bytes * (2 + SLOTS_PER_VALUE / 2 + 11 * with_derivations)


def make_store(
    allocator: Allocator, values: int, multisets: int, size: int, with_derivations: bool, keeps_all: bool
) -> ValueStore:
    by_value = (allocator.ints(values * with_derivations) for _ in range(3))
    by_way = (allocator.ints(2 * values * with_derivations) for _ in range(4))
    return ValueStore(
        state=allocator.records(StoreState, 1),
        tables=allocator.records(StoreTable, 2 * multisets),
        spares=allocator.records(StoreTable, 1 << size),
        n=allocator.ints(values),
        d=allocator.ints(values),
        slots=allocator.ints(SLOTS_PER_VALUE * values, np.int32),
        derivations=Derivations._make([*by_value, *by_way, keeps_all]),
    )


@inlined
def table_index(store: ValueStore, smaller: int, card_n: int, card_d: int) -> int:
    """Where the table of a multiset is. One that is new gets an empty table, if there is room."""
    number = bucket_of(card_n ^ (card_d & 0xFFF) << 20 ^ smaller << 32, len(store.tables))
    while store.tables[number].card_d:
        table = store.tables[number]
        if table.smaller == smaller and table.card_n == card_n and table.card_d == card_d:
            return number
        number = (number + 1) % len(store.tables)
    if 2 * store.state[0].multisets == len(store.tables):
        store.state[0].trouble = STORE_FULL
        return number
    table = store.tables[number]
    table.smaller, table.card_n, table.card_d = smaller, card_n, card_d
    store.state[0].multisets += 1
    return number


@kernel
def open_table(store: ValueStore, table: StoreTable) -> None:
    """Empty a table. Until it is closed, no other may get a value."""
    state, table.height = store.state[0], 0
    table.first = table.end = state.values
    table.first_slot, table.slots = state.slots, 0
    give_slots(store, table, FEWEST_SLOTS)


@kernel
def close_table(store: ValueStore, table: StoreTable) -> None:
    """Note its height, unless it is unfinished."""
    table.height, table.end_of_whole = int(store.state[0].trouble == 0), table.end
    for value in range(table.first, table.end if table.height else 0):
        table.height = max(table.height, height_at(store, value))


@inlined
def height_at(store: ValueStore, value: int) -> int:
    return abs(store.n[value]) + store.d[value]


@kernel
def give_slots(store: ValueStore, table: StoreTable, slots: int) -> None:
    """Lay the open table's values out in a larger hash table."""
    if table.first_slot + slots > len(store.slots):
        store.state[0].trouble = STORE_FULL
        return
    table.slots, store.state[0].slots = slots, table.first_slot + slots
    for slot in range(table.first_slot, table.first_slot + slots):
        store.slots[slot] = 0
    for value in range(table.first, table.end):
        store.slots[slot_of(store, table, store.n[value], store.d[value])] = value + 1


@inlined
def slot_of(store: ValueStore, table: StoreTable, n: int, d: int) -> int:
    """The slot of a table that has a value, or else the empty one where it belongs."""
    spot = bucket_of(n ^ (d & 0xFFFFFFF) << 32, table.slots)
    while store.slots[table.first_slot + spot]:
        value = store.slots[table.first_slot + spot] - 1
        if store.n[value] == n and store.d[value] == d:
            break
        spot = spot + 1 & table.slots - 1
    return table.first_slot + spot


@inlined
def find_value(store: ValueStore, table: StoreTable, n: int, d: int) -> int:
    """Where a table has a value that is in its lowest terms, or NONE."""
    return store.slots[slot_of(store, table, n, d)] - 1 if table.slots else NONE


@inlined
def lowest_terms(n: int, d: int) -> tuple[int, int]:
    if d == 1:
        return n, d
    common = gcd(n % d, d)
    return n // common, d // common


@inlined
def insert_value(store: ValueStore, table: StoreTable, n: int, d: int, offer: CandidateStep) -> None:
    """Add a value in its lowest terms to the open table, or note another way to one that it has."""
    value = find_value(store, table, n, d)
    if value == NONE:
        value = add_value(store, table, n, d)
    if len(store.derivations.best) and value != NONE:
        cost = HAS_NEGATIVE * (n < 0 or table.is_signed) + HAS_FRACTION * (d > 1)
        add_derivation(store, value, offer, cost, d == 1)


@kernel
def add_value(store: ValueStore, table: StoreTable, n: int, d: int) -> int:
    """Return its place, or NONE if there is no room."""
    state = store.state[0]
    value = state.values
    if 2 * (table.end - table.first) == table.slots and not state.trouble:
        give_slots(store, table, 2 * table.slots)
    if value == len(store.n) or state.trouble:
        state.trouble = state.trouble or STORE_FULL
        return NONE
    store.n[value], store.d[value] = n, d
    store.slots[slot_of(store, table, n, d)] = table.end = state.values = value + 1
    if len(store.derivations.best):
        store.derivations.best[value], store.derivations.whole[value] = NONE, 0
    return value


@kernel
def add_derivation(store: ValueStore, value: int, offer: CandidateStep, cost: int, whole: bool) -> bool:
    """Return whether it is the cheapest so far. `cost` and `whole` are those of the value by itself."""
    state, derivations = store.state[0], store.derivations
    cost += HOUSE_OPERATION * offer.house_operations + LONE_SIGN * (offer.operation == NEGATE)
    for taken in (offer.left, offer.right):
        if taken != NONE:
            cost = cost + (derivations.cost[taken] & ~FLAGS) | derivations.cost[taken] & FLAGS
            whole &= derivations.whole[taken] == 1
    if whole and not derivations.whole[value]:
        derivations.whole[value], state.improved = 1, True
    is_cheaper = derivations.best[value] == NONE or cost < derivations.cost[value]
    if state.derivations == len(derivations.operation):
        state.trouble = STORE_FULL
    elif is_cheaper or derivations.keeps_all:
        way, state.derivations, state.improved = state.derivations, state.derivations + 1, True
        derivations.operation[way], derivations.left[way], derivations.right[way] = (
            offer.operation,
            offer.left,
            offer.right,
        )
        derivations.other[way] = derivations.best[value] if derivations.keeps_all else NONE
        derivations.best[value], derivations.cost[value] = (
            way,
            cost if is_cheaper else derivations.cost[value],
        )
    return is_cheaper
