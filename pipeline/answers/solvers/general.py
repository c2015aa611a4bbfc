"""Solves hands under any rules, and finds what they make nearest to a target. It does not count."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, floor

import numpy as np

from pipeline.answers.choice import general_memory
from pipeline.answers.policy import Policy
from pipeline.answers.request import HandArray, Request
from pipeline.answers.solvers.solutions import Solutions, Texts
from pipeline.engine.general.combining import Game, Puzzles, solve_hands
from pipeline.engine.general.reading_back import Tokens, expressions
from pipeline.engine.general.store import NONE, OVERFLOW, Store, make_store
from pipeline.engine.runtime.memory import Memory
from pipeline.engine.search.listing import NEEDS_FRACTIONS, UNSOLVABLE, WHOLE
from pipeline.engine.tables.values import height_of
from pipeline.engine.text.postfix import expression_of
from pipeline.game.cards import Value
from pipeline.game.expression import Expression
from pipeline.game.operations import JOIN, NAMES, OPERATIONS
from pipeline.game.rules import Rules
from pipeline.limits import MAX_VALUE

HANDS_TOGETHER = 500
"""This many hands at a time share their tables."""

INTERPRETED_ROOM = 2**12
"""Lists are slow to make, so an interpreted store starts with room for this many values at most."""

HIGHEST_INTEGER = 2**62


@dataclass(frozen=True)
class GeneralSolver:
    """A `Solver`. A solution has as few house operations as any can.

    Attributes:
        results: Numbers in each hand that earlier steps have made, and that therefore cannot be joined.
    """

    policy: Policy = Policy()
    results: tuple[Value, ...] = ()

    def answer(self, request: Request, most: int, counting: bool = False) -> Solutions:
        """Listed solutions differ in more than order and brackets. Under a house rule, only one is listed."""
        listing = most > 1 and not (request.rules.house_operations or request.rules.signs)
        verdicts, rows = [], []
        for hand, store, value in self._values(request, every_way=listing):
            verdicts.append(UNSOLVABLE if value == NONE else WHOLE if store.whole[value] else NEEDS_FRACTIONS)
            found = list(dict.fromkeys(expressions(store, value, hand))) if most and value != NONE else []
            rows.append(_in_order(found, hand)[:most] if listing else found)
        if listing:  # the solution that is shown alone must come first
            firsts = self._values(request)
            for row, (hand, store, value) in zip(rows, firsts, strict=True):
                shown = list(expressions(store, value, hand)) if row else []
                row[:] = list(dict.fromkeys([*shown, *row]))[:most]
        return Solutions.of(verdicts, rows)

    def write(self, solutions: Solutions, hands: HandArray) -> Texts:
        return solutions.written(hands)

    def nearest(self, request: Request) -> list[int | None]:
        """For each row, the whole number that is nearest to the target among those that can be made."""
        rows = self._values(request, nearest=True)
        return [None if value == NONE else int(store.n[value]) for _, store, value in rows]

    def _values(
        self, request: Request, every_way: bool = False, nearest: bool = False
    ) -> Iterator[tuple[list[Value], Store, int]]:
        """For each row, its hand and the place of its value in a store."""
        memory = general_memory(self.policy, request)
        for some in request.unpaired():
            for start in range(0, len(some.hands), HANDS_TOGETHER):
                together = some.for_hands(range(len(some.hands))[start : start + HANDS_TOGETHER])
                yield from self._together(memory, together, every_way, nearest)

    def _together(
        self, memory: Memory, request: Request, every_way: bool, nearest: bool
    ) -> Iterator[tuple[list[Value], Store, int]]:
        """Whenever the store is full, the work goes on in an empty one, which is larger if it has to be."""
        hands, targets, width = request.hands.tolist(), request.targets, request.width
        interpreted = replace(memory, compiled=False)
        if (
            max(height_of(number) for numbers in (*hands, targets) for number in numbers)
            >= HIGHEST_INTEGER // 2
        ):
            memory = interpreted
        game = _game(memory, request.rules, targets, every_way, nearest)
        puzzles, tables = self._puzzles(memory, hands, targets)
        room = (
            self.policy.general_room if memory.compiled else min(self.policy.general_room, INTERPRETED_ROOM)
        )
        found, first = memory.ints(request.rows), 0
        while first < len(hands):
            store = make_store(memory, room, tables)
            stopped, trouble = memory.runner(solve_hands)(game, puzzles, store, first, found)
            for row in range(first * width, stopped * width):
                yield hands[row // width], store, found[row]
            if trouble == OVERFLOW:
                yield from self._together(interpreted, request.for_hands([stopped]), every_way, nearest)
                stopped += 1
            room *= 4 if stopped == first else 1
            first = stopped

    def _puzzles(
        self, memory: Memory, hands: list[list[Value]], targets: Sequence[Value]
    ) -> tuple[Puzzles, int]:
        """What the kernel is given, and how many different multisets the hands have."""
        numbers: dict[tuple[int, Value, bool], int] = {}  # a multiset is a smaller one and one more card
        tables, joinable = [], []
        for hand in hands:
            own, results = [0], Counter(self.results)
            for card in hand:
                results[card] -= 1
                joinable.append(card in range(10) and results[card] < 0)
                own += [numbers.setdefault((part, card, joinable[-1]), len(numbers) + 1) for part in own]
            tables += own

        def halves(values: Sequence[Value]) -> list[list[int]]:
            pairs = np.array([value.as_integer_ratio() for value in values], object)
            return [memory.copy(pairs[:, half]) for half in range(2)]

        size, cards = len(hands[0]), [card for hand in hands for card in hand]
        sizes = memory.copy([part.bit_count() for part in range(1 << size)])
        given = [size, *halves(cards), memory.copy(joinable), memory.copy(tables), *halves(targets), sizes]
        return Puzzles._make(given), len(numbers) + 1


def _game(memory: Memory, rules: Rules, targets: Sequence[Value], every_way: bool, nearest: bool) -> Game:
    low, high = floor(targets[0]), ceil(targets[-1])
    allowed = [each for each in OPERATIONS.values() if each.is_allowed(rules) and each.name != JOIN]
    binary, unary = ([NAMES.index(each.name) for each in allowed if each.operands == k] for k in (2, 1))
    # An operation on the last result could bring a far one to a target.
    only_near = not (unary or nearest) and max(abs(low), abs(high)) <= MAX_VALUE
    return Game(
        binary=memory.copy(binary),
        unary=memory.copy(unary),
        joins=rules.joins,
        fractions=rules.fractions,
        negatives=rules.negatives,
        use_all=rules.use_all,
        every_way=every_way,
        nearest=nearest,
        only_whole=nearest or all(target.denominator == 1 for target in targets),
        only_near=only_near,
        low=low,
        high=high,
        room=HIGHEST_INTEGER if memory.compiled else 0,
        alarm=memory.alarm(),
    )


def _in_order(solutions: list[Tokens], hand: Sequence[Value]) -> list[Tokens]:
    """Those in whole numbers first, and then those with fewer cards."""
    cards = [Expression(Fraction(card)) for card in hand]
    return sorted(solutions, key=lambda tokens: (not expression_of(tokens, cards).is_whole(), len(tokens)))
