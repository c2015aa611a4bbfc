"""Builds the value tables of a deck, smaller multisets first."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from math import inf

import numpy as np

from pipeline.engine.runtime.allocators import Allocator, check_memory_limit, total_bytes
from pipeline.engine.runtime.backend import Backend
from pipeline.engine.tables.enumeration import fill_value_tables, make_tally, slots_for
from pipeline.engine.tables.multisets import count_below, multisets_from_ids
from pipeline.engine.tables.nodes import make_workspace
from pipeline.engine.tables.subsets import DeckCards
from pipeline.engine.tables.value_tables import (
    COLUMNS,
    FILTER_BYTES,
    FIRST_SLOT,
    FIRST_TERM,
    MAX_CORES,
    TableDepth,
    ValueTables,
)
from pipeline.engine.tables.values import MAX_TABLE_HEIGHT, count_operators
from pipeline.game.cards import Value

BATCH_VALUES = 1 << 19
"""Tables are made in batches that hold at most about this many values."""

RESERVED_VALUES = 1 << 25
"""The most that room is set aside for in advance. Memory that is never written costs nothing."""


def make_deck_cards(
    allocator: Allocator, values: Sequence[Value], copies: Sequence[int], depth: int
) -> DeckCards:
    """The cards of a deck, with a number for each multiset of up to `depth` of them."""
    below = count_below(copies, depth)
    return DeckCards(
        n=allocator.copy([value.numerator for value in values], np.float64),
        d=allocator.copy([value.denominator for value in values], np.float64),
        depth=depth,
        below=allocator.copy(below),
        first_table=allocator.copy([0, 0, *np.cumsum(below[1:, -1])]),
    )


def build_tables(
    backend: Backend,
    cards: DeckCards,
    operators: str,
    whole: bool,
    reach: TableDepth,
    threads: int = 1,
    storage: Allocator | None = None,
    max_bytes: float = inf,
) -> ValueTables:
    """Build the tables in batches. Each is made in memory, and then appended to buffers from `storage`."""
    storage, is_native = storage or backend.allocator, backend is Backend.NATIVE
    below = np.reshape(cards.below, (cards.depth + 1, -1))
    counts = {size: int(below[size, -1]) for size in range(1, reach.depth + 1)}
    blank = ValueTables(
        reach.depth, reach.list_depth, whole, count_operators(operators), [], [], [], [], [], []
    )
    tables = _with_room(storage, blank, counts, RESERVED_VALUES if is_native else 0)

    def make_batch(smaller: ValueTables, size: int, numbers: range) -> ValueTables:
        batch = _with_room(backend.allocator, blank._replace(depth=size), {size: len(numbers)})
        operands = [2**held // 2 * MAX_CORES[held // 2] for held in range(size + 1)]
        work, tally = make_workspace(backend.allocator, size, operands), make_tally(backend.allocator, size)
        multisets = backend.allocator.copy(multisets_from_ids(below, size, np.asarray(numbers)))
        max_height = MAX_TABLE_HEIGHT if is_native else 0
        backend.run(fill_value_tables, smaller, batch, work, tally, cards, multisets, max_height)
        return _trimmed(batch, len(numbers))

    done = n_bytes = 0
    for size, count in counts.items():
        step = max(BATCH_VALUES // (MAX_CORES[size] + 8), 1)
        batches = (range(count)[start : start + step] for start in range(0, count, step))
        for batch in _in_order(partial(make_batch, tables, size), batches, threads):
            n_bytes += total_bytes(batch)
            check_memory_limit(2 * n_bytes, max_bytes)  # growing a buffer briefly needs two copies
            tables = _appended(storage, tables, done, batch)
            done += len(batch.offsets) // COLUMNS - 1
    return _trimmed(tables, done)


def _in_order(
    make: Callable[[range], ValueTables], batches: Iterable[range], threads: int
) -> Iterator[ValueTables]:
    """Like `map`, with only a few batches under way at a time."""
    if threads == 1:
        yield from map(make, batches)
        return
    with ThreadPoolExecutor(threads) as pool:
        under_way: deque[Future[ValueTables]] = deque()
        for batch in batches:
            under_way.append(pool.submit(make, batch))
            if len(under_way) > 2 * threads:
                yield under_way.popleft().result()
        yield from (future.result() for future in under_way)


def _with_room(
    allocator: Allocator, blank: ValueTables, counts: dict[int, int], most: float = np.inf
) -> ValueTables:
    """Empty tables for some multisets, counted by size, with room for their values up to a limit."""
    values = {size: min(count * (MAX_CORES[size] + 1), most) for size, count in counts.items()}
    slots = sum(slots_for(size, int(values[size])) + count for size, count in counts.items())
    operands = sum(int(values[size]) for size in counts if size <= blank.list_depth)
    return blank._replace(
        offsets=allocator.ints(COLUMNS * (sum(counts.values()) + 1)),
        slots=allocator.keys(2 * slots),
        filter=allocator.bytes(FILTER_BYTES * slots),
        n=allocator.numbers(operands),
        d=allocator.numbers(operands),
        cores=allocator.ints(operands, np.int16),
    )


def _starts(tables: ValueTables, table: int) -> dict[str, int]:
    """Where a table starts in each buffer."""
    operand, slot = (int(tables.offsets[COLUMNS * table + column]) for column in (FIRST_TERM, FIRST_SLOT))
    return {"slots": 2 * slot, "filter": FILTER_BYTES * slot, "n": operand, "d": operand, "cores": operand}


def _trimmed(tables: ValueTables, count: int) -> ValueTables:
    return tables._replace(
        **{name: getattr(tables, name)[:end] for name, end in _starts(tables, count).items()}
    )


def _appended(allocator: Allocator, tables: ValueTables, done: int, batch: ValueTables) -> ValueTables:
    """The tables, with a batch after the ones that are done."""
    starts, row = _starts(tables, done), COLUMNS * done
    shifts = [starts["n"], starts["n"], starts["slots"] // 2]
    allocator.write(tables.offsets, row, allocator.copy(np.reshape(batch.offsets, (-1, COLUMNS)) + shifts))
    longer = {
        name: allocator.append(getattr(tables, name), at, getattr(batch, name)) for name, at in starts.items()
    }
    return tables._replace(**longer)
