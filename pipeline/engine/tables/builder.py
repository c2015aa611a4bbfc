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
"""Tables are built in batches that hold at most about this many values."""

RESERVED_VALUES = 1 << 25
"""The most values of each size to reserve capacity for in advance. Memory that is never written is free."""


def make_deck_cards(
    allocator: Allocator, values: Sequence[Value], copies: Sequence[int], depth: int
) -> DeckCards:
    """Return the cards of a deck, with the data that numbers its multisets of up to `depth` cards."""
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
    whole_only: bool,
    table_depth: TableDepth,
    threads: int = 1,
    storage: Allocator | None = None,
    max_bytes: float = inf,
) -> ValueTables:
    """Build the tables in batches. Each is built in memory, and then appended to buffers from `storage`."""
    storage, is_native = storage or backend.allocator, backend is Backend.NATIVE
    below = np.reshape(cards.below, (cards.depth + 1, -1))
    counts = {size: int(below[size, -1]) for size in range(1, table_depth.depth + 1)}
    blank = ValueTables(*table_depth, whole_only, count_operators(operators), [], [], [], [], [], [])
    tables = _allocate_tables(storage, blank, counts, RESERVED_VALUES if is_native else 0)

    def make_batch(smaller: ValueTables, size: int, ids: range) -> ValueTables:
        batch = _allocate_tables(backend.allocator, blank._replace(depth=size), {size: len(ids)})
        operands = [2**n_cards // 2 * MAX_CORES[n_cards // 2] for n_cards in range(size + 1)]
        work, tally = make_workspace(backend.allocator, size, operands), make_tally(backend.allocator, size)
        multisets = backend.allocator.copy(multisets_from_ids(below, size, np.asarray(ids)))
        max_height = MAX_TABLE_HEIGHT if is_native else 0
        backend.run(fill_value_tables, smaller, batch, work, tally, cards, multisets, max_height)
        return _trim(batch, len(ids))

    done = n_bytes = 0
    for size, count in counts.items():
        step = max(BATCH_VALUES // (MAX_CORES[size] + 8), 1)
        batches = (range(count)[start : start + step] for start in range(0, count, step))
        for batch in _map_in_order(partial(make_batch, tables, size), batches, threads):
            n_bytes += total_bytes(batch)
            check_memory_limit(2 * n_bytes, max_bytes)  # growing a buffer briefly needs two copies
            tables = _append_batch(storage, tables, done, batch)
            done += len(batch.offsets) // COLUMNS - 1
    return _trim(tables, done)


def _map_in_order(
    make: Callable[[range], ValueTables], batches: Iterable[range], threads: int
) -> Iterator[ValueTables]:
    """Like `map`, but on several threads, with only a few batches pending at a time."""
    if threads == 1:
        yield from map(make, batches)
        return
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[ValueTables]] = deque()
        for batch in batches:
            pending.append(pool.submit(make, batch))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)


def _allocate_tables(
    allocator: Allocator, blank: ValueTables, counts: dict[int, int], max_values: float = np.inf
) -> ValueTables:
    """Allocate empty tables for `counts[size]` multisets of each size, and up to `max_values` per size."""
    values = {size: min(count * (MAX_CORES[size] + 1), max_values) for size, count in counts.items()}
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


def _buffer_offsets(tables: ValueTables, table: int) -> dict[str, int]:
    """Return the offset at which a table starts in each buffer."""
    operand, slot = (int(tables.offsets[COLUMNS * table + column]) for column in (FIRST_TERM, FIRST_SLOT))
    return {"slots": 2 * slot, "filter": FILTER_BYTES * slot, "n": operand, "d": operand, "cores": operand}


def _trim(tables: ValueTables, count: int) -> ValueTables:
    """Drop the unused capacity after the first `count` tables."""
    ends = _buffer_offsets(tables, count)
    return tables._replace(**{name: getattr(tables, name)[:end] for name, end in ends.items()})


def _append_batch(allocator: Allocator, tables: ValueTables, done: int, batch: ValueTables) -> ValueTables:
    """Return the tables with a batch written after the first `done` of them."""
    starts, row = _buffer_offsets(tables, done), COLUMNS * done
    shifts = [starts["n"], starts["n"], starts["slots"] // 2]
    allocator.write(tables.offsets, row, allocator.copy(np.reshape(batch.offsets, (-1, COLUMNS)) + shifts))
    grown = {
        name: allocator.append(getattr(tables, name), start, getattr(batch, name))
        for name, start in starts.items()
    }
    return tables._replace(**grown)
