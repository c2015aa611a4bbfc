"""Keeps the best few rows for each target while a run is read."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pipeline.report.stats.stretch import Integers, Row


class Leaders:
    """For each target, the rows with the highest scores. Among equal scores the earliest row wins.

    A target is known by its place among the job's targets.
    """

    def __init__(self, n_targets: int, most: int) -> None:
        self._most = most
        self._score_to_beat = np.zeros(n_targets)
        self._targets = np.zeros(0, np.int64)
        self._scores = np.zeros(0)
        self._rows: list[pa.Table] = []  # one table, once any row is kept

    def add(self, rows: pa.Table, targets: Integers, scores: NDArray[Any]) -> None:
        """Offer some rows. Those that score 0 or less are never kept."""
        if scores.max() <= self._score_to_beat.min():
            return
        offered = np.flatnonzero(scores > self._score_to_beat[targets])
        self._rank(rows, offered, targets[offered], scores[offered])

    def add_together(self, rows: pa.Table, scores: NDArray[Any]) -> None:
        """Offer some rows as if all had the first target, to rank them in a single list."""
        offered = np.flatnonzero(scores > self._score_to_beat[0])
        if len(offered) > self._most:
            offered = offered[scores[offered] >= np.partition(scores[offered], -self._most)[-self._most]]
        self._rank(rows, offered, np.zeros_like(offered), scores[offered])

    def _rank(self, rows: pa.Table, offered: Integers, targets: Integers, scores: NDArray[Any]) -> None:
        """Rank the offered rows together with those kept so far, and keep the best of each target."""
        if not len(offered):
            return
        targets, scores = np.append(self._targets, targets), np.append(self._scores, scores)
        order = np.lexsort((-scores, targets))
        standing = np.arange(len(order)) - np.searchsorted(targets[order], targets[order])
        kept, last = order[standing < self._most], order[standing == self._most - 1]
        self._score_to_beat[targets[last]] = scores[last]
        self._targets, self._scores = targets[kept], scores[kept]
        self._rows = [pa.concat_tables([*self._rows, rows.take(offered)]).take(kept)]

    def by_target(self) -> list[list[Row]]:
        """A list for each target, with its best row first."""
        found: list[list[Row]] = [[] for _ in self._score_to_beat]
        for target, row in zip(self._targets, self._rows[0].to_pylist() if self._rows else [], strict=True):
            found[target].append(row)
        return found
