"""The kernel of the general solver: it fills the tables of some hands, and finds each target in them.

A part is a set of positions in the hand, as bits. Equal multisets share one table, even across hands. The
*top table* has what the whole hand makes. Nothing is built on it, so it keeps only values that can matter,
and it is given up as soon as every target has a way that cannot be bettered. That is often so before the
largest tables are needed, so it is tried in *stages*, each with tables of one more card.

Compiled, numbers are 64-bit integers. A hand that could overflow them stops, and is then interpreted.
"""

import inspect
from typing import NamedTuple

from pipeline.engine.general.store import (
    FLAGS,
    HAS_FRACTION,
    HOUSE_OPERATION,
    NONE,
    OVERFLOW,
    Offer,
    Store,
    keep,
    value_at,
)
from pipeline.engine.runtime.alarm import heed
from pipeline.engine.runtime.kernel import Ints, inlined, kernel
from pipeline.game import arithmetic
from pipeline.game.operations import ADD, DIVIDE, JOINED, MULTIPLY, NAMES, binary_value, unary_value
from pipeline.limits import MAX_VALUE

for _, _function in inspect.getmembers(arithmetic, inspect.isfunction):
    kernel(_function)
inlined(binary_value)
inlined(unary_value)

CARD, SAME = len(NAMES), len(NAMES) + 1
"""A way's operation is its place among the names, or else it is a card, or a value of a smaller part."""


SAFE_DENOMINATOR = 2**62 // MAX_VALUE
"""A lower one can be multiplied by any target without overflow."""


class Game(NamedTuple):
    binary: Ints  # the operations that are allowed
    unary: Ints
    joins: bool
    fractions: bool
    negatives: bool
    use_all: bool
    every_way: bool  # whether every way to a value is kept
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


@kernel
def solve_hands(game: Game, puzzles: Puzzles, store: Store, first: int, found: Ints) -> tuple[int, int]:
    """Note the value of each row, or NONE, from one hand on. Return where that stopped, and the trouble."""
    width, hands = len(puzzles.target_n), len(puzzles.n) // puzzles.size
    for hand in range(first, hands):
        last_stage = max(puzzles.size - 1, 1)
        for stage in range(1, last_stage + 1):
            for part in range(1, (1 << puzzles.size) - 1):
                if puzzles.sizes[part] == stage and store.ends[table_of(puzzles, hand, part)] == NONE:
                    fill_table(game, puzzles, store, hand, part)
            if fill_top(game, puzzles, store, hand, stage, stage == last_stage) or store.progress[0].trouble:
                break
        if store.progress[0].trouble:
            return hand, store.progress[0].trouble
        for column in range(width):
            value = value_at(store, puzzles.target_n[column], puzzles.target_d[column])
            if value == NONE and game.nearest:
                value = nearest_value(game, store, puzzles.target_n[column], puzzles.target_d[column])
            found[hand * width + column] = value
    return hands, 0


@inlined
def table_of(puzzles: Puzzles, hand: int, part: int) -> int:
    return puzzles.tables[hand << puzzles.size | part]


@kernel
def fill_table(game: Game, puzzles: Puzzles, store: Store, hand: int, part: int) -> None:
    progress, table = store.progress[0], table_of(puzzles, hand, part)
    progress.first = progress.values
    add_cards(game, puzzles, store, hand, part, False)
    for x in range(1, part):
        if is_new_split(puzzles, hand, part, x):
            add_split(game, store, table_of(puzzles, hand, x), table_of(puzzles, hand, part - x), False)
    add_unary(game, store)
    store.firsts[table], store.ends[table] = progress.first, progress.values
    for value in range(progress.first, progress.values):
        store.heights[table] = max(store.heights[table], abs(store.n[value]) + store.d[value])


@kernel
def fill_top(game: Game, puzzles: Puzzles, store: Store, hand: int, stage: int, is_last: bool) -> bool:
    """Fill a top table from the tables of up to `stage` cards. Return whether it has settled every target."""
    whole = (1 << puzzles.size) - 1
    store.progress[0].first = store.progress[0].values
    if not is_last and (game.every_way or (game.use_all and 2 * stage < puzzles.size)):
        return False
    for size in range(1, 1 if game.use_all else stage + 1):
        for part in range(1, whole):
            table = table_of(puzzles, hand, part)
            for value in range(store.firsts[table], store.ends[table] if puzzles.sizes[part] == size else 0):
                same = Offer(SAME, value, NONE, store.cost[value], store.whole[value] == 1)
                offer_value(game, store, store.n[value], store.d[value], same, True)
    add_cards(game, puzzles, store, hand, whole, True)
    for x in range(1, whole):
        if max(puzzles.sizes[x], puzzles.sizes[whole - x]) <= stage and is_new_split(puzzles, hand, whole, x):
            if is_settled(game, puzzles, store):
                return True
            add_split(game, store, table_of(puzzles, hand, x), table_of(puzzles, hand, whole - x), True)
    if is_last:
        add_unary(game, store)
    return is_settled(game, puzzles, store)


@kernel
def is_new_split(puzzles: Puzzles, hand: int, part: int, x: int) -> bool:
    """Whether x is one side of a split of the part, and no earlier split had the same two multisets."""
    if x & ~part or x > part - x:
        return False
    sides = table_of(puzzles, hand, x), table_of(puzzles, hand, part - x)
    repeats = 0
    for earlier in range(1, x):
        repeats += earlier & ~part == 0 and table_of(puzzles, hand, earlier) in sides
    return repeats == 0


@kernel
def is_settled(game: Game, puzzles: Puzzles, store: Store) -> bool:
    """Whether every target has a way with no house operation and no fraction."""
    for column in range(len(puzzles.target_n)):
        value = value_at(store, puzzles.target_n[column], puzzles.target_d[column])
        if value == NONE or store.cost[value] >= HAS_FRACTION:
            return False
    return not game.every_way


@kernel
def add_cards(game: Game, puzzles: Puzzles, store: Store, hand: int, part: int, is_top: bool) -> None:
    """Add a lone card, or each number that the part's cards make when they are joined."""
    size, start, orders = puzzles.sizes[part], hand * puzzles.size, int(game.joins)
    for position in range(puzzles.size):
        if part == 1 << position:
            card = Offer(CARD, NONE, NONE, 0, True)
            offer_value(game, store, puzzles.n[start + position], puzzles.d[start + position], card, is_top)
        elif part >> position & 1:
            orders *= puzzles.joinable[start + position] * puzzles.sizes[part >> position]
    for order in range(orders if size > 1 else 0):
        number, unused, choices = 0, part, order
        for left in range(size, 0, -1):  # each digit of `choices` picks one of the cards that are left
            position = 0
            while not (unused >> position & 1 and puzzles.sizes[unused >> position] == choices % left + 1):
                position += 1
            number, unused = 10 * number + puzzles.n[start + position], unused - (1 << position)
            choices //= left
        if number >= 10 ** (size - 1):  # it has no leading 0
            offer_value(
                game, store, number, 1, Offer(JOINED, NONE, NONE, (size - 1) * HOUSE_OPERATION, True), is_top
            )


@kernel
def add_split(game: Game, store: Store, x: int, y: int, is_top: bool) -> None:
    """Add what each value of one table makes with each value of another."""
    if game.room and store.heights[x] > game.room // max(store.heights[y], 1):
        store.progress[0].trouble = OVERFLOW
    for a in range(store.firsts[x], store.ends[x]):
        if store.progress[0].trouble:
            return
        for b in range(store.firsts[y], store.ends[y]):
            heed(game.alarm)
            counted = (store.cost[a] & ~FLAGS) + (store.cost[b] & ~FLAGS)
            cost, whole = (
                counted | (store.cost[a] | store.cost[b]) & FLAGS,
                store.whole[a] & store.whole[b] == 1,
            )
            for i in range(len(game.binary)):
                operation = game.binary[i]
                own_cost = cost + HOUSE_OPERATION * (operation > DIVIDE)
                for turned in range(1 if operation in (ADD, MULTIPLY) else 2):
                    left, right = (b, a) if turned else (a, b)
                    n, d = binary_value(
                        operation, store.n[left], store.d[left], store.n[right], store.d[right]
                    )
                    offer_value(game, store, n, d, Offer(operation, left, right, own_cost, whole), is_top)


@kernel
def add_unary(game: Game, store: Store) -> None:
    """Apply each operation of one operand to each value of the open table, until nothing changes."""
    progress = store.progress[0]
    progress.improved = len(game.unary) > 0
    while progress.improved and not progress.trouble:
        progress.improved, value = False, progress.first
        while value < progress.values:
            heed(game.alarm)
            for i in range(len(game.unary)):
                n, d = unary_value(game.unary[i], store.n[value], store.d[value])
                cost = store.cost[value] + HOUSE_OPERATION
                offer_value(
                    game, store, n, d, Offer(game.unary[i], value, NONE, cost, store.whole[value] == 1), False
                )
            value += 1


@inlined
def offer_value(game: Game, store: Store, n: int, d: int, offer: Offer, is_top: bool) -> None:
    """Keep a result if it is defined, is legal, and can matter."""
    if d == 0 or (n < 0 and not game.negatives):
        return
    if is_top and game.only_near and d < SAFE_DENOMINATOR and not game.low * d <= n <= game.high * d:
        return
    if d > 1 and (not game.fractions or (is_top and game.only_whole)) and n % d:
        return
    keep(store, n, d, offer, game.every_way)


@kernel
def nearest_value(game: Game, store: Store, n: int, d: int) -> int:
    """The whole number of the open table that is nearest to n/d, or the lower of two, or NONE."""
    below = above = NONE
    for value in range(store.progress[0].first, store.progress[0].values):
        heed(game.alarm)
        if store.d[value] != 1:
            continue
        if store.n[value] <= n // d:
            below = value if below == NONE or store.n[value] > store.n[below] else below
        elif above == NONE or store.n[value] < store.n[above]:
            above = value
    if NONE in (below, above):
        return max(below, above)
    return above if store.n[below] + store.n[above] < -(-2 * n // d) else below
