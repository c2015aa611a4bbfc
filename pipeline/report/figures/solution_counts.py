"""The histogram of the number of distinct solutions per row, and the note on the rows with the most."""

from collections.abc import Sequence

from pipeline.report.figures.charts import GREEN, GREY, ORANGE, Axes, Mark, column_chart
from pipeline.report.figures.figure import Figure
from pipeline.report.stats.distribution import CountHistogram
from pipeline.report.stats.row_chunk import Row
from pipeline.report.stats.size_stats import SizeStats
from pipeline.report.words import Words, format_share, format_short_share, format_span

MAX_BINS = 30


def count_figure(stats: SizeStats, say: Words) -> Figure | None:
    distribution = stats.distribution
    if len(distribution.solvable_counts) < 2:
        return None
    rows = distribution.rows_by_count
    unsolvable, solvable = rows[0], rows.total() - rows[0]
    sentences = [say("counts", median=distribution.percentiles([50])[0], most=max(rows))]
    if rows[1]:
        sentences.append(say("counts_one", count=rows[1], share=format_share(rows[1], rows.total())))

    histogram = distribution.histogram(MAX_BINS)
    marks, notes = _marks(histogram, rows.total()), []
    if unsolvable > 3 * solvable:  # their column would be so tall that the others could not be read
        notes.append(say("counts_without_none", count=unsolvable))
        del marks[0]
    elif marks[0].y >= 0.5:  # the orange column is tall enough to be seen
        notes.append(say("counts_none"))
    if histogram.has_tail:
        notes.append(say("counts_tail", low=histogram.bins[-1].low))
    chart = column_chart(marks, Axes(say("n_distinct"), say("share_of_rows")))
    return Figure("counts", sentences, chart, notes)


def most_solutions_note(rows: Sequence[Row], stats: SizeStats, say: Words) -> str:
    """Describe a list of the rows with the most solutions, and count the rows that tie with its last."""
    counts = [row["n_distinct"] for row in rows]
    n_unlisted = stats.distribution.rows_by_count[counts[-1]] - counts.count(counts[-1])
    tied = say("most_tied", count=n_unlisted, solutions=say.solutions(counts[-1])) if n_unlisted else ""
    return say.prose([say("most_note"), tied])


def _marks(histogram: CountHistogram, n_rows: int) -> list[Mark]:
    marks = []
    for index, (low, high, rows) in enumerate(histogram.bins):
        is_tail = histogram.has_tail and index == len(histogram.bins) - 1
        span = f"{low}+" if is_tail else format_span(low, high)
        colour = GREY if is_tail else GREEN if low else ORANGE
        label = format_short_share(rows, n_rows)
        marks.append(Mark(span, 100 * rows / n_rows, colour, f"{span}: {rows:,}", label))
    return marks
