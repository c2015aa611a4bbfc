"""Draws puzzles from a run.

The seed gives each row a *ticket*, a scrambled form of its place in the run, and rows are drawn in order
of their tickets. So no row comes twice, a longer deal starts with a shorter one, and only the lowest
tickets need be held in memory.
"""

from collections.abc import Iterator
from itertools import accumulate

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pipeline.datasets.deal.excluding import Excluded, without
from pipeline.datasets.deal.order import tickets_of
from pipeline.errors import InputError, setting
from pipeline.library.selection import BATCH_ROWS, Selection

SHOWN = ("cards", "target", "solution", "n_distinct", "level", "difficulty")

FIRST_ROUND = 4096
LARGEST_ROUND = 1_000_000
"""Candidates fetched in one pass over the run, when it is not known how many will pass."""


def deal_from_run(selection: Selection, excluded: Excluded, count: int, seed: int) -> pa.Table:
    """The columns `nums`, `target` and `solution`, and the others of SHOWN where they are known."""
    if excluded or not selection.certain or (matching := selection.n_candidates) >= count:
        dealt, matching = [], 0
        for candidates in _in_ticket_order(selection, count, seed):
            dealt.append(selection.settle(without(excluded, candidates, "cards")))
            matching += len(dealt[-1])
            if matching >= count:
                puzzles = pa.concat_tables(dealt).slice(0, count).replace_schema_metadata()
                shown = [name for name in SHOWN if name in puzzles.column_names]
                return puzzles.select(shown).rename_columns(["nums", *shown[1:]])
    fix = "ask for fewer, or loosen the filters" if matching else "loosen the filters, or use another run"
    raise too_few(count, matching, fix)


def too_few(count: int, matching: int, fix: str, of_size: str = "", about: str = "") -> InputError:
    matches = f"1 puzzle{of_size} matches" if matching == 1 else f"{matching:,} puzzles{of_size} match"
    message = f"{setting('count')} is {count:,}, but only {about}{matches}: {fix}"
    return InputError(message, "no_match", "count")


def _in_ticket_order(selection: Selection, count: int, seed: int) -> Iterator[pa.Table]:
    """Every candidate, in batches that start small and grow."""
    run, shards = selection.run, selection.run.manifest.shards
    starts = dict(zip(shards, accumulate((shard.rows for shard in shards), initial=0), strict=False))
    columns = [name for name in selection.stored if name in SHOWN]
    fetched, batch = count if selection.certain else max(4 * count, FIRST_ROUND), min(count, BATCH_ROWS)
    least = 0
    while True:
        rows = np.empty(0, np.int64)
        for shard, places in selection.candidates():
            rows = np.append(rows, starts[shard] + places[tickets_of(starts[shard] + places, seed) >= least])
            if len(rows) > 2 * fetched:
                rows = _lowest(rows, fetched, seed)
        rows = np.sort(_lowest(rows, fetched, seed))
        if not len(rows):
            return
        by_shard = zip(shards, np.split(rows, np.searchsorted(rows, [*starts.values()][1:])), strict=True)
        pieces = [run.read(shard, columns).take(own - starts[shard]) for shard, own in by_shard if len(own)]
        tickets = tickets_of(rows, seed)
        table = pa.concat_tables(pieces).take(np.argsort(tickets))
        while table:
            yield table.slice(0, batch)
            table, batch = table.slice(min(batch, len(table))), min(2 * batch, BATCH_ROWS)
        least, fetched = int(tickets.max()) + 1, max(fetched, min(8 * fetched, LARGEST_ROUND))


def _lowest(rows: NDArray[np.int64], count: int, seed: int) -> NDArray[np.int64]:
    return rows if len(rows) <= count else rows[np.argpartition(tickets_of(rows, seed), count)[:count]]
