"""The number of the multiset that two others make together, and vectors over multisets."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline.engine.runtime.allocators import Allocator
from pipeline.engine.runtime.backend import Backend
from pipeline.engine.runtime.kernel import Ints, inlined, kernel
from pipeline.engine.tables.multisets import count_below

Numbering = NDArray[np.int32]

BLOCK_BITS = 4
MARKED_TOGETHER = 2**BLOCK_BITS
"""A block of this many multisets shares one mark, so that a search for the few in use can skip the rest."""


class UnionTable(NamedTuple):
    """Multisets are numbered as in `multisets`.

    A union that the deck cannot deal gets the *spare* number, which is one past the last of its size. So a
    vector over multisets has one item to spare, which collects what is to be thrown away.
    """

    multisets: Ints  # how many there are of each size
    starts: Ints  # for each two sizes, where their table starts
    ids: Ints  # a table has a row for each multiset of its first size


class SparseVector(NamedTuple):
    """Some multisets of one size, each with a weight. They are a stretch of two buffers."""

    size: int
    multisets: Ints
    weights: Ints
    first: int
    end: int


class DenseVector(NamedTuple):
    """A weight for each multiset of one size, and one to spare."""

    weights: Ints
    marks: Ints  # for each block, whether any weight has been added to it


def make_vector(allocator: Allocator, multisets: int) -> DenseVector:
    return DenseVector(allocator.ints(multisets + 1), allocator.bytes(multisets // MARKED_TOGETHER + 1))


def make_union_table(backend: Backend, copies: Sequence[int], largest: int) -> UnionTable:
    below = count_below(copies, largest)
    counts, sizes = below[:, -1].tolist(), range(largest + 1)
    lengths = [counts[a] * counts[b] * (a + b <= largest) for a in sizes for b in sizes]
    starts = np.cumsum([0, *lengths])
    numbers = np.empty(starts[-1], np.int32)

    def table(a: int, b: int) -> Numbering:
        place = a * (largest + 1) + b
        return numbers[starts[place] : starts[place + 1]].reshape(counts[a], counts[b])

    with_card = _one_card_at_a_time(np.asarray(copies), below)
    for a in sizes:
        table(a, 0)[:, 0] = np.arange(counts[a])
        for b in range(1, largest - a + 1):
            # The multisets that a card tops are the first few of one card fewer, each with that card added.
            for card, (first, end) in enumerate(pairwise(below[b])):
                table(a, b)[:, first:end] = with_card[a + b - 1][card][table(a, b - 1)[:, : end - first]]
    held: Any = numbers if backend.compiled else numbers.tolist()
    return UnionTable(backend.allocator.copy(counts), backend.allocator.copy(starts), held)


def _one_card_at_a_time(copies: NDArray[np.int64], below: NDArray[np.int64]) -> list[Numbering]:
    """By size and then by card, the number of each multiset (and of the spare) with that card added."""
    cards = np.arange(len(copies))[:, None]
    top, lower = np.array([-1]), np.array([0])  # each multiset's highest card, and the number of its others
    with_card: list[Numbering] = []
    held = np.zeros(1, np.int64)  # the copies of its highest card that each multiset has
    for size in range(1, len(below)):
        count, spare = below[size - 1 : size + 1, -1]
        added = np.arange(count) + below[size, cards]  # right for a card that is no lower than the others
        dealt = (cards > top) | (held < copies[cards])
        if size > 1:
            under = with_card[-1][:, lower]
            added = np.where(cards < top, under + below[size, top], added)
            dealt = np.where(cards < top, under < count, dealt)
        with_card.append(
            np.pad(np.where(dealt, added, spare), ((0, 0), (0, 1)), constant_values=spare).astype(np.int32)
        )
        highest = np.searchsorted(below[size], np.arange(spare), "right") - 1
        lower = np.arange(spare) - below[size, highest]
        held, top = 1 + held[lower] * (top[lower] == highest), highest
    return with_card


@inlined
def row_of(unions: UnionTable, size: int, multiset: int, other_size: int) -> int:
    """Where `unions.numbers` has the unions of a multiset with each one of another size."""
    return unions.starts[size * len(unions.multisets) + other_size] + multiset * unions.multisets[other_size]


@inlined
def add_weight(vector: DenseVector, multiset: int, weight: int) -> None:
    vector.weights[multiset] += weight
    vector.marks[multiset >> BLOCK_BITS] = 1


@inlined
def add_row(unions: UnionTable, row: int, weight: int, others: SparseVector, total: DenseVector) -> None:
    for at in range(others.first, others.end):
        add_weight(total, unions.ids[row + others.multisets[at]], weight * others.weights[at])


@inlined
def add_product(unions: UnionTable, some: SparseVector, others: SparseVector, total: DenseVector) -> None:
    """Add to a vector the union of each of some multisets with each of some others, multiplying weights."""
    for at in range(some.first, some.end):
        row = row_of(unions, some.size, some.multisets[at], others.size)
        add_row(unions, row, some.weights[at], others, total)


@kernel
def drain_vector(vector: DenseVector, multisets: Ints, weights: Any, end: int) -> int:
    """Empty a vector onto the end of two lists, which need an item to spare. Return their new end."""
    spare = len(vector.weights) - 1
    for block in range(len(vector.marks)):
        if vector.marks[block]:
            vector.marks[block] = 0
            for multiset in range(block * MARKED_TOGETHER, min((block + 1) * MARKED_TOGETHER, spare)):
                multisets[end], weights[end] = multiset, vector.weights[multiset]
                end += vector.weights[multiset] != 0
                vector.weights[multiset] = 0
    vector.weights[spare] = 0
    return end


@inlined
def is_empty(vector: DenseVector) -> bool:
    marks = 0
    for block in range(len(vector.marks)):
        marks |= vector.marks[block]
    return marks == 0
