"""Calls the kernels of the general solver, and finds their stores the room that they need."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from math import ceil, floor
from typing import Any, NamedTuple

import numpy as np

from pipeline.engine.general.combining import solve_hands
from pipeline.engine.general.first_miss import find_first_misses
from pipeline.engine.general.hands import Game, Puzzles
from pipeline.engine.general.large_hands import solve_by_needs
from pipeline.engine.general.reading_back import make_desk, read_back
from pipeline.engine.general.store import (
    NONE,
    OVERFLOW,
    TOO_SHALLOW,
    WINDOWS_FULL,
    Store,
    StoreState,
    bytes_per_value,
    make_store,
)
from pipeline.engine.general.verdicts import decide_hands, make_board, stock_tables
from pipeline.engine.general.windows import make_windows
from pipeline.engine.runtime.allocators import Allocator, check_memory_limit
from pipeline.engine.runtime.backend import Backend
from pipeline.engine.runtime.cancellation import make_cancel_flag
from pipeline.engine.search.listing import NEEDS_FRACTIONS, NOT_COUNTED, UNSOLVABLE, WHOLE, Sheet
from pipeline.engine.tables.multisets import Hands, copy_numbers
from pipeline.engine.tables.values import MAX_HEIGHT, height_of
from pipeline.engine.text.postfix import MOST_TOKENS
from pipeline.engine.text.writing import make_script
from pipeline.game.arithmetic import LARGEST_POWER
from pipeline.game.cards import Value
from pipeline.game.deck import Deck
from pipeline.game.operations import JOIN, NAMES, OPERATIONS
from pipeline.game.rules import RULES, Rules
from pipeline.limits import MAX_VALUE
from pipeline.solver import choice, costs
from pipeline.solver.options import SolverOptions
from pipeline.solver.request import HandArray, Request
from pipeline.solver.solutions import Solutions

INTERPRETED_ROOM = 2**12
"""Lists are slow to make, so an interpreted store starts with room for this many values at most."""

MOST_MULTISETS = 2**13
"""A store has room for the parts of one hand, and at most this many of others."""

HIGHEST_INTEGER = 2**62


class Asked(Enum):
    BEST_WAY = auto()
    EVERY_WAY = auto()
    NEAREST = auto()
    VERDICT = auto()
    FIRST_MISS = auto()


class Done(NamedTuple):
    """Some hands that a kernel has done, and what it has noted for each of their rows."""

    errand: "Errand"  # its request has just these hands
    store: Store
    notes: Any

    def solutions(self, listed: bool) -> Solutions:
        """If the notes are places of values: their verdicts, and a solution for each way that was kept."""
        errand, store, notes = self
        request, backend, room = errand.request, errand.backend, errand.request.rows * listed
        values = np.maximum(notes, NONE)
        whole = np.array([store.ways.whole[value] for value in values.tolist()])
        verdicts = np.where(values == NONE, UNSOLVABLE, np.where(whole, WHOLE, NEEDS_FRACTIONS))
        if not listed:
            return Solutions.from_verdicts(verdicts)
        puzzles, desk = (
            _puzzles(backend.allocator, request.hands, request.targets, ()),
            make_desk(backend.allocator, make_script(backend.allocator, request.hands)),
        )
        while True:
            tokens = 2 * request.size * room + MOST_TOKENS
            check_memory_limit(tokens * backend.allocator.item_bytes, errand.options.max_hand_bytes)
            sheet = Sheet(
                0,
                backend.allocator.copy(verdicts),
                backend.allocator.ints(request.rows + 1),
                backend.allocator.ints(room + 1),
                backend.allocator.bytes(tokens),
            )
            if backend.run(read_back, puzzles, store, desk, notes, sheet):
                return Solutions.from_sheet(sheet, np.full(request.rows, NOT_COUNTED)).rows(0, request.rows)
            room *= 8


@dataclass(frozen=True)
class Errand:
    """Something that is asked of each row of a request that is not paired.

    Attributes:
        results: Numbers in each hand that earlier steps have made, and that therefore cannot be joined.
        stock: A store that has the table of every smaller part already. Nothing changes it.
        least_depth: The tables must go at least so deep.
        overflowed: Whether an earlier attempt overflowed 64 bits, so that this one uses Python's integers.
    """

    asked: Asked
    request: Request
    backend: Backend
    options: SolverOptions
    results: Sequence[Value] = ()
    stock: Store | None = None
    least_depth: int = 0
    overflowed: bool = False

    def solutions(self, listed: bool) -> Solutions:
        """Each row's verdict, and its solutions if they are to be `listed`."""
        return Solutions.concatenate([_with_retries(done, listed) for done in self.run()])

    def run(self, known: Any = None) -> Iterator[Done]:
        """Some hands at a time, in order.

        Whenever the store is full, the work goes on in an empty one, which is larger if it has to be.
        `known` has the verdicts that rows have already, or the numbers that first misses are known to reach.
        """
        request, backend, width = self.request, self.backend, self.request.rows_per_hand
        if self._is_bounded and not _fits_64_bits(request):
            yield from self.retry(OVERFLOW, request).run(known)
            return
        targets = [] if self.asked is Asked.FIRST_MISS else request.targets
        max_height = MAX_HEIGHT if self._is_swept else HIGHEST_INTEGER
        game = _game(
            backend.allocator, request.rules, targets, self.asked, max_height if self._is_bounded else 0
        )
        puzzles = _puzzles(backend.allocator, request.hands, targets, self.results)
        found, first, trouble = (
            backend.allocator.ints(request.rows) if known is None else backend.allocator.copy(known),
            0,
            0,
        )
        room, words = self._first_room(), self._least_room
        while first < len(request.hands):
            if trouble != WINDOWS_FULL:
                store = self._empty_store(room)
            stopped, trouble = self._call(game, puzzles, store, first, found, words)
            if stopped > first:
                notes = found[first * width : stopped * width]
                yield Done(replace(self, request=request.for_hands(range(first, stopped))), store, notes)
            if trouble in (OVERFLOW, TOO_SHALLOW):
                again = self.retry(trouble, request.for_hands([stopped]))
                yield from again.run(found[stopped * width : (stopped + 1) * width])
                stopped += 1
            elif trouble == WINDOWS_FULL:
                words = _more_room(self.options.max_hand_bytes, words, backend.allocator.item_bytes / 2)
            elif stopped == first:
                room = _more_room(
                    self.options.max_hand_bytes, room, bytes_per_value(backend.allocator, self._has_ways)
                )
            first = stopped

    def _call(
        self, game: Game, puzzles: Puzzles, store: Store, first: int, found: Any, words: int
    ) -> tuple[int, int]:
        backend, size, given = self.backend, self.request.size, (game, puzzles, store, first, found)
        if self._has_ways and not self._works_back:
            return backend.run(solve_hands, *given)
        windows = make_windows(backend.allocator, size, self._depth, 0 if self._works_back else words)
        if self.asked is Asked.VERDICT:
            board = make_board(backend.allocator, game, NEEDS_FRACTIONS if game.fractions else WHOLE)
            return backend.run(decide_hands, *given, windows, board)
        if self._works_back:
            return backend.run(solve_by_needs, *given, windows)
        return backend.run(find_first_misses, *given, windows)

    def retry(self, status: int, request: Request) -> "Errand":
        """The next attempt: with deeper tables, or in the interpreter after an overflow."""
        if status == TOO_SHALLOW:
            return replace(self, request=request, least_depth=self._depth + 1)
        interpreted = Backend.INTERPRETED
        return replace(self, request=request, backend=interpreted, stock=None, overflowed=True)

    @property
    def _works_back(self) -> bool:
        return self.asked is Asked.BEST_WAY and choice.uses_backward_search(
            self.request.size, self.request.rules
        )

    @property
    def _is_bounded(self) -> bool:
        """Whether this attempt has the overflow checks and the table depth of compiled code.

        Both affect which solution a backward search finds first, so the interpreter starts with them too.
        """
        return self.backend.compiled or (self._works_back and not self.overflowed)

    @property
    def _has_ways(self) -> bool:
        return self.asked not in (Asked.VERDICT, Asked.FIRST_MISS)

    @property
    def _depth(self) -> int:
        size, width = self.request.size, self.request.rows_per_hand
        if self.asked is Asked.VERDICT and (self.stock or choice.sweeps(size, width, self.options)):
            return size - 1
        return max(choice.set_depth(size, self.request.rules, self._is_bounded), self.least_depth)

    @property
    def _is_swept(self) -> bool:
        return self.asked is Asked.VERDICT and self._depth == self.request.size - 1

    @property
    def _least_room(self) -> int:
        return (
            self.options.initial_store_capacity
            if self.backend.compiled
            else min(self.options.initial_store_capacity, INTERPRETED_ROOM)
        )

    def _first_room(self) -> int:
        request, room = self.request, self._least_room
        if not self.backend.compiled:
            return room
        if self._has_ways:  # the more hands share a store, the fewer tables are filled twice
            return room * min(1 + len(request.hands) // 100, 8)
        room += int(
            costs.set_values(request.size, self._depth, request.rules)
        )  # unwritten memory costs nothing
        return _more_room(
            self.options.max_hand_bytes, 0, bytes_per_value(self.backend.allocator, with_ways=False), room
        )

    def _empty_store(self, room: int) -> Store:
        if self.stock:
            return self.stock._replace(progress=self.backend.allocator.records(StoreState, 1))
        size = self.request.size
        multisets = 2**size + min((len(self.request.hands) - 1) << size, MOST_MULTISETS)
        return make_store(
            self.backend.allocator, room, multisets, size, self._has_ways, self.asked is Asked.EVERY_WAY
        )


def _with_retries(done: Done, listed: bool) -> Solutions:
    """Repeat only the searches that were inconclusive, since a retry can find a different solution."""
    found, request = done.solutions(listed), done.errand.request
    for status in (OVERFLOW, TOO_SHALLOW):
        inconclusive = np.equal(done.notes, NONE - status)
        for hand in np.unique(np.flatnonzero(inconclusive) // request.rows_per_hand):
            retried, rows = request.covering(
                inconclusive & (np.arange(request.rows) // request.rows_per_hand == hand)
            )
            found = found.with_rows(rows, done.errand.retry(status, retried).solutions(listed))
    return found


def stock_of(backend: Backend, deck: Deck, depth: int, rules: Rules) -> Store | None:
    """A store with every multiset of up to `depth` cards. None if they overflow, or do not fit the budget."""
    hands = Hands(deck.copies_up_to(depth), depth)
    game = _game(backend.allocator, rules, [], Asked.VERDICT, HIGHEST_INTEGER if backend.compiled else 0)
    puzzles = _puzzles(backend.allocator, np.asarray(deck.cards)[hands.at(np.arange(len(hands)))], [], ())
    multisets = sum(deck.count_hands(size) for size in range(1, depth + 1))
    room = int(choice.TABLE_BUDGET / bytes_per_value(backend.allocator, with_ways=False))
    if not backend.compiled:
        room = min(room, int(multisets * costs.set_values(depth + 1, depth, rules)) + INTERPRETED_ROOM)
    store = make_store(backend.allocator, room, multisets, 0, with_ways=False, keeps_all=False)
    if backend.run(stock_tables, game, puzzles, store):
        return None
    values = np.count_nonzero(store.d)  # a sweep looks nothing up, so the slots can go too
    return store._replace(n=store.n[:values], d=store.d[:values], slots=backend.allocator.ints(0, np.int32))


def _fits_64_bits(request: Request) -> bool:
    """A player's steps can leave any number on the table."""
    numbers = [*request.targets, *request.hands.flat] if request.hands.dtype == object else []
    ends = [request.targets[0], request.targets[-1], *map(int, (request.hands.min(), request.hands.max()))]
    return max(map(height_of, numbers + ends)) < HIGHEST_INTEGER // 4


def _more_room(max_bytes: float, room: int, item_bytes: float, at_least: float = 0) -> int:
    """Four times the room, or as much as the limit on memory allows. It raises if that is no more."""
    check_memory_limit((room + 1) * item_bytes, max_bytes)
    return int(min(max(4 * room, at_least), max_bytes / item_bytes))


def _puzzles(
    allocator: Allocator, hands: HandArray, targets: Sequence[Value], results: Sequence[Value]
) -> Puzzles:
    def halves(numbers: HandArray) -> tuple[Any, Any]:
        if numbers.dtype == object:
            return tuple(np.frompyfunc(lambda each: each.as_integer_ratio(), 1, 2)(numbers))
        return numbers, np.ones_like(numbers)

    (n, d), size = halves(hands), hands.shape[1]
    joinable = (d == 1) & (n >= 0) & (n <= 9)
    for result, copies in Counter(results).items():
        joinable &= (hands != result) | (copy_numbers(hands) > copies)
    sizes = [part.bit_count() for part in range(1 << size)]
    given = map(allocator.copy, (n, d, joinable * 1, *halves(np.array(targets)), sizes))
    return Puzzles._make(
        [size, *given, allocator.ints(1 << size), allocator.ints(1 << size), allocator.ints(size)]
    )


def _game(allocator: Allocator, rules: Rules, targets: Sequence[Value], asked: Asked, room: int) -> Game:
    low, high = (floor(targets[0]), ceil(targets[-1])) if targets else (0, 0)
    allowed = [each for each in OPERATIONS.values() if each.is_allowed(rules) and each.name != JOIN]
    binary, unary = ([NAMES.index(each.name) for each in allowed if each.operands == k] for k in (2, 1))
    nearest = asked is Asked.NEAREST
    # An operation on the last result could bring a far one to a target.
    only_near = bool(targets) and not (unary or nearest) and max(abs(low), abs(high)) <= MAX_VALUE
    return Game(
        binary=allocator.copy(binary),
        unary=allocator.copy(unary),
        joins=rules.joins,
        fractions=rules.fractions,
        negatives=rules.negatives,
        use_all=rules.use_all,
        nearest=nearest,
        only_whole=nearest or all(target.denominator == 1 for target in targets),
        only_near=only_near,
        low=low,
        high=high,
        house_height=max(
            rules.joins * 10 ** RULES["joins"].max_cards,
            (rules.powers or rules.factorials) * 2 * LARGEST_POWER,
        ),
        room=room,
        cancel_flag=make_cancel_flag(allocator),
    )
