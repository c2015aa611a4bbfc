"""What the general solver is asked, and the parts of a hand.

A part is a set of positions in the hand, as bits. Equal multisets share one table, even across hands. Of the
parts of one hand that are equal, only the *lowest* is worked on: in 3 3 8, the 8 goes with the first 3.
"""

from typing import NamedTuple

from pipeline.engine.general.store import Store, Table
from pipeline.engine.runtime.kernel import Ints, inlined, kernel


class Game(NamedTuple):
    binary: Ints  # the operations that are allowed
    unary: Ints
    joins: bool
    fractions: bool
    negatives: bool
    use_all: bool
    nearest: bool  # whether a target that is missed gets the nearest whole number
    only_whole: bool  # whether the top table needs only whole numbers. No fraction has a whole root
    only_near: bool  # whether it needs only those from `low` to `high`
    low: int
    high: int
    room: int  # the bound on the product of two operands' heights, or 0 if there is none
    alarm: Ints


class Puzzles(NamedTuple):
    """Hands of one size, each with each of some targets."""

    size: int
    n: Ints  # by hand, then by position
    d: Ints
    joinable: Ints
    tables: Ints  # by hand, then by part
    target_n: Ints
    target_d: Ints
    sizes: Ints  # by part
    lowest: Ints  # by part, for the hand that is being solved


@inlined
def number_of(puzzles: Puzzles, hand: int, part: int) -> int:
    return puzzles.tables[hand << puzzles.size | part]


@inlined
def table_of(puzzles: Puzzles, store: Store, hand: int, part: int) -> Table:
    return store.tables[number_of(puzzles, hand, part)]


@inlined
def spare_table(store: Store, part: int) -> int:
    """The last tables of a store are of no multiset. There is one for each part, and the top table is 0."""
    return len(store.tables) - 1 - part


@kernel
def take_up(puzzles: Puzzles, hand: int) -> None:
    """Work out `lowest`. Where a part has a card but not an equal one just before it, that may stand in."""
    for part in range(1 << puzzles.size):
        puzzles.lowest[part] = part
        for position in range(1, puzzles.size):
            card, before = 1 << position, 1 << position - 1
            are_equal = number_of(puzzles, hand, card) == number_of(puzzles, hand, before)
            if are_equal and part & card and not part & before:
                puzzles.lowest[part] = puzzles.lowest[part - card + before]
                break


@inlined
def next_inside(x: int, part: int) -> int:
    """The next higher set of a part's cards. It starts from 0, and comes back to 0 after the part itself."""
    return x - part & part


@inlined
def next_split(puzzles: Puzzles, x: int, part: int) -> int:
    """The lower side of the next split of a part into two multisets. Start from 0, which is also the end."""
    x = next_inside(x, part)
    while x and not x == puzzles.lowest[x] <= puzzles.lowest[part - x]:
        x = next_inside(x, part)
    return x


@inlined
def is_legal(game: Game, n: int, d: int) -> bool:
    """Whether a result is defined, and may be a step."""
    if d == 0 or (n < 0 and not game.negatives):
        return False
    return d == 1 or game.fractions or is_whole(n, d)


@inlined
def is_whole(n: int, d: int) -> bool:
    return not 0 < n < d and n % d == 0


@inlined
def may_overflow(game: Game, height: int, other_height: int) -> bool:
    return game.room > 0 and height > game.room // max(other_height, 1)
