"""Picks the hands that the page lists."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipeline.report.leaders import Leaders
from pipeline.report.page.batch import Batch, text_lengths, tickets, zero_for_null

Row = dict[str, Any]

RANKED = {"hardest": 20, "most_solutions": 20}
"""The lengths of the lists that are in order of merit."""

SAMPLED = {"one_solution": 60, "needs_fractions": 60, "unsolvable": 500}
"""The lengths past which the other lists are an even sample."""

_SHOWN = ("hand", "target", "solvable", "needs_fractions", "n_distinct", "difficulty", "level", "solution")


class Notable:
    def __init__(self, crowding: int) -> None:
        self._lengths = {name: length // crowding for name, length in (RANKED | SAMPLED).items()}
        self._leaders = {name: Leaders(1, length) for name, length in self._lengths.items()}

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
        for name in SAMPLED:
            if len(found[name]) < self._lengths[name]:  # a sample stays shuffled, so that its start is varied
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
