"""Keeps the top-scoring rows for each target while a run is read."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pipeline.report.stats.row_chunk import IntArray, Row


class TopRows:
    """The `limit` rows with the highest scores for each target. In a tie, the earliest row wins.

    Targets are identified by their index among the job's targets.
    """

    def __init__(self, n_targets: int, limit: int) -> None:
        self._limit = limit
        self._score_to_beat = np.zeros(n_targets)
        self._targets = np.zeros(0, np.int64)
        self._scores = np.zeros(0)
        self._rows: list[pa.Table] = []  # one table, once any row is kept

    def add(self, rows: pa.Table, targets: IntArray, scores: NDArray[Any]) -> None:
        """Add candidate rows. A row that scores 0 or less is never kept."""
        if scores.max() <= self._score_to_beat.min():
            return
        candidates = np.flatnonzero(scores > self._score_to_beat[targets])
        self._merge(rows, candidates, targets[candidates], scores[candidates])

    def add_ungrouped(self, rows: pa.Table, scores: NDArray[Any]) -> None:
        """Add candidate rows under target index 0, to rank all targets in a single list."""
        candidates = np.flatnonzero(scores > self._score_to_beat[0])
        if len(candidates) > self._limit:
            cutoff = np.partition(scores[candidates], -self._limit)[-self._limit]
            candidates = candidates[scores[candidates] >= cutoff]
        self._merge(rows, candidates, np.zeros_like(candidates), scores[candidates])

    def _merge(self, rows: pa.Table, candidates: IntArray, targets: IntArray, scores: NDArray[Any]) -> None:
        """Rank the candidates together with the rows kept so far, and keep the best for each target."""
        if not len(candidates):
            return
        targets, scores = np.append(self._targets, targets), np.append(self._scores, scores)
        order = np.lexsort((-scores, targets))
        rank = np.arange(len(order)) - np.searchsorted(targets[order], targets[order])
        kept, last = order[rank < self._limit], order[rank == self._limit - 1]
        self._score_to_beat[targets[last]] = scores[last]
        self._targets, self._scores = targets[kept], scores[kept]
        self._rows = [pa.concat_tables([*self._rows, rows.take(candidates)]).take(kept)]

    def by_target(self) -> list[list[Row]]:
        """Return a list of rows for each target, highest score first."""
        lists: list[list[Row]] = [[] for _ in self._score_to_beat]
        for target, row in zip(self._targets, self._rows[0].to_pylist() if self._rows else [], strict=True):
            lists[target].append(row)
        return lists
