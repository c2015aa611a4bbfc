"""Says which of many whole targets each hand makes, and nothing more. It takes no house operation.

A hand whose smaller parts all have tables is *swept*: each split's values are combined in every way, and the
whole numbers that come out are ticked off. Nothing is looked up, so that runs on vector instructions. For any
other hand, `windows` shows most of the targets, and `needs` decides the rest.
"""

from typing import Any, NamedTuple

import numpy as np

from pipeline.engine.general.backward_search import can_make
from pipeline.engine.general.bitsets import Bitsets, fill_bitsets, init_bitsets
from pipeline.engine.general.forward_search import fill_tables_of_hand
from pipeline.engine.general.puzzles import Puzzles, SearchConfig, may_overflow, next_split, table_of
from pipeline.engine.general.store import OVERFLOW, StoreTable, ValueStore
from pipeline.engine.runtime.allocators import Allocator
from pipeline.engine.runtime.cancellation import check_cancelled
from pipeline.engine.runtime.kernel import Ints, compiled_as, inlined, kernel, slow_to_compile
from pipeline.engine.tables.values import as_number
from pipeline.game.operations import ADD, MULTIPLY, SUBTRACT

SWEPT_TOGETHER = 1024


class VerdictScratch(NamedTuple):
    verdict: int  # for a row that has none yet, if its target is made
    ticks: Ints  # for each number from `SearchConfig.low` on, 1 more than the latest hand to make it. The last is spare
    places: Ints


def make_verdict_scratch(allocator: Allocator, game: SearchConfig, verdict: int) -> VerdictScratch:
    return VerdictScratch(
        verdict, allocator.ints(game.high - game.low + 2, np.int32), allocator.ints(SWEPT_TOGETHER, np.int32)
    )


@kernel
def fill_precomputed_tables(game: SearchConfig, puzzles: Puzzles, store: ValueStore) -> int:
    """Fill the table of each hand, and of all its parts. Return the trouble."""
    for hand in range(len(puzzles.n) // puzzles.size):
        fill_tables_of_hand(game, puzzles, store, hand, puzzles.size)
    for place in range(len(store.tables)):
        put_whole_numbers_first(store, store.tables[place])
    return store.state[0].trouble


@kernel
def put_whole_numbers_first(store: ValueStore, table: StoreTable) -> None:
    """After this, the table can be swept, but nothing can be looked up in it."""
    end = table.first
    for value in range(table.first, table.end):
        if store.d[value] == 1:
            store.n[end], store.n[value] = store.n[value], store.n[end]
            store.d[end], store.d[value] = store.d[value], store.d[end]
            end += 1
    table.end_of_whole = end


@slow_to_compile(seconds=12)
@kernel
def decide_solvability(
    game: SearchConfig,
    puzzles: Puzzles,
    store: ValueStore,
    first: int,
    verdicts: Ints,
    windows: Bitsets,
    board: VerdictScratch,
) -> tuple[int, int]:
    """Give the board's verdict to rows, from one hand on. Return where that stopped, and the trouble."""
    width, hands, state = len(puzzles.target_n), len(puzzles.n) // puzzles.size, store.state[0]
    is_swept, state.trouble = windows.depth == puzzles.size - 1, 0
    for hand in range(first, hands):
        undecided = 0
        for row in range(hand * width, (hand + 1) * width):
            undecided += verdicts[row] == 0
        if undecided and fill_tables_of_hand(game, puzzles, store, hand, windows.depth):
            if is_swept:
                sweep(game, puzzles, store, board, hand + 1)
            else:
                init_bitsets(game, puzzles, store, windows)
                windows.state[0].limit = max(game.high, 0)
                fill_bitsets(game, puzzles, store, windows)
            for column in range(width):
                row, target = hand * width + column, puzzles.target_n[column]
                if is_swept:
                    verdicts[row] += board.verdict * (
                        (verdicts[row] == 0) & (board.ticks[target - game.low] == hand + 1)
                    )
                elif verdicts[row] == 0 and can_make(game, puzzles, store, windows, target):
                    verdicts[row] = board.verdict
        if state.trouble:
            return hand, state.trouble
    return hands, 0


@kernel
def sweep(game: SearchConfig, puzzles: Puzzles, store: ValueStore, board: VerdictScratch, tick: int) -> None:
    whole, one, zero = (1 << puzzles.size) - 1, as_number(1), as_number(0)
    for part in range(1, 1 if game.use_all else whole):
        if part == puzzles.lowest[part]:
            tick_off(game, store, table_of(puzzles, store, part), (one, zero, zero, one), board, tick)
    x = next_split(puzzles, 0, whole)
    while x:
        few, many = table_of(puzzles, store, x), table_of(puzzles, store, whole - x)
        if few.end - few.first > many.end - many.first:
            few, many = many, few
        if may_overflow(game, few.height, many.height):
            store.state[0].trouble = OVERFLOW
            return
        for value in range(few.first, few.end):
            check_cancelled(game.cancel_flag)
            for i in range(len(game.binary)):
                for turned in range(1 if game.binary[i] in (ADD, MULTIPLY) else 2):
                    terms = terms_of(
                        game.binary[i], turned, as_number(store.n[value]), as_number(store.d[value])
                    )
                    if game.fractions or game.negatives or may_tick(game, terms, many.height):
                        tick_off(game, store, many, terms, board, tick)
        x = next_split(puzzles, x, whole)


Terms = tuple[float, float, float, float]
"""The terms a, b, p and q turn n/d into (a*n + b*d)/(p*n + q*d). Each operation with a number does that."""


@inlined
def terms_of(operation: int, turned: int, m: float, e: float) -> Terms:
    """For an operation with m/e, which is on the left if it is `turned`."""
    zero = as_number(0)
    if operation == ADD:
        return e, m, zero, e
    if operation == SUBTRACT:
        return (-e, m, zero, e) if turned else (e, -m, zero, e)
    if operation == MULTIPLY:
        return m, zero, zero, e
    return (zero, m, e, zero) if turned else (e, zero, zero, m)


@inlined
def may_tick(game: SearchConfig, terms: Terms, height: int) -> bool:
    """Whether some terms can bring a whole number from 0 up to a height among the targets.

    The result only rises or only falls with the number, so the first and the last bound all the others.
    """
    (a, b, p, q), first = terms, int(terms[2] != 0)  # nothing can be divided by 0
    first_n, first_d, last_n, last_d = a * first + b, p * first + q, a * height + b, p * height + q
    are_all_below = first_n < game.low * first_d and last_n < game.low * last_d
    are_all_above = first_n > game.high * first_d and last_n > game.high * last_d
    return not (are_all_below or are_all_above)


@kernel
def tick_off(
    game: SearchConfig, store: ValueStore, table: StoreTable, terms: Terms, board: VerdictScratch, tick: int
) -> None:
    (a, b, p, q), spare = terms, len(board.ticks) - 1
    # A fraction stays one if a whole number is added to it, or if it is divided by a whole number.
    end = table.end_of_whole if p == 0 and abs(a) == 1 else table.end
    for first in range(table.first, end, SWEPT_TOGETHER):
        count = min(end - first, SWEPT_TOGETHER)
        if p == 0 and q == 1 and not game.fractions:  # nothing has to be divided, which is the slow part
            for i in range(count):
                board.places[i] = place_of(
                    a * as_number(store.n[first + i]) + b, as_number(1), game.low, spare
                )
        else:
            for i in range(count):
                n, d = as_number(store.n[first + i]), as_number(store.d[first + i])
                board.places[i] = place_of(a * n + b * d, p * n + q * d, game.low, spare)
        for i in range(count):
            board.ticks[board.places[i]] = tick


def _place_from_doubles(n: float, d: float, low: int, spare: int) -> Any:
    """With numbers under 2^52, a quotient that is not whole never rounds to one that is."""
    quotient = n / d
    is_wanted = (quotient == np.floor(quotient)) & (low <= quotient) & (quotient < low + spare)
    return np.int32(quotient - low if is_wanted else np.float64(spare))


@compiled_as(_place_from_doubles)
def place_of(n: float, d: float, low: int, spare: int) -> int:
    """The place of n/d among the ticks, or the spare one."""
    return int(n // d) - low if d and n % d == 0 and low <= n // d < low + spare else spare
