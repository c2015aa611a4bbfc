"""The histogram of the number of distinct solutions per row."""

from pipeline.report.figures.charts import GREEN, GREY, ORANGE, Axes, Mark, column_chart
from pipeline.report.figures.figure import Figure
from pipeline.report.stats.distribution import CountHistogram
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
        sentences.append(say("counts_one", share=format_share(rows[1], solvable)))

    histogram = distribution.histogram(MAX_BINS)
    marks, notes = _marks(histogram, rows.total()), []
    if unsolvable > 3 * solvable:  # their column would be so tall that the others could not be read
        notes.append(say("counts_without_none", count=unsolvable))
        del marks[0]
    elif marks[0].y >= 0.5:  # the orange column is tall enough to be seen
        notes.append(say("counts_none"))
    if histogram.has_tail:
        notes.append(say("counts_tail", span=marks[-1].x))
    chart = column_chart(marks, Axes(say("n_distinct"), say("share_of_rows")))
    return Figure("counts", sentences, chart, notes)


def _marks(histogram: CountHistogram, n_rows: int) -> list[Mark]:
    marks = []
    for index, (low, high, rows) in enumerate(histogram.bins):
        is_tail = histogram.has_tail and index == len(histogram.bins) - 1
        span = f"{low}+" if is_tail else format_span(low, high)
        colour = GREY if is_tail else GREEN if low else ORANGE
        label = format_short_share(rows, n_rows)
        marks.append(Mark(span, 100 * rows / n_rows, colour, f"{span}: {rows:,}", label))
    return marks
