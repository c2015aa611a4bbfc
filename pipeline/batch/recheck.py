"""Recomputes some stored rows from scratch, in every column. Unlike the audit, it uses the solver.

A job does that to a few rows before it calls its run complete, and `verify` to as many as it is asked.
Only the count of distinct solutions has a second method. For the other columns, this repeats the job's code
with new tables, which detects corrupted tables, faulty hardware and rows that depend on their job.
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

from pipeline.batch.audit import (
    differences,
    fault_by_reference,
    fault_in_answers,
    largest_recounted,
    place_of,
)
from pipeline.batch.due_rows import Row
from pipeline.batch.tasks import WorkerContext
from pipeline.clock import time_limit
from pipeline.errors import MemoryLimitError, TimeLimitError
from pipeline.game.spec import Spec
from pipeline.solver import SolverOptions, recompute_row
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


class RowCheck(NamedTuple):
    """The outcome of recomputing one row."""

    fault: str | None
    by_other_method: bool  # whether its count was confirmed by a method that the job did not use


def _recompute(spec: Spec, stored: StoredRow, options: SolverOptions = SolverOptions()) -> RowCheck:
    shard, by_value, row = stored
    found, by_other_method = recompute_row(spec, tuple(row["cards"]), row["target"], by_value, options)
    fault = differences(row, found, "recomputing it")
    return RowCheck(fault and f"{place_of(shard.name, row)}: {fault}", by_other_method)


def _stored(run: RunFolder, shard: Shard, rows: Sequence[Row]) -> list[StoredRow]:
    return [StoredRow(shard, run.manifest.receipts[shard.name].by_value, row) for row in rows]


def describe_checks(checks: Sequence[RowCheck]) -> str:
    """One or two sentences on what some successful checks have shown."""
    recomputed = f"Recomputed {_rows_text(len(checks))} from scratch, with the same results."
    if recounted := sum(check.by_other_method for check in checks):
        return f"{recomputed} Another method agrees on the counts of {_rows_text(recounted)}."
    return f"{recomputed} That repeats the job's own method, so it is not an independent check."


def _rows_text(count: int) -> str:
    return "1 sampled row" if count == 1 else f"{count:,} sampled rows"


def recount(run: RunFolder, sample: int, seed: int, threads: int) -> list[RowCheck]:
    """Recompute a sample of rows. Hands that are too large for the audit are preferred."""
    spec, shards = run.manifest.spec, run.manifest.shards
    shards = [shard for shard in shards if shard.size > largest_recounted(spec)] or shards
    starts = list(accumulate((shard.rows for shard in shards), initial=0))
    rows = sorted(random.Random(seed).sample(range(starts[-1]), min(sample, starts[-1])))

    def check(row: int) -> RowCheck:
        place = bisect_right(starts, row) - 1
        [stored] = _stored(
            run, shards[place], run.read(shards[place]).slice(row - starts[place], 1).to_pylist()
        )
        if run.manifest.has_old_solution_order(run.manifest.receipts[stored.shard.name]):
            stored.row.pop("solution", None)  # the audit has checked that it is valid
        return _recompute(spec, stored)

    pool = ThreadPoolExecutor(threads)  # compiled kernels let other threads run
    try:
        return list(tqdm(pool.map(check, rows), total=len(rows), unit=" rows", disable=None, leave=False))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


@dataclass(frozen=True)
class CheckTask:
    """Checks one row after another while there is time. A worker does it, as it has the kernels loaded."""

    rows: Sequence[StoredRow]
    seconds: float
    name: str = "the check of the run"

    def run(self, context: WorkerContext) -> list[RowCheck]:
        options = replace(context.plan.options, max_compile_seconds=self.seconds / 2)
        checks: list[RowCheck] = []
        end = monotonic() + self.seconds
        with suppress(TimeLimitError, MemoryLimitError):
            for stored in self.rows:
                with time_limit(end - monotonic() if checks else max(self.seconds, FIRST_ROW_SECONDS)):
                    checks.append(_recompute(context.plan.spec, stored, options))
        return checks


def fault_in_a_sample(
    run: RunFolder, work_seconds: float, workers: int, do: Callable[[list[CheckTask]], list[RowCheck]]
) -> str | None:
    """A job's own check. Any time that is left after recomputing rows goes to the reference solver."""
    allowance, spec = SHARE_OF_TIME * (START_UP_SECONDS + work_seconds), run.manifest.spec
    shards = min(1 + int(allowance / SECONDS_FOR_A_SHARD), MOST_SHARDS)
    tasks = max(min(workers, shards), 1)
    allowance, end = allowance / tasks, monotonic() + allowance / tasks
    rows = _sample(run, shards)
    checks = do([CheckTask(rows[i::tasks], max(end - monotonic(), allowance / 2)) for i in range(tasks)])
    if fault := next((check.fault for check in checks if check.fault), None):
        return fault
    if checks:
        log.info(describe_checks(checks))
    else:
        log.info("The job was too short to recompute any of its rows as a check. `verify` can do that.")

    audits = [(fault_in_answers, each) for each in rows]
    audits += [(fault_by_reference, each) for each in rows if each.row["n_cards"] <= LARGEST_BY_REFERENCE]
    with suppress(TimeLimitError), time_limit(max(end - monotonic(), allowance / 10)):
        for audit, (shard, _, row) in audits:
            if fault := audit(row, spec):
                return f"{place_of(shard.name, row)}: {fault}"
    return None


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
