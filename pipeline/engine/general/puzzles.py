"""What the general solver is asked, and the parts of a hand.

A part is a set of positions in the hand, as bits. Equal multisets share one table, even across hands. Of the
parts of one hand that are equal, only the *lowest* is worked on: in 3 3 8, the 8 goes with the first 3.
"""

from typing import NamedTuple

from pipeline.engine.general.store import NONE, StoreTable, ValueStore, table_index
from pipeline.engine.runtime.kernel import Ints, inlined, kernel


class SearchConfig(NamedTuple):
    binary: Ints  # the operations that are allowed
    unary: Ints
    joins: bool
    fractions: bool
    negatives: bool
    use_all: bool
    nearest: bool  # whether a target that is missed gets the nearest whole number
    only_whole: bool  # whether the top table needs only whole numbers. No fraction has a whole root
    only_in_range: bool  # whether it needs only those from `low` to `high`
    low: int
    high: int
    house_height: int  # no result of a house operation is higher, unless an operand is
    max_height: int  # the bound on the product of two operands' heights, or 0 if there is none
    cancel_flag: Ints


class Puzzles(NamedTuple):
    """Hands of one size, each with each of some targets."""

    size: int
    n: Ints  # by hand, then by position
    d: Ints
    joinable: Ints
    target_n: Ints
    target_d: Ints
    sizes: Ints  # by part
    lowest: Ints  # by part, for the hand that has been taken up
    tables: Ints  # likewise
    digits: Ints  # by position, likewise: the card if it may be joined, or else NONE


@inlined
def table_of(puzzles: Puzzles, store: ValueStore, part: int) -> StoreTable:
    return store.tables[puzzles.tables[part]]


@kernel
def load_puzzle(puzzles: Puzzles, store: ValueStore, hand: int, depth: int) -> None:
    """Find the lowest equal of each part, and the table of each that has up to `depth` cards."""
    puzzles.tables[0], is_repeat = NONE, 0
    for position in range(puzzles.size):
        at, card = hand * puzzles.size + position, 1 << position
        for part in range(card, 2 * card):
            if puzzles.sizes[part] <= max(depth, 1):
                smaller, card_d = puzzles.tables[part - card], 2 * puzzles.d[at] + puzzles.joinable[at]
                puzzles.tables[part] = table_index(store, smaller, puzzles.n[at], card_d)
        puzzles.digits[position] = puzzles.n[at] if puzzles.joinable[at] else NONE
        is_repeat |= card * (puzzles.tables[card] == puzzles.tables[card >> 1])
    for part in range(1 << puzzles.size):
        movable = part & is_repeat & ~(part << 1)  # the cards for which an equal one before them can stand in
        card = movable & -movable
        puzzles.lowest[part] = puzzles.lowest[part - (card >> 1)] if card else part


@inlined
def next_submask(x: int, part: int) -> int:
    """The next higher set of a part's cards. It starts from 0, and comes back to 0 after the part itself."""
    return x - part & part


@inlined
def next_split(puzzles: Puzzles, x: int, part: int) -> int:
    """The lower side of the next split of a part into two multisets. Start from 0, which is also the end."""
    x = next_submask(x, part)
    while x and not x == puzzles.lowest[x] <= puzzles.lowest[part - x]:
        x = next_submask(x, part)
    return x


@kernel
def next_split_by_size(puzzles: Puzzles, x: int, part: int, larger: int) -> int:
    """As `next_split`, but only for the splits whose larger side has this many cards."""
    x = next_split(puzzles, x, part)
    while x and max(puzzles.sizes[x], puzzles.sizes[part - x]) != larger:
        x = next_split(puzzles, x, part)
    return x


@inlined
def is_legal(game: SearchConfig, n: int, d: int) -> bool:
    """Whether a result is defined, and may be a step."""
    if d == 0 or (n < 0 and not game.negatives):
        return False
    return d == 1 or game.fractions or is_whole(n, d)


@inlined
def is_whole(n: int, d: int) -> bool:
    return not 0 < n < d and n % d == 0


@inlined
def may_overflow(game: SearchConfig, height: int, other_height: int) -> bool:
    return game.max_height > 0 and height > game.max_height // max(other_height, 1)
