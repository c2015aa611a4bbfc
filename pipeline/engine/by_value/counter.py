"""Drives the count by value: the cores of each size, the leftovers that can be spent, and their product.

A hand's count is the sum, over its parts, of a part's cores if the rest can be spent. For all hands at
once, that is one more product of vectors for each size of part. Everything here is a sum, so the work can
be cut into *stints* that are done apart, in any order, and added up.
"""

import threading
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from pipeline.engine.by_value.centroid_search import CentroidScratch
from pipeline.engine.by_value.expansions import NodeScratch, make_node_scratch, max_expansion_length
from pipeline.engine.by_value.inverted_index import InvertedIndex, segment_of
from pipeline.engine.by_value.pivots import (
    REQUIRED_VALUE,
    PivotContext,
    WorkUnit,
    count_cores_by_value,
    max_operand_size,
    non_pivot_required_sizes,
    work_units_of,
)
from pipeline.engine.by_value.postings import concatenate_postings
from pipeline.engine.by_value.products import flush_pairs, make_pair_batch
from pipeline.engine.by_value.required_values import RequiredValues
from pipeline.engine.by_value.unions import SparseVector, UnionTable, add_product, make_vector
from pipeline.engine.runtime.backend import Backend
from pipeline.engine.tables.multisets import Array
from pipeline.engine.tables.values import PRODUCT
from pipeline.game.rules import Rules


class ValueCounter:
    """Counts for a deck. A vector has an item for each multiset of a size, numbered as in `multisets`."""

    def __init__(
        self,
        backend: Backend,
        cards: Sequence[int],
        rules: Rules,
        dictionary: InvertedIndex,
        unions: UnionTable,
    ) -> None:
        self._backend, self._cards, self._rules = backend, cards, rules
        self._dictionary, self._unions = dictionary, unions
        self._needs = lru_cache(1)(
            lambda target: RequiredValues(backend, self._dictionary, self._unions, target)
        )
        self._spendable = [np.ones(1, np.int64)]  # by size, as far as it has been asked for
        self._growing = threading.Lock()
        self._has_zero = np.zeros(1, np.int64)  # for the latest of those sizes
        self._neutral: dict[int, Array] = {}  # by size, the pieces of a leftover that are worth 1 (or 0)

    def counts(self, target: int, stints: Iterable[WorkUnit], sizes: Iterable[int]) -> dict[int, Array]:
        """For hands of each of some sizes, the solutions whose cores belong to some stints."""
        cores = self._cores(self._needs(target), stints)
        return {
            size: sum(
                (
                    self._product(own, some, size - own, self._can_spend(size - own, target))
                    for own, some in cores.items()
                    if own <= size and some.any()
                ),
                self._zeros(size),
            )
            for size in sizes
        }

    def _cores(self, needs: RequiredValues, stints: Iterable[WorkUnit]) -> dict[int, Array]:
        cores: dict[int, Array] = {}
        for stint in stints:
            cores[stint.size] = cores.get(stint.size, 0) + self._cores_of(needs, stint)
        return cores

    def _cores_of(self, needs: RequiredValues, stint: WorkUnit) -> Array:
        if stint.size == 1:
            return np.equal(self._cards, needs.target) * np.int64(stint.partition.number == 0)
        backend, unions = self._backend, self._unions
        leaders, turns = self._leaders(needs, stint)
        if not turns:
            return self._zeros(stint.size)
        bench, walk = self._scratch_space(leaders)
        pairs = make_pair_batch(backend, unions, stint.pivot_cards, stint.size, len(turns))
        total = backend.allocator.numbers(unions.multisets[stint.size] + 1)
        while turns:
            done = backend.run(
                count_cores_by_value,
                self._dictionary,
                unions,
                bench,
                walk,
                leaders,
                backend.allocator.copy(turns),
                pairs,
            )
            flush_pairs(backend, unions, pairs, total)
            turns = turns[done:]
        return np.asarray(total[:-1], np.int64)

    def _leaders(self, needs: RequiredValues, stint: WorkUnit) -> tuple[PivotContext, range]:
        """What the kernel must know of a stint, and the needs or operands that take their turn to lead it."""
        allocator, (_, kind, pivot_size, operands, partition) = self._backend.allocator, stint
        if operands == REQUIRED_VALUE:
            lists = [needs.share_of(pivot_size, kind, partition)]
            turns = range(len(lists[0].n))
        else:
            lists = [needs.of(beside, kind) for beside in non_pivot_required_sizes(stint)]
            shelf = segment_of(self._dictionary, pivot_size, kind)
            turns = range(shelf.first_operand + partition.number, shelf.end_operand, partition.total)
        starts = allocator.copy(np.cumsum([0, *(len(each.n) for each in lists)]))
        postings = make_vector(allocator, self._unions.multisets[stint.pivot_cards])
        return PivotContext(stint, concatenate_postings(allocator, lists), starts, postings), turns

    def _scratch_space(self, leaders: PivotContext) -> tuple[NodeScratch, CentroidScratch]:
        allocator, dictionary, stint = self._backend.allocator, self._dictionary, leaders.stint
        rest, largest = stint.size - stint.pivot_cards, min(max_operand_size(stint), dictionary.depth)
        # A last operand is never spread, and none before it is larger. Nor is the last of some twins spread.
        spreads = [max_expansion_length(dictionary, rest - last, last) for last in range(1, largest + 1)]
        longest = max(
            max_expansion_length(dictionary, stint.pivot_cards - stint.pivot_size, largest), *spreads
        )
        choices = 2 * segment_of(dictionary, largest, PRODUCT).end_operand + 2
        if stint.pivot_operands != REQUIRED_VALUE:  # the needs are in the spread, and on the stack
            longest *= int(np.diff(leaders.needs.starts).max(initial=1))
            choices += 2 * len(leaders.needs.n)
        vector = make_vector(allocator, self._unions.multisets[rest])
        walk = CentroidScratch(allocator.ints(stint.size * choices), allocator.ints(choices), vector)
        return make_node_scratch(allocator, stint.size, longest), walk

    def _can_spend(self, size: int, target: int) -> Array:
        """1 for each leftover that can be spent, and 0 for the others."""
        if not self._rules.use_all or (target == 0 and "*" in self._rules.operators):
            return self._zeros(size) + 1
        with self._growing:
            while len(self._spendable) <= size:
                self._spendable.append(self._next_spendable(len(self._spendable)))
        return self._spendable[size]

    def _next_spendable(self, size: int) -> Array:
        """As in `spending`: a piece worth 0 absorbs other cards, or else every piece is worth 1 (or 0).

        Large leftovers nearly always have a small piece worth 0, so their own cores are seldom counted.
        """
        operators, spendable = self._rules.operators, self._zeros(size)
        if "+" in operators and "*" in operators:
            self._has_zero = self._product(size - 1, self._has_zero, 1, self._zeros(1) + 1)
            if not self._has_zero.all():
                self._has_zero += self._all_cores(size, 0)
            spendable = self._has_zero = np.sign(self._has_zero)
        for smaller, pieces in self._neutral.items():
            if not spendable.all():
                spendable = spendable + self._product(
                    smaller, pieces, size - smaller, self._spendable[size - smaller]
                )
        if not spendable.all():
            self._neutral[size] = np.sign(self._all_cores(size, int("*" in operators)))
            spendable = spendable + self._neutral[size]
        return np.asarray(np.sign(spendable))

    def _all_cores(self, size: int, value: int) -> Array:
        needs = RequiredValues(self._backend, self._dictionary, self._unions, value)
        return self._cores(needs, work_units_of(size))[size]

    def _product(self, size: int, vector: Array, other_size: int, other: Array) -> Array:
        total = make_vector(self._backend.allocator, self._unions.multisets[size + other_size])
        sides = self._weighted(size, vector), self._weighted(other_size, other)
        smaller, larger = sorted(sides, key=lambda side: side.size)
        self._backend.run(add_product, self._unions, larger, smaller, total)
        return np.asarray(total.weights[:-1], np.int64)

    def _weighted(self, size: int, vector: Array) -> SparseVector:
        multisets = np.flatnonzero(vector)
        return SparseVector(
            size,
            self._backend.allocator.copy(multisets),
            self._backend.allocator.copy(vector[multisets]),
            0,
            len(multisets),
        )

    def _zeros(self, size: int) -> Array:
        return np.zeros(self._unions.multisets[size], np.int64)
