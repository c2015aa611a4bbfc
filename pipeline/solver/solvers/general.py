"""Solves hands under any rules, and finds their nearest numbers and first misses. It does not count."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

import numpy as np

from pipeline.engine.general.store import NONE, Store
from pipeline.engine.runtime.backend import Backend
from pipeline.engine.tables.multisets import Array
from pipeline.engine.text.postfix import expression_of
from pipeline.game.cards import Value
from pipeline.game.deck import Deck
from pipeline.game.expression import Expression
from pipeline.game.rules import Rules
from pipeline.solver import choice
from pipeline.solver.options import SolverOptions
from pipeline.solver.request import HandArray, Request
from pipeline.solver.solutions import Solutions, SolutionTexts
from pipeline.solver.solvers.stores import Asked, Errand, stock_of


@dataclass(frozen=True)
class GeneralSolver:
    """A `Solver` that threads may share. A solution has as few house operations as any can.

    Attributes:
        results: Numbers in each hand that earlier steps have made, and that therefore cannot be joined.
        stocks: For some rules, the tables of the deck that all the hands come from.
        memory: That of the stocks.
    """

    options: SolverOptions = SolverOptions()
    results: tuple[Value, ...] = ()
    stocks: Mapping[Rules, Store | None] = field(default_factory=dict)
    backend: Backend | None = None

    @classmethod
    def for_deck(
        cls, options: SolverOptions, backend: Backend, deck: Deck, size: int, rules: Rules
    ) -> "GeneralSolver":
        """For the verdicts of hands of up to a size, with no negative number among the cards or targets."""
        stocks = {each: stock_of(backend, deck, size - 1, each) for each in _passes(rules, signed=False)}
        return cls(options, stocks=stocks, backend=backend)

    def solve(self, request: Request, most: int, with_counts: bool = False) -> Solutions:
        """Listed solutions differ in more than order and brackets.

        Only one is listed under a house rule, or for a hand that is too large for a top table.
        """
        if most == 0 and choice.needs_no_ways(request):
            return Solutions.from_verdicts(np.concatenate(list(map(self._verdicts, request.unpaired()))))
        best = self._solutions(request, Asked.BEST_WAY, listed=most > 0)
        rules = request.rules
        if most <= 1 or rules != rules.basic or choice.uses_backward_search(request.size, rules):
            return best
        every = self._solutions(request, Asked.EVERY_WAY, listed=True)
        rows = []
        for row in range(request.rows):
            others = _in_order(list(dict.fromkeys(every.tokens_of(row))), request.puzzle(row).hand)
            rows.append(list(dict.fromkeys([*best.tokens_of(row), *others]))[:most])
        return Solutions.from_tokens(best.verdicts.tolist(), rows)

    def format_solutions(self, solutions: Solutions, hands: HandArray) -> SolutionTexts:
        return solutions.written(choice.text_backend(self.options, len(solutions.tokens)), hands)

    def nearest(self, request: Request) -> list[int | None]:
        """For each row, the whole number that is nearest to the target among those that can be made."""
        found = (done for errand in self._errands(request, Asked.NEAREST) for done in errand.run())
        return [None if value == NONE else int(done.store.n[value]) for done in found for value in done.notes]

    def first_misses(self, hands: HandArray, rules: Rules) -> list[int]:
        if not rules.house_operations and (rules.signs or hands.min() >= 0):  # a sign can undo a card's
            hands, rules = np.sort(abs(hands)), _without_negatives(rules)
        request = Request(hands, [1], rules)
        errand = Errand(
            Asked.FIRST_MISS, request, choice.first_miss_backend(self.options, request), self.options
        )
        return [int(miss) for done in errand.run() for miss in done.notes]

    def _verdicts(self, request: Request) -> Array:
        backend = self.backend or choice.verdicts_backend(self.options, request)
        verdicts = np.zeros(request.rows, np.int64)
        for rules in _passes(request.rules, request.signed):
            stock = self.stocks.get(rules)
            errand = Errand(Asked.VERDICT, replace(request, rules=rules), backend, self.options, stock=stock)
            verdicts = np.concatenate([done.notes for done in errand.run(verdicts)])
        if not request.rules.negatives and request.targets[0] < 0:  # a sweep ticks off every result
            verdicts *= np.tile(np.array(request.targets) >= 0, len(request.hands))
        return verdicts

    def _solutions(self, request: Request, asked: Asked, listed: bool) -> Solutions:
        return Solutions.concatenate([errand.solutions(listed) for errand in self._errands(request, asked)])

    def _errands(self, request: Request, asked: Asked) -> Iterator[Errand]:
        backend = choice.general_backend(self.options, request)
        for some in request.unpaired():
            yield Errand(asked, some, backend, self.options, self.results)


def _passes(rules: Rules, signed: bool) -> list[Rules]:
    """The rules for each pass over the targets. One without fractions is quick, and tells who needs them."""
    rules = rules if signed else _without_negatives(rules)
    return [replace(rules, fractions=False)] + [rules] * (rules.fractions and "/" in rules.operators)


def _without_negatives(rules: Rules) -> Rules:
    """If no card or target is negative, any answer can be rearranged so that no step is."""
    return replace(rules, signs=False, negatives=False)


def _in_order(solutions: list[tuple[int, ...]], hand: Sequence[Value]) -> list[tuple[int, ...]]:
    """Those in whole numbers first, and then those with fewer cards."""
    cards = [Expression(Fraction(card)) for card in hand]
    return sorted(solutions, key=lambda tokens: (not expression_of(tokens, cards).is_whole(), len(tokens)))
