"""Reads ahead in a table, so that the puzzles of many batches are solved together.

The solver rebuilds its tables for each list of puzzles, so it needs long lists. But a batch of wide rows,
such as rows with a model's replies, must be short to fit in memory. A *window* is a sequence of batches that
are solved together. Only its puzzles have to be in memory at once.
"""

from collections.abc import Callable, Iterator
from itertools import islice

import pyarrow as pa

from pipeline.tabular.table import StreamingTable, TableBatch

WINDOW_ROWS = 500_000


def process_in_windows(
    table: StreamingTable, add_batch: Callable[[TableBatch], None], finish: Callable[[], pa.Table]
) -> Iterator[tuple[TableBatch, pa.Table]]:
    """Yield each batch with its results.

    Each batch is passed to `add_batch`. `finish` returns the results for all batches added since its last
    call. Batches of narrow rows are held in memory until then. From the first batch of wide rows onwards,
    batches are dropped and read a second time.
    """
    pending: list[TableBatch | None] = []
    second_pass: Iterator[TableBatch] = iter(())
    wide, rows_read, rows_done = False, 0, 0
    for number, batch in enumerate(table.batches()):
        add_batch(batch)
        rows_read += len(batch)
        if not wide and not batch.is_full and rows_read < table.length:
            wide, second_pass = True, islice(table.batches(), number, None)
        pending.append(None if wide else batch)
        if rows_read - rows_done >= WINDOW_ROWS or rows_read >= table.length:
            results = finish()
            while pending:
                batch = pending.pop(0) or next(second_pass)
                yield batch, results.slice(0, len(batch))
                results = results.slice(len(batch))
            rows_done = rows_read
