"""Lists what a narrow node may have to be worth, given the cards beside the path to it.

With no cards beside the path, the needs are a sum and a product, each worth the target. A longer path is a
shorter one that goes on through one more node, in which some small operands stand beside the large one.
From the product 24, the card 8 leads to the sums 3 (8*3), 192 (192/8) and 1/3 (8/(1/3)). The two cards of
1+7 lead to the same three sums, among the needs of two cards.
"""

from typing import NamedTuple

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
from pipeline.engine.by_value.unions import SparseVector, UnionTable, row_of
from pipeline.engine.runtime.backend import Backend
from pipeline.engine.runtime.kernel import inlined, kernel
from pipeline.engine.tables.nodes import LAST, last_operand
from pipeline.engine.tables.values import SUM, bucket_of


class Partition(NamedTuple):
    """One of some equal shares of a piece of work."""

    number: int
    total: int


class RequiredValues:
    """The needs of one target. A whole list is worked out when it is first asked for, and then kept."""

    def __init__(self, backend: Backend, dictionary: InvertedIndex, unions: UnionTable, target: int) -> None:
        self._backend, self._dictionary, self._unions, self.target = backend, dictionary, unions, target
        self._lists: dict[tuple[int, int], Postings] = {}

    def of(self, beside: int, kind: int) -> Postings:
        """What a node of this kind must be worth when this many cards are beside the path."""
        if (beside, kind) not in self._lists:
            self._lists[beside, kind] = self.share_of(beside, kind, Partition(0, 1))
        return self._lists[beside, kind]

    def _root(self, kind: int, partition: Partition) -> Postings:
        possible = (
            partition.number == 0 and self._dictionary.signs[kind] > 0 and (kind == SUM or self.target > 0)
        )
        root = make_postings(self._backend.allocator, int(possible), int(possible))
        if possible:
            root.n[0], root.d[0], root.starts[1], root.weights[0] = self.target, 1, 1, 1
        return root

    def share_of(self, beside: int, kind: int, partition: Partition) -> Postings:
        """The needs that a hash of their values puts in one share. All those of five cards take many GB."""
        allocator = self._backend.allocator
        if beside == 0:
            return self._root(kind, partition)
        backend, dictionary = self._backend, self._dictionary
        bench = make_node_scratch(allocator, beside, max_expansion_length(dictionary, beside, beside))
        pieces = [make_postings(allocator, 0, 0)]
        for cards in range(beside if dictionary.signs[kind] else 0):
            given = (
                dictionary,
                self._unions,
                bench,
                self.of(cards, 1 - kind),
                1 - kind,
                cards,
                beside,
                partition,
            )
            room = backend.run(grow, *given, pieces[0])  # with no room, it only says how much it needs
            longer = make_postings(allocator, *room)
            pieces.append(trim_postings(longer, backend.run(grow, *given, longer)[0]))
        return merge_postings(
            backend, concatenate_postings(allocator, pieces), self._unions.multisets[beside], low=False
        )


@kernel
def grow(
    dictionary: InvertedIndex,
    unions: UnionTable,
    bench: NodeScratch,
    shorter: Postings,
    outer_kind: int,
    cards: int,
    beside: int,
    partition: Partition,
    longer: Postings,
) -> tuple[int, int]:
    """Take each need of some cards through its node, to needs of more. Count the values and postings made.

    If `longer` has no room, nothing is written, and the two counts are upper bounds.
    """
    values = end = 0
    for need in range(len(shorter.n)):
        own = postings_of(shorter, cards, need)
        reset_node(bench, beside - cards, outer_kind, shorter.n[need], shorter.d[need])
        level = next_operand_list(dictionary, bench, 0)
        while level:
            for role in range(LAST, LAST + outer_kind + 1):
                signs, node = dictionary.signs[outer_kind], bench.work.nodes[level]
                n, d, twins = last_operand(signs, dictionary.whole, node, role)
                if twins == 0 or not is_in_share(n, d, partition):
                    continue
                others = expansion_of(dictionary, unions, bench, level)
                if len(longer.n) == 0:
                    values, end = values + 1, end + (own.end - own.first) * (others.end - others.first) + 1
                    continue
                end = list_product(unions, others, own, longer, end)
                if end > longer.starts[values]:  # otherwise the deck cannot deal these cards
                    longer.n[values], longer.d[values], longer.starts[values + 1] = n, d, end
                    values += 1
            level = next_operand_list(dictionary, bench, level)
    return values, end


@inlined
def is_in_share(n: float, d: float, partition: Partition) -> bool:
    """Compiled and interpreted workers may share a count, and both round a quotient to the same double."""
    return bucket_of(int(min(n, d) / max(n, d) * 2.0**52), partition.total) == partition.number


@inlined
def list_product(
    unions: UnionTable, some: SparseVector, others: SparseVector, postings: Postings, end: int
) -> int:
    """Append to the postings each union of one of some multisets with one of the others."""
    for x in range(some.first, some.end):
        row = row_of(unions, some.size, some.multisets[x], others.size)
        for y in range(others.first, others.end):
            postings.multisets[end] = unions.ids[row + others.multisets[y]]
            postings.weights[end] = some.weights[x] * others.weights[y]
            end += postings.multisets[end] < unions.multisets[some.size + others.size]
    return end
