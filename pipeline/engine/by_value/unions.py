"""Vectors over multisets, and the table of multiset unions that multiplies them.

In the product of two vectors, each pair of multisets adds the product of its weights to its union. A union
keeps every copy: that of {1 2} and {2} is {1 2 2}.

The vectors of several targets are stored one after another, as one long vector. Only one side of a product
has targets, so each item of the result belongs to the same target as the item that it came from.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline.engine.runtime.allocators import Allocator
from pipeline.engine.runtime.backend import Backend
from pipeline.engine.runtime.kernel import Ints, inlined, kernel
from pipeline.engine.tables.multisets import count_below

IdArray = NDArray[np.int32]

BLOCK_BITS = 4
BLOCK_SIZE = 2**BLOCK_BITS
"""This many multisets share a dirty flag, so that a scan for nonzero weights can skip most blocks."""

BLOCKS_PER_GROUP = 32
"""The scan first tests this many flags together, which takes one vector instruction."""


class UnionTable(NamedTuple):
    """Maps the ids of two multisets (see `tables.multisets`) to the id of their union.

    A union that the deck cannot deal gets the *discard* id, which is one past the last of its size. So a
    vector over multisets has one extra item, whose weight is thrown away.
    """

    n_multisets: Ints  # how many there are of each size
    starts: Ints  # for each pair of sizes, where its table starts
    ids: Ints  # a table has a row for each multiset of its first size


class SparseVector(NamedTuple):
    """Some multisets of one size, each with a weight: the range `first` to `end` of two buffers."""

    size: int
    multisets: Ints
    weights: Ints
    first: int
    end: int


class DenseVector(NamedTuple):
    """For each target, a weight for each multiset of one size, and one for the discard id."""

    n_multisets: int
    weights: Ints
    dirty: Ints  # for each block, whether any weight has been added to it


def make_vector(allocator: Allocator, n_multisets: int, n_targets: int = 1) -> DenseVector:
    length = n_targets * (int(n_multisets) + 1)
    blocks = ceil(length / (BLOCK_SIZE * BLOCKS_PER_GROUP)) * BLOCKS_PER_GROUP
    return DenseVector(int(n_multisets), allocator.ints(length), allocator.bytes(blocks))


def make_union_table(backend: Backend, copies: Sequence[int], max_size: int) -> UnionTable:
    below = count_below(copies, max_size)
    counts, sizes = below[:, -1].tolist(), range(max_size + 1)
    lengths = [counts[a] * counts[b] * (a + b <= max_size) for a in sizes for b in sizes]
    starts = np.cumsum([0, *lengths])
    ids = np.empty(starts[-1], np.int32)

    def table(a: int, b: int) -> IdArray:
        pair = a * (max_size + 1) + b
        return ids[starts[pair] : starts[pair + 1]].reshape(counts[a], counts[b])

    with_card = _ids_with_card_added(np.asarray(copies), below)
    for a in sizes:
        table(a, 0)[:, 0] = np.arange(counts[a])
        for b in range(1, max_size - a + 1):
            # Those whose highest card is `card` are the first few of size b - 1, with `card` added.
            for card, (first, end) in enumerate(pairwise(below[b])):
                table(a, b)[:, first:end] = with_card[a + b - 1][card][table(a, b - 1)[:, : end - first]]
    buffer: Any = ids if backend.compiled else ids.tolist()
    return UnionTable(backend.allocator.copy(counts), backend.allocator.copy(starts), buffer)


def _ids_with_card_added(copies: NDArray[np.int64], below: NDArray[np.int64]) -> list[IdArray]:
    """Return, by size and then by card, the id of each multiset (and the discard id) with that card added."""
    cards = np.arange(len(copies))[:, None]
    top, lower = np.array([-1]), np.array([0])  # each multiset's highest card, and the id of the rest
    with_card: list[IdArray] = []
    top_copies = np.zeros(1, np.int64)  # the copies of its highest card that each multiset has
    for size in range(1, len(below)):
        count, discard = below[size - 1 : size + 1, -1]
        added = np.arange(count) + below[size, cards]  # right for a card that is no lower than the others
        dealt = (cards > top) | (top_copies < copies[cards])
        if size > 1:
            under = with_card[-1][:, lower]
            added = np.where(cards < top, under + below[size, top], added)
            dealt = np.where(cards < top, under < count, dealt)
        ids = np.pad(np.where(dealt, added, discard), ((0, 0), (0, 1)), constant_values=discard)
        with_card.append(ids.astype(np.int32))
        highest = np.searchsorted(below[size], np.arange(discard), "right") - 1
        lower = np.arange(discard) - below[size, highest]
        top_copies, top = 1 + top_copies[lower] * (top[lower] == highest), highest
    return with_card


@inlined
def row_of(unions: UnionTable, size: int, multiset: int, other_size: int) -> int:
    """Return the offset in `unions.ids` of a multiset's unions with every multiset of another size."""
    start = unions.starts[size * len(unions.n_multisets) + other_size]
    return start + multiset * unions.n_multisets[other_size]


@inlined
def join_id(unions: UnionTable, size: int, target_index: Any, multiset: int) -> Any:
    """Return the id of a target's multiset, which is its index in a vector for several targets."""
    return target_index * (unions.n_multisets[size] + 1) + multiset


@inlined
def split_id(unions: UnionTable, size: int, joined: int) -> tuple[int, int]:
    """The inverse of `join_id`."""
    return divmod(joined, unions.n_multisets[size] + 1)


@inlined
def add_weight(vector: DenseVector, multiset: int, weight: int) -> None:
    vector.weights[multiset] += weight
    vector.dirty[multiset >> BLOCK_BITS] = 1


@inlined
def add_row(
    unions: UnionTable, row: int, weight: int, right: SparseVector, total: DenseVector, start: int
) -> None:
    """Add one multiset's product with `right` to the target's vector that begins at `start` in `total`."""
    for i in range(right.first, right.end):
        add_weight(total, start + unions.ids[row + right.multisets[i]], weight * right.weights[i])


@inlined
def add_product(unions: UnionTable, left: SparseVector, right: SparseVector, total: DenseVector) -> None:
    """Add the product of two sparse vectors to `total`."""
    for i in range(left.first, left.end):
        row = row_of(unions, left.size, left.multisets[i], right.size)
        add_row(unions, row, left.weights[i], right, total, 0)


@kernel
def drain_vector(vector: DenseVector, multisets: Ints, weights: Any, end: int) -> int:
    """Move a vector's nonzero items to two lists, from `end` on, and return the new end.

    The lists need capacity for one extra item.
    """
    for discard in range(vector.n_multisets, len(vector.weights), vector.n_multisets + 1):
        vector.weights[discard] = 0
    for group in range(0, len(vector.dirty), BLOCKS_PER_GROUP):
        if not any_dirty(vector, group, BLOCKS_PER_GROUP):
            continue
        for block in range(group, group + BLOCKS_PER_GROUP):
            if vector.dirty[block]:
                vector.dirty[block] = 0
                for item in range(block * BLOCK_SIZE, min((block + 1) * BLOCK_SIZE, len(vector.weights))):
                    multisets[end], weights[end] = item, vector.weights[item]
                    end += vector.weights[item] != 0
                    vector.weights[item] = 0
    return end


@inlined
def any_dirty(vector: DenseVector, first_block: int, n_blocks: int) -> bool:
    dirty = 0
    for i in range(n_blocks):
        dirty |= vector.dirty[first_block + i]
    return dirty != 0


@inlined
def is_empty(vector: DenseVector) -> bool:
    return not any_dirty(vector, 0, len(vector.dirty))
