"""For a job with many hands and few targets: count the solutions of all hands at once.

`engine.by_value` explains the algorithm. Such a job has two phases:

1. The count is divided into tasks. A worker's `CountingTaskRunner` computes what one task adds to each
   hand's count, and the command sums the results.
2. The shards are computed by one of the other methods. Each request carries its counts, so that method only
   has to find the solutions that are stored.
"""

import time
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil, comb, inf
from typing import NamedTuple

import numpy as np

from pipeline.engine.by_value.centroid_values import Partition
from pipeline.engine.by_value.counter import ValueCounter
from pipeline.engine.by_value.index_builder import build_inverted_index, index_depth_for
from pipeline.engine.by_value.pivots import WorkUnit, compute_remainders, work_units_of
from pipeline.engine.by_value.unions import make_union_table
from pipeline.engine.runtime.backend import Backend
from pipeline.engine.tables.multisets import Array, ids_by_rank
from pipeline.engine.tables.values import too_high
from pipeline.game.columns import ColumnSelection
from pipeline.game.deck import Deck
from pipeline.game.rules import Rules
from pipeline.game.spec import Spec
from pipeline.solver.backend_choice import KernelLoader, default_backend
from pipeline.solver.costs import INTERPRETED_SLOWDOWN, SecondsArray, typical_cores
from pipeline.solver.methods.base import BuildContext, MemoryEstimate, Method, choose_method
from pipeline.solver.solutions import Solver

MAX_BYTES = 8e9
"""A job that needs more memory than this with one worker is counted per hand instead."""

TARGET_TASK_COUNT = 24
"""More tasks would keep more workers busy, but each has a fixed cost."""

KERNEL_LOAD_SECONDS = 0.4
POSTING_SECONDS = 0.4e-6  # to add a posting to the inverted index
UNION_SECONDS = 5e-9  # to compute the union of two multisets
SEARCH_SECONDS = 0.36e-6  # for cores of two cards. `_estimate_costs` scales it up
MULTISET_SECONDS = 0.1e-6  # to total the count of one multiset
WORK_UNIT_SECONDS = 2e-3  # the fixed cost of a work unit

# The relative cost of a work unit
WEIGHT_BY_PIVOT_SIZE = (0.01, 0.02, 1, 2, 1.2, 0.8)
WEIGHT_BY_NODE_KIND = (1, 0.5)  # a sum, and a product
WEIGHT_OF_EQUAL_PIVOTS = 0.05

POSTING_BYTES = 80  # while the index is being built
STORED_POSTING_BYTES = 20  # afterwards
UNION_BYTES = 4
CELL_BYTES = 14  # of a worker's buffers, for each pair of multisets in its largest product
ROW_BYTES = 40  # for the totals

MAX_SAMPLED_CARDS = 30
WHOLE_VALUE_WEIGHT = 2.2  # without fractions there are far fewer values, but each has more postings


class CountingWork(NamedTuple):
    """The work of one counting task. A checkpoint has either all of its result or none."""

    target: int
    units: tuple[WorkUnit, ...]
    seconds: float  # an estimate


@dataclass(frozen=True)
class CountingCosts:
    """The estimated cost of the first phase."""

    fits_doubles: bool  # for every hand. If not, the count is interpreted
    setup_seconds: float  # to load the kernels and build the index
    search_seconds: dict[int, float]  # for one target, by the size of the cores
    total_seconds: float
    memory: MemoryEstimate
    file_bytes: float  # on the disk of each machine, if its workers share the index


class ByValue(Method):
    """Counts in the first phase, and delegates the rest of the `Method` interface to `row_method`."""

    name = "by_value"

    def can_solve(self) -> bool:
        return self.must_count

    def is_worthwhile(self) -> bool:
        """A count by value always covers the whole job, even if a resumed run lacks only a few shards."""
        alternative = choose_method(self.fallbacks, self.spec, self.options)
        seconds_saved = self.share_left * (alternative.total_seconds() - self.row_method.total_seconds())
        if seconds_saved <= KERNEL_LOAD_SECONDS:
            return False
        return sum(self.costs.memory) <= MAX_BYTES and self.costs.total_seconds < seconds_saved

    @cached_property
    def costs(self) -> CountingCosts:
        return _estimate_costs(self.spec)

    @cached_property
    def row_method(self) -> Method:
        """The method of the second phase."""
        return choose_method(self.fallbacks, self.spec, self.options, counts_known=True)

    def kernels(self) -> list[KernelLoader]:
        kernels = self.row_method.kernels()
        return [*kernels, COUNTING_KERNEL] if self.costs.fits_doubles else kernels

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
        return CountingTaskRunner(self.spec, context)

    def split_work(self) -> list[CountingWork]:
        """Divide the count into tasks of similar cost, grouping short work units and splitting long ones."""
        min_seconds, max_seconds = self.options.counting_task_seconds
        task_seconds = min(max(self.costs.total_seconds / TARGET_TASK_COUNT, min_seconds), max_seconds)
        groups: list[tuple[list[WorkUnit], float]] = [([], 0)]
        partitions: list[tuple[WorkUnit, float]] = []
        for unit, seconds in self._work_unit_seconds().items():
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
        targets = self.spec.targets
        return [CountingWork(target, tuple(units), seconds) for target in targets for units, seconds in tasks]

    def _work_unit_seconds(self) -> dict[WorkUnit, float]:
        seconds: dict[WorkUnit, float] = {}
        for size, size_seconds in self.costs.search_seconds.items():
            weights = {unit: _relative_cost(unit) for unit in work_units_of(size)}
            scale = size_seconds / sum(weights.values())
            seconds |= {unit: scale * weight for unit, weight in weights.items()}
        return seconds

    def count_all(self, backend: Backend) -> Array:
        """Return the count of every row, computed in this thread."""
        counter = self.build_counter(BuildContext(backend))
        totals = {target: np.zeros(1, np.int64) for target in self.spec.targets}
        for work in self.split_work():
            totals[work.target] = totals[work.target] + counter.count(work)
        return np.column_stack(list(totals.values())).ravel()

    def measure_speed(self, max_seconds: float) -> float:
        """Return the ratio of real time to estimated time, from counting smaller hands of the same deck."""
        spec = replace(self.spec, targets=self.spec.targets[-1:])
        smaller = [ByValue(replace(spec, sizes=(size,))) for size in range(1, spec.sizes[-1] + 1)]
        compiled = [each for each in smaller if each.costs.fits_doubles]
        quick = [each for each in compiled if each.costs.total_seconds < max_seconds]
        if not self.costs.fits_doubles or len(quick) < 3:
            return 1
        start = time.process_time()
        quick[-1].count_all(default_backend(self.options))
        return (time.process_time() - start + KERNEL_LOAD_SECONDS) / quick[-1].costs.total_seconds


class CountingTaskRunner:
    """Holds the inverted index of a deck, and runs counting tasks on it. Threads may share it."""

    def __init__(self, spec: Spec, context: BuildContext) -> None:
        cards, largest, backend = spec.deck.cards, spec.sizes[-1], context.backend
        copies, self._sizes = spec.deck.copies_up_to(largest), spec.sizes
        index, unions, self._multiset_of_hand = context.build_shared(
            index=lambda _: build_inverted_index(
                backend, cards, copies, spec.rules, largest, context.threads
            ),
            unions=lambda _: make_union_table(backend, copies, largest),
            numbering=lambda _: {size: ids_by_rank(copies, size) for size in spec.sizes},
        )
        self._counter = ValueCounter(backend, cards, spec.rules, index, unions)

    def count(self, work: CountingWork) -> Array:
        """Return what one task adds to the count of each hand for its target, in the order of the rows."""
        counts = self._counter.counts(work.target, work.units, self._sizes)
        return np.concatenate([counts[size][self._multiset_of_hand[size]] for size in self._sizes])


def _relative_cost(unit: WorkUnit) -> float:
    weight = WEIGHT_BY_PIVOT_SIZE[unit.pivot_size] * WEIGHT_BY_NODE_KIND[unit.kind]
    return weight * WEIGHT_OF_EQUAL_PIVOTS if unit.pivot_operands > 1 else weight


def _estimate_costs(spec: Spec) -> CountingCosts:
    deck, largest, depth = spec.deck, spec.sizes[-1], index_depth_for(spec.sizes[-1])
    multisets = [deck.count_hands(size) for size in range(largest + 1)]
    postings = sum(multisets[size] * typical_cores(size, spec.rules) / 2 for size in range(1, depth + 1))
    pairs = [multisets[a] * multisets[b] for b in range(largest + 1) for a in range(largest + 1 - b)]

    fits_doubles = not too_high(np.array([deck.highest(largest)]) + 1.0, depth, spec.targets[-1:])[0]
    slowdown = 1 if fits_doubles else INTERPRETED_SLOWDOWN
    setup = KERNEL_LOAD_SECONDS + slowdown * POSTING_SECONDS * postings + UNION_SECONDS * sum(pairs)
    # Every three more cards multiply the work by about the number of values that three cards can make.
    growth = _three_card_values(deck, spec.rules) ** (1 / 3)
    search = {
        size: slowdown * (SEARCH_SECONDS * growth ** (size - 2) + MULTISET_SECONDS * multisets[size])
        + WORK_UNIT_SECONDS * len(list(work_units_of(size)))
        for size in range(1, largest + 1)
    }
    total = setup + len(spec.targets) * sum(search.values())

    union_bytes, numbering_bytes = UNION_BYTES * sum(pairs), 8 * sum(multisets[size] for size in spec.sizes)
    shared, per_worker = POSTING_BYTES * postings + union_bytes, CELL_BYTES * max(pairs)
    file_bytes = STORED_POSTING_BYTES * postings + union_bytes + numbering_bytes
    if not fits_doubles:  # lists are far larger than arrays, and cannot be shared
        shared, per_worker, file_bytes = 0, 10 * (shared + per_worker), 0
    memory = MemoryEstimate(shared + ROW_BYTES * spec.rows, per_worker)
    return CountingCosts(fits_doubles, setup, search, total, memory, file_bytes)


def _three_card_values(deck: Deck, rules: Rules) -> float:
    """Estimate, in floats, how many values three cards make. A large deck is judged by its highest cards."""
    cards = np.array(deck.cards[-MAX_SAMPLED_CARDS:], float)

    def with_one_more_card(values: np.ndarray) -> np.ndarray:
        a, b = np.meshgrid(values[values > 0], cards[cards > 0])
        results = {"+": [a + b], "-": [abs(a - b)], "*": [a * b], "/": [a / b, b / a]}
        made = np.unique(np.round([each for symbol in rules.operators for each in results[symbol]], 9))
        return made if rules.fractions else made[made % 1 == 0]

    weight = 1 if rules.fractions else WHOLE_VALUE_WEIGHT
    sampled = len(with_one_more_card(with_one_more_card(cards))) * weight
    return max(sampled, 10) * comb(len(deck.cards) + 2, 3) / comb(len(cards) + 2, 3)


def _load_kernel() -> None:
    ByValue(Spec(Deck((1, 2)), (3,), (1,), Rules(), ColumnSelection())).count_all(Backend.NATIVE)


COUNTING_KERNEL = KernelLoader(compute_remainders, _load_kernel)
