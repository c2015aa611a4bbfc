"""Assigns each embedded row a difficulty level for the Play panel, from the best data that the run has."""

import re
from bisect import bisect_right
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.game.operations import HOUSE_SYMBOL_OPERATIONS
from pipeline.game.rules import Rules
from pipeline.rating import LEVELS
from pipeline.report.stats.distribution import CountDistribution
from pipeline.report.stats.row_chunk import IntArray

_EASY, _MEDIUM, _HARD, _EXPERT = range(len(LEVELS))


class LevelAssignment(NamedTuple):
    """The levels of some rows.

    Attributes:
        indices: Each row's index in LEVELS. It is meaningless for an unsolvable row.
        basis: What the levels were derived from.
        spans: If the basis is "count", each level's name with its lowest and highest solution count.
    """

    indices: IntArray
    basis: Literal["model", "count", "operators", "house_operations", "fractions"]
    spans: tuple[tuple[str, int, int], ...] = ()


def assign_levels(rows: pa.Table, distribution: CountDistribution, rules: Rules) -> LevelAssignment:
    """Assign levels to the rows of a sample. `distribution` covers all the rows of their size."""
    if "level" in rows.column_names:
        return LevelAssignment(
            pc.index_in(rows["level"], pa.array(LEVELS)).fill_null(_EASY).to_numpy(), "model"
        )
    if distribution.solvable_counts:
        return _levels_by_count(rows["n_distinct"].to_numpy(), distribution)
    fractions = rows["needs_fractions"].to_numpy()
    if "texts" in rows.column_names:
        texts = rows["texts"].fill_null("")
        hard_signs = "|".join(["/", *(re.escape(each.symbol) for each in HOUSE_SYMBOL_OPERATIONS)])
        hard, medium = (pc.match_substring_regex(texts, signs).to_numpy() for signs in (hard_signs, "[*]"))
        indices = np.select([fractions, hard, medium], [_EXPERT, _HARD, _MEDIUM], _EASY)
        has_house_operations = any(each.is_allowed(rules) for each in HOUSE_SYMBOL_OPERATIONS)
        return LevelAssignment(indices, "house_operations" if has_house_operations else "operators")
    return LevelAssignment(np.where(fractions, _EXPERT, _MEDIUM), "fractions")


def _levels_by_count(row_counts: IntArray, distribution: CountDistribution) -> LevelAssignment:
    """Split the levels at the quartiles. If two are equal, move the later one to the next count up."""
    counts, ends = distribution.solvable_counts, [0]
    for quartile in distribution.percentiles([25, 50, 75]):
        if ends[-1] < counts[-1]:
            ends.append(max(quartile, counts[bisect_right(counts, ends[-1])]))
    ends = sorted({*ends, counts[-1]})
    spans = zip(reversed(LEVELS), (end + 1 for end in ends), ends[1:], strict=False)
    return LevelAssignment(_EXPERT - np.searchsorted(ends[1:], row_counts), "count", tuple(spans))
