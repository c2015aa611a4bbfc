"""The command's side of a count by value: its tasks, their running totals, and each shard's counts."""

from itertools import groupby

import numpy as np

from pipeline.batch.tasks import CountingTask
from pipeline.layers import source_digest
from pipeline.solver import CountingWork, KnownResults
from pipeline.store.checkpoint import BlockLayout, CountCheckpoint
from pipeline.store.manifest import Shard, checksum
from pipeline.store.run_writer import RunWriter


class Counting:
    """A count by value, which continues from the checkpoint in a run folder if there is one."""

    def __init__(self, folder: RunWriter, work: list[CountingWork]) -> None:
        self._spec = folder.manifest.spec
        self._tasks = [CountingTask(index, each) for index, each in enumerate(work)]
        self._target_indexes, layouts, division = [], [], []
        for block, group in groupby(self._tasks, lambda task: task.work.block):
            tasks, n_targets = list(group), len(block.targets)
            self._target_indexes.append(np.searchsorted(self._spec.targets, block.targets))
            indexes = range(tasks[0].index, tasks[-1].index + 1)
            layouts.append(BlockLayout(block.rows // n_targets, n_targets, indexes))
            division.append((block.sizes, block.targets, [task.work.units for task in tasks]))
        # Saved counts are valid only for the same job, the same engine, and the same division into tasks.
        key = checksum(repr([folder.manifest.fingerprint, source_digest("engine"), division]).encode())
        self.checkpoint = CountCheckpoint(folder.counts_folder, folder.scratch, key, layouts)

    def tasks(self, done: bool) -> list[CountingTask]:
        return [task for task in self._tasks if self.checkpoint.done[task.index] == done]

    @property
    def seconds(self) -> float:
        """The time that the finished tasks took."""
        return float(self.checkpoint.task_seconds.sum())

    def results_for(self, shard: Shard) -> KnownResults:
        """Return a shard's counts. Rows that no block has, because another run has them, stay unknown."""
        first = sum(self._spec.deck.count_hands(size) for size in self._spec.sizes if size < shard.size)
        counts = KnownResults.unknown_counts(len(shard.hands), len(shard.targets))
        for targets, totals in zip(self._target_indexes, self.checkpoint.totals, strict=True):
            start, end = np.searchsorted(targets, [shard.targets.start, shard.targets.stop])
            if first < len(totals):
                hands = slice(first + shard.hands.start, first + shard.hands.stop)
                counts[:, targets[start:end] - shard.targets.start] = totals[hands, start:end]
        return KnownResults(counts.ravel(), by_value=True)
