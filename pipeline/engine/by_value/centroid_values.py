"""Lists the values that a centroid may be required to have, with the path cards that lead to each.

With no path cards, the centroid values are a sum and a product, each equal to the target. A longer path
extends a shorter one through one more node, in which some small operands accompany the large one. From the
product 24, the card 8 leads to the sums 3 (8*3), 192 (192/8) and 1/3 (8/(1/3)). The two cards of 1+7 lead to
the same three sums, among the centroid values for two path cards.

Several targets share one list. The sum 3 is also reached from the product 27, with the card 9. So a posting
here has the id of a target and a multiset: see `unions.join_id`.
"""

import numpy as np

from pipeline.engine.by_value.expansions import (
    NodeScratch,
    expansion_of,
    make_node_scratch,
    max_expansion_length,
    next_operand_list,
    reset_node,
)
from pipeline.engine.by_value.inverted_index import InvertedIndex
from pipeline.engine.by_value.postings import (
    Postings,
    concatenate_postings,
    make_postings,
    merge_postings,
    postings_of,
    trim_postings,
)
from pipeline.engine.by_value.unions import SparseVector, UnionTable, join_id, make_vector, row_of, split_id
from pipeline.engine.by_value.work_units import Partition
from pipeline.engine.runtime.backend import Backend
from pipeline.engine.runtime.kernel import inlined, kernel
from pipeline.engine.tables.nodes import count_last_roles, last_operand
from pipeline.engine.tables.values import SUM, bucket_of


class CentroidValues:
    """The centroid values of some targets. Each complete list is computed on first use, and then cached."""

    def __init__(
        self, backend: Backend, index: InvertedIndex, unions: UnionTable, targets: tuple[int, ...]
    ) -> None:
        self._backend, self._index, self._unions, self.targets = backend, index, unions, targets
        self._lists: dict[tuple[int, int], Postings] = {}

    def get(self, path_cards: int, kind: int) -> Postings:
        """Return the centroid values for a centroid of this kind, with this many path cards."""
        if (path_cards, kind) not in self._lists:
            self._lists[path_cards, kind] = self.partition_of(path_cards, kind, Partition(0, 1))
        return self._lists[path_cards, kind]

    def _root(self, kind: int, partition: Partition) -> Postings:
        """With no path cards, each target is a centroid value, and its posting has the empty multiset."""
        targets, copy = np.array(self.targets), self._backend.allocator.copy
        indexes = np.arange(partition.number, len(targets) if self._index.n_ops[kind] else 0, partition.total)
        indexes = indexes if kind == SUM else indexes[targets[indexes] > 0]
        ones, starts = np.ones_like(indexes), copy(np.arange(len(indexes) + 1))
        n, d = copy(targets[indexes], np.float64), copy(ones, np.float64)
        ids = join_id(self._unions, 0, indexes, 0)
        return Postings(n, d, starts, copy(ids, np.int32), copy(ones, np.int32))

    def partition_of(self, path_cards: int, kind: int, partition: Partition) -> Postings:
        """Return the centroid values that hash to one partition. A whole list can take many gigabytes."""
        allocator = self._backend.allocator
        if path_cards == 0:
            return self._root(kind, partition)
        backend, index = self._backend, self._index
        max_length = max_expansion_length(index, path_cards, path_cards)
        scratch = make_node_scratch(allocator, path_cards, max_length)
        chunks = [make_postings(allocator, 0, 0)]
        for cards in range(path_cards if index.n_ops[kind] else 0):
            shorter = self.get(cards, 1 - kind)
            args = index, self._unions, scratch, shorter, 1 - kind, cards, path_cards, partition
            capacity = backend.run(extend_paths, *args, chunks[0])  # with empty buffers, it only counts
            longer = make_postings(allocator, *capacity)
            chunks.append(trim_postings(longer, backend.run(extend_paths, *args, longer)[0]))
        unmerged = concatenate_postings(allocator, chunks)
        sums = make_vector(allocator, self._unions.n_multisets[path_cards], len(self.targets))
        return merge_postings(backend, unmerged, sums, fits_table=False)


@kernel
def extend_paths(
    index: InvertedIndex,
    unions: UnionTable,
    scratch: NodeScratch,
    shorter: Postings,
    outer_kind: int,
    cards: int,
    path_cards: int,
    partition: Partition,
    longer: Postings,
) -> tuple[int, int]:
    """Extend each path in `shorter`, which has `cards` path cards, through its node to one in `longer`.

    Return the numbers of values and postings. If `longer` is empty, nothing is written, and the two numbers
    are upper bounds.
    """
    values = end = 0
    for value in range(len(shorter.n)):
        postings = postings_of(shorter, cards, value)
        reset_node(scratch, path_cards - cards, outer_kind, shorter.n[value], shorter.d[value])
        level = next_operand_list(index, scratch, 0)
        while level:
            for role in range(count_last_roles(outer_kind)):
                n_ops, node = index.n_ops[outer_kind], scratch.work.nodes[level]
                n, d, n_equal = last_operand(n_ops, index.whole_only, node, role)
                if n_equal == 0 or not is_in_partition(n, d, partition):
                    continue
                others = expansion_of(index, unions, scratch, level)
                if len(longer.n) == 0:
                    values += 1
                    end += (postings.end - postings.first) * (others.end - others.first) + 1
                    continue
                end = append_product(unions, postings, others, longer, end)
                if end > longer.starts[values]:  # otherwise the deck cannot deal these cards
                    longer.n[values], longer.d[values], longer.starts[values + 1] = n, d, end
                    values += 1
            level = next_operand_list(index, scratch, level)
    return values, end


@inlined
def is_in_partition(n: float, d: float, partition: Partition) -> bool:
    """Return whether n/d hashes to a partition. Compiled and interpreted workers round it to the same key."""
    return bucket_of(int(min(n, d) / max(n, d) * 2.0**52), partition.total) == partition.number


@inlined
def append_product(
    unions: UnionTable, paths: SparseVector, operands: SparseVector, postings: Postings, end: int
) -> int:
    """Write the product of two sparse vectors to the postings, from `end` on. Return the new end."""
    size = paths.size + operands.size
    for x in range(paths.first, paths.end):
        target_index, multiset = split_id(unions, paths.size, paths.multisets[x])
        row = row_of(unions, paths.size, multiset, operands.size)
        for y in range(operands.first, operands.end):
            union = unions.ids[row + operands.multisets[y]]
            postings.multisets[end] = join_id(unions, size, target_index, union)
            postings.weights[end] = paths.weights[x] * operands.weights[y]
            end += union < unions.n_multisets[size]
    return end
