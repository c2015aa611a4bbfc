"""Solves hands under any rules, and finds their nearest numbers and first misses. It does not count."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

import numpy as np

from pipeline.answers import choice
from pipeline.answers.policy import Policy
from pipeline.answers.request import HandArray, Request
from pipeline.answers.solvers.solutions import Solutions, Texts
from pipeline.answers.solvers.stores import Asked, Errand, stock_of
from pipeline.engine.general.reading_back import Tokens, expressions
from pipeline.engine.general.store import NONE, Store
from pipeline.engine.search.listing import NEEDS_FRACTIONS, UNSOLVABLE, WHOLE
from pipeline.engine.tables.multisets import Array
from pipeline.engine.text.postfix import expression_of
from pipeline.game.cards import Value
from pipeline.game.deck import Deck
from pipeline.game.expression import Expression
from pipeline.game.rules import Rules


@dataclass(frozen=True)
class GeneralSolver:
    """A `Solver` that threads may share. A solution has as few house operations as any can.

    Attributes:
        results: Numbers in each hand that earlier steps have made, and that therefore cannot be joined.
        stocks: For some rules, the tables of the deck that all the hands come from.
    """

    policy: Policy = Policy()
    results: tuple[Value, ...] = ()
    stocks: Mapping[Rules, Store | None] = field(default_factory=dict)

    @classmethod
    def for_deck(cls, policy: Policy, deck: Deck, size: int, rules: Rules) -> "GeneralSolver":
        """For the verdicts of hands of up to a size, with no negative number among the cards or targets."""
        return cls(
            policy, stocks={each: stock_of(deck, size - 1, each) for each in _passes(rules, signed=False)}
        )

    def answer(self, request: Request, most: int, counting: bool = False) -> Solutions:
        """Listed solutions differ in more than order and brackets. Under a house rule, only one is listed."""
        if most == 0 and choice.needs_no_ways(request):
            return Solutions.without_any(np.concatenate(list(map(self._verdicts, request.unpaired()))))
        listing = most > 1 and not (request.rules.house_operations or request.rules.signs)
        verdicts, rows = [], []
        for hand, store, value in self._values(request, Asked.EVERY_WAY if listing else Asked.BEST_WAY):
            verdicts.append(
                UNSOLVABLE if value == NONE else WHOLE if store.ways.whole[value] else NEEDS_FRACTIONS
            )
            found = list(dict.fromkeys(expressions(store, value, hand))) if most and value != NONE else []
            rows.append(_in_order(found, hand)[:most] if listing else found)
        if listing:  # the solution that is shown alone must come first
            firsts = self._values(request, Asked.BEST_WAY)
            for row, (hand, store, value) in zip(rows, firsts, strict=True):
                shown = list(expressions(store, value, hand)) if row else []
                row[:] = list(dict.fromkeys([*shown, *row]))[:most]
        return Solutions.of(verdicts, rows)

    def write(self, solutions: Solutions, hands: HandArray) -> Texts:
        return solutions.written(hands)

    def nearest(self, request: Request) -> list[int | None]:
        """For each row, the whole number that is nearest to the target among those that can be made."""
        rows = self._values(request, Asked.NEAREST)
        return [None if value == NONE else int(store.n[value]) for _, store, value in rows]

    def first_misses(self, hands: HandArray, rules: Rules) -> list[int]:
        if not rules.house_operations and (rules.signs or hands.min() >= 0):  # a sign can undo a card's
            hands, rules = np.sort(abs(hands)), _without_negatives(rules)
        request = Request(hands, [1], rules)
        errand = Errand(
            Asked.FIRST_MISS, request, choice.first_miss_memory(self.policy, request), self.policy
        )
        return [int(miss) for _, _, misses in errand.run() for miss in misses]

    def _verdicts(self, request: Request) -> Array:
        memory, verdicts = choice.verdicts_memory(self.policy, request), np.zeros(request.rows, np.int64)
        for rules in _passes(request.rules, request.signed):
            stock = self.stocks.get(rules) if memory.compiled else None
            errand = Errand(Asked.VERDICT, replace(request, rules=rules), memory, self.policy, stock=stock)
            verdicts = np.concatenate([some for _, _, some in errand.run(verdicts)])
        return verdicts

    def _values(self, request: Request, asked: Asked) -> Iterator[tuple[list[Value], Store, int]]:
        """For each row, its hand and the place of its value in a store."""
        memory = choice.general_memory(self.policy, request)
        for some in request.unpaired():
            hands = some.hands.tolist()
            for places, store, values in Errand(asked, some, memory, self.policy, self.results).run():
                for row, value in enumerate(values):
                    yield hands[places[row // some.width]], store, value


def _passes(rules: Rules, signed: bool) -> list[Rules]:
    """The rules for each pass over the targets. One without fractions is quick, and tells who needs them."""
    rules = rules if signed else _without_negatives(rules)
    return [replace(rules, fractions=False)] + [rules] * (rules.fractions and "/" in rules.operators)


def _without_negatives(rules: Rules) -> Rules:
    """If no card or target is negative, any answer can be rearranged so that no step is."""
    return replace(rules, signs=False, negatives=False)


def _in_order(solutions: list[Tokens], hand: Sequence[Value]) -> list[Tokens]:
    """Those in whole numbers first, and then those with fewer cards."""
    cards = [Expression(Fraction(card)) for card in hand]
    return sorted(solutions, key=lambda tokens: (not expression_of(tokens, cards).is_whole(), len(tokens)))
