"""Shows quickly that a hand makes most whole numbers up to a limit, without a table for each large part.

A part's *window* has a bit for each number from 0 up to the limit, which is set if the part is known to make
it. A part with a table just copies that. A larger part takes a few cards off, and moves the window of the
others by each value of those few: if {1 2} makes 3, the bits of the rest go up by 3, and down by 3, and each
goes to three times its place. That moves 32 numbers in a step.

A set bit is a proof. A clear one is not, as large values and splits are left out: `needs` decides those.
"""

from typing import NamedTuple

import numpy as np

from pipeline.engine.general.puzzles import (
    Puzzles,
    SearchConfig,
    may_overflow,
    next_split,
    next_submask,
    table_of,
)
from pipeline.engine.general.store import BITSETS_FULL, StoreTable, ValueStore
from pipeline.engine.runtime.allocators import Allocator
from pipeline.engine.runtime.cancellation import check_cancelled
from pipeline.engine.runtime.kernel import Ints, Record, compiled_as, inlined, kernel
from pipeline.game.operations import ADD, MULTIPLY, SUBTRACT

WORD_BITS = 32
ALL_BITS = 2**WORD_BITS - 1

PATIENCE = 4
"""Better windows are made once the numbers that these fail to show have cost so many times as much."""


class BitsetsState(Record):
    limit: int
    few: int  # the most cards that are taken off at a time
    work_left: int  # in words, before `few` goes up


class Bitset(Record):
    first: int  # its words
    words: int
    height: int  # no value of the part, or of a part inside it, is higher


class Bitsets(NamedTuple):
    depth: int  # the cards of the largest parts that have tables
    state: list[BitsetsState]  # a buffer of one record
    of: list[Bitset]  # by part. Only the lowest of equal parts has one
    words: Ints


def make_bitsets(allocator: Allocator, size: int, depth: int, words: int) -> Bitsets:
    return Bitsets(
        depth,
        allocator.records(BitsetsState, 1),
        allocator.records(Bitset, 1 << size),
        allocator.ints(words, np.uint32),
    )


@inlined
def has_bit(windows: Bitsets, window: Bitset, number: int) -> bool:
    return (
        0 <= number < WORD_BITS * window.words
        and windows.words[window.first + (number >> 5)] >> (number & 31) & 1 == 1
    )


@compiled_as(lambda bits: (np.float64(bits & -bits).view(np.int64) >> 52) - 1023)
def trailing_zeros(bits: int) -> int:
    """Compiled, it is the exponent of the lowest bit as a double."""
    return (bits & -bits).bit_length() - 1


@inlined
def mark(windows: Bitsets, window: Bitset, number: int) -> None:
    windows.words[window.first + (number >> 5)] |= 1 << (number & 31)


@kernel
def init_bitsets(game: SearchConfig, puzzles: Puzzles, store: ValueStore, windows: Bitsets) -> None:
    """Bound each part's height, by the product of its sides' heights. A bound never goes past the room."""
    windows.state[0].limit, windows.state[0].few = 0, 1
    for part in range(1, 1 << puzzles.size):
        has_table = puzzles.sizes[part] <= windows.depth
        height = table_of(puzzles, store, part).height if has_table else game.house_height
        x = next_split(puzzles, 0, part) if part == puzzles.lowest[part] else 0
        while x:
            one, other = windows.of[x].height, windows.of[puzzles.lowest[part - x]].height
            if has_table:
                height = max(height, one, other)
            elif may_overflow(game, one, other):
                height = game.max_height
            elif game.fractions:
                height = max(height, one * other)
            else:  # a whole number is 1 less than its height
                height = max(height, (one - 1) * (other - 1) + 1, one + other - 1)
            x = next_split(puzzles, x, part)
        windows.of[part].height = height


@kernel
def fill_bitsets(game: SearchConfig, puzzles: Puzzles, store: ValueStore, windows: Bitsets) -> None:
    """Each goes up to the limit, or to its part's height."""
    state, end, work = windows.state[0], 0, 0
    for part in range(1, 1 << puzzles.size):
        if part != puzzles.lowest[part]:
            continue
        window, size, x = windows.of[part], puzzles.sizes[part], next_submask(0, part)
        window.first, window.words = end, min(state.limit, window.height) // WORD_BITS + 1
        end += window.words
        if end > len(windows.words):
            store.state[0].trouble = BITSETS_FULL
            return
        for word in range(window.first, window.first + window.words):
            windows.words[word] = 0
        if size <= windows.depth:
            copy_table(store, table_of(puzzles, store, part), windows, window)
        while x != part:
            others = windows.of[puzzles.lowest[part - x]]
            if puzzles.sizes[x] == 1 and not game.use_all:
                shift(windows, others, 0, window)
            if (
                size > windows.depth
                and x == puzzles.lowest[x]
                and puzzles.sizes[x] <= min(state.few, size // 2)
            ):
                work += move_by_table(game, store, table_of(puzzles, store, x), windows, others, window)
            x = next_submask(x, part)
    state.work_left = PATIENCE * work


@kernel
def copy_table(store: ValueStore, table: StoreTable, windows: Bitsets, window: Bitset) -> None:
    for value in range(table.first, table.end):
        if store.d[value] == 1 and 0 <= store.n[value] < WORD_BITS * window.words:
            mark(windows, window, store.n[value])


@kernel
def move_by_table(
    game: SearchConfig, store: ValueStore, table: StoreTable, windows: Bitsets, source: Bitset, to: Bitset
) -> int:
    """Mark what each whole number of a table makes with each number of a window. Return the work."""
    work = 0
    for value in range(table.first, table.end):
        check_cancelled(game.cancel_flag)
        for i in range(len(game.binary) if store.d[value] == 1 else 0):
            operation, number = game.binary[i], store.n[value]
            if operation in (ADD, SUBTRACT):
                shift(windows, source, number if operation == ADD else -number, to)
                work += source.words
            elif operation == MULTIPLY and number > 0:
                work += stretch(windows, source, number, to)
    return work


@kernel
def shift(windows: Bitsets, source: Bitset, by: int, to: Bitset) -> None:
    """Each of the two loops has no branch, so the compiler turns it into vector instructions."""
    words, bits, buffer = by >> 5, by & 31, windows.words
    gap = source.first - to.first - words
    for word in range(to.first + max(words, 0), to.first + min(source.words + words, to.words)):
        buffer[word] |= buffer[word + gap] << bits & ALL_BITS
    for word in range(to.first + max(words + 1, 0), to.first + min(source.words + words + 1, to.words)):
        buffer[word] |= buffer[word + gap - 1] >> WORD_BITS - bits


@kernel
def stretch(windows: Bitsets, source: Bitset, factor: int, to: Bitset) -> int:
    """Mark each number of a window times a factor. Return the work."""
    if factor == 1:
        shift(windows, source, 0, to)
        return source.words
    end = min(WORD_BITS * source.words, (WORD_BITS * to.words - 1) // factor + 1)
    for word in range((end - 1) // WORD_BITS + 1):
        bits = int(windows.words[source.first + word])
        while bits:
            number = WORD_BITS * word + trailing_zeros(bits)
            if number < end:
                mark(windows, to, number * factor)
            bits &= bits - 1
    return end
