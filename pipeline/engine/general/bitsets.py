"""Proves quickly that a hand makes most whole numbers up to a limit, without tables for its large subsets.

A subset's *bitset* has a bit for each number from 0 up to the limit, which is set if the subset is known to
make it. A subset with a table just copies that. A larger subset removes a few cards, and combines each of
their values with the bitset of the other cards: if {1 2} makes 3, the bits of the rest are shifted up by 3,
and down by 3, and each is moved to three times its index. A shift handles 32 numbers in one step.

A set bit is a proof. A clear one is not, because large values and splits are left out, so `backward_search`
decides those numbers.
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

REBUILD_COST_RATIO = 4
"""The bitsets are rebuilt more thoroughly once backward searches have cost this many times as much."""


class BitsetsState(Record):
    limit: int
    max_removed: int  # the most cards that are removed from a subset at a time
    work_left: int  # the search budget, in words, before `max_removed` goes up


class Bitset(Record):
    first: int  # the offset of its words
    words: int
    height: int  # an upper bound for every value of the subset, and of its subsets


class Bitsets(NamedTuple):
    depth: int  # the size of the largest subsets that have tables
    state: list[BitsetsState]  # a buffer of one record
    of: list[Bitset]  # by subset. Only canonical subsets have one
    words: Ints


def make_bitsets(allocator: Allocator, size: int, depth: int, words: int) -> Bitsets:
    state, by_subset = allocator.records(BitsetsState, 1), allocator.records(Bitset, 1 << size)
    return Bitsets(depth, state, by_subset, allocator.ints(words, np.uint32))


@inlined
def has_bit(bitsets: Bitsets, bitset: Bitset, number: int) -> bool:
    is_in_range = 0 <= number < WORD_BITS * bitset.words
    return is_in_range and ((bitsets.words[bitset.first + (number >> 5)] >> (number & 31)) & 1) == 1


@compiled_as(lambda bits: (np.float64(bits & -bits).view(np.int64) >> 52) - 1023)
def trailing_zeros(bits: int) -> int:
    """Return the index of the lowest set bit. Compiled, it is the exponent of that bit as a double."""
    return (bits & -bits).bit_length() - 1


@inlined
def set_bit(bitsets: Bitsets, bitset: Bitset, number: int) -> None:
    bitsets.words[bitset.first + (number >> 5)] |= 1 << (number & 31)


@kernel
def init_bitsets(config: SearchConfig, puzzles: Puzzles, store: ValueStore, bitsets: Bitsets) -> None:
    """Bound each subset's height by the product of its sides' heights, capped at `config.max_height`."""
    bitsets.state[0].limit, bitsets.state[0].max_removed = 0, 1
    for subset in range(1, 1 << puzzles.size):
        has_table = puzzles.sizes[subset] <= bitsets.depth
        height = table_of(puzzles, store, subset).height if has_table else config.house_height
        x = next_split(puzzles, 0, subset) if subset == puzzles.canonical[subset] else 0
        while x:
            one, other = bitsets.of[x].height, bitsets.of[puzzles.canonical[subset - x]].height
            if has_table:
                height = max(height, one, other)
            elif may_overflow(config, one, other):
                height = config.max_height
            elif config.fractions:
                height = max(height, one * other)
            else:  # a whole number is 1 less than its height
                height = max(height, (one - 1) * (other - 1) + 1, one + other - 1)
            x = next_split(puzzles, x, subset)
        bitsets.of[subset].height = height


@kernel
def fill_bitsets(config: SearchConfig, puzzles: Puzzles, store: ValueStore, bitsets: Bitsets) -> None:
    """Fill each subset's bitset up to the limit, or up to the subset's height if that is lower."""
    state, end, work = bitsets.state[0], 0, 0
    for subset in range(1, 1 << puzzles.size):
        if subset != puzzles.canonical[subset]:
            continue
        bitset, size, x = bitsets.of[subset], puzzles.sizes[subset], next_submask(0, subset)
        bitset.first, bitset.words = end, min(state.limit, bitset.height) // WORD_BITS + 1
        end += bitset.words
        if end > len(bitsets.words):
            store.state[0].status = BITSETS_FULL
            return
        for word in range(bitset.first, bitset.first + bitset.words):
            bitsets.words[word] = 0
        if size <= bitsets.depth:
            copy_table(store, table_of(puzzles, store, subset), bitsets, bitset)
        while x != subset:
            others = bitsets.of[puzzles.canonical[subset - x]]
            if puzzles.sizes[x] == 1 and not config.use_all:
                or_shifted(bitsets, others, 0, bitset)
            is_removable = x == puzzles.canonical[x] and puzzles.sizes[x] <= min(state.max_removed, size // 2)
            if size > bitsets.depth and is_removable:
                table = table_of(puzzles, store, x)
                work += combine_with_table(config, store, table, bitsets, others, bitset)
            x = next_submask(x, subset)
    state.work_left = REBUILD_COST_RATIO * work


@kernel
def copy_table(store: ValueStore, table: StoreTable, bitsets: Bitsets, bitset: Bitset) -> None:
    for value in range(table.first, table.end):
        if store.d[value] == 1 and 0 <= store.n[value] < WORD_BITS * bitset.words:
            set_bit(bitsets, bitset, store.n[value])


@kernel
def combine_with_table(
    config: SearchConfig, store: ValueStore, table: StoreTable, bitsets: Bitsets, source: Bitset, dest: Bitset
) -> int:
    """Set the bits that a table's whole numbers make with those in `source`. Return the cost in words."""
    work = 0
    for value in range(table.first, table.end):
        check_cancelled(config.cancel_flag)
        for i in range(len(config.binary) if store.d[value] == 1 else 0):
            operation, number = config.binary[i], store.n[value]
            if operation in (ADD, SUBTRACT):
                or_shifted(bitsets, source, number if operation == ADD else -number, dest)
                work += source.words
            elif operation == MULTIPLY and number > 0:
                work += or_scaled(bitsets, source, number, dest)
    return work


@kernel
def or_shifted(bitsets: Bitsets, source: Bitset, amount: int, dest: Bitset) -> None:
    """OR `source`, shifted up by `amount`, into `dest`. Both loops are branch-free, so they vectorise."""
    words, bits, buffer = amount >> 5, amount & 31, bitsets.words
    gap = source.first - dest.first - words
    for word in range(dest.first + max(words, 0), dest.first + min(source.words + words, dest.words)):
        buffer[word] |= (buffer[word + gap] << bits) & ALL_BITS
    for word in range(dest.first + max(words + 1, 0), dest.first + min(source.words + words + 1, dest.words)):
        buffer[word] |= buffer[word + gap - 1] >> (WORD_BITS - bits)


@kernel
def or_scaled(bitsets: Bitsets, source: Bitset, factor: int, dest: Bitset) -> int:
    """Set the bit in `dest` for each number in `source` times `factor`. Return the cost."""
    if factor == 1:
        or_shifted(bitsets, source, 0, dest)
        return source.words
    end = min(WORD_BITS * source.words, (WORD_BITS * dest.words - 1) // factor + 1)
    for word in range((end - 1) // WORD_BITS + 1):
        bits = int(bitsets.words[source.first + word])
        while bits:
            number = WORD_BITS * word + trailing_zeros(bits)
            if number < end:
                set_bit(bitsets, dest, number * factor)
            bits &= bits - 1
    return end
