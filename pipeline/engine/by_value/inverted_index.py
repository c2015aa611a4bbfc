"""All that the deck can make with a few cards, indexed by value.

There is a *shelf* for each size and kind of node: the terms of two cards, the factors of two cards, and so
on. A shelf has its operands in ascending order, and a hash table. That says which operand has a value, and
gives the value's *openings*: the first operand of each way in which the cards make it as several operands.

A shelf's filter is read before its table, and most questions end there. It gives the *shapes* in which the
cards might make a value. It may wrongly say yes, which only wastes a little time, but never wrongly no.
"""

from typing import NamedTuple

from pipeline.engine.by_value.postings import Postings
from pipeline.engine.runtime.kernel import Ints, inlined
from pipeline.engine.tables.value_tables import find_slot
from pipeline.engine.tables.values import SUM, bucket_of, key_of

NO_OPERAND = -1


class Segment(NamedTuple):
    """Where a shelf lies in the buffers of the dictionary."""

    first_operand: int
    end_operand: int
    first_slot: int
    end_slot: int
    first_spot: int
    spots: int


class InvertedIndex(NamedTuple):
    """A slot of a hash table serves two values, one up to 1 and its reciprocal. Each has a *place*."""

    depth: int
    whole: bool  # whether steps must be whole numbers
    signs: tuple[int, int]  # see `values.signs_of`
    starts: Ints  # where each shelf starts among the operands, the slots and the spots of the filter
    operands: Postings  # a posting's weight is its number of cores
    slots: Ints  # a key, and then 1 more than the operand for each of its two values, in 32 bits each
    filter: Ints
    opening_starts: Ints  # by place
    openings: Ints  # each is a move, and then the lowest operand that a list with this opening can end on


@inlined
def segment_of(dictionary: InvertedIndex, size: int, kind: int) -> Segment:
    at, starts = 3 * (2 * (size - 1) + kind), dictionary.starts
    return Segment(
        starts[at],
        starts[at + 3],
        starts[at + 1],
        starts[at + 4],
        starts[at + 2],
        starts[at + 5] - starts[at + 2],
    )


@inlined
def slot_of(dictionary: InvertedIndex, size: int, kind: int, n: float, d: float) -> int:
    """The slot for |n/d| and its reciprocal. If the cards make neither, it has no operands or openings."""
    shelf = segment_of(dictionary, size, kind)
    return find_slot(dictionary.slots, shelf.first_slot, shelf.end_slot, key_of(n, d))


@inlined
def entry_of(slot: int, n: float, d: float) -> int:
    return 2 * slot + (abs(n) > d)


@inlined
def operand_in(dictionary: InvertedIndex, slot: int, n: float, d: float) -> int:
    """The operand worth |n/d|, or NO_OPERAND."""
    both = dictionary.slots[2 * slot + 1]
    return (both >> 32 if abs(n) > d else both & 0xFFFFFFFF) - 1


@inlined
def filter_bucket(kind: int, spots: int, n: float, d: float) -> int:
    """A factor may be multiplied or divided, so it shares a spot with its reciprocal. A term does not."""
    return bucket_of(key_of(n, d) + ((kind == SUM) & (abs(n) > d)), spots)


@inlined
def shape_of(first_size: int, last_size: int) -> int:
    """The bit for operands that begin and end with these sizes. A byte has room for up to five cards."""
    return 1 << last_size - 1 if first_size == 1 else 1 << last_size + 2


@inlined
def shapes_between(least: int, most: int, cards: int) -> int:
    """The shapes in which some cards can be operands of `least` to `most` cards each."""
    shapes = shape_of(cards, cards) if least <= cards <= most else 0
    for last_size in range(least, min(most, cards - least) + 1):
        shapes |= shape_of(least, last_size) | shape_of(last_size, last_size)
    return shapes


@inlined
def pack_index_move(level: int, size: int, choice: int) -> int:
    """A *move* is an operand to try at a level. Its *choice* is twice the operand, plus 1 if inverse."""
    return level << 40 | size << 32 | choice


@inlined
def unpack_index_move(move: int) -> tuple[int, int, int]:
    return move >> 40, move >> 32 & 0xFF, move & 0xFFFFFFFF
