"""The parts of one hand, and the ways to split each in two.

A part is a sub-multiset of the hand. Its number is in mixed radix, with a digit for each different
card that says how many copies it has. For the hand 3 3 8, part 2 is {3 3}, part 3 is {8} and part 5 is
the whole hand. So taking x out of a part is a subtraction, and equal multisets have equal numbers.
"""

from typing import NamedTuple

from pipeline.engine.runtime.allocators import Allocator
from pipeline.engine.runtime.cancellation import check_cancelled, make_cancel_flag
from pipeline.engine.runtime.kernel import Ints, Numbers, Record, inlined, kernel

UNKNOWN = -1

# The reasons why a search may have to be abandoned
STATUS_OK = 0
TOO_DEEP = 1  # it needs tables of more cards
TOO_HIGH = 2  # its numbers are too large for doubles

LISTS_PER_SUBSET = 4
"""A part has a menu (see `sifting`) for sums and one for products, each with and without fractions."""


class DeckCards(NamedTuple):
    """The different cards of a deck, and how to find the table of a multiset of them."""

    n: Numbers
    d: Numbers
    depth: int  # the largest multisets that are numbered
    below: Ints  # `multisets.count_below`, row after row
    first_table: Ints  # by size


class Subset(Record):
    size: int
    card: int  # its highest card, as an index into the deck
    position: int  # where in the hand that card is
    bits: int  # a bit for each position that it holds, taking equal cards from the left
    number: int  # among the deck's multisets of this size
    table: int
    height: float  # see `values`
    place: int  # in `Subsets.ordered`
    first_split: int  # in `Subsets.splits`, or UNKNOWN until they are needed
    end_split: int


class HandState(Record):
    size: int
    whole: int  # the part that holds every card
    splits_used: int
    menus_used: int
    trouble: int  # if there is any, the hand's results are void


class Subsets(NamedTuple):
    hand: list[HandState]  # a buffer of one record
    of: list[Subset]
    ordered: Ints  # the parts, smaller first, from the empty one
    size_ends: Ints
    splits: Ints
    menu_ends: Ints  # UNKNOWN until they are needed
    cancel_flag: Ints  # it is heeded in `load_hand` and `splits_of`, one of which every long loop calls


def make_subsets(allocator: Allocator, size: int) -> Subsets:
    return Subsets(
        hand=allocator.records(HandState, 1),
        of=allocator.records(Subset, 2**size),
        ordered=allocator.ints(2**size),
        size_ends=allocator.ints(size + 2),
        splits=allocator.ints(3**size // 2 + 2**size),
        menu_ends=allocator.ints(LISTS_PER_SUBSET << size),
        cancel_flag=make_cancel_flag(allocator),
    )


@kernel
def load_hand(parts: Subsets, cards: DeckCards, hands: Ints, index: int, size: int) -> None:
    """Number the parts of one of some hands. Each is given as ascending indexes into the deck."""
    check_cancelled(parts.cancel_flag)
    count = stride = 1
    parts.of[0].height = 1
    for position in range(size):
        card = hands[index * size + position]
        if card != parts.of[count - 1].card:
            stride = count
        for new in range(count, count + stride):
            part, smaller = parts.of[new], parts.of[new - stride]
            part.size = smaller.size + 1
            part.card, part.position = card, position
            part.height = smaller.height * (cards.n[card] + cards.d[card])
            part.bits = smaller.bits | 1 << position
            part.first_split = UNKNOWN
            if part.size <= cards.depth:
                part.number = smaller.number + cards.below[part.size * (len(cards.n) + 1) + card]
                part.table = cards.first_table[part.size] + part.number
        count += stride

    ends = parts.size_ends  # a counting sort by size
    for each in range(size + 2):
        ends[each] = 0
    for each in range(count):
        ends[parts.of[each].size + 1] += 1
    for each in range(size):
        ends[each + 1] += ends[each]
    for each in range(count):
        part = parts.of[each]
        part.place = ends[part.size]
        parts.ordered[part.place] = each
        ends[part.size] += 1

    state = parts.hand[0]
    state.size = size
    state.whole = count - 1
    state.splits_used = 0
    state.trouble = STATUS_OK
    clear_operand_lists(parts)


@inlined
def clear_operand_lists(parts: Subsets) -> None:
    parts.hand[0].menus_used = 0
    for at in range(LISTS_PER_SUBSET * (parts.hand[0].whole + 1)):
        parts.menu_ends[at] = UNKNOWN


@inlined
def as_value(parts: Subsets, whole: int) -> tuple[float, float]:
    """A whole number as n and d, in the kind of number that this hand has, be it a double or wide."""
    one = parts.of[0].height  # the empty part's height is 1
    return whole * one, one


@inlined
def contains(parts: Subsets, part: int, other: int) -> bool:
    return parts.of[other].bits & ~parts.of[part].bits == 0


@inlined
def splits_of(parts: Subsets, part: int) -> tuple[int, int]:
    """Where `parts.splits` lists the ways to cut a part in two. Each is given by its smaller side."""
    check_cancelled(parts.cancel_flag)
    own = parts.of[part]
    if own.first_split == UNKNOWN:
        used = own.first_split = parts.hand[0].splits_used
        for place in range(1, parts.size_ends[own.size // 2]):
            x = parts.ordered[place]
            if contains(parts, part, x) and place <= parts.of[part - x].place:
                parts.splits[used] = x
                used += 1
        own.end_split = parts.hand[0].splits_used = used
    return own.first_split, own.end_split
