"""Multiplies each leader's postings by its rest, and adds the products up.

Adding a product straight to the total reads the table of unions and writes the total, and both are too large
for the processor's cache. So many pairs are collected first. Their products are added up in a *grid*, with a
row for each multiset of the smaller side and a column for each of the larger. It is made a few rows at a
time, and only its sums go through the unions.

Where both sides of a pair are dense, they are stacked in two matrices, and BLAS multiplies those. The
package's opening proves that doubles hold the result exactly.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from pipeline.engine.by_value.unions import DenseVector, UnionTable, drain_vector, row_of
from pipeline.engine.runtime.backend import Backend
from pipeline.engine.runtime.kernel import Ints, Numbers, inlined, kernel

DENSE_SHARE = 0.03
"""A pair that touches this share of the grid is quicker to multiply in full, zeros and all."""

CELLS_PER_POSTING = 4
"""Pairs are collected until they have a posting for every so many cells. That repays a pass over them."""

SPARSE = 0
DENSE = 1

LEAST_ROWS = 64
CELLS_AT_A_TIME = 2**19

thread_pools = cache(ThreadpoolController)


class SparseRows(NamedTuple):
    """The vectors on one side of the pairs. Sparse ones are lists, and dense ones are rows of a matrix."""

    size: int
    length: int  # of a vector
    starts: Ints
    multisets: Ints
    weights: Numbers
    matrix: Numbers


class PairBatch(NamedTuple):
    counts: Ints  # of the sparse pairs and of the dense
    room: int  # for postings on each side
    most_dense: int
    dense_from: float  # the products that make a pair dense
    leaders: SparseRows
    rests: SparseRows


def make_pair_batch(
    backend: Backend, unions: UnionTable, pivot_cards: int, size: int, most: int
) -> PairBatch:
    """Room for some of `most` pairs, which have `size` cards."""
    allocator = backend.allocator
    sizes = pivot_cards, size - pivot_cards
    lengths = [int(unions.multisets[each]) for each in sizes]
    cells = lengths[0] * lengths[1]
    room = cells // CELLS_PER_POSTING + 1
    most_dense = min(room // sum(lengths) + 1, most)
    sides = (
        SparseRows(
            size=cards,
            length=length,
            starts=allocator.ints(min(most, room) + 2),
            multisets=allocator.ints(room + length + 1, np.int32),
            weights=allocator.numbers(room + length + 1),
            matrix=allocator.numbers(most_dense * length * backend.compiled),
        )
        for cards, length in zip(sizes, lengths, strict=True)
    )
    dense_from = DENSE_SHARE * cells if backend.compiled else np.inf
    return PairBatch(allocator.ints(2), room, most_dense, dense_from, *sides)


@inlined
def is_full(pairs: PairBatch) -> bool:
    sparse, dense = pairs.counts[SPARSE], pairs.counts[DENSE]
    postings = max(pairs.leaders.starts[sparse], pairs.rests.starts[sparse])
    return postings >= pairs.room or dense == pairs.most_dense


@inlined
def add_pair(pairs: PairBatch, leader: DenseVector, rest: DenseVector) -> None:
    """Take in two vectors, and leave them empty."""
    sparse, dense = pairs.counts[SPARSE], pairs.counts[DENSE]
    products = take_in(pairs.leaders, sparse, leader) * take_in(pairs.rests, sparse, rest)
    if products >= pairs.dense_from:
        stack(pairs.leaders, sparse, dense)
        stack(pairs.rests, sparse, dense)
        pairs.counts[DENSE] += 1
    elif products:
        pairs.counts[SPARSE] += 1


@inlined
def take_in(side: SparseRows, pair: int, vector: DenseVector) -> int:
    side.starts[pair + 1] = drain_vector(vector, side.multisets, side.weights, side.starts[pair])
    return side.starts[pair + 1] - side.starts[pair]


@inlined
def stack(side: SparseRows, pair: int, row: int) -> None:
    for multiset in range(side.length):
        side.matrix[row * side.length + multiset] = 0
    for at in range(side.starts[pair], side.starts[pair + 1]):
        side.matrix[row * side.length + side.multisets[at]] = side.weights[at]


class Trays(NamedTuple):
    """One side, turned round: each multiset has a tray, with a note of each pair that has it."""

    starts: Ints
    pairs: Ints
    weights: Numbers


def flush_pairs(backend: Backend, unions: UnionTable, pairs: PairBatch, total: Numbers) -> None:
    """Add all their products to a total."""
    allocator = backend.allocator
    sparse, dense = map(int, pairs.counts)
    pairs.counts[SPARSE] = pairs.counts[DENSE] = 0
    if not sparse and not dense:
        return
    rows, columns = sorted([pairs.leaders, pairs.rests], key=lambda side: side.size)
    notes = rows.starts[sparse]
    trays = Trays(
        allocator.ints(rows.length + 2),
        allocator.ints(notes, np.int32),
        allocator.numbers(notes),
    )
    backend.run(fill_trays, rows, sparse, trays)
    step = min(max(CELLS_AT_A_TIME // columns.length, LEAST_ROWS), rows.length) if dense else rows.length
    grid = allocator.numbers(columns.length * (step if dense else 1))
    with thread_pools().limit(limits=1, user_api="blas"):  # the other cores have workers of their own
        for first in range(0, rows.length, step):
            end = min(first + step, rows.length)
            if dense:
                left, right = (np.reshape(side.matrix, (-1, side.length))[:dense] for side in (rows, columns))
                np.matmul(left[:, first:end].T, right, out=grid.reshape(step, -1)[: end - first])
            backend.run(add_rows, unions, trays, rows.size, first, end, columns, grid, dense > 0, total)


@kernel
def fill_trays(rows: SparseRows, pairs: int, trays: Trays) -> None:
    """A counting sort by multiset."""
    for at in range(rows.starts[pairs]):
        trays.starts[rows.multisets[at] + 2] += 1
    for multiset in range(rows.length):
        trays.starts[multiset + 2] += trays.starts[multiset + 1]
    for pair in range(pairs):
        for at in range(rows.starts[pair], rows.starts[pair + 1]):
            note = trays.starts[rows.multisets[at] + 1]
            trays.pairs[note], trays.weights[note] = pair, rows.weights[at]
            trays.starts[rows.multisets[at] + 1] += 1


@kernel
def add_rows(
    unions: UnionTable,
    trays: Trays,
    size: int,
    first: int,
    end: int,
    columns: SparseRows,
    grid: Numbers,
    is_begun: bool,
    total: Numbers,
) -> None:
    """Finish some rows of the grid, and add them to the total. If it is not begun, they take turns in one."""
    for multiset in range(first, end):
        if not is_begun and trays.starts[multiset] == trays.starts[multiset + 1]:
            continue
        row = (multiset - first) * columns.length * is_begun
        for note in range(trays.starts[multiset], trays.starts[multiset + 1]):
            pair, weight = trays.pairs[note], trays.weights[note]
            for at in range(columns.starts[pair], columns.starts[pair + 1]):
                grid[row + columns.multisets[at]] += weight * columns.weights[at]
        unions_row = row_of(unions, size, multiset, columns.size)
        for column in range(columns.length):
            total[unions.ids[unions_row + column]] += grid[row + column]
            grid[row + column] = 0
