"""What the page needs to know of one size, beyond the summary, gathered as the rows stream past."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from pipeline.report.page.batch import Batch
from pipeline.report.page.notable import Notable
from pipeline.report.page.pairs import Pairs
from pipeline.report.page.sample import Sample
from pipeline.store.spec import Spec


class Survey:
    def __init__(self, spec: Spec, size: int) -> None:
        self.spec = spec
        self.size = size
        self.crowding = -(-len(spec.sizes) // 4)  # with many sizes, each gets this many times less detail
        self.rows = 0
        self.rows_by_count: Counter[int] = Counter()
        self.pairs = Pairs(spec.cards.cards, size)
        self.notable = Notable(self.crowding)
        self.sample = Sample(spec.targets)

    def add(self, table: pa.Table) -> None:
        """Take the next rows, in the run's order."""
        batch = Batch.of(table, self.rows, len(self.spec.targets))
        self.rows += len(table)
        if batch.counts is not None:
            counts, rows = np.unique(batch.counts, return_counts=True)
            self.rows_by_count.update(dict(zip(counts.tolist(), rows.tolist(), strict=True)))
        for tally in (self.pairs, self.notable, self.sample):
            tally.add(batch)

    def solvable_counts(self) -> list[int]:
        """The distinct counts above 0 that occur, ascending."""
        return sorted(filter(None, self.rows_by_count))

    def counts_at(self, percentiles: Sequence[int]) -> list[int]:
        """For each percentile, the least count that so many of the solvable rows do not exceed."""
        counts = self.solvable_counts()
        reached = np.cumsum([self.rows_by_count[count] for count in counts])
        return [counts[np.searchsorted(100 * reached, each * reached[-1])] for each in percentiles]
