"""The kernels that only ask which whole numbers a hand makes, and so need no derivations.

`decide_solvability` gives the verdicts for many targets. It allows no house operation. A hand whose proper
subsets all have tables gets a *forward pass*: the values of each split are combined in every way, and the
whole results are marked. That needs no lookups, so it runs on vector instructions. For any other hand,
`bitsets` proves most of the targets, and `backward_search` decides the rest.

`find_first_misses` uses those two for 1, 2, 3 and so on, and extends the bitsets as it passes their end.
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

CHUNK_SIZE = 1024

# The range of the bitsets, while looking for a first miss
INITIAL_LIMIT = 256
GROWTH_FACTOR = 4


class VerdictScratch(NamedTuple):
    verdict: int  # given to each row that has none yet, if its target is made
    # For each number from `SearchConfig.low` on, 1 more than the latest hand to make it. The last item
    # receives the results that are discarded.
    stamps: Ints
    offsets: Ints  # into `stamps`, for one chunk of results


def make_verdict_scratch(allocator: Allocator, config: SearchConfig, verdict: int) -> VerdictScratch:
    stamps = allocator.ints(config.high - config.low + 2, np.int32)
    return VerdictScratch(verdict, stamps, allocator.ints(CHUNK_SIZE, np.int32))


@kernel
def fill_precomputed_tables(config: SearchConfig, puzzles: Puzzles, store: ValueStore) -> int:
    """Fill the table of each hand and of all its subsets, for use in forward passes. Return the status."""
    for hand in range(len(puzzles.n) // puzzles.size):
        fill_tables_of_hand(config, puzzles, store, hand, puzzles.size)
    for i in range(len(store.tables)):
        put_whole_numbers_first(store, store.tables[i])
    return store.state[0].status


@kernel
def put_whole_numbers_first(store: ValueStore, table: StoreTable) -> None:
    """Partition a table's values for the forward pass. This invalidates its hash table."""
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
    config: SearchConfig,
    puzzles: Puzzles,
    store: ValueStore,
    first: int,
    verdicts: Ints,
    bitsets: Bitsets,
    scratch: VerdictScratch,
) -> tuple[int, int]:
    """Set the verdicts of solvable rows, from the hand `first` on. Return the next hand and the status."""
    width, hands, state = len(puzzles.target_n), len(puzzles.n) // puzzles.size, store.state[0]
    is_forward, state.status = bitsets.depth == puzzles.size - 1, 0
    for hand in range(first, hands):
        undecided = 0
        for row in range(hand * width, (hand + 1) * width):
            undecided += verdicts[row] == 0
        if undecided and fill_tables_of_hand(config, puzzles, store, hand, bitsets.depth):
            if is_forward:
                forward_pass(config, puzzles, store, scratch, hand + 1)
            else:
                init_bitsets(config, puzzles, store, bitsets)
                bitsets.state[0].limit = max(config.high, 0)
                fill_bitsets(config, puzzles, store, bitsets)
            for column in range(width):
                row, target = hand * width + column, puzzles.target_n[column]
                if is_forward:
                    is_made = scratch.stamps[target - config.low] == hand + 1
                    verdicts[row] += scratch.verdict * ((verdicts[row] == 0) & is_made)
                elif verdicts[row] == 0 and can_make(config, puzzles, store, bitsets, target):
                    verdicts[row] = scratch.verdict
        if state.status:
            return hand, state.status
    return hands, 0


@kernel
def forward_pass(
    config: SearchConfig, puzzles: Puzzles, store: ValueStore, scratch: VerdictScratch, stamp: int
) -> None:
    """Write `stamp` for every number in the range of targets that the loaded hand makes."""
    full, one, zero = (1 << puzzles.size) - 1, as_number(1), as_number(0)
    for subset in range(1, 1 if config.use_all else full):
        if subset == puzzles.canonical[subset]:
            identity = one, zero, zero, one
            mark_results(config, store, table_of(puzzles, store, subset), identity, scratch, stamp)
    x = next_split(puzzles, 0, full)
    while x:
        few, many = table_of(puzzles, store, x), table_of(puzzles, store, full - x)
        if few.end - few.first > many.end - many.first:
            few, many = many, few
        if may_overflow(config, few.height, many.height):
            store.state[0].status = OVERFLOW
            return
        for value in range(few.first, few.end):
            check_cancelled(config.cancel_flag)
            for i in range(len(config.binary)):
                for swapped in range(1 if config.binary[i] in (ADD, MULTIPLY) else 2):
                    m, e = as_number(store.n[value]), as_number(store.d[value])
                    transform = transform_of(config.binary[i], swapped, m, e)
                    can_prune = not (config.fractions or config.negatives)
                    if not can_prune or may_reach_targets(config, transform, many.height):
                        mark_results(config, store, many, transform, scratch, stamp)
        x = next_split(puzzles, x, full)


Transform = tuple[float, float, float, float]
"""(a, b, p, q) maps n/d to (a*n + b*d)/(p*n + q*d). Every operation with a fixed operand has this form."""


@inlined
def transform_of(operation: int, swapped: int, m: float, e: float) -> Transform:
    """Return the transform for an operation with m/e, which is the left operand if `swapped`."""
    zero = as_number(0)
    if operation == ADD:
        return e, m, zero, e
    if operation == SUBTRACT:
        return (-e, m, zero, e) if swapped else (e, -m, zero, e)
    if operation == MULTIPLY:
        return m, zero, zero, e
    return (zero, m, e, zero) if swapped else (e, zero, zero, m)


@inlined
def may_reach_targets(config: SearchConfig, transform: Transform, height: int) -> bool:
    """Return whether a transform can map a whole number from 0 to `height` into the range of targets.

    The transform is monotonic, so its results for the first and the last number bound all the others.
    """
    (a, b, p, q), first = transform, int(transform[2] != 0)  # nothing can be divided by 0
    first_n, first_d, last_n, last_d = a * first + b, p * first + q, a * height + b, p * height + q
    are_all_below = first_n < config.low * first_d and last_n < config.low * last_d
    are_all_above = first_n > config.high * first_d and last_n > config.high * last_d
    return not (are_all_below or are_all_above)


@kernel
def mark_results(
    config: SearchConfig,
    store: ValueStore,
    table: StoreTable,
    transform: Transform,
    scratch: VerdictScratch,
    stamp: int,
) -> None:
    """Apply a transform to each value of a table, and stamp the results that are in the range of targets."""
    (a, b, p, q), discard = transform, len(scratch.stamps) - 1
    # A fraction stays one if a whole number is added to it, or if it is divided by a whole number.
    end = table.end_of_whole if p == 0 and abs(a) == 1 else table.end
    for first in range(table.first, end, CHUNK_SIZE):
        count = min(end - first, CHUNK_SIZE)
        if p == 0 and q == 1 and not config.fractions:  # nothing has to be divided, which is the slow part
            for i in range(count):
                result = a * as_number(store.n[first + i]) + b
                scratch.offsets[i] = stamp_offset(result, as_number(1), config.low, discard)
        else:
            for i in range(count):
                n, d = as_number(store.n[first + i]), as_number(store.d[first + i])
                scratch.offsets[i] = stamp_offset(a * n + b * d, p * n + q * d, config.low, discard)
        for i in range(count):
            scratch.stamps[scratch.offsets[i]] = stamp


def _stamp_offset_from_doubles(n: float, d: float, low: int, discard: int) -> Any:
    """This is exact: with numbers under 2^52, a quotient that is not whole never rounds to one that is."""
    quotient = n / d
    is_wanted = (quotient == np.floor(quotient)) & (low <= quotient) & (quotient < low + discard)
    return np.int32(quotient - low if is_wanted else np.float64(discard))


@compiled_as(_stamp_offset_from_doubles)
def stamp_offset(n: float, d: float, low: int, discard: int) -> int:
    """Return the offset of n/d among the stamps, or `discard` if it is not whole or is out of range."""
    return int(n // d) - low if d and n % d == 0 and low <= n // d < low + discard else discard


@slow_to_compile(seconds=12)
@kernel
def find_first_misses(
    config: SearchConfig, puzzles: Puzzles, store: ValueStore, first: int, found: Ints, bitsets: Bitsets
) -> tuple[int, int]:
    """Set `found` to each hand's first miss, from the hand `first` on. Return the next hand and the status.

    If a hand stops early, `found` keeps the number that it had reached, and the next call resumes there.
    """
    store.state[0].status = 0
    for hand in range(first, len(found)):
        if fill_tables_of_hand(config, puzzles, store, hand, bitsets.depth):
            found[hand] = first_miss_from(config, puzzles, store, bitsets, max(found[hand], 1))
        if store.state[0].status:
            return hand, store.state[0].status
    return len(found), 0


@kernel
def first_miss_from(
    config: SearchConfig, puzzles: Puzzles, store: ValueStore, bitsets: Bitsets, miss: int
) -> int:
    init_bitsets(config, puzzles, store, bitsets)
    while True:
        if miss > bitsets.state[0].limit:
            bitsets.state[0].limit = max(GROWTH_FACTOR * (miss - 1), INITIAL_LIMIT)
            fill_bitsets(config, puzzles, store, bitsets)
        if not can_make(config, puzzles, store, bitsets, miss):
            return miss
        miss += 1
