"""What a solver is asked: a `Request` for some rows, which may be part of a `Census`."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipeline.errors import InputError
from pipeline.game.cards import Value, card_text
from pipeline.game.deck import Deck
from pipeline.game.puzzle import Puzzle
from pipeline.game.rules import RULES, Rules
from pipeline.limits import MAX_SIGNED_SIZE, MAX_SIZE, MAX_SIZE_WITH_SEVERAL
from pipeline.solver.columns import ColumnSelection
from pipeline.solver.options import SolverOptions

HandArray = NDArray[Any]
"""Hands of one size, one to a row, each ascending. Cards are integers, or objects if one is a fraction."""

RowMask = NDArray[np.bool_]
"""One flag for each row of a request."""


@dataclass(frozen=True, eq=False)
class Request:
    """There is a row for each hand and target, hand by hand. Several targets must be whole and ascending.

    Kernels do not check their indexes. So the shapes are checked here, and a request for other rows is made
    only by the methods below, which keep each count with its row.

    Attributes:
        paired: If true, each hand has just one row, with the target in the same place.
        counts: The distinct solutions of each row, if they are known already.
    """

    hands: HandArray
    targets: Sequence[Value]
    rules: Rules
    paired: bool = False
    counts: NDArray[np.int64] | None = None

    def __post_init__(self) -> None:
        if self.hands.ndim != 2 or not self.hands.size or not self.targets:
            raise ValueError("a request needs some hands of one size, and some targets")
        if self.paired and len(self.targets) != len(self.hands):
            raise ValueError(f"{len(self.hands)} hands cannot be paired with {len(self.targets)} targets")
        if not self.paired and (np.diff(np.array(self.targets)) <= 0).any():
            raise ValueError("the targets are not ascending")
        if self.counts is not None and self.counts.shape != (self.rows,):
            raise ValueError(f"{self.rows} rows cannot have counts of the shape {self.counts.shape}")

    @classmethod
    def from_puzzle(cls, puzzle: Puzzle) -> "Request":
        return cls(np.array([puzzle.hand]), [puzzle.target], puzzle.rules)

    @property
    def size(self) -> int:
        """The cards in a hand."""
        return int(self.hands.shape[1])

    @property
    def rows_per_hand(self) -> int:
        """The rows of a hand."""
        return 1 if self.paired else len(self.targets)

    @property
    def rows(self) -> int:
        return len(self.hands) * self.rows_per_hand

    @property
    def signed(self) -> bool:
        """Whether any card or target is negative."""
        return bool(self.hands[:, 0].min() < 0 or min(self.targets) < 0)

    @property
    def signed_rows(self) -> RowMask:
        """Which rows have a negative card or target."""
        hands, targets = self.hands[:, 0] < 0, np.array(self.targets) < 0
        return np.ravel(hands | targets if self.paired else hands[:, None] | targets)

    def puzzle(self, row: int) -> Puzzle:
        hand = tuple(self.hands[row // self.rows_per_hand].tolist())
        return Puzzle(hand, self.targets[row % len(self.targets)], self.rules)

    def for_hands(self, places: Sequence[int] | NDArray[np.int64]) -> "Request":
        """The rows of just the hands in some places."""
        places = np.asarray(places)
        targets = [self.targets[place] for place in places.tolist()] if self.paired else self.targets
        counts = None if self.counts is None else self.counts.reshape(-1, self.rows_per_hand)[places].ravel()
        return replace(self, hands=self.hands[places], targets=targets, counts=counts)

    def for_targets(self, targets: Sequence[Value]) -> "Request":
        """The same hands, each with all of some other targets."""
        return Request(self.hands, targets, self.rules)

    def covering(self, selected: RowMask) -> tuple["Request", NDArray[np.int64]]:
        """The smallest request that includes the selected rows, and the index here of each of its rows."""
        grid = selected.reshape(-1, self.rows_per_hand)
        hands, columns = np.flatnonzero(grid.any(axis=1)), np.flatnonzero(grid.any(axis=0))
        request = self.for_hands(hands)
        if not self.paired:
            request = request.for_targets([self.targets[column] for column in columns.tolist()])
        return request, np.ravel(hands[:, None] * self.rows_per_hand + columns)

    def unpaired(self) -> Iterator["Request"]:
        """The same rows, in requests that are not paired. Neighbours with one target stay together."""
        if not self.paired:
            yield self
            return
        for target, places in groupby(range(self.rows), self.targets.__getitem__):
            yield replace(self.for_hands(list(places)), targets=[target], paired=False)


@dataclass(frozen=True)
class Census:
    """Every hand of some sizes from a deck, with each of some targets."""

    deck: Deck
    sizes: tuple[int, ...]  # ascending
    targets: tuple[int, ...]  # ascending
    rules: Rules
    columns: ColumnSelection
    options: SolverOptions = SolverOptions()
    counts_given: bool = False  # whether they come from a count by value, and not from its solver

    @property
    def rows(self) -> int:
        return sum(map(self.deck.count_hands, self.sizes)) * len(self.targets)

    @property
    def signed(self) -> bool:
        return min(self.deck.cards[0], self.targets[0]) < 0

    @property
    def has_cores(self) -> bool:
        """As `Puzzle.has_cores`, for all its puzzles."""
        return not self.signed and not self.rules.house_operations

    @property
    def counted(self) -> bool:
        """Whether its solver has to count."""
        return self.columns.counted and self.has_cores and not self.counts_given

    @property
    def first_stage(self) -> "Census | None":
        """In a census without cores, the puzzles that `StagedSolver` gives to its core solver, if any."""
        if self.has_cores or not self.columns.listed:
            return None
        deck, targets = self.deck.without_negatives(), self.targets[bisect_left(self.targets, 0) :]
        sizes = tuple(size for size in self.sizes if deck.cards and deck.count_hands(size))
        if not (sizes and targets):
            return None
        wanted = ColumnSelection(self.columns.solutions, self.columns.options & {"difficulty"})
        return Census(deck, sizes, targets, self.rules.basic, wanted, self.options)

    def given_counts(self, given: bool) -> "Census":
        return replace(self, counts_given=given)


def checked_puzzle(puzzle: Puzzle) -> Puzzle:
    """The puzzle itself, unless it has too many cards to solve, or a card that its rules forbid."""
    hand, _, rules = puzzle
    if len(hand) > MAX_SIZE:
        raise InputError(f"the hand is past the limit: give at most {MAX_SIZE} cards", "past_limit", "cards")
    for card in hand:
        if (card < 0 and not rules.negatives) or (card.denominator > 1 and not rules.fractions):
            kind = "negatives" if card < 0 and not rules.negatives else "fractions"
            message = f"the card {card_text(card)} breaks the rule against {kind}: allow {kind}"
            raise InputError(message, "against_rules", "cards")
    if not puzzle.has_cores:
        check_hand_size(len(hand), rules, puzzle.signed, "cards")
    return puzzle


def check_hand_size(size: int, rules: Rules, signed: bool, field: str) -> None:
    """Refuse a hand that is too large for the general solver, if it would take that one."""
    limits = {name: RULES[name].max_cards for name in rules.house_operations}
    if len(limits) > 1:
        limits[" and ".join(limits)] = MAX_SIZE_WITH_SEVERAL
    if signed:
        limits["a negative number"] = MAX_SIGNED_SIZE
    for cause, most in sorted(limits.items(), key=lambda limit: limit[1]):
        if size > most:
            raise InputError(f"with {cause}, the limit is {most} cards: give fewer", "past_limit", field)
