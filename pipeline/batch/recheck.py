"""Works out some stored rows again by another method, in every column. Unlike the audit, it solves.

A job does that to a few rows before it calls its run complete, and `verify` to as many as it is asked.
"""

import logging
import random
from bisect import bisect_right
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import accumulate
from math import prod
from time import monotonic
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from pipeline.answers import Census, answer_afresh
from pipeline.batch.audit import (
    differences,
    fault_by_reference,
    fault_in_answers,
    largest_recounted,
    place_of,
)
from pipeline.batch.due_rows import Row
from pipeline.batch.tasks import Order
from pipeline.clock import time_limit
from pipeline.errors import MemoryLimitError, TimeLimitError
from pipeline.store.manifest import Shard
from pipeline.store.run_folder import RunFolder

log = logging.getLogger(__name__)

SHARE_OF_TIME = 0.012
START_UP_SECONDS = 1.0
"""A job's check may take that share of its work and its start-up. Stopping it takes a little more."""

FIRST_ROW_SECONDS = 0.1
"""However short the job, its cheapest row may take this long. Most take a tenth of it."""

MOST_SHARDS = 4
SECONDS_FOR_A_SHARD = 0.1
"""A check reads one shard, and one more for each time that it has this long."""

DRAWN_ROWS = 16
CHECKED_ROWS = 4
"""So many rows are drawn from a shard. The cheapest few are checked, and one that is unsolvable."""

LARGEST_BY_REFERENCE = 4


class StoredRow(NamedTuple):
    shard: Shard
    by_value: bool  # how it was counted
    row: Row


def _fault_afresh(census: Census, stored: StoredRow) -> str | None:
    shard, by_value, row = stored
    found = answer_afresh(census, tuple(row["cards"]), row["target"], shard.targets, not by_value)
    fault = differences(row, found, "another method")
    return fault and f"{place_of(shard.name, row)}: {fault}"


def _stored(run: RunFolder, shard: Shard, rows: Sequence[Row]) -> list[StoredRow]:
    return [StoredRow(shard, run.manifest.receipts[shard.name].by_value, row) for row in rows]


def recount(run: RunFolder, sample: int, seed: int, threads: int) -> tuple[int, list[str]]:
    """How many rows were worked out again, and their faults. Hands too large for the audit are preferred."""
    spec, shards = run.manifest.spec, run.manifest.shards
    shards = [shard for shard in shards if shard.size > largest_recounted(spec)] or shards
    starts = list(accumulate((shard.rows for shard in shards), initial=0))
    rows = sorted(random.Random(seed).sample(range(starts[-1]), min(sample, starts[-1])))

    def check(row: int) -> str | None:
        place = bisect_right(starts, row) - 1
        [stored] = _stored(
            run, shards[place], run.read(shards[place]).slice(row - starts[place], 1).to_pylist()
        )
        return _fault_afresh(spec, stored)

    pool = ThreadPoolExecutor(threads)  # compiled kernels let other threads run
    try:
        faults = list(tqdm(pool.map(check, rows), total=len(rows), unit=" rows", disable=None, leave=False))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return len(rows), [fault for fault in faults if fault]


@dataclass(frozen=True)
class CheckTask:
    """Checks one row after another while there is time. A worker does it, as it has the kernels loaded."""

    rows: Sequence[StoredRow]
    seconds: float
    name: str = "the check of the run"

    def do(self, order: Order) -> list[str | None]:
        census = replace(order.census, policy=replace(order.census.policy, longest_wait=self.seconds / 2))
        faults: list[str | None] = []
        end = monotonic() + self.seconds
        with suppress(TimeLimitError, MemoryLimitError):
            for stored in self.rows:
                with time_limit(end - monotonic() if faults else max(self.seconds, FIRST_ROW_SECONDS)):
                    faults.append(_fault_afresh(census, stored))
        return faults


def fault_in_a_sample(
    run: RunFolder, work_seconds: float, workers: int, do: Callable[[list[CheckTask]], list[str | None]]
) -> str | None:
    """A job's own check. Any time that is left after the other method goes to the reference solver."""
    allowance, spec = SHARE_OF_TIME * (START_UP_SECONDS + work_seconds), run.manifest.spec
    shards = min(1 + int(allowance / SECONDS_FOR_A_SHARD), MOST_SHARDS)
    tasks = max(min(workers, shards), 1)
    allowance, end = allowance / tasks, monotonic() + allowance / tasks
    rows = _sample(run, shards)
    faults = do([CheckTask(rows[i::tasks], max(end - monotonic(), allowance / 2)) for i in range(tasks)])
    if not faults:
        log.info("No row could be checked by another method in so short a job: verify can recount some.")
    elif not any(faults):
        log.info("Another method agrees on %d sampled row%s.", len(faults), "s" * (len(faults) > 1))

    checks = [(fault_in_answers, each) for each in rows]
    checks += [(fault_by_reference, each) for each in rows if each.row["n_cards"] <= LARGEST_BY_REFERENCE]
    with suppress(TimeLimitError), time_limit(max(end - monotonic(), allowance / 10)):
        for check, (shard, _, row) in checks:
            if fault := check(row, spec):
                faults.append(f"{place_of(shard.name, row)}: {fault}")
    return next(filter(None, faults), None)


def _sample(run: RunFolder, shards: int) -> list[StoredRow]:
    """Some rows that the job's fingerprint chooses, the cheapest first."""
    chance, every, sample = random.Random(run.manifest.fingerprint), run.manifest.shards, []
    for shard in dict.fromkeys(chance.choices(every, [shard.rows for shard in every], k=shards)):
        table = run.read(shard)
        drawn = table.take(chance.sample(range(shard.rows), min(DRAWN_ROWS, shard.rows))).to_pylist()
        rows = sorted(drawn, key=_parts)[:CHECKED_ROWS]
        if len(unsolvable := np.flatnonzero(~table["solvable"].to_numpy())) and all(
            row["solvable"] for row in rows
        ):
            rows += table.slice(chance.choice(unsolvable.tolist()), 1).to_pylist()
        sample += _stored(run, shard, rows)
    return sorted(sample, key=lambda stored: _parts(stored.row))


def _parts(row: Row) -> int:
    """The parts of a row's hand. The time to solve it grows with them."""
    return prod(row["cards"].count(card) + 1 for card in set(row["cards"]))
