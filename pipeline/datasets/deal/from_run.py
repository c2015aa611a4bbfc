"""Draws puzzles from a run.

Each row gets a unique random key, a seeded hash of its index in the run, and rows are drawn in ascending
order of key. So no row is drawn twice, a longer deal starts with the puzzles of a shorter one, and only the
rows with the lowest keys need to be in memory.
"""

from collections.abc import Iterator
from itertools import accumulate

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pipeline.datasets.deal.exclusions import ExcludedPuzzles, drop_excluded
from pipeline.datasets.deal.randomness import random_keys
from pipeline.errors import InputError, setting
from pipeline.library.selection import BATCH_ROWS, Selection

OUTPUT_COLUMNS = ("cards", "target", "solution", "n_distinct", "level", "difficulty")

MIN_FETCH_ROWS = 4096
MAX_FETCH_ROWS = 1_000_000
"""Bounds on the candidates fetched per pass over the run, when it is unknown how many will match."""


def deal_from_run(selection: Selection, excluded: ExcludedPuzzles, count: int, seed: int) -> pa.Table:
    """Draw `count` puzzles, with the available OUTPUT_COLUMNS. The column `cards` is renamed to `nums`."""
    if excluded or not selection.all_candidates_pass or (matching := selection.n_candidates) >= count:
        dealt, matching = [], 0
        for candidates in _candidates_in_random_order(selection, count, seed):
            dealt.append(selection.complete_and_filter(drop_excluded(excluded, candidates, "cards")))
            matching += len(dealt[-1])
            if matching >= count:
                puzzles = pa.concat_tables(dealt).slice(0, count).replace_schema_metadata()
                columns = [name for name in OUTPUT_COLUMNS if name in puzzles.column_names]
                return puzzles.select(columns).rename_columns(["nums", *columns[1:]])
    fix = "ask for fewer, or loosen the filters" if matching else "loosen the filters, or use another run"
    raise too_few_error(count, matching, fix)


def too_few_error(count: int, matching: int, fix: str, of_size: str = "", about: str = "") -> InputError:
    matches = f"1 puzzle{of_size} matches" if matching == 1 else f"{matching:,} puzzles{of_size} match"
    message = f"{setting('count')} is {count:,}, but only {about}{matches}: {fix}"
    return InputError(message, "no_match", "count")


def _candidates_in_random_order(selection: Selection, count: int, seed: int) -> Iterator[pa.Table]:
    """Yield every candidate row in order of random key, in batches that start small and grow."""
    run, shards = selection.run, selection.run.manifest.shards
    starts = dict(zip(shards, accumulate((shard.rows for shard in shards), initial=0), strict=False))
    columns = [name for name in selection.stored if name in OUTPUT_COLUMNS]
    fetch_size = count if selection.all_candidates_pass else max(4 * count, MIN_FETCH_ROWS)
    batch_size = min(count, BATCH_ROWS)
    min_key = 0
    while True:
        rows = np.empty(0, np.int64)
        for shard, indexes in selection.candidates():
            candidates = starts[shard] + indexes
            rows = np.append(rows, candidates[random_keys(candidates, seed) >= min_key])
            if len(rows) > 2 * fetch_size:
                rows = _with_lowest_keys(rows, fetch_size, seed)
        rows = np.sort(_with_lowest_keys(rows, fetch_size, seed))
        if not len(rows):
            return
        by_shard = zip(shards, np.split(rows, np.searchsorted(rows, [*starts.values()][1:])), strict=True)
        tables = [
            run.read(shard, columns).take(each - starts[shard]) for shard, each in by_shard if len(each)
        ]
        keys = random_keys(rows, seed)
        table = pa.concat_tables(tables).take(np.argsort(keys))
        while table:
            yield table.slice(0, batch_size)
            table, batch_size = table.slice(min(batch_size, len(table))), min(2 * batch_size, BATCH_ROWS)
        min_key, fetch_size = int(keys.max()) + 1, max(fetch_size, min(8 * fetch_size, MAX_FETCH_ROWS))


def _with_lowest_keys(rows: NDArray[np.int64], count: int, seed: int) -> NDArray[np.int64]:
    return rows if len(rows) <= count else rows[np.argpartition(random_keys(rows, seed), count)[:count]]
