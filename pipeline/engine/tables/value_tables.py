"""Value tables: for each small multiset of the deck, its values and how many cores make each.

A *term* is a core that can be an operand of a sum: a card or a product. A *factor* is a core that can
be an operand of a product: a card or a sum. The table of {2 3} holds the terms 6, 2/3 and 3/2 and the
factors 5 and 1, with one core each. It is stored twice over:

- as lists of terms and of factors, for trying each as an operand;
- as a hash table, for asking about one value. In front of it is a filter, a few bytes to a slot, that
  turns most misses into a single read.

If steps must be whole, the lists hold only whole numbers. The hash table keeps the fractions that
whole factors make, since 6/4 may be on its way to 10*6/4.
"""

from typing import NamedTuple

from pipeline.engine.runtime.kernel import Ints, Numbers, inlined
from pipeline.engine.tables.values import bucket_of, key_of

MAX_CORES = (0, 1, 5, 47, 733, 15_907, 443_825)
"""By size, the cores of unrelated cards (OEIS A247982). No multiset has more."""

# A slot is a key and its *counts*: four fields, for terms and factors, up to 1 and above 1. A field
# holds any count of five cards. For six it may stop at its maximum, but hands that deep are not counted.
FIELDS = 4
FIELD_BITS = 15
FIELD_MAX = (1 << FIELD_BITS) - 1
EMPTY = 0

FILTER_BYTES = 4
"""The filter has this many bytes for each slot. Half a byte is a *spot*, with a bit for each field."""

# The columns of `ValueTables.row`. The next table's row gives the end of each range.
FIRST_TERM = 0
FIRST_FACTOR = 1
FIRST_SLOT = 2
COLUMNS = 3


class TableDepth(NamedTuple):
    """How far a deck's tables go. `ValueTables` explains the two fields."""

    depth: int
    list_depth: int


class ValueTables(NamedTuple):
    depth: int  # the largest multisets that have a table
    list_depth: int  # the largest that have lists of operands too: `depth`, or one less
    whole: bool  # whether steps must be whole numbers
    signs: tuple[int, int]  # see `values.signs_of`
    offsets: Ints  # the columns above, table after table
    slots: Ints  # key, counts, key, counts...
    filter: Ints  # for each spot, the fields that are not 0 for some key that falls there
    n: Numbers
    d: Numbers
    cores: Ints


@inlined
def operand_range(tables: ValueTables, table: int, kind: int) -> tuple[int, int]:
    """Where `n`, `d` and `cores` hold a table's operands for a node of this kind."""
    first = tables.offsets[COLUMNS * table + kind]
    return first, tables.offsets[COLUMNS * (table + kind) + 1 - kind]


@inlined
def slot_range(tables: ValueTables, table: int) -> tuple[int, int]:
    return tables.offsets[COLUMNS * table + FIRST_SLOT], tables.offsets[COLUMNS * (table + 1) + FIRST_SLOT]


@inlined
def find_slot(slots: Ints, first: int, end: int, key: int) -> int:
    """The slot that holds a key, or else the empty one where it belongs."""
    slot = first + bucket_of(key, end - first)
    while slots[2 * slot] != key and slots[2 * slot] != EMPTY:
        slot = slot + 1 if slot + 1 < end else first
    return slot


@inlined
def filter_bits(first_slot: int, slots: int, key: int, fields: int) -> tuple[int, int]:
    """Which byte of the filter speaks of a key, and which of its bits stand for some of the key's fields."""
    spot = bucket_of(key, 2 * FILTER_BYTES * slots)
    return FILTER_BYTES * first_slot + (spot >> 1), fields << FIELDS * (spot & 1)


@inlined
def look_up(tables: ValueTables, table: int, n: float, d: float) -> int:
    """The counts that a table has for |n/d| and for its reciprocal."""
    first, end = slot_range(tables, table)
    return int(tables.slots[2 * find_slot(tables.slots, first, end, key_of(n, d)) + 1])


@inlined
def field_shift(kind: int, n: float, d: float) -> int:
    return FIELD_BITS * (kind + 2 if abs(n) > d else kind)


@inlined
def cores_in(counts: int, kind: int, n: float, d: float) -> int:
    """How many cores worth |n/d| can be an operand of this kind of node."""
    return counts >> field_shift(kind, n, d) & FIELD_MAX


@inlined
def has_value_or_reciprocal(counts: int, kind: int) -> bool:
    """Whether the value or its reciprocal can be an operand of this kind of node."""
    return (counts | counts >> 2 * FIELD_BITS) >> FIELD_BITS * kind & FIELD_MAX != 0
