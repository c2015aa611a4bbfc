"""Column charts of how a whole number, such as a hand's first miss, is distributed."""

from collections.abc import Mapping, Sequence
from math import ceil

from pipeline.report.figures.charts import GREEN, Axes, Mark, column_chart
from pipeline.report.figures.geometry import Drawing
from pipeline.report.words import Words, format_short_share, format_span

MAX_COLUMNS = 40
"""With more numbers than this, each column pools several."""


def hand_share_chart(
    counts: Mapping[int, int], numbers: Sequence[int], n_hands: int, x_name: str, say: Words
) -> tuple[list[Drawing], list[str]]:
    """Chart the share of hands that have each of `numbers`. Also return a note if the columns are pooled.

    The columns ascend. Pooling starts from the first of `numbers`, so the pool of the last may be smaller.
    """
    if len(counts) < 2:
        return [], []
    width = ceil(len(numbers) / MAX_COLUMNS)
    pools = sorted(sorted(numbers[start : start + width]) for start in range(0, len(numbers), width))
    marks = [
        share_column(format_span(pool[0], pool[-1]), sum(counts.get(number, 0) for number in pool), n_hands)
        for pool in pools
    ]
    notes = [say("columns_pooled", step=width)] if width > 1 else []
    return column_chart(marks, Axes(x_name, say("share_of_hands"))), notes


def share_column(name: str, count: int, whole: int) -> Mark:
    return Mark(name, 100 * count / whole, GREEN, f"{name}: {count:,}", format_short_share(count, whole))
