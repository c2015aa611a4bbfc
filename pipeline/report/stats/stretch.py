"""Some consecutive rows of a run, in the form that all the statistics take."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Integers = NDArray[np.int64]

Row = dict[str, Any]

_GOLDEN = np.uint32(2_654_435_769)  # 2^32 divided by the golden ratio


class Stretch:
    """Consecutive rows of one size. It may start or end part of the way through a hand's targets.

    Attributes:
        table: The rows.
        rows: The place of each row among all the rows of its size.
        targets: The place of each row's target among the job's targets.
        hands: The rank of each hand that has a row here.
        starts, lengths: For each of those hands, where its rows start in the table, and how many they are.
        solvable, needs_fractions: Those columns.
        counts: The column n_distinct, or None if the run does not count solutions.
    """

    def __init__(self, table: pa.Table, first_row: int, n_targets: int) -> None:
        self.table = table
        self.rows: Integers = np.arange(first_row, first_row + len(table))
        self.hands: Integers = np.arange(first_row // n_targets, self.rows[-1] // n_targets + 1)
        self.starts: Integers = np.maximum(self.hands * n_targets - first_row, 0)
        self.lengths: Integers = np.diff(self.starts, append=len(table))
        self.targets: Integers = self.rows - (self.hands * n_targets).repeat(self.lengths)
        self.solvable: NDArray[np.bool_] = table["solvable"].to_numpy()
        self.needs_fractions: NDArray[np.bool_] = table["needs_fractions"].to_numpy()
        self.counts: Integers | None = table["n_distinct"].to_numpy() if self.has("n_distinct") else None

    def has(self, column: str) -> bool:
        return column in self.table.column_names

    def select(self, columns: tuple[str, ...]) -> pa.Table:
        """As many of these columns as the run has."""
        return self.table.select([name for name in columns if self.has(name)])

    def row(self, place: int, columns: tuple[str, ...]) -> Row:
        return {name: self.table[name][int(place)].as_py() for name in columns}


def tickets(numbers: Integers) -> NDArray[np.uint32]:
    """Give each number a lottery ticket, which is above 0 and differs from all the others.

    The numbers with the lowest tickets, or the highest, are a fair sample. It is the same on every run,
    however the rows are cut into stretches. Multiplying alone would pick numbers at regular steps, and so
    favour some targets. Each shift breaks that pattern up.
    """
    mixed = numbers.astype(np.uint32) + np.uint32(1)
    for _ in range(3):
        mixed *= _GOLDEN
        mixed ^= mixed >> np.uint32(15)
    return mixed


def text_lengths(column: pa.ChunkedArray) -> NDArray[np.int32]:
    """The bytes in each string, with 0 for a null."""
    return np.asarray(pc.binary_length(column).fill_null(0))
