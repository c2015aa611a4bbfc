"""How the counts of distinct solutions are distributed."""

from itertools import count

from markupsafe import Markup

from pipeline.report.markdown import share
from pipeline.report.page import charts
from pipeline.report.page.charts import GREEN, GREY, RED, Axes, Mark
from pipeline.report.page.findings import NOTHING, figure
from pipeline.report.page.html import tag
from pipeline.report.page.survey import Survey
from pipeline.report.page.words import Words

MOST_BINS = 30


def distribution(survey: Survey, say: Words) -> Markup:
    rows = survey.rows_by_count
    if len(survey.solvable_counts()) < 2:
        return NOTHING
    solvable = survey.rows - rows[0]
    sentences = [say("counts", median=survey.counts_at([50])[0], most=max(rows))]
    if rows[1]:
        sentences.append(say("counts_one", share=share(rows[1], solvable)))

    marks, notes = _bins(survey, say), []
    if rows[0] > 3 * solvable:  # their column would flatten the rest
        notes.append(say("counts_without_none", count=rows[0]))
        del marks[0]
    elif marks[0].y >= 0.5:
        notes.append(say("counts_none"))
    if marks[-1].colour == GREY:
        notes.append(say("counts_tail", span=marks[-1].x))
    chart = charts.columns(marks, Axes(say("n_distinct"), say("share_of_rows")))
    return figure("counts", say, sentences, chart, tag("p.note", say.prose(notes)))


def _bins(survey: Survey, say: Words) -> list[Mark]:
    """A column for 0, then columns of one round width. A long tail, of 1% at most, is one more."""
    most = max(survey.rows_by_count)
    reach = most if most <= MOST_BINS else survey.counts_at([99])[0]
    widths = (digit * 10**power for power in count() for digit in (1, 2, 5))
    width = next(width for width in widths if reach <= width * MOST_BINS)
    tail = -(-reach // width) + 1
    bins = [0] * (min(-(-most // width), tail) + 1)
    for solutions, rows in survey.rows_by_count.items():
        bins[min(-(-solutions // width), tail)] += rows

    marks = []
    for place, rows in enumerate(bins):
        low = max((place - 1) * width + 1, 0)
        span = f"{low}+" if place == tail else say.span(low, place * width)
        colour = RED if place == 0 else GREY if place == tail else GREEN
        marks.append(Mark(span, 100 * rows / survey.rows, colour, f"{span}: {rows:,}", f"{rows:,}"))
    return marks
