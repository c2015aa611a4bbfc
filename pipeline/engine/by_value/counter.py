"""Drives the count by value: the cores of each size, the leftovers that can be spent, and their product.

A hand's count is the sum, over its subsets, of a subset's cores if its leftover can be spent. For all hands
at once, that is one more product of vectors for each size of subset. Everything here is a sum, so work units
can be counted separately, in any order, and added up.
"""

import threading
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial

import numpy as np

from pipeline.engine.by_value.centroid_search import CentroidScratch
from pipeline.engine.by_value.centroid_values import CentroidValues
from pipeline.engine.by_value.expansions import NodeScratch, make_node_scratch, max_expansion_length
from pipeline.engine.by_value.inverted_index import InvertedIndex, segment_of
from pipeline.engine.by_value.pivots import PivotContext, compute_remainders
from pipeline.engine.by_value.postings import concatenate_postings
from pipeline.engine.by_value.products import flush_pairs, make_pair_batch
from pipeline.engine.by_value.unions import SparseVector, UnionTable, add_product, join_id, make_vector
from pipeline.engine.by_value.work_units import WorkUnit, pivot_is_operand, work_units_of
from pipeline.engine.runtime.backend import Backend
from pipeline.engine.runtime.kernel import Numbers
from pipeline.engine.tables.multisets import Array
from pipeline.engine.tables.values import PRODUCT
from pipeline.game.rules import Rules


class ValueCounter:
    """Counts solutions for one deck. Each vector has an item per multiset of a size, indexed by id."""

    def __init__(
        self, backend: Backend, cards: Sequence[int], rules: Rules, index: InvertedIndex, unions: UnionTable
    ) -> None:
        self._backend, self._cards, self._rules = backend, cards, rules
        self._index, self._unions = index, unions
        self._centroid_values = lru_cache(1)(partial(CentroidValues, backend, index, unions))
        self._spendable = [np.ones(1, np.int64)]  # by size, extended on demand
        self._spendable_lock = threading.Lock()
        self._has_zero = np.zeros(1, np.int64)  # for the largest of those sizes: 1 if some subset makes 0
        # By size, a flag for each multiset that makes the neutral value, which is 1 with `*` and 0 without.
        self._neutral: dict[int, Array] = {}

    def counts(
        self, targets: tuple[int, ...], units: Iterable[WorkUnit], sizes: Iterable[int]
    ) -> dict[int, Array]:
        """Count the solutions whose cores are in these units. Return, for each size, a vector per target."""
        cores = self._cores(self._centroid_values(targets), units)
        counts = {size: np.zeros((len(targets), self._unions.n_multisets[size]), np.int64) for size in sizes}
        for size, totals in counts.items():
            for core_size, vectors in cores.items():
                if core_size <= size:
                    self._add_with_leftovers(targets, core_size, vectors, size - core_size, totals)
        return counts

    def _add_with_leftovers(
        self, targets: tuple[int, ...], core_size: int, cores: Array, leftover: int, totals: Array
    ) -> None:
        for target, vector, total in zip(targets, cores, totals, strict=True):
            if not leftover:
                total += vector
            elif vector.any():
                total += self._product(core_size, vector, leftover, self._can_spend(leftover, target))

    def _cores(self, values: CentroidValues, units: Iterable[WorkUnit]) -> dict[int, Array]:
        """Return, by size, a vector per target with the cores that are in these units."""
        allocator, n_targets, totals = self._backend.allocator, len(values.targets), {}
        for unit in units:
            if unit.size not in totals:
                totals[unit.size] = allocator.numbers(n_targets * (self._unions.n_multisets[unit.size] + 1))
            self._add_cores(values, unit, totals[unit.size])
        # The last item of each vector is for the discard id.
        return {
            size: np.asarray(each, np.int64).reshape(n_targets, -1)[:, :-1] for size, each in totals.items()
        }

    def _add_cores(self, values: CentroidValues, unit: WorkUnit, total: Numbers) -> None:
        backend, unions, n_targets = self._backend, self._unions, len(values.targets)
        if unit.size == 1:
            for target_index, card in np.argwhere(np.equal.outer(values.targets, self._cards)):
                total[join_id(unions, 1, target_index, card)] += unit.partition.number == 0
            return
        context, candidates = self._pivots(values, unit)
        if not candidates:
            return
        scratch, search = self._scratch_space(context, n_targets)
        pairs = make_pair_batch(backend, unit, context.postings, search.remainder, len(candidates))
        while candidates:
            args = self._index, unions, scratch, search, context, backend.allocator.copy(candidates), pairs
            done = backend.run(compute_remainders, *args)
            flush_pairs(backend, unions, pairs, total)
            candidates = candidates[done:]

    def _pivots(self, values: CentroidValues, unit: WorkUnit) -> tuple[PivotContext, range]:
        """Return the kernel's context for a unit, and the centroid values or operands to try as its pivot."""
        allocator, (_, kind, pivot_size, *_, partition) = self._backend.allocator, unit
        n_targets = 1 if pivot_is_operand(unit) else len(values.targets)
        if pivot_is_operand(unit):
            lists = [values.get(path_cards, kind) for path_cards in range(unit.max_path_cards + 1)]
            segment = segment_of(self._index, pivot_size, kind)
            candidates = range(segment.first_value + partition.number, segment.end_value, partition.total)
        else:
            lists = [values.partition_of(pivot_size, kind, partition)]
            candidates = range(len(lists[0].n))
        starts = allocator.copy(np.cumsum([0, *(len(each.n) for each in lists)]))
        postings = make_vector(allocator, self._unions.n_multisets[unit.pivot_cards], n_targets)
        return PivotContext(unit, concatenate_postings(allocator, lists), starts, postings), candidates

    def _scratch_space(self, context: PivotContext, n_targets: int) -> tuple[NodeScratch, CentroidScratch]:
        allocator, index, unit = self._backend.allocator, self._index, context.unit
        remainder_cards, max_size = unit.size - unit.pivot_cards, unit.max_operand_size
        # The last operand is never expanded, and no operand before it is larger. Nor is the last of a pivot's
        # equal operands expanded.
        last_sizes = range(1, max_size + 1)
        lengths = [max_expansion_length(index, remainder_cards - last, last) for last in last_sizes]
        max_length = max(max_expansion_length(index, unit.pivot_cards - unit.pivot_size, max_size), *lengths)
        choices = 2 * segment_of(index, max_size, PRODUCT).end_value + 2
        if pivot_is_operand(unit):  # centroid values are in the expansion, and on the stack
            max_length *= int(np.diff(context.centroid_values.starts).max(initial=1))
            choices += 2 * len(context.centroid_values.n)
        n_targets = n_targets if pivot_is_operand(unit) else 1
        vector = make_vector(allocator, self._unions.n_multisets[remainder_cards], n_targets)
        search = CentroidScratch(allocator.ints(unit.size * choices), allocator.ints(choices), vector)
        return make_node_scratch(allocator, unit.size, max_length), search

    def _can_spend(self, size: int, target: int) -> Array:
        """Return a vector with 1 for each leftover that can be spent, and 0 for the others."""
        if not self._rules.use_all or (target == 0 and "*" in self._rules.operators):
            return self._zeros(size) + 1
        with self._spendable_lock:
            while len(self._spendable) <= size:
                self._spendable.append(self._next_spendable(len(self._spendable)))
        return self._spendable[size]

    def _next_spendable(self, size: int) -> Array:
        """Compute `_can_spend` for the next size, by the rules in `search.leftovers`.

        Counting the cores of a large size is slow, so the cheap cases come first, and nearly always suffice.
        """
        operators, spendable = self._rules.operators, self._zeros(size)
        # A piece that makes 0 absorbs any other cards, as in +(5-5)*9.
        if "+" in operators and "*" in operators:
            with_any_card = self._product(size - 1, self._has_zero, 1, self._zeros(1) + 1)
            makes_zero = 0 if with_any_card.all() else self._all_cores(size, 0)
            spendable = self._has_zero = np.sign(with_any_card + makes_zero)
        # Otherwise every piece must be neutral. So the leftover is such a piece and a smaller leftover,
        for piece_size, pieces in self._neutral.items():
            if not spendable.all():
                rest = size - piece_size
                spendable = spendable + self._product(piece_size, pieces, rest, self._spendable[rest])
        # or it is a single piece.
        if not spendable.all():
            neutral_value = 1 if "*" in operators else 0
            self._neutral[size] = np.sign(self._all_cores(size, neutral_value))
            spendable = spendable + self._neutral[size]
        return np.asarray(np.sign(spendable))

    def _all_cores(self, size: int, value: int) -> Array:
        values = CentroidValues(self._backend, self._index, self._unions, (value,))
        return np.asarray(self._cores(values, work_units_of(size, 1, self._index.depth))[size][0])

    def _product(self, size: int, vector: Array, other_size: int, other: Array) -> Array:
        total = make_vector(self._backend.allocator, self._unions.n_multisets[size + other_size])
        sides = self._to_sparse(size, vector), self._to_sparse(other_size, other)
        smaller, larger = sorted(sides, key=lambda side: side.size)
        self._backend.run(add_product, self._unions, larger, smaller, total)
        return np.asarray(total.weights[:-1], np.int64)

    def _to_sparse(self, size: int, vector: Array) -> SparseVector:
        multisets = np.flatnonzero(vector)
        copy = self._backend.allocator.copy
        return SparseVector(size, copy(multisets), copy(vector[multisets]), 0, len(multisets))

    def _zeros(self, size: int) -> Array:
        return np.zeros(self._unions.n_multisets[size], np.int64)
