"""The inverted index: every value that the deck makes with a few cards, mapped to the multisets that do.

There is a *segment* for each size and kind of node: the terms of two cards, the factors of two cards, and so
on. A segment has its operands in ascending order, and a hash table that says how that many cards can add a
value to a sum, or multiply a product by it. They may do so as one operand, which the table then names. They
may also do so as several, and the table then lists the possible *first operands*, for the search to try.

A segment's filter is read before its hash table, and most queries end there. It gives the *shapes* in which
the cards might make a value: the sizes of the first and the last operand. A false positive only wastes a
little time, and there are no false negatives.
"""

from typing import NamedTuple

from pipeline.engine.by_value.postings import Postings
from pipeline.engine.runtime.kernel import Ints, inlined
from pipeline.engine.tables.value_tables import find_slot
from pipeline.engine.tables.values import SUM, bucket_of, key_of

NO_OPERAND = -1


class Segment(NamedTuple):
    """The ranges that one segment occupies in the index's operand values, hash slots and filter."""

    first_value: int
    end_value: int
    first_slot: int
    end_slot: int
    first_bucket: int
    buckets: int


class InvertedIndex(NamedTuple):
    """All segments, in flat buffers. A hash slot has two *entries*: a value up to 1, and its reciprocal."""

    depth: int
    whole_only: bool  # whether steps must be whole numbers
    n_ops: tuple[int, int]  # see `values.count_operators`
    starts: Ints  # where each segment starts among the operands, the slots and the filter buckets
    operands: Postings  # a posting's weight is its number of cores
    slots: Ints  # a key, and then the operand of each of its two entries, plus 1, in 32 bits each
    filter: Ints
    entry_starts: Ints  # by entry, where its first operands start
    first_operands: Ints  # pairs of a move and the lowest last operand of any list that starts with it


@inlined
def segment_of(index: InvertedIndex, size: int, kind: int) -> Segment:
    row, starts = 3 * (2 * (size - 1) + kind), index.starts
    first_value, first_slot, first_bucket = starts[row], starts[row + 1], starts[row + 2]
    end_value, end_slot, end_bucket = starts[row + 3], starts[row + 4], starts[row + 5]
    return Segment(first_value, end_value, first_slot, end_slot, first_bucket, end_bucket - first_bucket)


@inlined
def slot_of(index: InvertedIndex, size: int, kind: int, n: float, d: float) -> int:
    """Return the slot for |n/d| and its reciprocal. It is an empty one if the cards make neither."""
    segment = segment_of(index, size, kind)
    return find_slot(index.slots, segment.first_slot, segment.end_slot, key_of(n, d))


@inlined
def entry_of(slot: int, n: float, d: float) -> int:
    return 2 * slot + (abs(n) > d)


@inlined
def pack_slot_operand(operand: int, n: float, d: float) -> int:
    """Return an operand as its slot holds it: plus 1, and in the upper 32 bits if its value is above 1."""
    return (operand + 1) << (32 if n > d else 0)


@inlined
def operand_in(index: InvertedIndex, slot: int, n: float, d: float) -> int:
    """Return the operand with the value |n/d|, or NO_OPERAND."""
    both = index.slots[2 * slot + 1]
    return (both >> 32 if abs(n) > d else both & 0xFFFFFFFF) - 1


@inlined
def filter_bucket(kind: int, buckets: int, n: float, d: float) -> int:
    """Return the filter bucket of n/d. A factor may be divided, so it shares one with its reciprocal."""
    return bucket_of(key_of(n, d) + ((kind == SUM) & (abs(n) > d)), buckets)


@inlined
def shape_of(first_size: int, last_size: int) -> int:
    """Return the filter bit for a list of operands with these first and last sizes.

    Only whether the first is a lone card is recorded. If it is, the last has 1 to 4 cards, for the bits 0 to
    3. If not, the last has 2 to 5 cards, for the bits 4 to 7. So the shapes of five cards fit in a byte.
    """
    return 1 << (last_size - 1) if first_size == 1 else 1 << (last_size + 2)


@inlined
def shapes_between(min_size: int, max_size: int, cards: int) -> int:
    """Return the shapes in which `cards` cards can be operands of `min_size` to `max_size` cards each."""
    shapes = shape_of(cards, cards) if min_size <= cards <= max_size else 0
    for last_size in range(min_size, min(max_size, cards - min_size) + 1):
        shapes |= shape_of(min_size, last_size) | shape_of(last_size, last_size)
    return shapes


@inlined
def pack_index_move(level: int, size: int, choice: int) -> int:
    """Pack a *move*: an operand to try at a level. Its *choice* is twice the operand, plus 1 if inverse."""
    return level << 40 | size << 32 | choice


@inlined
def unpack_index_move(move: int) -> tuple[int, int, int]:
    return move >> 40, (move >> 32) & 0xFF, move & 0xFFFFFFFF
