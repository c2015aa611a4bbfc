"""The inputs of the general solver's kernels, and iteration over the subsets of a hand.

A subset is a bit mask of positions in the hand. Equal multisets share one table, even across hands. Among the
equal subsets of one hand, only the *canonical* one is processed, which has the lowest mask: in 3 3 8, the 8
goes with the first 3.
"""

from typing import NamedTuple

from pipeline.engine.general.store import NONE, StoreTable, ValueStore, table_index
from pipeline.engine.runtime.kernel import Ints, inlined, kernel


class SearchConfig(NamedTuple):
    """The rules of the game, and the bounds on the values that a search has to keep."""

    binary: Ints  # the operations that are allowed
    unary: Ints
    joins: bool
    fractions: bool
    negatives: bool
    use_all: bool
    nearest: bool  # whether a target that is missed gets the nearest whole number
    only_whole: bool  # whether the top table needs only whole numbers. No fraction has a whole root
    only_in_range: bool  # whether it needs only the values from `low` to `high`
    low: int
    high: int
    house_height: int  # no result of a house operation is higher, unless an operand is
    max_height: int  # the bound on the product of two operands' heights, or 0 if there is none
    cancel_flag: Ints


class Puzzles(NamedTuple):
    """Hands of one size, each with each of some targets."""

    size: int
    n: Ints  # one for each position of each hand
    d: Ints
    joinable: Ints
    target_n: Ints
    target_d: Ints
    sizes: Ints  # by subset
    canonical: Ints  # by subset, for the loaded hand
    tables: Ints  # by subset, for the loaded hand: an index into `ValueStore.tables`
    digits: Ints  # by position, for the loaded hand: the card if it may be joined, or else NONE


@inlined
def table_of(puzzles: Puzzles, store: ValueStore, subset: int) -> StoreTable:
    return store.tables[puzzles.tables[subset]]


@kernel
def load_puzzle(puzzles: Puzzles, store: ValueStore, hand: int, depth: int) -> None:
    """Find the canonical form of each subset of a hand, and the table of each with up to `depth` cards."""
    puzzles.tables[0], is_repeat = NONE, 0
    for position in range(puzzles.size):
        offset, card = hand * puzzles.size + position, 1 << position
        for subset in range(card, 2 * card):
            if puzzles.sizes[subset] <= max(depth, 1):
                smaller = puzzles.tables[subset - card]
                card_d = 2 * puzzles.d[offset] + puzzles.joinable[offset]
                puzzles.tables[subset] = table_index(store, smaller, puzzles.n[offset], card_d)
        puzzles.digits[position] = puzzles.n[offset] if puzzles.joinable[offset] else NONE
        is_repeat |= card * (puzzles.tables[card] == puzzles.tables[card >> 1])
    for subset in range(1 << puzzles.size):
        # These are the cards that an unused equal card before them can replace.
        movable = subset & is_repeat & ~(subset << 1)
        card = movable & -movable
        puzzles.canonical[subset] = puzzles.canonical[subset - (card >> 1)] if card else subset


@inlined
def next_submask(x: int, subset: int) -> int:
    """Return the next higher submask of `subset`. Start from 0. After `subset` itself, it returns 0."""
    return (x - subset) & subset


@inlined
def next_split(puzzles: Puzzles, x: int, subset: int) -> int:
    """Return the lower side of the next split into two multisets, or 0 after the last. Start from 0."""
    x = next_submask(x, subset)
    while x and not x == puzzles.canonical[x] <= puzzles.canonical[subset - x]:
        x = next_submask(x, subset)
    return x


@kernel
def next_split_by_size(puzzles: Puzzles, x: int, subset: int, larger: int) -> int:
    """Like `next_split`, but only for the splits whose larger side has `larger` cards."""
    x = next_split(puzzles, x, subset)
    while x and max(puzzles.sizes[x], puzzles.sizes[subset - x]) != larger:
        x = next_split(puzzles, x, subset)
    return x


@inlined
def is_legal(config: SearchConfig, n: int, d: int) -> bool:
    """Return whether a result is defined, and the rules allow it as a step."""
    if d == 0 or (n < 0 and not config.negatives):
        return False
    return d == 1 or config.fractions or is_whole(n, d)


@inlined
def is_whole(n: int, d: int) -> bool:
    return not 0 < n < d and n % d == 0


@inlined
def may_overflow(config: SearchConfig, height: int, other_height: int) -> bool:
    return config.max_height > 0 and height > config.max_height // max(other_height, 1)
