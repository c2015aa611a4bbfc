"""For a job with many targets: one forward pass over each hand solves all its targets together.

It uses the same tables as `PerHand`, and falls back to that method's search for the requests where one pass
would be slower or would not suffice.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from pipeline.engine.output import NOT_COUNTED
from pipeline.engine.search.all_targets import (
    CachedSearch,
    FirstSolutions,
    decides_every_row,
    make_target_scratch,
    solve_all_targets,
)
from pipeline.engine.search.core_cache import TOKEN_VALUES, FirstCoreCache
from pipeline.engine.search.encoder import make_encoder_scratch
from pipeline.engine.search.leftovers import SearchContext
from pipeline.engine.tables.multisets import Array
from pipeline.engine.tables.value_tables import COLUMNS, TableDepth
from pipeline.game.rules import Rules
from pipeline.solver import costs
from pipeline.solver.backend_choice import KernelLoader
from pipeline.solver.costs import SecondsArray
from pipeline.solver.deck_tables import SEARCH_KERNEL, TABLE_BUILDER_KERNEL, minimal_tables
from pipeline.solver.methods.base import BuildContext
from pipeline.solver.methods.per_hand import SOLUTION_SECONDS, PerHand, PerHandSolver
from pipeline.solver.options import SolverOptions
from pipeline.solver.request import Request
from pipeline.solver.solutions import Solutions, Solver

# The pass and the search grow alike with the hand, so the break-even point is the same for all sizes.
MIN_TARGETS = 8
MIN_TARGETS_FOR_PARTIAL_PASS = 32

# A pass takes PASS_SECONDS times the hand's cores to the power PASS_EXPONENT, since many cores share a value.
PASS_SECONDS = 65e-9
PASS_EXPONENT = 0.72

CACHED_SOLUTION_SECONDS = 0.25e-6
"""To write a first solution. Most have a core that an earlier hand has cached."""

INTERPRETED_SLOWDOWN = 60
"""It is low because most of the time for a row is spent outside the kernel."""


class AllTargets(PerHand):
    name = "all_targets"

    def can_solve(self) -> bool:
        return self.spec.has_cores and len(self.spec.targets) > 1

    def is_worthwhile(self) -> bool:
        return any(self._sizes_with_pass())

    def kernels(self) -> list[KernelLoader]:
        kernels = [TABLE_BUILDER_KERNEL, ALL_TARGETS_KERNEL]
        if self.spec.columns.listed > 1 or not all(self._sizes_with_pass()):
            kernels.append(SEARCH_KERNEL)
        return kernels

    def build(self, context: BuildContext) -> Solver:
        return AllTargetsSolver(self._build_tables(context), context.options)

    def hand_seconds(self, hands: Array) -> SecondsArray:
        size = hands.shape[1]
        if not self._uses_complete_pass(size, self.table_depth):
            return super().hand_seconds(hands)
        solution_seconds = CACHED_SOLUTION_SECONDS if self.spec.columns.listed == 1 else SOLUTION_SECONDS
        return self._hand_seconds(hands, self._search_seconds(size, self.table_depth, size), solution_seconds)

    def target_seconds(self, size: int) -> SecondsArray:
        if self._uses_complete_pass(size, self.table_depth):
            return np.zeros(len(self.spec.targets))
        return super().target_seconds(size)

    def interpreted_seconds(self) -> float:
        if SEARCH_KERNEL in self.kernels():
            return super().interpreted_seconds()
        return INTERPRETED_SLOWDOWN * self.total_seconds()

    def _search_seconds(self, size: int, depth: TableDepth, core_size: int) -> float:
        if self._uses_complete_pass(size, depth):
            return float(PASS_SECONDS * costs.typical_cores(size, self.spec.rules) ** PASS_EXPONENT)
        return super()._search_seconds(size, depth, core_size)

    def _sizes_with_pass(self) -> list[bool]:
        spec, needs_counts = self.spec, self.must_count or self.spec.columns.listed > 1
        targets, depth = len(spec.targets), self.table_depth
        return [_uses_pass(self.options, size, targets, depth, needs_counts) for size in spec.sizes]

    def _uses_complete_pass(self, size: int, depth: TableDepth) -> bool:
        return _uses_pass(self.options, size, len(self.spec.targets), depth, needs_counts=True)


def _uses_pass(
    options: SolverOptions, size: int, targets: int, depth: TableDepth, needs_counts: bool
) -> bool:
    """Return whether one pass over a hand is possible, and faster than a search for each target.

    The pass is *complete* if every proper subset of the hand has operand lists. Otherwise it cannot count,
    and the kernel searches for the targets that the pass misses.
    """
    is_complete = size <= depth.list_depth + 1
    if needs_counts and not is_complete:
        return False
    if options.method == AllTargets.name:
        return targets > 1
    return targets >= (MIN_TARGETS if is_complete else MIN_TARGETS_FOR_PARTIAL_PASS)


@dataclass(frozen=True)
class AllTargetsSolver(PerHandSolver):
    def solve(self, request: Request, max_solutions: int, with_counts: bool = False) -> Solutions:
        """The pass lists only one solution per row. To list more, its counts speed up the search."""
        if max_solutions > 1 and not request.has_all_counts and self._uses_pass(request, needs_counts=True):
            request = replace(request, counts=super().solve(request, 0, with_counts=True).counts)
        return super().solve(request, max_solutions, with_counts)

    def _uses_pass(self, request: Request, needs_counts: bool) -> bool:
        return _uses_pass(self.options, request.size, request.rows_per_hand, self.tables.depth, needs_counts)

    def _run_kernel(self, request: Request, max_solutions: int, with_counts: bool) -> tuple[Solutions, Array]:
        if max_solutions > 1 or not self._uses_pass(request, with_counts):
            return super()._run_kernel(request, max_solutions, with_counts)
        return self.run_pass(request, max_solutions, with_counts)

    def run_pass(self, request: Request, max_solutions: int, with_counts: bool) -> tuple[Solutions, Array]:
        """Like `DeckTables.search`, for an unpaired request and at most one solution per row."""
        tables, size, width, rows = self.tables, request.size, request.rows_per_hand, request.rows
        allocator = tables.backend.allocator
        token_map = allocator.bytes(TOKEN_VALUES << size)
        main, whole = (
            CachedSearch(SearchContext(each, allocator.ints(2 << size)), FirstCoreCache(cache, token_map))
            for each, cache in zip((tables.main, tables.whole), self._first_core_caches, strict=True)
        )
        targets = list(map(int, request.targets))
        by_target = make_target_scratch(allocator, size, targets, self._max_operands, max_solutions == 1)
        solutions = width * max_solutions
        firsts = FirstSolutions(allocator.bytes(solutions), allocator.bytes(solutions * (2 * size - 1)))
        scratch = tables.make_workspace(size), make_encoder_scratch(allocator, size), by_target, firsts
        grid = tables.make_grid(request, decides_every_row(tables.main, size))
        counts = allocator.ints(rows if with_counts else 0)
        buffers = tables.make_buffers(request, max_solutions, (rows + 1) * max_solutions)
        tables.backend.run(solve_all_targets, main, whole, tables.cards, *scratch, grid, counts, buffers)
        if not with_counts:
            counts = np.full(rows, NOT_COUNTED) if request.counts is None else request.counts
        return Solutions.from_buffers(buffers, counts, rows), np.asarray(grid.statuses)

    @cached_property
    def _first_core_caches(self) -> tuple[Any, Any]:
        """One for each set of tables. Threads may share them, as any two would write the same integer."""
        tables, allocator = self.tables, self.tables.backend.allocator
        main = allocator.ints(len(tables.main.n))
        return main, main if tables.whole is tables.main else allocator.ints(len(tables.whole.n))

    @cached_property
    def _max_operands(self) -> int:
        """The most operands that any one multiset has."""
        return int(np.diff(self.tables.main.offsets[::COLUMNS]).max(initial=1))


def _load_kernel() -> None:
    request = Request(np.array([[1]]), [1, 2], Rules())
    AllTargetsSolver(minimal_tables(depth=1)).run_pass(request, 1, with_counts=False)


ALL_TARGETS_KERNEL = KernelLoader(solve_all_targets, _load_kernel)
