"""Picks the hands that the page lists."""

from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

from pipeline.report.stats.leaders import Leaders
from pipeline.report.stats.stretch import Row, Stretch, tickets

RANKED = {"hardest": 20, "most_solutions": 20}
"""The lengths of the lists that are in order of merit."""

SAMPLED = {"one_solution": 60, "needs_fractions": 60, "unsolvable": 500}
"""The lengths past which the other lists are a random sample."""

LISTED_TARGETS = 500
"""A lone hand has a list of its targets in order, up to so many."""

_SHOWN = (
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


class Notable:
    """The lists of one size, over all its targets. A sampled list keeps the rows with the highest tickets."""

    def __init__(self, crowding: int, lists_every_target: bool) -> None:
        lengths = ({"every_target": LISTED_TARGETS} if lists_every_target else {}) | RANKED | SAMPLED
        self._lengths = {name: length // crowding for name, length in lengths.items()}
        self._leaders = {name: Leaders(1, length) for name, length in self._lengths.items()}

    def add(self, stretch: Stretch) -> None:
        drawn = tickets(stretch.rows)
        scores: dict[str, NDArray[Any]] = {
            "needs_fractions": drawn * stretch.needs_fractions,
            "unsolvable": drawn * ~stretch.solvable,
        }
        if stretch.counts is not None:
            scores |= {"most_solutions": stretch.counts, "one_solution": drawn * (stretch.counts == 1)}
        if stretch.has("difficulty"):
            scores["hardest"] = stretch.table["difficulty"].fill_null(0).to_numpy()
        if "every_target" in self._leaders:
            scores["every_target"] = 1 / (1 + stretch.rows)
        shown = stretch.select(_SHOWN)
        for name, values in scores.items():
            self._leaders[name].add_together(shown, values)

    def lists(self, solvable_counts: Sequence[int]) -> dict[str, list[Row]]:
        """The lists that have something to say, given the counts of solutions that occur, in order."""
        found = {name: leaders.by_target()[0] for name, leaders in self._leaders.items()}
        if solvable_counts:
            fewest = solvable_counts[0]
            found["most_solutions"] = [row for row in found["most_solutions"] if row["n_distinct"] > fewest]
        for name in SAMPLED:
            # A whole list is sorted. A sample stays shuffled, so that its first few entries are varied.
            if len(found[name]) < self._lengths[name]:
                found[name].sort(key=lambda row: (list(map(int, row["hand"].split())), row["target"]))
        return {name: rows for name, rows in found.items() if rows}
