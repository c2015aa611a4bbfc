"""Statistics of missed targets, from the optional columns `nearest` and `first_miss`."""

from collections import Counter
from itertools import pairwise
from typing import Any

import numpy as np

from pipeline.report.stats.leaders import Leaders
from pipeline.report.stats.stretch import Integers, Row, Stretch

BIN_STARTS = (1, 2, 3, 4, 5, 6, 11, 101)
"""The bins of distances. Countdown gives points for being within 5 and within 10. The last bin has no end."""

BIN_NAMES = (
    *(str(low) if low == end - 1 else f"{low}-{end - 1}" for low, end in pairwise(BIN_STARTS)),
    f"{BIN_STARTS[-1]}+",
)

LISTED_HANDS = 10


class NearMisses:
    """The unsolvable rows of one size. No other row is looked at, which keeps this cheap.

    Attributes:
        rows_by_bin: The rows in each bin of distances.
        furthest: The `hand`, `target` and `nearest` of the first row that is as far off as any.
        hands_by_first_miss: For each of the job's targets, the hands that miss it and no lower one.
        latest: The `hand` and `target` of the first hand whose first miss is as late as any.
    """

    def __init__(self, targets: tuple[int, ...], n_hands: int) -> None:
        self.targets, self.n_hands = targets, n_hands
        self.rows_by_bin = np.zeros(len(BIN_STARTS), np.int64)
        self.furthest: Row | None = None
        self.hands_by_first_miss = np.zeros(len(targets), np.int64)
        self.latest: Row | None = None
        self._last_missing_hand = -1  # a hand's rows may go on in the next stretch

    def add(self, stretch: Stretch) -> None:
        missed = np.flatnonzero(~stretch.solvable)
        if len(missed):
            self._add_distances(stretch, missed)
            self._add_first_misses(stretch, missed)

    def _add_distances(self, stretch: Stretch, missed: Integers) -> None:
        # A job's cards are whole, and so is their sum or product. So every row has a nearest number.
        nearest, targets = (stretch.table[name].take(missed).to_numpy() for name in ("nearest", "target"))
        distances = np.abs(nearest - targets)
        bins = np.searchsorted(BIN_STARTS, distances, "right") - 1
        self.rows_by_bin += np.bincount(bins, minlength=len(BIN_STARTS))
        if not self.furthest or distances.max() > abs(self.furthest["nearest"] - self.furthest["target"]):
            self.furthest = stretch.row(missed[distances.argmax()], ("hand", "target", "nearest"))

    def _add_first_misses(self, stretch: Stretch, missed: Integers) -> None:
        hands = stretch.rows[missed] // len(self.targets)
        firsts = missed[np.diff(hands, prepend=self._last_missing_hand) > 0]
        self._last_missing_hand = int(hands[-1])
        if not len(firsts):
            return
        places = stretch.targets[firsts]
        self.hands_by_first_miss += np.bincount(places, minlength=len(self.targets))
        if not self.latest or self.targets[places.max()] > self.latest["target"]:
            self.latest = stretch.row(firsts[places.argmax()], ("hand", "target"))

    @property
    def unsolvable(self) -> int:
        return int(self.rows_by_bin.sum())

    @property
    def never_missing(self) -> int:
        """The hands that make every target."""
        return self.n_hands - int(self.hands_by_first_miss.sum())

    def distances(self) -> dict[str, int]:
        """The rows in each bin that has any, by the bin's name."""
        return {name: int(rows) for name, rows in zip(BIN_NAMES, self.rows_by_bin, strict=True) if rows}

    def first_misses(self) -> dict[int, int]:
        """The hands that miss each target first, where there are any. It is empty if there is one target."""
        counts = zip(self.targets, self.hands_by_first_miss.tolist(), strict=True)
        return {target: hands for target, hands in counts if hands and len(self.targets) > 1}

    def written(self) -> dict[str, Any]:
        """As summary.json has it. docs/reports.md lists the keys."""
        figures = {"distances": self.distances(), "furthest": self.furthest}
        if len(self.targets) == 1:
            return figures
        return figures | {
            "first_misses": self.first_misses(),
            "latest_first_miss": self.latest,
            "make_every_target": self.never_missing,
        }


class FirstMisses:
    """The distribution of the column `first_miss` over the hands of one size, and the highest values."""

    def __init__(self) -> None:
        self.hands_by_miss: Counter[int] = Counter()
        self._leaders = Leaders(1, LISTED_HANDS)

    def add(self, stretch: Stretch) -> None:
        """Each hand counts once, in its first row."""
        hands = stretch.select(("hand", "first_miss")).take(np.flatnonzero(stretch.targets == 0))
        misses = hands["first_miss"].to_numpy()
        self.hands_by_miss.update(misses.tolist())
        self._leaders.add_together(hands, misses)

    @property
    def furthest(self) -> list[Row]:
        return self._leaders.by_target()[0]

    def written(self) -> dict[str, Any]:
        """As summary.json has it. docs/reports.md lists the keys."""
        return {"furthest": self.furthest, "distribution": dict(sorted(self.hands_by_miss.items()))}
