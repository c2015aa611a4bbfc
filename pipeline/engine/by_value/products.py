"""Multiplies each pivot's postings by its remainder, and sums the products.

Adding a product straight to the total reads the union table and writes the total, and both are too large for
the CPU cache. So many (pivot, remainder) pairs are batched first. The sum of their outer products is a matrix
product, with a row for each multiset of the side with fewer cards, and a column for each multiset of the
other. It is computed a *block* of rows at a time, and only its cells go through the union table. With several
targets, the rows are those of the side that has the targets.

Sparse pairs are kept as CSR matrices. Dense pairs are kept as dense matrices, which BLAS multiplies. The
package's docstring proves that doubles hold the result exactly.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from pipeline.engine.by_value.unions import DenseVector, UnionTable, drain_vector, join_id, row_of, split_id
from pipeline.engine.by_value.work_units import WorkUnit
from pipeline.engine.runtime.backend import Backend
from pipeline.engine.runtime.kernel import Ints, Numbers, inlined, kernel

DENSE_FRACTION = 0.03
"""A pair whose outer product fills this fraction of the matrix is quicker to multiply as dense vectors."""

CELLS_PER_POSTING = 4
"""A batch is full at one posting per this many cells of the matrix, which amortises the pass over them."""

SHARED_BATCH_POSTINGS = 2**23
"""With several targets, a batch may grow to this many postings even if one target's would be smaller."""

SPARSE = 0
DENSE = 1

MIN_BLOCK_ROWS = 64
BLOCK_CELLS = 2**19

thread_pools = cache(ThreadpoolController)


class BatchSide(NamedTuple):
    """One side of a batch of pairs: a CSR matrix with a row per sparse pair, and `matrix` for dense pairs."""

    size: int  # the cards in each multiset
    n_targets: int
    length: int  # of a row, which is that of the side's dense vectors
    starts: Ints
    multisets: Ints
    weights: Numbers
    matrix: Numbers


class PairBatch(NamedTuple):
    counts: Ints  # of the sparse pairs and of the dense
    capacity: int  # for postings on each side
    max_dense: int
    dense_threshold: float  # a pair is dense if its outer product has this many nonzero cells
    pivots: BatchSide
    remainders: BatchSide


def make_pair_batch(
    backend: Backend, unit: WorkUnit, pivot: DenseVector, remainder: DenseVector, max_pairs: int
) -> PairBatch:
    """Allocate a batch for up to `max_pairs` pairs of vectors like these."""
    allocator = backend.allocator
    sizes = unit.pivot_cards, unit.size - unit.pivot_cards
    lengths = len(pivot.weights), len(remainder.weights)
    cells = lengths[0] * lengths[1]
    n_targets = [len(vector.weights) // (vector.n_multisets + 1) for vector in (pivot, remainder)]
    capacity = cells // CELLS_PER_POSTING + 1
    capacity = min(capacity, max(capacity // max(n_targets), SHARED_BATCH_POSTINGS))
    max_dense = min(capacity // sum(lengths) + 1, max_pairs)
    sides = (
        BatchSide(
            size=cards,
            n_targets=targets,
            length=length,
            starts=allocator.ints(min(max_pairs, capacity) + 2),
            multisets=allocator.ints(capacity + length + 1, np.int32),
            weights=allocator.numbers(capacity + length + 1),
            matrix=allocator.numbers(max_dense * length * backend.compiled),
        )
        for cards, targets, length in zip(sizes, n_targets, lengths, strict=True)
    )
    dense_threshold = DENSE_FRACTION * cells if backend.compiled else np.inf
    return PairBatch(allocator.ints(2), capacity, max_dense, dense_threshold, *sides)


@inlined
def is_full(pairs: PairBatch) -> bool:
    sparse, dense = pairs.counts[SPARSE], pairs.counts[DENSE]
    postings = max(pairs.pivots.starts[sparse], pairs.remainders.starts[sparse])
    return postings >= pairs.capacity or dense == pairs.max_dense


@inlined
def add_pair(pairs: PairBatch, pivot: DenseVector, remainder: DenseVector) -> None:
    """Move two vectors into the batch, leaving them empty."""
    sparse, dense = pairs.counts[SPARSE], pairs.counts[DENSE]
    pivot_length = append_sparse_row(pairs.pivots, sparse, pivot)
    products = pivot_length * append_sparse_row(pairs.remainders, sparse, remainder)
    if products >= pairs.dense_threshold:
        copy_to_dense_row(pairs.pivots, sparse, dense)
        copy_to_dense_row(pairs.remainders, sparse, dense)
        pairs.counts[DENSE] += 1
    elif products:
        pairs.counts[SPARSE] += 1


@inlined
def append_sparse_row(side: BatchSide, pair: int, vector: DenseVector) -> int:
    side.starts[pair + 1] = drain_vector(vector, side.multisets, side.weights, side.starts[pair])
    return side.starts[pair + 1] - side.starts[pair]


@inlined
def copy_to_dense_row(side: BatchSide, pair: int, row: int) -> None:
    for multiset in range(side.length):
        side.matrix[row * side.length + multiset] = 0
    for i in range(side.starts[pair], side.starts[pair + 1]):
        side.matrix[row * side.length + side.multisets[i]] = side.weights[i]


class TransposedRows(NamedTuple):
    """The transpose of one side's CSR matrix: for each multiset, an entry for each pair that has it."""

    starts: Ints
    pairs: Ints
    weights: Numbers


def flush_pairs(backend: Backend, unions: UnionTable, pairs: PairBatch, total: Numbers) -> None:
    """Add the products of all the pairs to `total`, and empty the batch.

    `total` has a vector for each target, one after another.
    """
    allocator = backend.allocator
    sparse, dense = map(int, pairs.counts)
    pairs.counts[SPARSE] = pairs.counts[DENSE] = 0
    if not sparse and not dense:
        return
    rows, columns = sorted([pairs.pivots, pairs.remainders], key=lambda side: (-side.n_targets, side.size))
    n_entries = rows.starts[sparse]
    entries = allocator.ints(n_entries, np.int32), allocator.numbers(n_entries)
    transposed = TransposedRows(allocator.ints(rows.length + 2), *entries)
    backend.run(transpose, rows, sparse, transposed)
    step = min(max(BLOCK_CELLS // columns.length, MIN_BLOCK_ROWS), rows.length) if dense else rows.length
    block = allocator.numbers(columns.length * (step if dense else 1))
    with thread_pools().limit(limits=1, user_api="blas"):  # the other cores have workers of their own
        for first in range(0, rows.length, step):
            end = min(first + step, rows.length)
            if dense:
                left, right = (np.reshape(side.matrix, (-1, side.length))[:dense] for side in (rows, columns))
                np.matmul(left[:, first:end].T, right, out=block.reshape(step, -1)[: end - first])
            backend.run(add_rows, unions, transposed, rows.size, first, end, columns, block, dense > 0, total)


@kernel
def transpose(rows: BatchSide, pairs: int, transposed: TransposedRows) -> None:
    """Transpose the first `pairs` rows, by a counting sort on the multiset."""
    for i in range(rows.starts[pairs]):
        transposed.starts[rows.multisets[i] + 2] += 1
    for multiset in range(rows.length):
        transposed.starts[multiset + 2] += transposed.starts[multiset + 1]
    for pair in range(pairs):
        for i in range(rows.starts[pair], rows.starts[pair + 1]):
            entry = transposed.starts[rows.multisets[i] + 1]
            transposed.pairs[entry], transposed.weights[entry] = pair, rows.weights[i]
            transposed.starts[rows.multisets[i] + 1] += 1


@kernel
def add_rows(
    unions: UnionTable,
    transposed: TransposedRows,
    size: int,
    first: int,
    end: int,
    columns: BatchSide,
    block: Numbers,
    has_dense: bool,
    total: Numbers,
) -> None:
    """Add the sparse products to rows `first` to `end` of the matrix, and add those rows to `total`.

    If `has_dense`, `block` starts with the dense products for those rows. Otherwise it is one row, which is
    reused, and a row with fewer products than cells adds them straight to `total` instead.
    """
    for row in range(first, end):
        target_index, multiset = split_id(unions, size, row)
        if multiset == unions.n_multisets[size]:  # the discard id has no unions, and its cells are 0
            continue
        unions_row = row_of(unions, size, multiset, columns.size)
        first_total = join_id(unions, size + columns.size, target_index, 0)
        start = (row - first) * columns.length * has_dense
        is_direct = not has_dense and has_few_products(transposed, row, columns)
        for entry in range(transposed.starts[row], transposed.starts[row + 1]):
            pair, weight = transposed.pairs[entry], transposed.weights[entry]
            if is_direct:
                for i in range(columns.starts[pair], columns.starts[pair + 1]):
                    union = unions.ids[unions_row + columns.multisets[i]]
                    total[first_total + union] += weight * columns.weights[i]
            else:
                for i in range(columns.starts[pair], columns.starts[pair + 1]):
                    block[start + columns.multisets[i]] += weight * columns.weights[i]
        for column in range(0 if is_direct else columns.length - 1):
            total[first_total + unions.ids[unions_row + column]] += block[start + column]
            block[start + column] = 0


@inlined
def has_few_products(transposed: TransposedRows, row: int, columns: BatchSide) -> bool:
    products = 0
    for entry in range(transposed.starts[row], transposed.starts[row + 1]):
        products += columns.starts[transposed.pairs[entry] + 1] - columns.starts[transposed.pairs[entry]]
        if products >= columns.length:
            return False
    return True
