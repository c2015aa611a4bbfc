"""The input of a solver: some hands, their targets, and the rules."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipeline.engine.output import TO_COUNT
from pipeline.game.cards import Value
from pipeline.game.puzzle import Puzzle
from pipeline.game.rules import Rules

HandArray = NDArray[Any]
"""A matrix with one sorted hand per line. Its dtype is `object` if any card is a fraction or very large."""

RowMask = NDArray[np.bool_]
"""One flag for each row of a request."""


@dataclass(frozen=True, eq=False)
class Request:
    """Asks for one row per hand and target, hand after hand. Several targets must be whole and ascending.

    Kernels do not check their indexes, so the shapes are checked here. Derive other requests only with the
    methods below, which keep each count with its row.

    Attributes:
        paired: If true, each hand has only one row, for the target with the same index.
        counts: The number of distinct solutions of each row, if any are known. The others are TO_COUNT.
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
        hands = np.array([puzzle.hand])
        if hands.dtype.kind != "i":  # NumPy would round a number just past 64 bits, which steps can make
            hands = np.array([puzzle.hand], object)
        return cls(hands, [puzzle.target], puzzle.rules)

    @property
    def size(self) -> int:
        """The number of cards in a hand."""
        return int(self.hands.shape[1])

    @property
    def rows_per_hand(self) -> int:
        return 1 if self.paired else len(self.targets)

    @property
    def rows(self) -> int:
        return len(self.hands) * self.rows_per_hand

    @property
    def has_all_counts(self) -> bool:
        return self.counts is not None and TO_COUNT not in self.counts

    @property
    def signed(self) -> bool:
        """Whether any card or target is negative."""
        return bool(self.hands[:, 0].min() < 0 or min(self.targets) < 0)

    @property
    def signed_rows(self) -> RowMask:
        """Which rows have a negative card or target."""
        hands, targets = self.hands[:, 0] < 0, np.array(self.targets) < 0
        return np.ravel(hands | targets if self.paired else hands[:, None] | targets)

    @property
    def rows_with_cores(self) -> RowMask:
        return ~self.signed_rows & (not self.rules.cause_of_no_cores(signed=False))

    def puzzle(self, row: int) -> Puzzle:
        hand = tuple(self.hands[row // self.rows_per_hand].tolist())
        return Puzzle(hand, self.targets[row % len(self.targets)], self.rules)

    def for_hands(self, indexes: Sequence[int] | NDArray[np.int64]) -> "Request":
        """Return the request for only the hands with these indexes."""
        indexes = np.asarray(indexes)
        targets = [self.targets[index] for index in indexes.tolist()] if self.paired else self.targets
        counts = None if self.counts is None else self.counts.reshape(-1, self.rows_per_hand)[indexes].ravel()
        return replace(self, hands=self.hands[indexes], targets=targets, counts=counts)

    def for_targets(self, targets: Sequence[Value]) -> "Request":
        """Return the request for the same hands with other targets. The counts no longer apply."""
        return Request(self.hands, targets, self.rules)

    def covering(self, selected: RowMask) -> tuple["Request", NDArray[np.int64]]:
        """Return the smallest request that includes the selected rows, and its rows' indexes in this one."""
        grid = selected.reshape(-1, self.rows_per_hand)
        hands, columns = np.flatnonzero(grid.any(axis=1)), np.flatnonzero(grid.any(axis=0))
        request = self.for_hands(hands)
        if not self.paired:
            request = request.for_targets([self.targets[column] for column in columns.tolist()])
        rows = np.ravel(hands[:, None] * self.rows_per_hand + columns)
        return replace(request, counts=None if self.counts is None else self.counts[rows]), rows

    def unpaired(self) -> Iterator["Request"]:
        """Yield the same rows as unpaired requests. Consecutive hands with one target share a request."""
        if not self.paired:
            yield self
            return
        for target, indexes in groupby(range(self.rows), self.targets.__getitem__):
            yield replace(self.for_hands(list(indexes)), targets=[target], paired=False)
