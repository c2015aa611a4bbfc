"""Totals over the rows whose hand holds a card, or a pair of cards."""

from itertools import combinations
from math import ceil

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.report.stats.groups import Measure, Rate
from pipeline.report.stats.row_chunk import IntArray, RowChunk

MAX_BANDS = 100
"""A deck with more distinct cards than this is split into bands of neighbouring cards."""

_ROWS, _SOLVABLE, _SOLUTIONS = range(3)
"""Indices into the first axis of each array of totals."""

CardRates = dict[tuple[int, ...], Rate]
"""A rate for each card or pair that can be dealt. The key has each card's index in `CardTotals.bands`."""


class CardTotals:
    """Totals per card and per pair of cards. A row counts once, however many copies its hand has.

    The totals are kept per band. Except in very large decks, a band is a single card.
    """

    def __init__(self, deck: tuple[int, ...], size: int) -> None:
        self._size = size
        self.band_width = ceil(len(deck) / MAX_BANDS)
        self.bands = [deck[i : i + self.band_width] for i in range(0, len(deck), self.band_width)]
        self._lowest = deck[0]
        self._band_of = np.zeros(deck[-1] - deck[0] + 1, np.int32)  # indexed by card - lowest card
        self._band_of[np.asarray(deck) - deck[0]] = np.arange(len(deck)) // self.band_width
        self._by_card = np.zeros((3, len(self.bands)), np.int64)
        self._by_pair = np.zeros((3, len(self.bands), len(self.bands)), np.int64)  # the lower card first

    def add(self, chunk: RowChunk) -> None:
        summed = [chunk.solvable] if chunk.counts is None else [chunk.solvable, chunk.counts]
        sums = [np.add.reduceat(each, chunk.hand_starts, dtype=np.int64) for each in summed]
        hand_totals = [chunk.hand_lengths, *sums]
        hands = pc.split_pattern(chunk.table["hand"].take(chunk.hand_starts), " ")
        cards = pc.list_flatten(hands).cast(pa.int64()).to_numpy()
        # bands[i] has the band of each hand's card i.
        bands = self._band_of[cards - self._lowest].reshape(-1, self._size).T.copy()
        # A hand is sorted, so the copies of a card are side by side. Only the first copy is counted,
        # except that the second copy makes a pair with the first.
        first_copy = np.diff(bands, axis=0, prepend=-1) > 0
        for i in range(self._size):
            _accumulate(self._by_card, bands[i], [totals * first_copy[i] for totals in hand_totals])
        for i, j in combinations(range(self._size), 2):
            counted = first_copy[i] & (first_copy[j] | (j == i + 1))
            cells = bands[i] * len(self.bands) + bands[j]
            _accumulate(self._by_pair.reshape(3, -1), cells, [totals * counted for totals in hand_totals])

    def card_rates(self, measure: Measure) -> CardRates:
        return _rates(self._by_card, measure)

    def pair_rates(self, measure: Measure) -> CardRates:
        return _rates(self._by_pair, measure)


def _accumulate(sums: IntArray, indices: IntArray, totals: list[IntArray]) -> None:
    for row, values in zip(sums, totals, strict=False):  # a run may have no counts
        np.add.at(row, indices, values)


def _rates(sums: IntArray, measure: Measure) -> CardRates:
    parts, rows = sums[_SOLVABLE if measure.percent else _SOLUTIONS], sums[_ROWS]
    occurring = map(tuple, np.argwhere(rows).tolist())
    return {bands: Rate(int(parts[bands]), int(rows[bands]), measure.percent) for bands in occurring}
