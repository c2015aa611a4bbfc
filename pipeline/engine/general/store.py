"""The tables of the general solver. They lie one after another, and only the last is open to new values."""

from math import gcd
from typing import NamedTuple

import numpy as np

from pipeline.engine.runtime.allocators import Allocator
from pipeline.engine.runtime.kernel import Ints, Record, inlined, kernel
from pipeline.engine.tables.values import spot_of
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
FULL = 1
OVERFLOW = 2
WINDOWS_FULL = 3
TOO_SHALLOW = 4

FEWEST_SLOTS = 8
SLOTS_PER_VALUE = 4
"""A table's slots are doubled when half of them are in use, so it has at most this many for each value."""


class StoreState(Record):
    values: int  # how many there are, in all tables
    slots: int
    ways: int
    multisets: int
    improved: bool  # whether a value has got a better way
    trouble: int
    doubt: int  # see `needs`
    met: int  # the value of the cheapest of its `meetings`


class Table(Record):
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


class Ways(NamedTuple):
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


class Store(NamedTuple):
    progress: list[StoreState]  # a buffer of one record
    tables: list[Table]  # a hash table of multisets
    spares: list[Table]  # by part of the present hand, for what is not kept. The top table is the first
    n: Ints  # by value
    d: Ints
    slots: Ints  # each table has a hash table, of 1 more than each of its values
    ways: Ways


class Offer(NamedTuple):
    """A way to a value."""

    operation: int
    left: int
    right: int
    house_operations: int


def bytes_per_value(allocator: Allocator, with_ways: bool) -> float:
    """A value has two numbers and its slots, which are half as wide. With ways, it has two of those."""
    return allocator.item_bytes * (2 + SLOTS_PER_VALUE / 2 + 11 * with_ways)


def make_store(
    allocator: Allocator, values: int, multisets: int, size: int, with_ways: bool, keeps_all: bool
) -> Store:
    by_value = (allocator.ints(values * with_ways) for _ in range(3))
    by_way = (allocator.ints(2 * values * with_ways) for _ in range(4))
    return Store(
        progress=allocator.records(StoreState, 1),
        tables=allocator.records(Table, 2 * multisets),
        spares=allocator.records(Table, 1 << size),
        n=allocator.ints(values),
        d=allocator.ints(values),
        slots=allocator.ints(SLOTS_PER_VALUE * values, np.int32),
        ways=Ways._make([*by_value, *by_way, keeps_all]),
    )


@inlined
def table_number(store: Store, smaller: int, card_n: int, card_d: int) -> int:
    """Where the table of a multiset is. One that is new gets an empty table, if there is room."""
    number = spot_of(card_n ^ (card_d & 0xFFF) << 20 ^ smaller << 32, len(store.tables))
    while store.tables[number].card_d:
        table = store.tables[number]
        if table.smaller == smaller and table.card_n == card_n and table.card_d == card_d:
            return number
        number = (number + 1) % len(store.tables)
    if 2 * store.progress[0].multisets == len(store.tables):
        store.progress[0].trouble = FULL
        return number
    table = store.tables[number]
    table.smaller, table.card_n, table.card_d = smaller, card_n, card_d
    store.progress[0].multisets += 1
    return number


@kernel
def open_table(store: Store, table: Table) -> None:
    """Empty a table. Until it is closed, no other may get a value."""
    progress, table.height = store.progress[0], 0
    table.first = table.end = progress.values
    table.first_slot, table.slots = progress.slots, 0
    give_slots(store, table, FEWEST_SLOTS)


@kernel
def close_table(store: Store, table: Table) -> None:
    """Note its height, unless it is unfinished."""
    table.height, table.end_of_whole = int(store.progress[0].trouble == 0), table.end
    for value in range(table.first, table.end if table.height else 0):
        table.height = max(table.height, height_at(store, value))


@inlined
def height_at(store: Store, value: int) -> int:
    return abs(store.n[value]) + store.d[value]


@kernel
def give_slots(store: Store, table: Table, slots: int) -> None:
    """Lay the open table's values out in a larger hash table."""
    if table.first_slot + slots > len(store.slots):
        store.progress[0].trouble = FULL
        return
    table.slots, store.progress[0].slots = slots, table.first_slot + slots
    for slot in range(table.first_slot, table.first_slot + slots):
        store.slots[slot] = 0
    for value in range(table.first, table.end):
        store.slots[slot_of(store, table, store.n[value], store.d[value])] = value + 1


@inlined
def slot_of(store: Store, table: Table, n: int, d: int) -> int:
    """The slot of a table that has a value, or else the empty one where it belongs."""
    spot = spot_of(n ^ (d & 0xFFFFFFF) << 32, table.slots)
    while store.slots[table.first_slot + spot]:
        value = store.slots[table.first_slot + spot] - 1
        if store.n[value] == n and store.d[value] == d:
            break
        spot = spot + 1 & table.slots - 1
    return table.first_slot + spot


@inlined
def value_in(store: Store, table: Table, n: int, d: int) -> int:
    """Where a table has a value that is in its lowest terms, or NONE."""
    return store.slots[slot_of(store, table, n, d)] - 1 if table.slots else NONE


@inlined
def lowest_terms(n: int, d: int) -> tuple[int, int]:
    if d == 1:
        return n, d
    common = gcd(n % d, d)
    return n // common, d // common


@inlined
def keep(store: Store, table: Table, n: int, d: int, offer: Offer) -> None:
    """Add a value in its lowest terms to the open table, or note another way to one that it has."""
    value = value_in(store, table, n, d)
    if value == NONE:
        value = add_value(store, table, n, d)
    if len(store.ways.best) and value != NONE:
        cost = HAS_NEGATIVE * (n < 0 or table.is_signed) + HAS_FRACTION * (d > 1)
        note_way(store, value, offer, cost, d == 1)


@kernel
def add_value(store: Store, table: Table, n: int, d: int) -> int:
    """Return its place, or NONE if there is no room."""
    progress = store.progress[0]
    value = progress.values
    if 2 * (table.end - table.first) == table.slots and not progress.trouble:
        give_slots(store, table, 2 * table.slots)
    if value == len(store.n) or progress.trouble:
        progress.trouble = progress.trouble or FULL
        return NONE
    store.n[value], store.d[value] = n, d
    store.slots[slot_of(store, table, n, d)] = table.end = progress.values = value + 1
    if len(store.ways.best):
        store.ways.best[value], store.ways.whole[value] = NONE, 0
    return value


@kernel
def note_way(store: Store, value: int, offer: Offer, cost: int, whole: bool) -> bool:
    """Return whether it is the cheapest so far. `cost` and `whole` are those of the value by itself."""
    progress, ways = store.progress[0], store.ways
    cost += HOUSE_OPERATION * offer.house_operations + LONE_SIGN * (offer.operation == NEGATE)
    for taken in (offer.left, offer.right):
        if taken != NONE:
            cost = cost + (ways.cost[taken] & ~FLAGS) | ways.cost[taken] & FLAGS
            whole &= ways.whole[taken] == 1
    if whole and not ways.whole[value]:
        ways.whole[value], progress.improved = 1, True
    is_cheaper = ways.best[value] == NONE or cost < ways.cost[value]
    if progress.ways == len(ways.operation):
        progress.trouble = FULL
    elif is_cheaper or ways.keeps_all:
        way, progress.ways, progress.improved = progress.ways, progress.ways + 1, True
        ways.operation[way], ways.left[way], ways.right[way] = offer.operation, offer.left, offer.right
        ways.other[way] = ways.best[value] if ways.keeps_all else NONE
        ways.best[value], ways.cost[value] = way, cost if is_cheaper else ways.cost[value]
    return is_cheaper
