"""Counts the pieces of a census by value, and lets a solver use the counts in place of its own."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pipeline.answers.solutions import HandArray, Solutions, Texts
from pipeline.answers.solver import Solver
from pipeline.answers.value_plan import Piece, plan_pieces, value_costs
from pipeline.answers.wanted import Census
from pipeline.engine.by_value.totals import ValueCounter
from pipeline.engine.runtime.memory import Memory
from pipeline.engine.tables.multisets import Array, numbers_by_rank
from pipeline.game.cards import Value
from pipeline.game.rules import Rules


class CensusCounter:
    """Holds the dictionary of a census. Threads may share it."""

    def __init__(self, census: Census) -> None:
        deck, largest, self._sizes = census.deck, census.sizes[-1], census.sizes
        memory, copies = Memory(value_costs(census).compiled), deck.copies_up_to(largest)
        self._counter = ValueCounter(memory, deck.cards, copies, census.rules, largest)
        self._numbers = {size: numbers_by_rank(copies, size) for size in census.sizes}

    def count(self, piece: Piece) -> Array:
        """What a piece adds to the count of each hand, for its target. Hands are in the order of the rows."""
        counts = self._counter.counts(piece.target, piece.stints, self._sizes)
        return np.concatenate([counts[size][self._numbers[size]] for size in self._sizes])


def count_census(census: Census) -> Array:
    """The count of every row, in this thread. A job shares the pieces among its workers instead."""
    counter = CensusCounter(census)
    totals = {target: np.zeros(1, np.int64) for target in census.targets}
    for piece in plan_pieces(census):
        totals[piece.target] = totals[piece.target] + counter.count(piece)
    return np.column_stack(list(totals.values())).ravel()


@dataclass(frozen=True)
class CountedSolver:
    """A solver for rows whose counts are known. It leaves listing and writing to another."""

    other: Solver
    counts: Array

    @property
    def rules(self) -> Rules:
        return self.other.rules

    def count(self, hands: HandArray, targets: Sequence[Value]) -> Array:
        return self.counts

    def find(
        self, hands: HandArray, targets: Sequence[Value], most: int, counts: Array | None = None
    ) -> Solutions:
        return self.other.find(hands, targets, most, counts)

    def write(self, solutions: Solutions, hands: HandArray) -> Texts:
        return self.other.write(solutions, hands)
