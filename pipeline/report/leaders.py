"""Keeps the best few rows for each target, as a run streams past."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pipeline.store.columns import numbers


class Leaders:
    """The rows with the highest scores, and among equals the earliest. Targets go by their place."""

    def __init__(self, targets: int, most: int) -> None:
        self._most = most
        self._bar = np.zeros(targets)  # the score to beat
        self._places = np.zeros(0, np.int64)
        self._scores = np.zeros(0)
        self._rows: list[pa.Table] = []

    def add(self, rows: pa.Table, places: NDArray[np.int64], scores: NDArray[Any]) -> None:
        """Offer some rows. Those that score 0 or less are never kept."""
        offered = np.flatnonzero(scores > self._bar[places])
        if not len(offered):
            return
        places = np.append(self._places, places[offered])
        scores = np.append(self._scores, scores[offered])
        order = np.lexsort((-scores, places))
        standing = np.arange(len(order)) - np.searchsorted(places[order], places[order])
        kept, last = order[standing < self._most], order[standing == self._most - 1]
        self._bar[places[last]] = scores[last]
        self._places, self._scores = places[kept], scores[kept]
        self._rows = [pa.concat_tables([*self._rows, rows.take(numbers(offered))]).take(numbers(kept))]

    def add_together(self, rows: pa.Table, scores: NDArray[Any]) -> None:
        """Offer some rows as if all had the first target."""
        offered = scores > self._bar[0]
        if np.count_nonzero(offered) > self._most:
            offered &= scores >= np.partition(scores[offered], -self._most)[-self._most]
        if offered.any():
            self.add(rows, np.zeros(len(scores), np.int64), scores * offered)

    def by_target(self) -> list[list[dict[str, Any]]]:
        found: list[list[dict[str, Any]]] = [[] for _ in self._bar]
        for place, row in zip(self._places, self._rows[0].to_pylist() if self._rows else [], strict=True):
            found[place].append(row)
        return found
