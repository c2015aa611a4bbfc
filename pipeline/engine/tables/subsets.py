"""The subsets of one hand, and the ways to split each in two.

A *subset* is a sub-multiset of the hand. It is represented as a mixed-radix number, with a digit for each
different card that says how many copies it has. For the hand 3 3 8, subset 2 is {3 3}, subset 3 is {8} and
subset 5 is the full hand. So removing x from a subset is a subtraction, and equal multisets have equal
numbers.
"""

from typing import NamedTuple

from pipeline.engine.runtime.allocators import Allocator
from pipeline.engine.runtime.cancellation import check_cancelled, make_cancel_flag
from pipeline.engine.runtime.kernel import Ints, Numbers, Record, inlined, kernel

UNKNOWN = -1

# The status of a search. Any other than STATUS_OK means that it was abandoned.
STATUS_OK = 0
TOO_DEEP = 1  # it needs tables of more cards
TOO_HIGH = 2  # its numbers are too large for doubles

LISTS_PER_SUBSET = 4
"""A subset has an operand list for sums and one for products, with and without fractions."""


class DeckCards(NamedTuple):
    """The different cards of a deck, and the data that maps a multiset of them to its table."""

    n: Numbers
    d: Numbers
    depth: int  # the size of the largest multisets that have an id
    below: Ints  # `multisets.count_below`, row after row
    first_table: Ints  # by size


class Subset(Record):
    size: int
    card: int  # its highest card, as an index into the deck
    position: int  # that card's position in the hand
    mask: int  # a bit for each position that it holds, taking equal cards from the left
    multiset_id: int  # among the deck's multisets of this size
    table: int
    height: float  # see `values`
    order: int  # its index in `Subsets.ordered`
    first_split: int  # in `Subsets.splits`, or UNKNOWN until they are needed
    end_split: int


class HandState(Record):
    size: int
    full: int  # the subset that holds every card
    splits_used: int
    lists_used: int
    status: int  # unless it is STATUS_OK, the hand's results are invalid


class Subsets(NamedTuple):
    hand: list[HandState]  # a buffer of one record
    of: list[Subset]
    ordered: Ints  # the subsets in order of size, starting with the empty one
    size_ends: Ints  # by size, where its subsets end in `ordered`
    splits: Ints
    list_ends: Ints  # where each operand list ends, or UNKNOWN until it is needed
    cancel_flag: Ints  # checked in `load_hand` and `splits_of`, one of which every long loop calls


def make_subsets(allocator: Allocator, size: int) -> Subsets:
    return Subsets(
        hand=allocator.records(HandState, 1),
        of=allocator.records(Subset, 2**size),
        ordered=allocator.ints(2**size),
        size_ends=allocator.ints(size + 2),
        splits=allocator.ints(3**size // 2 + 2**size),
        list_ends=allocator.ints(LISTS_PER_SUBSET << size),
        cancel_flag=make_cancel_flag(allocator),
    )


@kernel
def load_hand(subsets: Subsets, cards: DeckCards, hands: Ints, index: int, size: int) -> None:
    """Fill `subsets` for the hand at `index` in `hands`. A hand is ascending indexes into the deck."""
    check_cancelled(subsets.cancel_flag)
    count = stride = 1
    subsets.of[0].height = 1
    for position in range(size):
        card = hands[index * size + position]
        if card != subsets.of[count - 1].card:
            stride = count
        for new in range(count, count + stride):
            subset, smaller = subsets.of[new], subsets.of[new - stride]
            subset.size = smaller.size + 1
            subset.card, subset.position = card, position
            subset.height = smaller.height * (cards.n[card] + cards.d[card])
            subset.mask = smaller.mask | 1 << position
            subset.first_split = UNKNOWN
            if subset.size <= cards.depth:
                below = cards.below[subset.size * (len(cards.n) + 1) + card]
                subset.multiset_id = smaller.multiset_id + below
                subset.table = cards.first_table[subset.size] + subset.multiset_id
        count += stride

    ends = subsets.size_ends  # a counting sort by size
    for i in range(size + 2):
        ends[i] = 0
    for i in range(count):
        ends[subsets.of[i].size + 1] += 1
    for i in range(size):
        ends[i + 1] += ends[i]
    for i in range(count):
        subset = subsets.of[i]
        subset.order = ends[subset.size]
        subsets.ordered[subset.order] = i
        ends[subset.size] += 1

    state = subsets.hand[0]
    state.size = size
    state.full = count - 1
    state.splits_used = 0
    state.status = STATUS_OK
    clear_operand_lists(subsets)


@inlined
def clear_operand_lists(subsets: Subsets) -> None:
    subsets.hand[0].lists_used = 0
    for i in range(LISTS_PER_SUBSET * (subsets.hand[0].full + 1)):
        subsets.list_ends[i] = UNKNOWN


@inlined
def as_value(subsets: Subsets, number: int) -> tuple[float, float]:
    """Return a whole number as n and d, in this hand's number type: double, wide or Python integer."""
    one = subsets.of[0].height  # the empty subset's height is 1
    return number * one, one


@inlined
def contains(subsets: Subsets, subset: int, other: int) -> bool:
    return (subsets.of[other].mask & ~subsets.of[subset].mask) == 0


@inlined
def splits_of(subsets: Subsets, subset: int) -> tuple[int, int]:
    """Return the range of `subsets.splits` with a subset's splits in two, each as its smaller side."""
    check_cancelled(subsets.cancel_flag)
    info = subsets.of[subset]
    if info.first_split == UNKNOWN:
        used = info.first_split = subsets.hand[0].splits_used
        for order in range(1, subsets.size_ends[info.size // 2]):
            x = subsets.ordered[order]
            if contains(subsets, subset, x) and order <= subsets.of[subset - x].order:
                subsets.splits[used] = x
                used += 1
        info.end_split = subsets.hand[0].splits_used = used
    return info.first_split, info.end_split
