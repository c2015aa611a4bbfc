"""Gives each core exactly one pivot, and divides the cores into work units by their type of pivot.

The value with the most cards has by far the most postings, so it is normally the pivot:

- The centroid value is the pivot if it has at least as many cards as every operand, or if every operand is a
  lone card. The remainder then has all the operands.
- Otherwise the pivot is the operand with the most cards, and among those the one with the highest value.
  Equal operands form one pivot together. The remainder has the centroid value and the other operands.

An operand pivot is tried with every centroid value in turn, and long paths have too many values for that. So
the centroid value of a long path is always the pivot. Several targets have more values, and more postings for
each, so their paths count as long sooner.
"""

from collections.abc import Iterator
from typing import NamedTuple

from pipeline.engine.runtime.kernel import inlined
from pipeline.engine.tables.values import PRODUCT, SUM


class Partition(NamedTuple):
    """One of `total` equal parts of some work, numbered from 0."""

    number: int
    total: int


class WorkUnit(NamedTuple):
    """One partition of the cores that have the same size, kind of centroid and type of pivot."""

    size: int
    kind: int
    pivot_size: int  # the cards in each of the pivot's operands, or else the path cards
    pivot_operands: int  # how many equal operands form the pivot, which is 0 if it is the centroid value
    max_operand_size: int
    max_path_cards: int
    partition: Partition = Partition(0, 1)

    @property
    def pivot_cards(self) -> int:
        return self.pivot_size * max(self.pivot_operands, 1)


@inlined
def pivot_is_operand(unit: WorkUnit) -> bool:
    return unit.pivot_operands > 0


def work_units_of(size: int, n_targets: int, depth: int) -> Iterator[WorkUnit]:
    """Yield work units that cover each core of a size once, given the depth of the index."""
    if size == 1:  # a lone card has no node
        yield WorkUnit(1, SUM, 1, 1, max_operand_size=1, max_path_cards=0)
        return
    if n_targets == 1:
        max_operand_size, long_path = size // 2, (size + 1) // 4 + 1
    else:  # a centroid's operands are as large as the index allows, which leaves fewer centroid values
        max_operand_size, long_path = min(depth, size - 1), size - depth - 2
    for kind in (SUM, PRODUCT):
        for path_cards in range(size - max_operand_size):
            operand_size = max_operand_size if path_cards >= long_path else max(path_cards, 1)
            yield WorkUnit(size, kind, path_cards, 0, operand_size, path_cards)
        for pivot_size in range(2, max_operand_size + 1) if long_path > 0 else ():
            for n_equal in range(1, size // pivot_size + 1):
                max_path_cards = min(pivot_size - 1, long_path - 1, size - n_equal * pivot_size)
                yield WorkUnit(size, kind, pivot_size, n_equal, pivot_size, max_path_cards)
