"""Value tables: for each small multiset of the deck, its values and how many cores make each.

A *term* is a core that can be an operand of a sum: a card or a product. A *factor* is a core that can be an
operand of a product: a card or a sum. The table of {2 3} holds the terms 6, 2/3 and 3/2 and the factors 5 and
1, with one core each. It is stored in two forms:

- as lists of terms and of factors, for trying each as an operand;
- as a hash table, for looking up one value. In front of it is a filter, like a Bloom filter with one hash
  function, that answers most misses with a single read.

If steps must be whole, the lists hold only whole numbers. The hash table keeps the fractions that whole
factors make, since 6/4 may be part of 10*6/4.
"""

from typing import NamedTuple

from pipeline.engine.runtime.kernel import Ints, Numbers, inlined
from pipeline.engine.tables.values import bucket_of, key_of

MAX_CORES = (0, 1, 5, 47, 733, 15_907, 443_825)
"""By size, the cores of unrelated cards (OEIS A247982). No multiset has more."""

# A slot holds a key and its *counts*: four bit fields, for the terms and the factors with the value up to 1
# and with its reciprocal. Any count of five cards fits in a field. For six it may saturate, but hands that
# need such tables are not counted.
FIELDS = 4
FIELD_BITS = 15
FIELD_MAX = (1 << FIELD_BITS) - 1
EMPTY = 0

FILTER_BYTES = 4
"""The filter's bytes per slot. Each half of a byte is a *filter bucket*, with a bit for each field."""

# The columns of `ValueTables.offsets`. Each range ends where the next one of its buffer starts.
FIRST_TERM = 0
FIRST_FACTOR = 1
FIRST_SLOT = 2
COLUMNS = 3


class TableDepth(NamedTuple):
    """The sizes of multiset that a deck's tables cover. `ValueTables` explains the two fields."""

    depth: int
    list_depth: int


class ValueTables(NamedTuple):
    """All the tables of a deck, in flat buffers."""

    depth: int  # the size of the largest multisets that have a hash table
    list_depth: int  # the same for operand lists: `depth`, or one less
    whole_only: bool  # whether steps must be whole numbers
    n_ops: tuple[int, int]  # see `values.count_operators`
    offsets: Ints  # a row of the columns above for each table
    slots: Ints  # key, counts, key, counts...
    filter: Ints  # for each bucket, the fields that are nonzero for some key that hashes to it
    n: Numbers
    d: Numbers
    cores: Ints


@inlined
def operand_range(tables: ValueTables, table: int, kind: int) -> tuple[int, int]:
    """Return the range of `n`, `d` and `cores` that holds a table's operands for this kind of node."""
    first = tables.offsets[COLUMNS * table + kind]
    return first, tables.offsets[COLUMNS * (table + kind) + 1 - kind]


@inlined
def slot_range(tables: ValueTables, table: int) -> tuple[int, int]:
    return tables.offsets[COLUMNS * table + FIRST_SLOT], tables.offsets[COLUMNS * (table + 1) + FIRST_SLOT]


@inlined
def find_slot(slots: Ints, first: int, end: int, key: int) -> int:
    """Return the slot that holds a key, or else the empty slot where it belongs (linear probing)."""
    slot = first + bucket_of(key, end - first)
    while slots[2 * slot] != key and slots[2 * slot] != EMPTY:
        slot = slot + 1 if slot + 1 < end else first
    return slot


@inlined
def filter_bits(first_slot: int, slots: int, key: int, fields: int) -> tuple[int, int]:
    """Return the index of a key's filter byte, and the bits in it that represent the given fields."""
    bucket = bucket_of(key, 2 * FILTER_BYTES * slots)
    return FILTER_BYTES * first_slot + (bucket >> 1), fields << (FIELDS * (bucket & 1))


@inlined
def look_up(tables: ValueTables, table: int, n: float, d: float) -> int:
    """Return a table's packed counts for |n/d| and for its reciprocal."""
    first, end = slot_range(tables, table)
    return int(tables.slots[2 * find_slot(tables.slots, first, end, key_of(n, d)) + 1])


@inlined
def field_shift(kind: int, n: float, d: float) -> int:
    return FIELD_BITS * (kind + 2 if abs(n) > d else kind)


@inlined
def cores_in(counts: int, kind: int, n: float, d: float) -> int:
    """Return how many cores with the value |n/d| can be an operand of this kind of node."""
    return (counts >> field_shift(kind, n, d)) & FIELD_MAX


@inlined
def has_value_or_reciprocal(counts: int, kind: int) -> bool:
    """Return whether the value or its reciprocal can be an operand of this kind of node."""
    either = counts | (counts >> (2 * FIELD_BITS))
    return ((either >> (FIELD_BITS * kind)) & FIELD_MAX) != 0
