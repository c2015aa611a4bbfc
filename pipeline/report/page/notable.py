"""Picks the hands that the page lists."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipeline.report.leaders import Leaders
from pipeline.report.page.batch import Batch, text_lengths, tickets, zero_for_null

Row = dict[str, Any]

RANKED = 20
"""The length of a list in order of merit."""

SPREAD = 60
UNSOLVABLE = 500
"""The lengths past which the other lists are an even sample."""

_SHOWN = ("hand", "target", "solvable", "needs_fractions", "n_distinct", "difficulty", "level", "solution")


class Notable:
    def __init__(self) -> None:
        self._leaders = {
            "hardest": Leaders(1, RANKED),
            "most_solutions": Leaders(1, RANKED),
            "one_solution": Leaders(1, SPREAD),
            "needs_fractions": Leaders(1, SPREAD),
            "unsolvable": Leaders(1, UNSOLVABLE),
        }

    def add(self, batch: Batch) -> None:
        drawn = tickets(batch.rows)
        scores: dict[str, NDArray[Any]] = {
            "needs_fractions": drawn * batch.needs_fractions,
            "unsolvable": drawn * ~batch.solvable,
        }
        if batch.counts is not None:
            scores |= {"most_solutions": batch.counts, "one_solution": drawn * (batch.counts == 1)}
        if "difficulty" in batch.table.column_names:
            scores["hardest"] = zero_for_null(batch.table["difficulty"])
        elif batch.counts is not None or "solution" in batch.table.column_names:
            scores["hardest"] = _hardness(batch)
        shown = batch.table.select([name for name in _SHOWN if name in batch.table.column_names])
        for name, values in scores.items():
            self._leaders[name].add_together(shown, values)

    def lists(self) -> dict[str, list[Row]]:
        """The lists that are not empty."""
        found = {name: leaders.by_target()[0] for name, leaders in self._leaders.items()}
        for name, most in (("one_solution", SPREAD), ("needs_fractions", SPREAD), ("unsolvable", UNSOLVABLE)):
            if len(found[name]) < most:  # a sample stays shuffled, so that its first few are varied too
                found[name].sort(key=lambda row: (list(map(int, row["hand"].split())), row["target"]))
        return {name: rows for name, rows in found.items() if rows}


def _hardness(batch: Batch) -> NDArray[np.int64]:
    """For a run without ratings: fractions first, then the fewest solutions, then the longest solution.

    The three are packed into 53 bits, which a float holds exactly.
    """
    score = (batch.needs_fractions.astype(np.int64) + 1) << 51
    if batch.counts is not None:
        score -= batch.counts << 8
    if "solution" in batch.table.column_names:
        score += text_lengths(batch.table["solution"])
    return score * batch.solvable
