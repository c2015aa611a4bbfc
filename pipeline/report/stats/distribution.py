"""Counts the rows that have each number of distinct solutions, for the summary and the page."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np

from pipeline.report.stats.row_chunk import IntArray, RowChunk

BIN_STARTS = np.array([*range(20), *(round(10 ** (step / 10)) for step in range(13, 121))])
"""The summary's bins. Counts below 20 have a bin each. Above that, there are ten bins per power of ten."""


class CountBin(NamedTuple):
    """The number of rows whose solution count is from `low` to `high`, inclusive."""

    low: int
    high: int
    rows: int


class CountHistogram(NamedTuple):
    """A bin for the count 0, then bins of equal width. If `has_tail`, the last holds all higher counts."""

    bins: list[CountBin]
    has_tail: bool


class CountDistribution:
    """The rows of one size, tallied by solution count. It stays empty if the run does not count solutions.

    Add every row before reading `solvable_counts` or the percentiles, because they are cached.
    """

    def __init__(self, n_targets: int) -> None:
        self.rows_by_count: Counter[int] = Counter()
        self._rows_by_target_and_bin = np.zeros((n_targets, len(BIN_STARTS)), np.int64)

    def add(self, chunk: RowChunk) -> None:
        if chunk.counts is None:
            return
        n_targets = len(self._rows_by_target_and_bin)
        keys = chunk.counts * n_targets + chunk.target_indices
        narrow = keys.astype(np.int32) if keys.max() < 2**31 else keys  # which sorts twice as fast
        keys, rows = np.unique(narrow, return_counts=True)
        counts, targets = np.divmod(keys, n_targets)
        bins = np.searchsorted(BIN_STARTS, counts, "right") - 1
        np.add.at(self._rows_by_target_and_bin, (targets, bins), rows)
        distinct, starts = np.unique(counts, return_index=True)
        totals = np.add.reduceat(rows, starts)
        self.rows_by_count.update(dict(zip(distinct.tolist(), totals.tolist(), strict=True)))

    def bins(self) -> list[CountBin]:
        """Return the summary's non-empty bins, summed over all targets."""
        return _nonempty_bins(self._rows_by_target_and_bin.sum(axis=0))

    def bins_of_target(self, target_index: int) -> list[CountBin]:
        return _nonempty_bins(self._rows_by_target_and_bin[target_index])

    @cached_property
    def solvable_counts(self) -> list[int]:
        """The positive solution counts that occur, in ascending order."""
        return sorted(filter(None, self.rows_by_count))

    @cached_property
    def _cumulative_rows(self) -> IntArray:
        return np.cumsum([self.rows_by_count[each] for each in self.solvable_counts])

    def percentiles(self, percents: Sequence[int]) -> list[int]:
        """Return the given percentiles of the solution count, among the solvable rows."""
        counts, cumulative = self.solvable_counts, self._cumulative_rows
        return [counts[np.searchsorted(100 * cumulative, percent * cumulative[-1])] for percent in percents]

    def histogram(self, max_bins: int) -> CountHistogram:
        """Bin the rows, using the smallest round width at which `max_bins` bins hold 99% of solvable rows."""
        largest = max(self.rows_by_count)
        covered = largest if largest <= max_bins else self.percentiles([99])[0]
        round_widths = (digit * 10**power for power in count() for digit in (1, 2, 5))
        width = next(width for width in round_widths if covered <= width * max_bins)
        ends = [0, *range(width, covered + width, width)]
        has_tail = ends[-1] < largest
        if has_tail:
            ends.append(largest)
        rows = np.zeros(len(ends), np.int64)
        np.add.at(rows, np.searchsorted(ends, list(self.rows_by_count)), list(self.rows_by_count.values()))
        lows = [0, *(end + 1 for end in ends[:-1])]
        return CountHistogram(list(map(CountBin, lows, ends, rows.tolist())), has_tail)


def _nonempty_bins(rows: IntArray) -> list[CountBin]:
    indexes = np.flatnonzero(rows)
    return [CountBin(int(BIN_STARTS[i]), int(BIN_STARTS[i + 1]) - 1, int(rows[i])) for i in indexes]
