"""Counts how many of a job's targets each hand makes."""

from typing import Any

import numpy as np
import pyarrow as pa

from pipeline.report.stats.row_chunk import Row, RowChunk
from pipeline.report.stats.top_rows import TopRows

MAX_RANKED_HANDS = 10


class TargetsMade:
    """The distribution of the number of targets made over the hands of one size, and both its extremes."""

    def __init__(self, n_targets: int) -> None:
        self.n_targets = n_targets
        self._hands_by_made = np.zeros(n_targets + 1, np.int64)
        self._best = TopRows(1, MAX_RANKED_HANDS)
        self._worst = TopRows(1, MAX_RANKED_HANDS)
        self._carried = 0  # the targets made so far by a hand whose rows continue in the next chunk

    def add(self, chunk: RowChunk) -> None:
        """Count each hand once, in the chunk that has its last row."""
        made = np.add.reduceat(chunk.solvable, chunk.hand_starts, dtype=np.int64)
        made[0] += self._carried
        self._carried = 0
        if chunk.target_indices[-1] < self.n_targets - 1:
            made, self._carried = made[:-1], int(made[-1])
        self._hands_by_made += np.bincount(made, minlength=self.n_targets + 1)
        hands = pa.table({"hand": chunk.table["hand"].take(chunk.hand_starts[: len(made)]), "targets": made})
        # TopRows keeps only positive scores.
        self._best.add_ungrouped(hands, made + 1)
        self._worst.add_ungrouped(hands, self.n_targets - made + 1)

    @property
    def best(self) -> list[Row]:
        return self._best.by_target()[0]

    @property
    def worst(self) -> list[Row]:
        return self._worst.by_target()[0]

    def distribution(self) -> dict[int, int]:
        """Return how many hands make each number of targets, in ascending order and omitting zeros."""
        return {made: hands for made, hands in enumerate(self._hands_by_made.tolist()) if hands}

    def to_json(self) -> dict[str, Any]:
        """Return this size's entry for `targets_made` in summary.json. docs/reports.md lists the keys."""
        return {
            "make_every_target": int(self._hands_by_made[-1]),
            "distribution": list(self.distribution().items()),
            "best": self.best,
            "worst": self.worst,
        }
