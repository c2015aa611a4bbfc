"""Solves hands under any rules, and finds their nearest numbers and first misses. It does not count."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction
from itertools import chain
from math import ceil, floor

import numpy as np

from pipeline.answers.choice import first_miss_depth, first_miss_memory, general_memory
from pipeline.answers.costs import first_miss_values
from pipeline.answers.policy import Policy
from pipeline.answers.request import HandArray, Request
from pipeline.answers.solvers.solutions import Solutions, Texts
from pipeline.engine.general.combining import solve_hands
from pipeline.engine.general.first_miss import WINDOWS_FULL, find_first_misses
from pipeline.engine.general.hands import Game, Puzzles
from pipeline.engine.general.reading_back import Tokens, expressions
from pipeline.engine.general.store import NONE, OVERFLOW, Store, bytes_per_value, make_store
from pipeline.engine.general.windows import make_windows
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


class Asked(Enum):
    BEST_WAY = auto()
    EVERY_WAY = auto()
    NEAREST = auto()
    FIRST_MISS = auto()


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
        if not rules.house_operations and (rules.signs or hands.min() >= 0):
            # Signs then change nothing above 0, and any answer can be rearranged to have no negative step.
            hands, rules = np.sort(abs(hands)), replace(rules, signs=False, negatives=False)
        return [int(miss) for _, _, miss in self._values(Request(hands, [1], rules), Asked.FIRST_MISS)]

    def _values(self, request: Request, asked: Asked) -> Iterator[tuple[list[Value], Store, int]]:
        """For each row: its hand, a store, and the place of its value there, or else its first miss."""
        memory = (first_miss_memory if asked is Asked.FIRST_MISS else general_memory)(self.policy, request)
        for some in request.unpaired():
            for start in range(0, len(some.hands), HANDS_TOGETHER):
                together = some.for_hands(range(len(some.hands))[start : start + HANDS_TOGETHER])
                yield from self._together(memory, together, asked)

    def _together(
        self, memory: Memory, request: Request, asked: Asked
    ) -> Iterator[tuple[list[Value], Store, int]]:
        """Whenever the store is full, the work goes on in an empty one, which is larger if it has to be."""
        hands, width, size = request.hands.tolist(), request.width, request.size
        with_ways = asked is not Asked.FIRST_MISS
        targets, interpreted = request.targets if with_ways else [], replace(memory, compiled=False)
        if max(map(height_of, chain(targets, *hands))) >= HIGHEST_INTEGER // 2:
            memory = interpreted
        game = _game(memory, request.rules, targets, asked)
        puzzles, tables = self._puzzles(memory, hands, targets)
        value_bytes = bytes_per_value(memory, with_ways)
        room = words = (
            self.policy.general_room if memory.compiled else min(self.policy.general_room, INTERPRETED_ROOM)
        )
        if memory.compiled and not with_ways:  # memory that is never written costs nothing
            room = _more_room(
                memory,
                0,
                value_bytes,
                at_least=room + first_miss_values(size, first_miss_depth(size, request.rules), request.rules),
            )
        found, first, trouble = memory.ints(request.rows), 0, 0
        while first < len(hands):
            if trouble != WINDOWS_FULL:
                store = make_store(memory, room, tables + 2**size, with_ways, asked is Asked.EVERY_WAY)
            if with_ways:
                stopped, trouble = memory.runner(solve_hands)(game, puzzles, store, first, found)
            else:
                windows = make_windows(memory, size, first_miss_depth(size, request.rules), words)
                stopped, trouble = memory.runner(find_first_misses)(
                    game, puzzles, store, first, found, windows
                )
            for row in range(first * width, stopped * width):
                yield hands[row // width], store, found[row]
            if trouble == OVERFLOW:
                yield from self._together(interpreted, request.for_hands([stopped]), asked)
                stopped += 1
            elif trouble == WINDOWS_FULL:
                words = _more_room(memory, words, memory.item_bytes / 2)
            elif stopped == first:
                room = _more_room(memory, room, value_bytes)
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
            pairs = np.array([value.as_integer_ratio() for value in values], object).reshape(-1, 2)
            return [memory.copy(pairs[:, half]) for half in range(2)]

        size, cards = len(hands[0]), [card for hand in hands for card in hand]
        sizes = memory.copy([part.bit_count() for part in range(1 << size)])
        given = [size, *halves(cards), memory.copy(joinable), memory.copy(tables), *halves(targets), sizes]
        return Puzzles._make([*given, memory.ints(1 << size)]), len(numbers) + 1


def _more_room(memory: Memory, room: int, item_bytes: float, at_least: float = 0) -> int:
    """Four times the room, or as much as the limit on memory allows. It raises if that is no more."""
    memory.check_room((room + 1) * item_bytes)
    return int(min(max(4 * room, at_least), memory.most_bytes / item_bytes))


def _game(memory: Memory, rules: Rules, targets: Sequence[Value], asked: Asked) -> Game:
    low, high, nearest = floor(min(targets, default=0)), ceil(max(targets, default=0)), asked is Asked.NEAREST
    allowed = [each for each in OPERATIONS.values() if each.is_allowed(rules) and each.name != JOIN]
    binary, unary = ([NAMES.index(each.name) for each in allowed if each.operands == k] for k in (2, 1))
    # An operation on the last result could bring a far one to a target.
    only_near = bool(targets) and not (unary or nearest) and max(abs(low), abs(high)) <= MAX_VALUE
    return Game(
        binary=memory.copy(binary),
        unary=memory.copy(unary),
        joins=rules.joins,
        fractions=rules.fractions,
        negatives=rules.negatives,
        use_all=rules.use_all,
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
