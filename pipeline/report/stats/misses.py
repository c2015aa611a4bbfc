"""Statistics of missed targets, from the optional columns `nearest` and `first_miss`."""

from collections import Counter
from itertools import pairwise
from typing import Any

import numpy as np

from pipeline.report.stats.row_chunk import IntArray, Row, RowChunk
from pipeline.report.stats.top_rows import TopRows

BIN_STARTS = (1, 2, 3, 4, 5, 6, 11, 101)
"""The bins of distances. Countdown gives points for being within 5 and within 10. The last bin is open."""

BIN_NAMES = (
    *(str(low) if low == end - 1 else f"{low}-{end - 1}" for low, end in pairwise(BIN_STARTS)),
    f"{BIN_STARTS[-1]}+",
)

MAX_FURTHEST_HANDS = 10


class NearMisses:
    """Statistics of one size that need the column `nearest`. Only unsolvable rows are read, which is cheap.

    Here a hand's first miss is the lowest of the job's targets that it cannot make.

    Attributes:
        unsolvable: The number of unsolvable rows.
        rows_by_bin: How many of those are in each bin of distances. A row without `nearest` is in none.
        furthest: The `hand`, `target` and `nearest` of the first row with the greatest distance.
        hands_by_first_miss: For each of the job's targets, how many hands miss it and no lower one.
        latest_first_miss: The `hand` and `target` of the first hand with the highest first miss.
    """

    def __init__(self, targets: tuple[int, ...], n_hands: int) -> None:
        self.targets, self.n_hands = targets, n_hands
        self.unsolvable = 0
        self.rows_by_bin = np.zeros(len(BIN_STARTS), np.int64)
        self.furthest: Row | None = None
        self.hands_by_first_miss = np.zeros(len(targets), np.int64)
        self.latest_first_miss: Row | None = None
        self._last_missing_hand = -1  # a hand's rows may continue in the next chunk

    def add(self, chunk: RowChunk) -> None:
        missed = np.flatnonzero(~chunk.solvable)
        if not len(missed):
            return
        self.unsolvable += len(missed)
        self._add_first_misses(chunk, missed)
        has_nearest = chunk.table["nearest"].take(missed).is_valid().to_numpy()
        if has_nearest.any():
            self._add_distances(chunk, missed[has_nearest])

    def _add_distances(self, chunk: RowChunk, missed: IntArray) -> None:
        nearest, targets = (chunk.table[name].take(missed).to_numpy() for name in ("nearest", "target"))
        distances = np.abs(nearest - targets)
        bins = np.searchsorted(BIN_STARTS, distances, "right") - 1
        self.rows_by_bin += np.bincount(bins, minlength=len(BIN_STARTS))
        if not self.furthest or distances.max() > abs(self.furthest["nearest"] - self.furthest["target"]):
            self.furthest = chunk.row(missed[distances.argmax()], ("hand", "target", "nearest"))

    def _add_first_misses(self, chunk: RowChunk, missed: IntArray) -> None:
        hands = chunk.row_indices[missed] // len(self.targets)
        first_missed = missed[np.diff(hands, prepend=self._last_missing_hand) > 0]
        self._last_missing_hand = int(hands[-1])
        if not len(first_missed):
            return
        target_indices = chunk.target_indices[first_missed]
        self.hands_by_first_miss += np.bincount(target_indices, minlength=len(self.targets))
        latest = self.latest_first_miss
        if not latest or self.targets[target_indices.max()] > latest["target"]:
            self.latest_first_miss = chunk.row(first_missed[target_indices.argmax()], ("hand", "target"))

    @property
    def hands_without_miss(self) -> int:
        """The number of hands that make every target."""
        return self.n_hands - int(self.hands_by_first_miss.sum())

    def distances(self) -> dict[str, int]:
        """Return the number of rows in each non-empty bin, keyed by the bin's name."""
        return {name: int(rows) for name, rows in zip(BIN_NAMES, self.rows_by_bin, strict=True) if rows}

    def first_misses(self) -> dict[int, int]:
        """Return how many hands miss each target first, omitting zeros. Empty if the job has one target."""
        counts = zip(self.targets, self.hands_by_first_miss.tolist(), strict=True)
        return {target: hands for target, hands in counts if hands and len(self.targets) > 1}

    def to_json(self) -> dict[str, Any]:
        """Return this size's entry for `near_misses` in summary.json. docs/reports.md lists the keys."""
        entry = {"distances": self.distances(), "furthest": self.furthest}
        if len(self.targets) == 1:
            return entry
        return entry | {
            "first_misses": self.first_misses(),
            "latest_first_miss": self.latest_first_miss,
            "make_every_target": self.hands_without_miss,
        }


class FirstMisses:
    """The distribution of the column `first_miss` over the hands of one size, and the highest values."""

    def __init__(self) -> None:
        self.hands_by_miss: Counter[int] = Counter()
        self._top_rows = TopRows(1, MAX_FURTHEST_HANDS)

    def add(self, chunk: RowChunk) -> None:
        """Count each hand once, at the row of its first target."""
        hands = chunk.select(("hand", "first_miss")).take(np.flatnonzero(chunk.target_indices == 0))
        misses = hands["first_miss"].to_numpy()
        self.hands_by_miss.update(misses.tolist())
        self._top_rows.add_ungrouped(hands, misses)

    @property
    def furthest(self) -> list[Row]:
        return self._top_rows.by_target()[0]

    def to_json(self) -> dict[str, Any]:
        """Return this size's entry for `first_misses` in summary.json. docs/reports.md lists the keys."""
        return {"furthest": self.furthest, "distribution": dict(sorted(self.hands_by_miss.items()))}
