"""Solves hands one at a time, each with tables of its own. It takes any puzzle that has cores."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from math import comb

from pipeline.engine.output import NEEDS_FRACTIONS
from pipeline.engine.runtime.backend import Backend, numba_is_loaded
from pipeline.engine.tables.subsets import TOO_HIGH
from pipeline.engine.tables.value_tables import TableDepth
from pipeline.engine.tables.values import DOUBLE_BOUNDS
from pipeline.engine.tables.wide_values import WIDE_BOUNDS
from pipeline.game.cards import Hand
from pipeline.game.rules import Rules
from pipeline.limits import MAX_COUNTED_SIZE
from pipeline.solver import costs
from pipeline.solver.backend_choice import choose_backend
from pipeline.solver.deck_tables import SEARCH_KERNELS, DeckTables
from pipeline.solver.options import SolverOptions
from pipeline.solver.request import HandArray, Request
from pipeline.solver.solutions import Solutions, SolutionTexts, text_backend

FIRST_SOLUTION_DEPTH = costs.SMALL_CORE // 2
"""Tables of this depth find every small core, and a first solution nearly always has one."""

CACHED_HANDS = 16
MAX_CACHED_BYTES = 20_000_000
"""The tables of the most recent hands are kept for further requests, unless they are larger than this."""


@dataclass(frozen=True)
class StandaloneSolver:
    """The `Solver` for a single puzzle, and for any hand that the tables of its deck cannot solve."""

    options: SolverOptions = SolverOptions()

    def solve(self, request: Request, max_solutions: int, with_counts: bool = False) -> Solutions:
        with_counts = with_counts and not request.has_all_counts
        singles = (request.for_hands([index]) for index in range(len(request.hands)))
        return Solutions.concatenate([self._solve_hand(each, max_solutions, with_counts) for each in singles])

    def format_solutions(self, solutions: Solutions, hands: HandArray) -> SolutionTexts:
        return solutions.to_texts(text_backend(self.options, solutions), hands)

    def _solve_hand(self, request: Request, max_solutions: int, with_counts: bool) -> Solutions:
        """Start with tables that will probably do, and retry with deeper tables or wider numbers if not."""
        hand, rules, max_bytes = request.puzzle(0).hand, request.rules, self.options.max_hand_bytes
        cached = _cache_entry(hand, rules)
        tables, overflowed = cached.tables, False
        depth = max(_initial_depth(hand, max_solutions, with_counts), tables.main.depth if tables else 1)
        while True:
            backend = hand_backend(self.options, request, depth, with_counts, overflowed)
            built_with = tables and (tables.backend, tables.main.depth, tables.max_bytes)
            if tables is None or built_with != (backend, depth, max_bytes):
                tables = None  # free the old tables before building the next
                cards, copies = zip(*Counter(hand).items(), strict=True)
                table_depth = TableDepth(depth, depth)
                tables = DeckTables.build(backend, cards, copies, rules, table_depth, max_bytes=max_bytes)
                if tables.n_bytes <= MAX_CACHED_BYTES:
                    cached.tables = tables
            solutions, [status] = tables.search(request, max_solutions, with_counts)
            if not status:
                break
            if status == TOO_HIGH:
                overflowed = True
            else:
                depth += 1
        if rules.use_all and any(card.denominator > 1 for card in hand):  # even if that card is a leftover
            solutions.verdicts[solutions.solvable] = NEEDS_FRACTIONS
        return solutions


def _initial_depth(hand: Hand, max_solutions: int, with_counts: bool) -> int:
    """An exhaustive search needs tables for half of the hand. One for a first solution starts lower."""
    if with_counts or (max_solutions > 1 and len(hand) <= MAX_COUNTED_SIZE):
        return len(hand) // 2
    depth = FIRST_SOLUTION_DEPTH
    if numba_is_loaded() and DOUBLE_BOUNDS.allows(hand, depth + 1, ()):  # one more level is then cheap
        depth += 1
    return min(len(hand) // 2, depth)


def hand_backend(
    options: SolverOptions, request: Request, depth: int, with_counts: bool, overflowed: bool = False
) -> Backend:
    """Choose the backend for one hand. `overflowed` says that an earlier search found doubles too small."""
    hand, targets = request.puzzle(0).hand, request.targets
    fits_doubles = not overflowed and DOUBLE_BOUNDS.allows(hand, depth, targets if with_counts else ())
    needs_wide = not fits_doubles or options.backend is Backend.WIDE
    if needs_wide and not WIDE_BOUNDS.allows(hand, depth, targets):
        return Backend.INTERPRETED
    seconds = interpreted_hand_seconds(len(hand), depth, len(targets), request.rules)
    return choose_backend(options, SEARCH_KERNELS, seconds, needs_wide)


def interpreted_hand_seconds(size: int, depth: int, targets: int, rules: Rules) -> float:
    """Estimate the time for one hand. With shallow tables, it assumes that a small core is found at once."""
    entries = sum(comb(size, cards) * costs.typical_cores(cards, rules) for cards in range(1, depth + 1))
    core_size = min(size, 2 * depth + 1)
    searches = targets * (comb(size, core_size) if depth > FIRST_SOLUTION_DEPTH else 1)
    seconds = 2 * costs.PROBE_SECONDS * entries + searches * costs.search_seconds(core_size, depth, rules)
    return costs.INTERPRETED_SLOWDOWN * (2 * seconds + costs.SUBSET_SECONDS * 2.0**size)


@dataclass
class _CacheEntry:
    """There is no lock, so no thread ever waits for another. At worst, two of them build the same tables."""

    tables: DeckTables | None = None


@lru_cache(CACHED_HANDS)
def _cache_entry(hand: Hand, rules: Rules) -> _CacheEntry:
    return _CacheEntry()
