"""Solves hands one at a time, each with tables of its own. It takes any puzzle that has cores."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from pipeline.engine.search.listing import NEEDS_FRACTIONS
from pipeline.engine.tables.parts import TOO_HIGH
from pipeline.engine.tables.value_tables import Reach
from pipeline.game.cards import Hand
from pipeline.game.rules import Rules
from pipeline.solver.choice import first_depth, hand_backend, text_backend
from pipeline.solver.deck_tables import DeckTables
from pipeline.solver.options import SolverOptions
from pipeline.solver.request import HandArray, Request
from pipeline.solver.solutions import Solutions, SolutionTexts

KEPT_HANDS = 16
KEPT_BYTES = 20_000_000
"""The tables of the latest few hands are kept for the next question about them, unless they are larger."""


@dataclass(frozen=True)
class StandaloneSolver:
    """A `Solver`."""

    options: SolverOptions = SolverOptions()

    def solve(self, request: Request, most: int, with_counts: bool = False) -> Solutions:
        with_counts = with_counts and request.counts is None
        alone = (request.for_hands([place]) for place in range(len(request.hands)))
        return Solutions.concatenate([self._answer_one(each, most, with_counts) for each in alone])

    def _answer_one(self, request: Request, most: int, with_counts: bool) -> Solutions:
        """It starts with the tables that will probably do, and builds deeper or wider ones if they do not."""
        hand, rules = request.puzzle(0).hand, request.rules
        kept = _kept_for(hand, rules)
        tables, past_doubles, max_bytes = kept.tables, False, self.options.max_hand_bytes
        depth = max(first_depth(hand, most, with_counts), tables.reach.depth if tables else 1)
        while True:
            backend = hand_backend(self.options, request, depth, with_counts, past_doubles)
            if tables is None or (tables.backend, tables.reach.depth, tables.max_bytes) != (
                backend,
                depth,
                max_bytes,
            ):
                tables, copies = None, Counter(hand)  # the old ones are freed before the next are built
                tables = DeckTables.build(
                    backend,
                    list(copies),
                    list(copies.values()),
                    rules,
                    Reach(depth, depth),
                    max_bytes=max_bytes,
                )
                if tables.n_bytes <= KEPT_BYTES:
                    kept.tables = tables
            found, [trouble] = tables.by_hand(request, most, with_counts)
            if not trouble:
                break
            if trouble == TOO_HIGH:
                past_doubles = True
            else:
                depth += 1
        if rules.use_all and any(card.denominator > 1 for card in hand):  # even one that is only spent
            found.verdicts[found.solvable] = NEEDS_FRACTIONS
        return found

    def format_solutions(self, solutions: Solutions, hands: HandArray) -> SolutionTexts:
        return solutions.written(text_backend(self.options, len(solutions.tokens)), hands)


@dataclass
class _Kept:
    """There is no lock, so no thread ever waits for another. At worst, two of them build the same tables."""

    tables: DeckTables | None = None


@lru_cache(KEPT_HANDS)
def _kept_for(hand: Hand, rules: Rules) -> _Kept:
    return _Kept()
