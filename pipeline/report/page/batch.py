"""A stretch of a run's rows, in the form that the page's tallies take."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pipeline.store.columns import as_numpy

Integers = NDArray[np.int64]

_GOLDEN = np.uint32(2_654_435_769)  # 2^32 over the golden ratio


@dataclass(frozen=True)
class Batch:
    """Consecutive rows of one size. It may start or end part of the way through a hand's targets."""

    table: pa.Table
    rows: Integers  # the place of each among the rows of its size
    hands: Integers  # the rank of each row's hand
    solvable: NDArray[np.bool_]
    needs_fractions: NDArray[np.bool_]
    counts: Integers | None

    @classmethod
    def of(cls, table: pa.Table, first_row: int, targets: int) -> "Batch":
        rows = np.arange(first_row, first_row + len(table))
        counts = as_numpy(table["n_distinct"]) if "n_distinct" in table.column_names else None
        solvable, needs_fractions = as_numpy(table["solvable"]), as_numpy(table["needs_fractions"])
        return cls(table, rows, rows // targets, solvable, needs_fractions, counts)


def tickets(numbers: Integers) -> NDArray[np.uint32]:
    """A different ticket above 0 for each number. The lowest, or highest, tickets are evenly spread."""
    return (numbers.astype(np.uint32) + np.uint32(1)) * _GOLDEN


def zero_for_null(column: pa.ChunkedArray) -> NDArray[Any]:
    present = as_numpy(column.drop_null())
    values = np.zeros(len(column), present.dtype)
    values[as_numpy(column.is_valid())] = present
    return values


def text_lengths(column: pa.ChunkedArray) -> NDArray[np.int32]:
    return zero_for_null(pc.binary_length(column))
