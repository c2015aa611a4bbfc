"""For a job with many hands: count the solutions of all hands at once, for a block of targets at a time.

`engine.by_value` explains the algorithm. Such a job has two phases:

1. The count is divided into tasks. A worker's `CountingTaskRunner` computes what one task adds to each
   row's count, and the command sums the results.
2. The shards are computed by one of the other methods. Each request carries its counts, so that method only
   has to find the stored solutions, and which rows need fractions.
"""

import time
from dataclasses import replace
from functools import cached_property
from math import ceil, inf
from typing import NamedTuple

import numpy as np

from pipeline.engine.by_value.counter import ValueCounter
from pipeline.engine.by_value.index_builder import build_inverted_index
from pipeline.engine.by_value.pivots import compute_remainders
from pipeline.engine.by_value.unions import make_union_table
from pipeline.engine.by_value.work_units import Partition, WorkUnit
from pipeline.engine.runtime.backend import Backend
from pipeline.engine.tables.multisets import Array, ids_by_rank
from pipeline.game.columns import ColumnSelection
from pipeline.game.deck import Deck
from pipeline.game.rules import Rules
from pipeline.game.spec import Spec
from pipeline.solver.backend_choice import KernelLoader, default_backend
from pipeline.solver.costs import SecondsArray
from pipeline.solver.deck_tables import TABLE_BUILDER_KERNEL
from pipeline.solver.methods.base import BuildContext, MemoryEstimate, Method, choose_method
from pipeline.solver.methods.by_value_costs import KERNEL_LOAD_SECONDS, CountingCosts
from pipeline.solver.solutions import Solver

MAX_BYTES = 8e9
"""A job that needs more memory than this with one worker is counted per hand instead."""

TARGET_TASK_COUNT = 24
"""More tasks would keep more workers busy, but each has a fixed cost."""

MIN_TASK_SECONDS_PER_ROW = 1e-6
"""Each task returns a count for every row of its block, so a large block needs long tasks."""


class CountingWork(NamedTuple):
    """The work of one counting task. A checkpoint has either all of its result or none."""

    block: Spec  # the sizes and the targets that it counts for
    units: tuple[WorkUnit, ...]
    seconds: float  # an estimate


class ByValue(Method):
    """Counts in the first phase, and delegates the rest of the `Method` interface to `row_method`."""

    name = "by_value"

    def can_solve(self) -> bool:
        return self.must_count

    def is_worthwhile(self) -> bool:
        """A count by value always covers all hands, even if a resumed run lacks only a few shards."""
        seconds_saved = 0.0
        for part in self.to_count:
            with_counting = choose_method(self.fallbacks, part, self.options)
            without = choose_method(self.fallbacks, part, self.options, uncounted=())
            seconds_saved += self.share_left * (with_counting.total_seconds() - without.total_seconds())
            seconds_saved += (with_counting.build_seconds() - without.build_seconds()) / len(self.to_count)
        if seconds_saved <= KERNEL_LOAD_SECONDS:
            return False
        return sum(self.costs.memory) <= MAX_BYTES and self.costs.total_seconds < seconds_saved

    @cached_property
    def costs(self) -> CountingCosts:
        return CountingCosts.cheapest(self.spec, self.to_count, self.options.max_block_targets)

    @cached_property
    def row_method(self) -> Method:
        """The method of the second phase."""
        return choose_method(self.fallbacks, self.spec, self.options, uncounted=())

    @property
    def counts_give_verdicts(self) -> bool:
        return self.row_method.counts_give_verdicts

    def kernels(self) -> list[KernelLoader]:
        counting = [TABLE_BUILDER_KERNEL, COUNTING_KERNEL] if self.costs.fits_doubles else []
        return self.row_method.kernels() + counting

    def build(self, context: BuildContext) -> Solver:
        return self.row_method.build(context)

    def hand_seconds(self, hands: Array) -> SecondsArray:
        return self.row_method.hand_seconds(hands)

    def target_seconds(self, size: int) -> SecondsArray:
        return self.row_method.target_seconds(size)

    def interpreted_seconds(self) -> float:
        return inf  # a job that is large enough for this method is always worth compiling

    def memory(self) -> MemoryEstimate:
        counting, rows = self.costs.memory, self.row_method.memory()
        return MemoryEstimate(counting.shared + rows.shared, max(counting.per_worker, rows.per_worker))

    def build_counter(self, context: BuildContext) -> "CountingTaskRunner":
        if not self.costs.fits_doubles:
            context = replace(context, backend=Backend.INTERPRETED)
        return CountingTaskRunner(self.spec, self.costs.sizes, self.costs.depth, context)

    def split_work(self) -> list[CountingWork]:
        """Divide the count into tasks of similar cost, block after block."""
        return [work for block in self.costs.blocks for work in self._split_block(block)]

    def _split_block(self, block: Spec) -> list[CountingWork]:
        """Group the short work units of a block, and split the long ones."""
        min_seconds, max_seconds = self.options.counting_task_seconds
        min_seconds = max(min_seconds, MIN_TASK_SECONDS_PER_ROW * block.rows)
        task_seconds = min(max(self.costs.total_seconds / TARGET_TASK_COUNT, min_seconds), max_seconds)
        groups: list[tuple[list[WorkUnit], float]] = [([], 0)]
        partitions: list[tuple[WorkUnit, float]] = []
        for unit, seconds in self.costs.work_unit_seconds(block).items():
            if (count := ceil(seconds / task_seconds)) > 1:
                parts = [unit._replace(partition=Partition(i, count)) for i in range(count)]
                partitions += [(part, seconds / count) for part in parts]
            elif groups[-1][1] + seconds <= task_seconds:
                groups[-1] = [*groups[-1][0], unit], groups[-1][1] + seconds
            else:
                groups.append(([unit], seconds))
        # The partitions of different units are interleaved, so that early tasks predict the time of the rest.
        partitions.sort(key=lambda each: (each[0].partition.number + 0.5) / each[0].partition.total)
        # Long groups come first, as their times vary most. Short ones come last, to balance the workers.
        groups.sort(key=lambda group: -group[1])
        long = sum(seconds > task_seconds / 2 for _, seconds in groups)
        tasks = groups[:long] + [([unit], seconds) for unit, seconds in partitions] + groups[long:]
        return [CountingWork(block, tuple(units), seconds) for units, seconds in tasks]

    def count_all(self, backend: Backend) -> Array:
        """Return the count of every row, computed in this thread."""
        counter = self.build_counter(BuildContext(backend))
        totals = (sum(map(counter.count, self._split_block(block))) for block in self.costs.blocks)
        return np.hstack(list(totals)).ravel()

    def measure_speed(self, max_seconds: float) -> float:
        """Return the ratio of real time to estimated time, from counting smaller hands of the same deck."""
        block = self.costs.blocks[len(self.costs.blocks) // 2]
        smaller = [ByValue(replace(block, sizes=(size,))) for size in range(1, block.sizes[-1] + 1)]
        compiled = [each for each in smaller if each.costs.fits_doubles]
        quick = [each for each in compiled if each.costs.total_seconds < max_seconds]
        if not self.costs.fits_doubles or len(quick) < 3:
            return 1
        start = time.process_time()
        quick[-1].count_all(default_backend(self.options))
        return (time.process_time() - start + KERNEL_LOAD_SECONDS) / quick[-1].costs.total_seconds


class CountingTaskRunner:
    """Holds the inverted index of a deck, and runs counting tasks on it. Threads may share it."""

    def __init__(self, spec: Spec, sizes: tuple[int, ...], depth: int, context: BuildContext) -> None:
        cards, backend, copies = spec.deck.cards, context.backend, spec.deck.copies_up_to(sizes[-1])
        index, unions, self._multiset_of_hand = context.build_shared(
            index=lambda _: build_inverted_index(backend, cards, copies, spec.rules, depth, context.threads),
            unions=lambda _: make_union_table(backend, copies, sizes[-1]),
            numbering=lambda _: {size: ids_by_rank(copies, size) for size in sizes},
        )
        self._counter = ValueCounter(backend, cards, spec.rules, index, unions)

    def count(self, work: CountingWork) -> Array:
        """Return what one task adds to its block's counts: a line per hand, and a column per target."""
        counts = self._counter.counts(work.block.targets, work.units, work.block.sizes)
        return np.concatenate([each.T[self._multiset_of_hand[size]] for size, each in counts.items()])


def _load_kernel() -> None:
    ByValue(Spec(Deck((1, 2)), (3,), (1,), Rules(), ColumnSelection())).count_all(Backend.NATIVE)


COUNTING_KERNEL = KernelLoader(compute_remainders, _load_kernel)
