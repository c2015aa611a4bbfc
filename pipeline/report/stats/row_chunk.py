"""A chunk of consecutive rows of a run, which is the input to every statistic."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

IntArray = NDArray[np.int64]

Row = dict[str, Any]

_HASH_MULTIPLIER = np.uint32(2_654_435_769)  # 2^32 divided by the golden ratio


class RowChunk:
    """Consecutive rows of one size. A chunk may start or end partway through a hand's targets.

    Attributes:
        table: The rows.
        row_indices: The index of each row among all the rows of its size.
        target_indices: The index of each row's target among the job's targets.
        hand_ranks: The rank of each hand that has a row in the chunk.
        hand_starts, hand_lengths: For each of those hands, the offset and number of its rows in `table`.
        solvable, needs_fractions: Those columns, as arrays.
        counts: The column n_distinct, or None if the run does not count solutions.
    """

    def __init__(self, table: pa.Table, first_row: int, n_targets: int) -> None:
        self.table = table
        self.row_indices: IntArray = np.arange(first_row, first_row + len(table))
        self.hand_ranks: IntArray = np.arange(first_row // n_targets, self.row_indices[-1] // n_targets + 1)
        self.hand_starts: IntArray = np.maximum(self.hand_ranks * n_targets - first_row, 0)
        self.hand_lengths: IntArray = np.diff(self.hand_starts, append=len(table))
        first_rows = (self.hand_ranks * n_targets).repeat(self.hand_lengths)
        self.target_indices: IntArray = self.row_indices - first_rows
        self.solvable: NDArray[np.bool_] = table["solvable"].to_numpy()
        self.needs_fractions: NDArray[np.bool_] = table["needs_fractions"].to_numpy()
        is_counted = self.has_column("n_distinct")
        self.counts: IntArray | None = table["n_distinct"].to_numpy() if is_counted else None

    def has_column(self, column: str) -> bool:
        return column in self.table.column_names

    def select(self, columns: tuple[str, ...]) -> pa.Table:
        """Return the given columns, skipping any that the run lacks."""
        return self.table.select([name for name in columns if self.has_column(name)])

    def row(self, index: int, columns: tuple[str, ...]) -> Row:
        return {name: self.table[name][int(index)].as_py() for name in columns}


def sampling_keys(numbers: IntArray) -> NDArray[np.uint32]:
    """Hash each number to a distinct, positive, pseudo-random key.

    The numbers with the lowest keys, or the highest, are an unbiased sample. That sample is the same on every
    run, however the rows are split into chunks. Multiplying alone would pick numbers at regular intervals,
    and so favour some targets. The xor-shifts break up that pattern.
    """
    mixed = numbers.astype(np.uint32) + np.uint32(1)
    for _ in range(3):
        mixed *= _HASH_MULTIPLIER
        mixed ^= mixed >> np.uint32(15)
    return mixed


def text_lengths(column: pa.ChunkedArray) -> NDArray[np.int32]:
    """Return the length of each string in bytes, with 0 for a null."""
    return np.asarray(pc.binary_length(column).fill_null(0))
