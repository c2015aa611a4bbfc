"""The value tables of a deck, and the backward search that counts and lists solutions with them.

A hand may need deeper tables, or larger numbers than the backend holds exactly. The search then returns a
nonzero status for that hand, and the caller solves it with other tables.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import comb, inf

import numpy as np

from pipeline.engine.output import NOT_COUNTED, TO_COUNT, SolutionBuffers
from pipeline.engine.runtime.allocators import Allocator, total_bytes
from pipeline.engine.runtime.backend import Backend
from pipeline.engine.search.encoder import make_encoder_scratch
from pipeline.engine.search.leftovers import SearchContext
from pipeline.engine.search.per_hand import PuzzleGrid, solve_per_hand
from pipeline.engine.tables.builder import build_tables, make_deck_cards
from pipeline.engine.tables.enumeration import fill_value_tables
from pipeline.engine.tables.multisets import Array
from pipeline.engine.tables.nodes import Workspace, make_workspace
from pipeline.engine.tables.subsets import TOO_HIGH, DeckCards
from pipeline.engine.tables.value_tables import COLUMNS, FIRST_FACTOR, FIRST_TERM, TableDepth, ValueTables
from pipeline.engine.tables.values import too_high
from pipeline.engine.tables.wide_values import WIDE_BOUNDS
from pipeline.engine.text import MAX_BASIC_TOKENS
from pipeline.game.cards import Value
from pipeline.game.rules import Rules
from pipeline.solver.backend_choice import KernelLoader
from pipeline.solver.request import HandArray, Request
from pipeline.solver.solutions import Solutions

WHOLE_NUMBER_DEPTH = 4
"""The whole-number tables are only used to find a first solution, whose core is nearly always small."""

SEARCH_KERNELS = (fill_value_tables, solve_per_hand)


@dataclass(frozen=True)
class DeckTables:
    """The tables are read-only once they are built, so threads may share them."""

    backend: Backend
    deck: HandArray  # the distinct cards, ascending
    rules: Rules
    cards: DeckCards
    main: ValueTables  # under the rules
    whole: ValueTables  # under the same rules without fractions. It is `main` if no step can be a fraction
    max_bytes: float = inf  # for the tables and the scratch space together

    @classmethod
    def build(
        cls,
        backend: Backend,
        deck: Sequence[Value],
        copies: Sequence[int],
        rules: Rules,
        depth: TableDepth,
        threads: int = 1,
        storage: Allocator | None = None,
        max_bytes: float = inf,
    ) -> "DeckTables":
        """Pass `storage` to build the tables in memory-mapped files."""
        cards = make_deck_cards(backend.allocator, deck, copies, depth.depth)

        def build(only_whole: bool, depth: TableDepth) -> ValueTables:
            return build_tables(
                backend, cards, rules.operators, only_whole, depth, threads, storage, max_bytes
            )

        fractions = rules.fractions and ("/" in rules.operators or any(card.denominator > 1 for card in deck))
        main = whole = build(not fractions, depth)
        if fractions:
            whole_depth = min(depth.depth, max(WHOLE_NUMBER_DEPTH, depth.list_depth))
            whole = build(True, TableDepth(whole_depth, depth.list_depth))
        return cls(backend, np.array(deck), rules, cards, main, whole, max_bytes)

    @property
    def n_bytes(self) -> int:
        whole_bytes = 0 if self.whole is self.main else total_bytes(self.whole)
        return total_bytes(self.cards) + total_bytes(self.main) + whole_bytes

    @property
    def depth(self) -> TableDepth:
        return TableDepth(self.main.depth, self.main.list_depth)

    def search(self, request: Request, max_solutions: int, with_counts: bool) -> tuple[Solutions, Array]:
        """Search backward from each target. Return the result of `Solver.solve`, and each hand's status."""
        allocator, size, width = self.backend.allocator, request.size, request.rows_per_hand
        main, whole = (SearchContext(tables, allocator.ints(2 << size)) for tables in (self.main, self.whole))
        workspace, encoder = self.make_workspace(size), make_encoder_scratch(allocator, size)
        counts = request.counts
        if counts is None:
            counts = np.full(request.rows, TO_COUNT if with_counts else NOT_COUNTED)
        results, statuses, solutions_per_row = [], [], 4
        while True:  # when the buffers are full, the remaining hands get larger ones
            capacity = int(np.minimum(np.where(counts < 0, solutions_per_row, counts), max_solutions).sum())
            grid = self.make_grid(request, with_counts)
            buffers, new_counts = self.make_buffers(request, max_solutions, capacity), allocator.copy(counts)
            inputs = main, whole, self.cards, workspace, encoder, grid
            done = self.backend.run(solve_per_hand, *inputs, new_counts, buffers)
            results.append(Solutions.from_buffers(buffers, new_counts, done * width))
            statuses.append(np.asarray(grid.statuses[:done], np.int64))
            if done == len(request.hands):
                return Solutions.concatenate(results), np.concatenate(statuses)
            counts, solutions_per_row = np.asarray(new_counts[done * width :]), 4 * solutions_per_row
            request = request.for_hands(range(done, len(request.hands)))

    def make_grid(self, request: Request, is_exhaustive: bool) -> PuzzleGrid:
        """Convert a request for the kernels, and mark the hands that are too high for the backend.

        A search that is not exhaustive often ends at a small core. On doubles, it therefore checks the bound
        on the target as it goes, and only the bound on the tables is checked here.
        """
        allocator, hands, targets = self.backend.allocator, request.hands, request.targets
        indexes = np.searchsorted(self.deck, hands)
        if request.rules != self.rules or (self.deck.take(indexes, mode="clip") != hands).any():
            raise ValueError("these tables are for another deck, or for other rules")
        statuses = np.zeros(len(hands), np.int64)
        if self.backend is Backend.WIDE:
            fits = np.array([WIDE_BOUNDS.allows(hand, self.main.depth, targets) for hand in hands.tolist()])
            statuses[~fits] = TOO_HIGH
        elif self.backend is Backend.NATIVE:
            heights = np.add(self.cards.n, self.cards.d)[indexes]
            highest = [max(targets)]  # if there are several targets, they are whole
            statuses[too_high(heights, self.main.depth, highest if is_exhaustive else ())] = TOO_HIGH
        return PuzzleGrid(
            size=hands.shape[1],
            hands=allocator.copy(indexes),
            n=allocator.copy([target.numerator for target in targets], np.float64),
            d=allocator.copy([target.denominator for target in targets], np.float64),
            use_all=self.rules.use_all,
            statuses=allocator.copy(statuses),
            paired=request.paired,
        )

    def make_buffers(self, request: Request, max_solutions: int, capacity: int) -> SolutionBuffers:
        """Allocate the output of a kernel, for `capacity` solutions in all."""
        allocator, rows = self.backend.allocator, request.rows
        solution_ends, token_ends = allocator.ints(rows + 1), allocator.ints(capacity + 1)
        tokens = allocator.bytes(2 * request.size * capacity + MAX_BASIC_TOKENS)
        return SolutionBuffers(max_solutions, allocator.ints(rows), solution_ends, token_ends, tokens)

    def make_workspace(self, size: int) -> Workspace:
        """Allocate scratch space for all the operands that a hand of this size can try."""
        first_tables = self.cards.first_table[1 : min(size // 2, self.main.list_depth) + 2]
        offsets = np.asarray(self.main.offsets[: COLUMNS * (first_tables[-1] + 1)]).reshape(-1, COLUMNS)
        # A node tries either a table's terms or its factors, so only the longer list counts.
        terms, factors = offsets[:-1, FIRST_TERM], offsets[:-1, FIRST_FACTOR]
        lengths = np.maximum(factors - terms, offsets[1:, FIRST_TERM] - factors)
        by_size = [lengths[first:end] for first, end in pairwise(first_tables)]
        bounds = [(int(each.max(initial=0)), int(each.sum())) for each in by_size]
        operands = [
            sum(
                min(comb(cards, k) * longest, total)
                for k, (longest, total) in enumerate(bounds[: cards // 2], 1)
            )
            for cards in range(size + 1)
        ]
        return make_workspace(self.backend.allocator, size, operands, self.n_bytes, self.max_bytes)


def minimal_tables(depth: int) -> DeckTables:
    """Return compiled tables for a deck of one card, with which kernels can be loaded."""
    return DeckTables.build(Backend.NATIVE, [1], [1], Rules(), TableDepth(depth, depth))


def _load_table_builder() -> None:
    Solutions.from_tokens([0], [[]]).to_texts(minimal_tables(depth=1).backend, np.array([[1]]))


def _load_search() -> None:
    """Rows whose count is 0 need no tables, so this does not wait for the kernel that builds them."""
    request = Request(np.array([[1]]), [1, 2], Rules(), counts=np.zeros(2, np.int64))
    minimal_tables(depth=0).search(request, 1, with_counts=False)


TABLE_BUILDER_KERNEL = KernelLoader(fill_value_tables, _load_table_builder)
SEARCH_KERNEL = KernelLoader(solve_per_hand, _load_search)
