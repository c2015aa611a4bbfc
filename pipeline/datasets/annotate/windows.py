"""Reads ahead in a table, so that the puzzles of many batches are solved together.

The solver builds its tables anew for each list of puzzles. So it needs long lists, but a batch of wide rows,
such as those with a model's replies, has to be short. A *window* is a run of batches of which only the
puzzles need be in memory at once.
"""

from collections.abc import Callable, Iterator
from itertools import islice

import pyarrow as pa

from pipeline.tabular.table import StreamingTable, TableBatch

WINDOW_ROWS = 500_000


def in_windows(
    table: StreamingTable, take_in: Callable[[TableBatch], None], finish: Callable[[], pa.Table]
) -> Iterator[tuple[TableBatch, pa.Table]]:
    """Each batch with its results. `finish` gives those of all the batches taken in since its last call.

    Narrow rows wait in memory for their results. From the first wide ones on, the table is read twice.
    """
    waiting: list[TableBatch | None] = []
    again: Iterator[TableBatch] = iter(())
    wide, read, done = False, 0, 0
    for number, batch in enumerate(table.batches()):
        take_in(batch)
        read += len(batch)
        if not wide and not batch.is_full and read < table.length:
            wide, again = True, islice(table.batches(), number, None)
        waiting.append(None if wide else batch)
        if read - done >= WINDOW_ROWS or read >= table.length:
            results = finish()
            while waiting:
                batch = waiting.pop(0) or next(again)
                yield batch, results.slice(0, len(batch))
                results = results.slice(len(batch))
            done = read
