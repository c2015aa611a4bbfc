"""Column charts of how a whole number, such as a hand's first miss, is distributed."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import NamedTuple

from pipeline.report.figures.charts import GREEN, Axes, Mark, column_chart
from pipeline.report.figures.geometry import Drawing
from pipeline.report.words import Words, format_short_share, format_span

MAX_COLUMNS = 60
"""With more numbers than this, each column pools several."""


class Pools(NamedTuple):
    """The number of hands in each column, by its name, ascending. A column has up to `width` numbers."""

    hands: dict[str, int]
    width: int


def pool_counts(counts: Mapping[int, int], numbers: Sequence[int]) -> Pools:
    """Divide `numbers` among the columns. Pooling starts from the first, so the last pool may be smaller."""
    width = ceil(len(numbers) / MAX_COLUMNS)
    pools = sorted(sorted(numbers[start : start + width]) for start in range(0, len(numbers), width))
    hands = {format_span(pool[0], pool[-1]): sum(counts.get(number, 0) for number in pool) for pool in pools}
    return Pools(hands, width)


def hand_share_chart(pools: Pools, n_hands: int, x_name: str, say: Words) -> tuple[list[Drawing], list[str]]:
    """Chart the share of hands in each pool. Also return a note if a pool has several numbers."""
    if len(pools.hands) < 2:
        return [], []
    marks = [share_column(name, hands, n_hands) for name, hands in pools.hands.items()]
    notes = [say("columns_pooled", step=pools.width)] if pools.width > 1 else []
    return column_chart(marks, Axes(x_name, say("share_of_hands"))), notes


def share_column(name: str, count: int, whole: int) -> Mark:
    return Mark(name, 100 * count / whole, GREEN, f"{name}: {count:,}", format_short_share(count, whole))
