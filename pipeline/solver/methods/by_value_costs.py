"""Estimates the cost of a count by value, and chooses the depth of its index and its blocks of targets."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from math import ceil, comb

import numpy as np

from pipeline.engine.by_value.index_builder import min_index_depth
from pipeline.engine.by_value.work_units import WorkUnit, work_units_of
from pipeline.engine.tables.values import too_high
from pipeline.game.deck import Deck
from pipeline.game.rules import Rules
from pipeline.game.spec import Spec
from pipeline.solver.costs import INTERPRETED_SLOWDOWN, MAX_TABLE_BYTES, typical_cores
from pipeline.solver.methods.base import MemoryEstimate

# A larger block of targets shares more work, but takes more memory. These two limits bound that.
MAX_BLOCK_ROWS = 6_500_000
MAX_BLOCK_CELLS = 130_000_000  # in the largest matrix product

MAX_EXTRA_DEPTH = 4
"""For several targets, the index may be one level deeper than necessary, up to this depth."""

KERNEL_LOAD_SECONDS = 0.4
POSTING_SECONDS = 0.4e-6  # to add a posting to the inverted index
UNION_SECONDS = 5e-9  # to compute the union of two multisets
SEARCH_SECONDS = 0.36e-6  # for one target, and cores of two cards
MULTISET_SECONDS = 0.1e-6  # to total the count of one multiset for one target
WORK_UNIT_SECONDS = 2e-3  # the fixed cost of a work unit
LEFTOVER_SECONDS = 0.1e-3  # the fixed cost of adding one target's cores of one size to the hands of one size

TARGET_SHARE = 0.04
"""In a block, each further target adds a share of the search time that it would take alone. That share is
this number times the square of the cards by which a core exceeds the depth of the index."""

HIGH_TARGET_EXPONENT = 0.7
MIN_TARGET_WEIGHT = 0.1
"""A target above the square of the highest card has fewer solutions. Its time falls by that power, to at
least this weight."""

# The relative cost of a work unit
WEIGHT_BY_PIVOT_SIZE = (0.01, 0.02, 1, 2, 1.2, 0.8)
WEIGHT_BY_NODE_KIND = (1, 0.5)  # a sum, and a product
WEIGHT_OF_EQUAL_PIVOTS = 0.05

POSTING_BYTES = 80  # while the index is being built
STORED_POSTING_BYTES = 20  # afterwards
UNION_BYTES = 4
CELL_BYTES = 14  # of a worker's buffers, for each pair of multisets in its largest product
BLOCK_ROW_BYTES = 32  # of a worker's totals
ROW_BYTES = 8  # of the job's totals

MAX_SAMPLED_CARDS = 30
WHOLE_VALUE_WEIGHT = 2.2  # without fractions there are far fewer values, but each has more postings


@dataclass(frozen=True)
class CountingCosts:
    """One way to count some parts of a job, with its estimated cost.

    Attributes:
        blocks: The targets that are counted together, each with the sizes that it is counted for.
        depth: That of the inverted index.
    """

    spec: Spec
    blocks: tuple[Spec, ...]
    depth: int

    @classmethod
    def cheapest(cls, spec: Spec, parts: Sequence[Spec], max_block_targets: int) -> "CountingCosts":
        blocks = tuple(block for part in parts for block in _blocks_of(part, max_block_targets))
        largest = max(part.sizes[-1] for part in parts)
        costs = cls(spec, blocks, min_index_depth(largest))
        deeper = replace(costs, depth=costs.depth + 1)
        if deeper.depth > min(MAX_EXTRA_DEPTH, largest - 1):
            return costs
        fits = deeper.fits_doubles and POSTING_BYTES * deeper._postings <= MAX_TABLE_BYTES
        return deeper if fits and deeper.total_seconds < costs.total_seconds else costs

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        """The sizes that any block is counted for."""
        return max((block.sizes for block in self.blocks), key=len)

    @cached_property
    def fits_doubles(self) -> bool:
        """Whether every hand does. If not, the count is interpreted."""
        heights = np.array([self.spec.deck.highest(self.sizes[-1])]) + 1.0
        return not too_high(heights, self.depth, self.spec.targets[-1:])[0]

    @property
    def setup_seconds(self) -> float:
        """The time to load the kernels and build the index."""
        index_seconds = self._slowdown * POSTING_SECONDS * self._postings
        return KERNEL_LOAD_SECONDS + index_seconds + UNION_SECONDS * sum(self._union_table_sizes)

    @cached_property
    def total_seconds(self) -> float:
        return self.setup_seconds + sum(sum(self.work_unit_seconds(block).values()) for block in self.blocks)

    def work_unit_seconds(self, block: Spec) -> dict[WorkUnit, float]:
        seconds: dict[WorkUnit, float] = {}
        for size in range(1, block.sizes[-1] + 1):
            units = work_units_of(size, len(block.targets), self.depth)
            weights = {unit: _relative_cost(unit) for unit in units}
            scale = self._search_seconds(block, size) / sum(weights.values())
            seconds |= {unit: WORK_UNIT_SECONDS + scale * weight for unit, weight in weights.items()}
        return seconds

    def _search_seconds(self, block: Spec, size: int) -> float:
        """Estimate the time for the cores of one size."""
        search = SEARCH_SECONDS * self._growth ** (size - 2)
        if len(block.targets) > 1:
            heights = np.maximum(np.array(block.targets) / max(block.deck.cards[-1], 1) ** 2, 1)
            weights = np.maximum(heights**-HIGH_TARGET_EXPONENT, MIN_TARGET_WEIGHT)
            target_share = min(TARGET_SHARE * max(size - self.depth, 1) ** 2, 1)
            search *= 1 - target_share + target_share * float(weights.sum())
        totalling = self._slowdown * MULTISET_SECONDS * self._multisets[size]
        per_target = totalling + LEFTOVER_SECONDS * len(block.sizes)
        return self._slowdown * search + len(block.targets) * per_target

    @property
    def memory(self) -> MemoryEstimate:
        shared = POSTING_BYTES * self._postings + UNION_BYTES * sum(self._union_table_sizes)
        block_rows = max(block.rows for block in self.blocks)
        per_worker = CELL_BYTES * max(self._union_table_sizes) + BLOCK_ROW_BYTES * block_rows
        if not self.fits_doubles:  # lists are far larger than arrays, and cannot be shared
            shared, per_worker = 0, 10 * (shared + per_worker)
        return MemoryEstimate(shared + ROW_BYTES * self.spec.rows, per_worker)

    @property
    def file_bytes(self) -> float:
        """The disk space on each machine, if its workers share the index."""
        index_bytes = STORED_POSTING_BYTES * self._postings + UNION_BYTES * sum(self._union_table_sizes)
        numbering_bytes = 8 * sum(self._multisets[size] for size in self.sizes)
        return index_bytes + numbering_bytes if self.fits_doubles else 0

    @property
    def _slowdown(self) -> float:
        return 1 if self.fits_doubles else INTERPRETED_SLOWDOWN

    @cached_property
    def _multisets(self) -> list[int]:
        return [self.spec.deck.count_hands(size) for size in range(self.sizes[-1] + 1)]

    @property
    def _postings(self) -> float:
        sizes = range(1, self.depth + 1)
        return sum(self._multisets[size] * typical_cores(size, self.spec.rules) / 2 for size in sizes)

    @property
    def _union_table_sizes(self) -> list[int]:
        counts = self._multisets
        return [counts[a] * counts[b] for b in range(len(counts)) for a in range(len(counts) - b)]

    @cached_property
    def _growth(self) -> float:
        """Every three more cards multiply the work by about the number of values that three cards make."""
        return float(_three_card_values(self.spec.deck, self.spec.rules) ** (1 / 3))


def _blocks_of(part: Spec, max_block_targets: int) -> list[Spec]:
    """Divide the targets into blocks of equal size."""
    deck, largest, n_targets = part.deck, part.sizes[-1], len(part.targets)
    cells = deck.count_hands(largest // 2) * deck.count_hands(largest - largest // 2)
    fitting = min(MAX_BLOCK_ROWS * n_targets // part.rows, MAX_BLOCK_CELLS // cells, max_block_targets)
    n_blocks = ceil(n_targets / max(fitting, 1))
    starts = (block * n_targets // n_blocks for block in range(n_blocks + 1))
    return [replace(part, targets=part.targets[start:end]) for start, end in pairwise(starts)]


def _relative_cost(unit: WorkUnit) -> float:
    size = unit.pivot_size if unit.max_operand_size == 1 else max(unit.pivot_size, 2)  # lone cards are quick
    weight = WEIGHT_BY_PIVOT_SIZE[size] * WEIGHT_BY_NODE_KIND[unit.kind]
    return weight * WEIGHT_OF_EQUAL_PIVOTS if unit.pivot_operands > 1 else weight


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
