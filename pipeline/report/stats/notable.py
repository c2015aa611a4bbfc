"""Picks the hands that the page lists."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from numpy.typing import NDArray

from pipeline.rating import easiest_first
from pipeline.report.stats.row_chunk import Row, RowChunk, sampling_keys
from pipeline.report.stats.top_rows import TopRows

RANKED_LIST_LENGTHS = {"hardest": 20, "most_solutions": 20}
"""The maximum lengths of the lists that are sorted by score."""

SAMPLED_LIST_LENGTHS = {"one_solution": 60, "needs_fractions": 60, "unsolvable": 500}
"""The maximum lengths of the other lists. If more rows qualify, the list is a random sample of them."""

MAX_LISTED_TARGETS = 500
"""A size with a single hand lists its targets in order, up to this many."""

_LISTED_COLUMNS = (
    "nearest",
    "hand",
    "target",
    "solvable",
    "needs_fractions",
    "n_distinct",
    "difficulty",
    "level",
    "solution",
)


class NotableRows:
    """The lists of one size, over all targets. A sampled list keeps the rows with the highest random keys."""

    def __init__(self, limit_divisor: int, lists_every_target: bool, shows_easiest: bool) -> None:
        self._columns = (*_LISTED_COLUMNS, "solutions") if shows_easiest else _LISTED_COLUMNS
        lengths = {"every_target": MAX_LISTED_TARGETS} if lists_every_target else {}
        lengths |= RANKED_LIST_LENGTHS | SAMPLED_LIST_LENGTHS
        self._lengths = {name: length // limit_divisor for name, length in lengths.items()}
        self._top_rows = {name: TopRows(1, length) for name, length in self._lengths.items()}

    def add(self, chunk: RowChunk) -> None:
        keys = sampling_keys(chunk.row_indices)
        scores: dict[str, NDArray[Any]] = {
            "needs_fractions": keys * chunk.needs_fractions,
            "unsolvable": keys * ~chunk.solvable,
        }
        if chunk.counts is not None:
            scores |= {"most_solutions": chunk.counts, "one_solution": keys * (chunk.counts == 1)}
        if chunk.has_column("difficulty"):
            scores["hardest"] = chunk.table["difficulty"].fill_null(0).to_numpy()
        if "every_target" in self._top_rows:
            scores["every_target"] = 1 / (1 + chunk.row_indices)
        columns = chunk.select(self._columns)
        for name, values in scores.items():
            self._top_rows[name].add_ungrouped(columns, values)

    def lists(self, solvable_counts: Sequence[int]) -> dict[str, list[Row]]:
        """Return the non-empty lists. `solvable_counts` has the solution counts that occur, ascending.

        Rows with the lowest count are left out of "most_solutions".
        """
        lists = {name: top_rows.by_target()[0] for name, top_rows in self._top_rows.items()}
        if solvable_counts:
            fewest = solvable_counts[0]
            lists["most_solutions"] = [row for row in lists["most_solutions"] if row["n_distinct"] > fewest]
        for name in SAMPLED_LIST_LENGTHS:
            # A complete list is sorted. A sample stays shuffled, so that its first few entries are varied.
            if len(lists[name]) < self._lengths[name]:
                lists[name].sort(key=lambda row: (list(map(int, row["hand"].split())), row["target"]))
        for row in chain(*lists.values()):
            if solutions := row.pop("solutions", None):
                row["solution"] = easiest_first(solutions)[0]
        return {name: rows for name, rows in lists.items() if rows}
