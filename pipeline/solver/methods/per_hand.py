"""The default method for a job with cores: one backward search for each hand and target.

All hands share the value tables of their deck, so the values of a small multiset are computed only once.
"""

from dataclasses import dataclass
from functools import cached_property, partial
from math import comb, prod

import numpy as np

from pipeline.engine.tables.enumeration import slots_for
from pipeline.engine.tables.multisets import Array
from pipeline.engine.tables.value_tables import TableDepth
from pipeline.engine.tables.values import MAX_TABLE_HEIGHT, too_high
from pipeline.solver import costs
from pipeline.solver.backend_choice import COMPILED_CALL_SECONDS, KernelLoader
from pipeline.solver.costs import SecondsArray
from pipeline.solver.deck_tables import SEARCH_KERNEL, TABLE_BUILDER_KERNEL, DeckTables
from pipeline.solver.methods.base import BuildContext, MemoryEstimate, Method
from pipeline.solver.options import SolverOptions
from pipeline.solver.request import HandArray, Request
from pipeline.solver.solutions import Solutions, SolutionTexts, Solver
from pipeline.solver.standalone import StandaloneSolver

MAX_DEPTH = 5
"""The counts in a deeper table could overflow their bit fields."""

# A search that does not count usually ends at a core of LARGE_CORE cards, after a share of the full work.
LARGE_CORE = 6
UNCOUNTED_SHARE = 0.1

KNOWN_COUNT_SHARE = 0.4  # of a small hand's search, if its count is known and only solutions are needed
WIDE_SLOWDOWN = 25
SOLUTION_SECONDS = 1.5e-6  # to write one solution
INTERPRETED_ENTRY_SECONDS = 40e-6  # to add one value to a table
BYTE_SECONDS = 10e-9  # to build one byte of table. It is a little high, so that smaller tables win a tie
SLOT_BYTES = 20
OPERAND_BYTES = 20


class PerHand(Method):
    name = "per_hand"

    def can_solve(self) -> bool:
        return self.spec.has_cores

    def is_worthwhile(self) -> bool:
        return True

    def kernels(self) -> list[KernelLoader]:
        return [TABLE_BUILDER_KERNEL, SEARCH_KERNEL]

    def build(self, context: BuildContext) -> Solver:
        return PerHandSolver(self._build_tables(context), context.options)

    def _build_tables(self, context: BuildContext) -> DeckTables:
        deck, rules, depth = self.spec.deck, self.solved_rules, self.table_depth
        copies = deck.copies_up_to(depth.depth)
        build = partial(DeckTables.build, context.backend, deck.cards, copies, rules, depth, context.threads)
        tables: DeckTables = context.build_shared(tables=build)[0]
        return tables

    @cached_property
    def table_depth(self) -> TableDepth:
        """The best depth whose tables fit in memory. Deeper tables take longer, but shorten each search."""
        largest = self.spec.sizes[-1]
        depths = range(1, min(largest, MAX_DEPTH) + 1)
        candidates = [TableDepth(depth, listed) for depth in depths for listed in {max(depth - 1, 1), depth}]
        max_bytes = costs.MAX_TABLE_BYTES
        fitting = [each for each in candidates if each.depth == 1 or self._table_bytes(each) <= max_bytes]
        min_listed = min(largest // 2, MAX_DEPTH if self.must_count else 4 if self.counts_known else 3)

        def sort_key(depth: TableDepth) -> tuple[int, int, float, TableDepth]:
            """Prefer operand lists that suffice for most rows, then tables that fit doubles, then speed."""
            overflows = prod(card + 1 for card in self.spec.deck.highest(depth.depth)) > MAX_TABLE_HEIGHT
            missing_lists = max(min_listed - depth.list_depth, 0)
            return missing_lists, depth.depth if overflows else 0, self._seconds_at(depth), depth

        return min(fitting, key=sort_key)

    def _seconds_at(self, depth: TableDepth) -> float:
        """Estimate the time to build tables of some depth, and to search all hands with them."""
        core_size = max(LARGE_CORE, costs.smallest_core_size(self.spec.targets[-1]))
        searching = self.spec.sum_over_hands(lambda size: self._search_seconds(size, depth, core_size))
        share = 1 if self.must_count else UNCOUNTED_SHARE
        return BYTE_SECONDS * self._table_bytes(depth) + share * searching

    def _search_seconds(self, size: int, depth: TableDepth, core_size: int) -> float:
        """Estimate the time for all targets of a hand. Without counts, a search ends at `core_size` cards."""
        searched = size if self.must_count else min(size, core_size)
        return len(self.spec.targets) * costs.search_seconds(searched, depth.depth, self.spec.rules)

    def hand_seconds(self, hands: Array) -> SecondsArray:
        search = self._search_seconds(hands.shape[1], self.table_depth, costs.SMALL_CORE)
        if self.counts_known and hands.shape[1] <= costs.SMALL_CORE:
            search *= KNOWN_COUNT_SHARE
        return self._hand_seconds(hands, search, SOLUTION_SECONDS)

    def _hand_seconds(self, hands: Array, search_seconds: float, solution_seconds: float) -> SecondsArray:
        spec, size, targets = self.spec, hands.shape[1], len(self.spec.targets)
        distinct = costs.distinct_subset_share(hands)
        solutions = min(spec.columns.listed, costs.solutions_per_row(size, spec.rules) / 4)
        seconds = (search_seconds + costs.SUBSET_SECONDS * 2**size) * distinct
        seconds += targets * (costs.ROW_SECONDS + solutions * solution_seconds)

        # A hand that is too high for doubles is solved again by itself, on the wide backend.
        searched = size if self.must_count else min(size, costs.SMALL_CORE)
        row_seconds = costs.search_seconds(searched, size // 2, spec.rules) + costs.ROW_SECONDS
        fallback = COMPILED_CALL_SECONDS + WIDE_SLOWDOWN * targets * row_seconds * distinct
        is_too_high = too_high(hands + 1.0, self.table_depth.depth, spec.targets)
        return np.asarray(seconds + np.where(is_too_high, fallback, 0))

    def target_seconds(self, size: int) -> SecondsArray:
        spec, depth = self.spec, self.table_depth.depth
        sizes = [size if self.must_count else min(size, costs.smallest_core_size(t)) for t in spec.targets]
        return np.array([costs.search_seconds(searched, depth, spec.rules) for searched in sizes])

    def build_seconds(self) -> float:
        return BYTE_SECONDS * self._table_bytes(self.table_depth)

    def interpreted_build_seconds(self) -> float:
        entries = costs.table_entries(self.spec.deck, self.table_depth.depth, self.spec.rules)
        return INTERPRETED_ENTRY_SECONDS * entries

    def memory(self) -> MemoryEstimate:
        return MemoryEstimate(shared=2 * self._table_bytes(self.table_depth))

    def _table_bytes(self, depth: TableDepth) -> float:
        """This estimate can be as little as half of the true size."""
        deck, total = self.spec.deck, 0
        for size in range(1, depth.depth + 1):
            # A multiset with equal cards has about a third of the values of one without.
            multisets = (deck.count_hands(size) + 2 * comb(len(deck.cards), size)) / 3
            values = int(costs.typical_cores(size, self.spec.rules) * multisets)
            total += SLOT_BYTES * slots_for(size, values)
            if size <= depth.list_depth:
                total += OPERAND_BYTES * values
        return total


@dataclass(frozen=True)
class PerHandSolver:
    """A thread-safe `Solver` for hands of whole numbers from one deck."""

    tables: DeckTables
    options: SolverOptions = SolverOptions()

    def solve(self, request: Request, max_solutions: int, with_counts: bool = False) -> Solutions:
        with_counts = with_counts and not request.has_all_counts
        solutions, statuses = self._run_kernel(request, max_solutions, with_counts)
        failed = np.flatnonzero(statuses)  # the hands that need deeper tables or wider numbers
        if not len(failed):
            return solutions
        retried = StandaloneSolver(self.options).solve(request.for_hands(failed), max_solutions, with_counts)
        return solutions.with_hands(failed, retried)

    def _run_kernel(self, request: Request, max_solutions: int, with_counts: bool) -> tuple[Solutions, Array]:
        return self.tables.search(request, max_solutions, with_counts)

    def format_solutions(self, solutions: Solutions, hands: HandArray) -> SolutionTexts:
        return solutions.to_texts(self.tables.backend, hands)
