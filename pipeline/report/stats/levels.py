"""Gives each embedded row a level to be dealt by, from the best evidence that the run has."""

import re
from bisect import bisect_right
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.game.operations import OWN_SYMBOLS
from pipeline.game.rules import Rules
from pipeline.rating import LEVELS
from pipeline.report.stats.distribution import Distribution
from pipeline.report.stats.stretch import Integers

_EASY, _MEDIUM, _HARD, _EXPERT = range(len(LEVELS))


class Grading(NamedTuple):
    """The levels of some rows.

    Attributes:
        places: Each row's place in LEVELS. It means nothing for an unsolvable row.
        basis: The evidence that the levels go by.
        spans: If they go by the count of solutions: each level, with its lowest and highest count.
    """

    places: Integers
    basis: Literal["model", "count", "operators", "house_operations", "fractions"]
    spans: tuple[tuple[str, int, int], ...] = ()


def grade(rows: pa.Table, distribution: Distribution, rules: Rules) -> Grading:
    """Grade the rows of a sample, given the distribution of all the rows of their size."""
    if "level" in rows.column_names:
        return Grading(pc.index_in(rows["level"], pa.array(LEVELS)).fill_null(_EASY).to_numpy(), "model")
    if distribution.solvable_counts:
        return _by_count(rows["n_distinct"].to_numpy(), distribution)
    fractions = rows["needs_fractions"].to_numpy()
    if "texts" in rows.column_names:
        texts = rows["texts"].fill_null("")
        hard_signs = "|".join(["/", *(re.escape(each.symbol) for each in OWN_SYMBOLS)])
        hard, medium = (pc.match_substring_regex(texts, signs).to_numpy() for signs in (hard_signs, "[*]"))
        places = np.select([fractions, hard, medium], [_EXPERT, _HARD, _MEDIUM], _EASY)
        has_more_signs = any(each.is_allowed(rules) for each in OWN_SYMBOLS)
        return Grading(places, "house_operations" if has_more_signs else "operators")
    return Grading(np.where(fractions, _EXPERT, _MEDIUM), "fractions")


def _by_count(row_counts: Integers, distribution: Distribution) -> Grading:
    """Levels end at the quartiles. Where two quartiles are equal, the later moves on to the next count."""
    counts, ends = distribution.solvable_counts, [0]
    for quartile in distribution.percentiles([25, 50, 75]):
        if ends[-1] < counts[-1]:
            ends.append(max(quartile, counts[bisect_right(counts, ends[-1])]))
    ends = sorted({*ends, counts[-1]})
    spans = zip(reversed(LEVELS), (end + 1 for end in ends), ends[1:], strict=False)
    return Grading(_EXPERT - np.searchsorted(ends[1:], row_counts), "count", tuple(spans))
