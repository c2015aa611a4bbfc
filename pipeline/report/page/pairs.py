"""Totals over the rows whose hand holds a card, or a pair of cards."""

from itertools import combinations

import numpy as np

from pipeline.report.page.batch import Batch, Integers
from pipeline.store.columns import as_numpy, numbers

MOST_BANDS = 100
"""A deck with more different cards is cut into bands of neighbouring cards."""

ROWS, SOLVABLE, SOLUTIONS = range(3)
"""The first axis of each array of totals."""


class Pairs:
    """A row counts once for a card or a pair, however many copies its hand has."""

    def __init__(self, deck: tuple[int, ...], size: int) -> None:
        self._size = size
        self.band_width = -(-len(deck) // MOST_BANDS)
        self.bands = [deck[i : i + self.band_width] for i in range(0, len(deck), self.band_width)]
        self._band_of = np.zeros(deck[-1] + 1, np.int32)
        self._band_of[np.asarray(deck)] = np.arange(len(deck)) // self.band_width
        self.by_card = np.zeros((3, len(self.bands)), np.int64)
        self.by_pair = np.zeros((3, len(self.bands), len(self.bands)), np.int64)  # the lower card first

    def add(self, batch: Batch) -> None:
        starts = np.flatnonzero(np.diff(batch.hands, prepend=-1))
        counts = np.zeros_like(batch.rows) if batch.counts is None else batch.counts
        totals = [
            np.diff(starts, append=len(batch.rows)),
            np.add.reduceat(batch.solvable, starts, dtype=np.int64),
            np.add.reduceat(counts, starts),
        ]
        cards = as_numpy(batch.table["cards"].take(numbers(starts)).combine_chunks().flatten())
        bands = self._band_of[cards].reshape(-1, self._size).T.copy()
        first_copy = np.diff(bands, axis=0, prepend=-1) > 0
        for i in range(self._size):
            _add(self.by_card, bands[i], [total * first_copy[i] for total in totals])
        for i, j in combinations(range(self._size), 2):
            counted = first_copy[i] & (first_copy[j] | (j == i + 1))
            cells = bands[i] * len(self.bands) + bands[j]
            _add(self.by_pair.reshape(3, -1), cells, [total * counted for total in totals])


def _add(sums: Integers, places: Integers, totals: list[Integers]) -> None:
    for into, values in zip(sums, totals, strict=True):
        np.add.at(into, places, values)
