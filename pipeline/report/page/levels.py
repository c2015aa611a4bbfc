"""Gives each embedded row a level to be dealt by, from the best evidence that the run has."""

from bisect import bisect_right
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.rating import LEVELS
from pipeline.report.page.batch import zero_for_null
from pipeline.report.page.sample import digits
from pipeline.report.page.survey import Survey
from pipeline.report.page.words import Words
from pipeline.store.columns import as_numpy


class Levels(NamedTuple):
    places: str  # in LEVELS, a digit for each row; an unsolvable row's means nothing
    note: str  # what they go by


def levels_of(survey: Survey, say: Words) -> Levels:
    rows = survey.sample.rows()
    if "level" in rows.column_names:
        places = [LEVELS.index(level or "easy") for level in rows["level"].to_pylist()]
        return Levels(digits(np.array(places)), say("levels_by_model"))
    if survey.solvable_counts():
        return _by_count(survey, rows, say)
    fractions = as_numpy(rows["needs_fractions"])
    if "texts" in rows.column_names:
        uses = [zero_for_null(pc.match_substring(rows["texts"], symbol)) for symbol in "/*"]
        found = np.select([fractions, *uses], [3, 2, 1])
        return Levels(digits(found), say("levels_by_operators"))
    return Levels(digits(np.where(fractions, 3, 1)), say("levels_by_fractions"))


def _by_count(survey: Survey, rows: pa.Table, say: Words) -> Levels:
    """Levels end at the quartiles. Where two are the same, the later moves on to the next count."""
    counts, ends = survey.solvable_counts(), [0]
    for quartile in survey.counts_at([25, 50, 75]):
        if ends[-1] < counts[-1]:
            ends.append(max(quartile, counts[bisect_right(counts, ends[-1])]))
    ends = sorted({*ends, counts[-1]})
    spans = [
        say("level_span", level=say(level), span=say.span(low + 1, high))
        for level, low, high in zip(reversed(LEVELS), ends, ends[1:], strict=False)
    ]
    found = 3 - np.searchsorted(ends[1:], as_numpy(rows["n_distinct"]))
    return Levels(digits(found), say("levels_by_count", spans=say("separator").join(spans)))
