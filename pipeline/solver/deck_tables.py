"""The tables of a deck, and the calls of the kernels that count and list with them.

A hand may need deeper tables than these, or larger numbers than doubles hold. It then gets a *trouble*
in place of an answer, and the solver that asked finds other tables for it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import comb, inf
from typing import Any

import numpy as np

from pipeline.engine.runtime.allocators import Allocator, total_bytes
from pipeline.engine.runtime.backend import Backend
from pipeline.engine.search.all_targets import (
    Claims,
    Source,
    answer_all_targets,
    make_board,
    settles_every_row,
)
from pipeline.engine.search.first_cores import TOKENS, FirstCores
from pipeline.engine.search.listing import NOT_COUNTED, TO_COUNT, Grid, Sheet, answer_hands
from pipeline.engine.search.spending import Search
from pipeline.engine.search.tokenizing import make_draft
from pipeline.engine.tables.building import build_tables, make_cards
from pipeline.engine.tables.multisets import Array
from pipeline.engine.tables.nodes import Work, make_work
from pipeline.engine.tables.parts import TOO_HIGH, Cards
from pipeline.engine.tables.value_tables import COLUMNS, FIRST_FACTOR, FIRST_TERM, Reach, Tables
from pipeline.engine.tables.values import too_high
from pipeline.engine.tables.wide_values import WIDE_BOUNDS
from pipeline.engine.text.postfix import LONGEST_SOLUTION
from pipeline.game.cards import Value
from pipeline.game.rules import Rules
from pipeline.solver.request import HandArray, Request
from pipeline.solver.solutions import Solutions

WHOLE_DEPTH = 4
"""Whole-number tables serve only to find a first solution, whose core is nearly always small."""


@dataclass(frozen=True)
class DeckTables:
    """Nothing changes them once they are built, so threads may share them."""

    backend: Backend
    deck: HandArray  # the different cards, ascending
    rules: Rules
    cards: Cards
    own: Tables  # under the rules
    whole: Tables  # under the same rules without fractions; `own` itself if no step can be a fraction
    max_bytes: float = inf  # for the tables and the scratch space together

    @classmethod
    def build(
        cls,
        backend: Backend,
        deck: Sequence[Value],
        copies: Sequence[int],
        rules: Rules,
        reach: Reach,
        threads: int = 1,
        storage: Allocator | None = None,
        max_bytes: float = inf,
    ) -> "DeckTables":
        cards = make_cards(storage or backend.allocator, deck, copies, reach.depth)
        fractions = rules.fractions and ("/" in rules.operators or any(card.denominator > 1 for card in deck))
        own = whole = build_tables(
            backend, cards, rules.operators, not fractions, reach, threads, storage, max_bytes
        )
        if fractions:
            reach = reach._replace(depth=min(reach.depth, max(WHOLE_DEPTH, reach.listed)))
            whole = build_tables(backend, cards, rules.operators, True, reach, threads, storage, max_bytes)
        return cls(backend, np.array(deck), rules, cards, own, whole, max_bytes)

    @property
    def n_bytes(self) -> int:
        """The memory that they take."""
        return (
            total_bytes(self.cards)
            + total_bytes(self.own)
            + total_bytes(self.whole) * (self.whole is not self.own)
        )

    @property
    def reach(self) -> Reach:
        return Reach(self.own.depth, self.own.listed)

    def by_hand(self, request: Request, most: int, with_counts: bool) -> tuple[Solutions, Array]:
        """What `Solver.solve` gives, by working back from each target, and the trouble of each hand."""
        allocator = self.backend.allocator
        backend, size = self.backend, request.size
        own, whole = (Search(tables, allocator.ints(2 << size)) for tables in (self.own, self.whole))
        work, draft = self._work(size), make_draft(allocator, size)
        counts = _counts_of(request, TO_COUNT if with_counts else NOT_COUNTED)
        pieces, troubles, guess = [], [], 4
        while True:  # whenever the sheet is full, the hands that are left get a larger one
            room = int(np.minimum(np.where(counts < 0, guess, counts), most).sum())
            grid, sheet = self._grid(request, with_counts), self._sheet(request.rows, size, most, room)
            known = allocator.copy(counts)
            done = backend.run(answer_hands, own, whole, self.cards, work, draft, grid, known, sheet)
            pieces.append(Solutions.from_sheet(sheet, known).rows(0, done * request.rows_per_hand))
            troubles.append(np.asarray(grid.troubles[:done], np.int64))
            if done == len(request.hands):
                return Solutions.concatenate(pieces), np.concatenate(troubles)
            counts, guess = np.asarray(known[done * request.rows_per_hand :]), 4 * guess
            request = request.for_hands(range(done, len(request.hands)))

    def all_targets(self, request: Request, most: int, with_counts: bool) -> tuple[Solutions, Array]:
        """As `by_hand`, in one pass over each hand. It lists one solution at most, and does not pair."""
        allocator = self.backend.allocator
        backend, size, width, rows = self.backend, request.size, request.rows_per_hand, request.rows
        meanings = allocator.bytes(TOKENS << size)
        own, whole = (
            Source(Search(tables, allocator.ints(2 << size)), FirstCores(packed, meanings))
            for tables, packed in zip((self.own, self.whole), self._first_cores, strict=True)
        )
        board = make_board(allocator, size, list(map(int, request.targets)), self._longest_list, most == 1)
        claims = Claims(allocator.bytes(width * most), allocator.bytes(width * most * (2 * size - 1)))
        grid, counts = (
            self._grid(request, settles_every_row(self.own, size)),
            allocator.ints(rows * with_counts),
        )
        sheet = self._sheet(rows, size, most, (rows + 1) * most)
        work, draft = self._work(size), make_draft(allocator, size)
        backend.run(
            answer_all_targets, own, whole, self.cards, work, draft, board, claims, grid, counts, sheet
        )
        found = Solutions.from_sheet(sheet, counts if with_counts else _counts_of(request, NOT_COUNTED))
        return found.rows(0, rows), np.asarray(grid.troubles)

    @cached_property
    def _first_cores(self) -> tuple[Any, Any]:
        """For both sets of tables. Threads share them: any two would write the same core, in one step."""
        own = self.backend.allocator.ints(len(self.own.n))
        return own, own if self.whole is self.own else self.backend.allocator.ints(len(self.whole.n))

    @cached_property
    def _longest_list(self) -> int:
        """The most operands that one multiset has."""
        return int(np.diff(self.own.row[::COLUMNS]).max(initial=1))

    def _grid(self, request: Request, counted: bool) -> Grid:
        """Hands that are too high for the kernels' numbers get their trouble at once.

        A search that only lists often ends at a small core, so on doubles it checks the target as it goes.
        """
        allocator = self.backend.allocator
        backend, hands, targets = self.backend, request.hands, request.targets
        indexes = np.searchsorted(self.deck, hands)
        if request.rules != self.rules or (self.deck.take(indexes, mode="clip") != hands).any():
            raise ValueError("these tables are of another deck, or of other rules")
        troubles = np.zeros(len(hands), np.int64)
        if backend is Backend.WIDE:
            troubles[[not WIDE_BOUNDS.admit(hand, self.own.depth, targets) for hand in hands.tolist()]] = (
                TOO_HIGH
            )
        elif backend.compiled:
            heights = np.add(self.cards.n, self.cards.d)[indexes]
            highest = targets if len(targets) == 1 else [max(targets)]  # several targets are whole
            troubles[too_high(heights, self.own.depth, highest if counted else ())] = TOO_HIGH
        return Grid(
            size=hands.shape[1],
            hands=allocator.copy(indexes),
            n=allocator.copy([target.numerator for target in targets], np.float64),
            d=allocator.copy([target.denominator for target in targets], np.float64),
            use_all=self.rules.use_all,
            troubles=allocator.copy(troubles),
            paired=request.paired,
        )

    def _sheet(self, rows: int, size: int, most: int, solutions: int) -> Sheet:
        allocator = self.backend.allocator
        tokens = allocator.bytes(2 * size * solutions + LONGEST_SOLUTION)
        return Sheet(
            most,
            allocator.ints(rows),
            allocator.ints(rows + 1),
            allocator.ints(solutions + 1),
            tokens,
        )

    def _work(self, size: int) -> Work:
        """Scratch space, with room for all the operands that a hand of this size can try."""
        firsts = self.cards.first_table[1 : min(size // 2, self.own.listed) + 2]
        ends = np.asarray(self.own.row[: COLUMNS * (firsts[-1] + 1)]).reshape(-1, COLUMNS)
        # For each table, the length of the longer of its two lists, since a node tries only one of them.
        terms, factors = ends[:-1, FIRST_TERM], ends[:-1, FIRST_FACTOR]
        lengths = np.maximum(factors - terms, ends[1:, FIRST_TERM] - factors)
        by_size = [(int(lengths[a:b].max(initial=0)), int(lengths[a:b].sum())) for a, b in pairwise(firsts)]
        operands = [
            sum(
                min(comb(held, k) * longest, total)
                for k, (longest, total) in enumerate(by_size[: held // 2], 1)
            )
            for held in range(size + 1)
        ]
        return make_work(self.backend.allocator, size, operands, self.n_bytes, self.max_bytes)


def _counts_of(request: Request, otherwise: int) -> Array:
    return np.full(request.rows, otherwise) if request.counts is None else request.counts
