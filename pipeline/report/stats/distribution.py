"""How many rows have each count of distinct solutions. The summary and the page both read this tally."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np

from pipeline.report.stats.stretch import Integers, Stretch

BIN_STARTS = np.array([*range(20), *(round(10 ** (step / 10)) for step in range(13, 121))])
"""The summary's bins. Counts below 20 have a bin each. Above, there are ten bins to each power of ten."""


class Bin(NamedTuple):
    """The rows whose count is from `low` to `high`, both included."""

    low: int
    high: int
    rows: int


class Histogram(NamedTuple):
    """A bin for the count 0, then bins of one width. If `has_tail`, the last bin takes all the rest."""

    bins: list[Bin]
    has_tail: bool


class Distribution:
    """The rows of one size, by their count. It stays empty if the run does not count solutions."""

    def __init__(self, n_targets: int) -> None:
        self.rows_by_count: Counter[int] = Counter()
        self._rows_by_target_and_bin = np.zeros((n_targets, len(BIN_STARTS)), np.int64)

    def add(self, stretch: Stretch) -> None:
        if stretch.counts is None:
            return
        n_targets = len(self._rows_by_target_and_bin)
        keys, rows = np.unique(stretch.counts * n_targets + stretch.targets, return_counts=True)
        counts, targets = np.divmod(keys, n_targets)
        np.add.at(
            self._rows_by_target_and_bin, (targets, np.searchsorted(BIN_STARTS, counts, "right") - 1), rows
        )
        distinct, starts = np.unique(counts, return_index=True)
        self.rows_by_count.update(
            dict(zip(distinct.tolist(), np.add.reduceat(rows, starts).tolist(), strict=True))
        )

    def bins(self) -> list[Bin]:
        """The summary's bins that are not empty, over all targets."""
        return _filled_bins(self._rows_by_target_and_bin.sum(axis=0))

    def bins_of_target(self, place: int) -> list[Bin]:
        return _filled_bins(self._rows_by_target_and_bin[place])

    @cached_property
    def solvable_counts(self) -> list[int]:
        """The counts above 0 that occur, ascending. Like the next, it is for when all rows are added."""
        return sorted(filter(None, self.rows_by_count))

    @cached_property
    def _rows_up_to_count(self) -> Integers:
        return np.cumsum([self.rows_by_count[each] for each in self.solvable_counts])

    def percentiles(self, percents: Sequence[int]) -> list[int]:
        """For each percentage, the least count that so many of the solvable rows do not exceed."""
        counts, reached = self.solvable_counts, self._rows_up_to_count
        return [counts[np.searchsorted(100 * reached, percent * reached[-1])] for percent in percents]

    def histogram(self, most_bins: int) -> Histogram:
        """Bins of the least round width at which `most_bins` of them hold 99% of the solvable rows."""
        largest = max(self.rows_by_count)
        reach = largest if largest <= most_bins else self.percentiles([99])[0]
        round_widths = (digit * 10**power for power in count() for digit in (1, 2, 5))
        width = next(width for width in round_widths if reach <= width * most_bins)
        ends = [0, *range(width, reach + width, width)]
        has_tail = ends[-1] < largest
        ends += [largest] * has_tail
        rows = np.zeros(len(ends), np.int64)
        np.add.at(rows, np.searchsorted(ends, list(self.rows_by_count)), list(self.rows_by_count.values()))
        lows = [0, *(end + 1 for end in ends[:-1])]
        return Histogram(list(map(Bin, lows, ends, rows.tolist())), has_tail)


def _filled_bins(rows: Integers) -> list[Bin]:
    return [Bin(int(BIN_STARTS[i]), int(BIN_STARTS[i + 1]) - 1, int(rows[i])) for i in np.flatnonzero(rows)]
