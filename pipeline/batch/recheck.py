"""Recomputes some stored rows from scratch, in every column. Unlike the audit, it uses the solver.

A job recomputes a few rows before it marks its run complete, and `verify` can recompute any number of them.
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
    Row,
    compare_with_reference,
    describe_differences,
    find_column_error,
    max_recounted_size,
    row_location,
)
from pipeline.batch.tasks import WorkerContext
from pipeline.clock import time_limit
from pipeline.errors import MemoryLimitError, TimeLimitError, counted
from pipeline.game.spec import Spec
from pipeline.solver import SolverOptions, recompute_row
from pipeline.store.manifest import Shard
from pipeline.store.run_folder import RunFolder

log = logging.getLogger(__name__)

TIME_SHARE = 0.012
STARTUP_SECONDS = 1.0
"""A job's check may take TIME_SHARE of its computing time plus this. Stopping it takes a little longer."""

FIRST_ROW_SECONDS = 0.1
"""The time allowed for the cheapest row, however short the job. Most rows need a tenth of it."""

MAX_SHARDS = 4
SECONDS_PER_SHARD = 0.1
"""A check samples one shard, plus one for each SECONDS_PER_SHARD of its budget."""

DRAWN_ROWS = 16
CHECKED_ROWS = 4
"""Of the rows drawn from a shard, the cheapest are checked. An unsolvable row is added if there is one."""

MAX_REFERENCE_SIZE = 4


class StoredRow(NamedTuple):
    shard: Shard
    by_value: bool  # how it was counted
    row: Row


class RowCheck(NamedTuple):
    """The outcome of recomputing one row."""

    problem: str | None
    by_other_method: bool  # whether its count was confirmed by a method that the job did not use


def _recompute(spec: Spec, stored: StoredRow, options: SolverOptions = SolverOptions()) -> RowCheck:
    shard, by_value, row = stored
    recomputed, by_other_method = recompute_row(spec, tuple(row["cards"]), row["target"], by_value, options)
    problem = describe_differences(row, recomputed, "recomputing it")
    return RowCheck(problem and f"{row_location(shard.name, row)}: {problem}", by_other_method)


def _stored(run: RunFolder, shard: Shard, rows: Sequence[Row]) -> list[StoredRow]:
    return [StoredRow(shard, run.manifest.records[shard.name].by_value, row) for row in rows]


def describe_checks(checks: Sequence[RowCheck]) -> str:
    """Describe what some successful checks have shown."""
    recomputed = f"Spot check: recomputing {counted(len(checks), 'sampled row')} gave the same results."
    if recounted := sum(check.by_other_method for check in checks):
        return f"{recomputed} Another method agrees on the counts of {counted(recounted, 'sampled row')}."
    return f"{recomputed} It used the same code, so it is not an independent check."


def recount(run: RunFolder, sample: int, seed: int, threads: int) -> list[RowCheck]:
    """Recompute a sample of rows. Hands that are too large for the audit are preferred."""
    spec, shards = run.manifest.spec, run.manifest.shards
    shards = [shard for shard in shards if shard.size > max_recounted_size(spec)] or shards
    starts = list(accumulate((shard.rows for shard in shards), initial=0))
    rows = sorted(random.Random(seed).sample(range(starts[-1]), min(sample, starts[-1])))

    def check(row: int) -> RowCheck:
        index = bisect_right(starts, row) - 1
        table = run.read(shards[index]).slice(row - starts[index], 1)
        [stored] = _stored(run, shards[index], table.to_pylist())
        if run.manifest.has_old_solution_order(run.manifest.records[stored.shard.name]):
            stored.row.pop("solution", None)  # the audit has checked that it is valid
        return _recompute(spec, stored)

    pool = ThreadPoolExecutor(threads)  # compiled kernels let other threads run
    try:
        return list(tqdm(pool.map(check, rows), total=len(rows), unit=" rows", disable=None, leave=False))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


@dataclass(frozen=True)
class CheckTask:
    """Checks rows until its time runs out. It runs in a worker, which has the kernels loaded already."""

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


def check_sample(
    run: RunFolder, work_seconds: float, workers: int, execute: Callable[[list[CheckTask]], list[RowCheck]]
) -> str | None:
    """Check a finished job, and return the first error. Any spare time goes to the reference solver."""
    budget, spec = TIME_SHARE * (STARTUP_SECONDS + work_seconds), run.manifest.spec
    shards = min(1 + int(budget / SECONDS_PER_SHARD), MAX_SHARDS)
    tasks = max(min(workers, shards), 1)
    budget, end = budget / tasks, monotonic() + budget / tasks
    rows = _sample(run, shards)
    checks = execute([CheckTask(rows[i::tasks], max(end - monotonic(), budget / 2)) for i in range(tasks)])
    if problem := next((check.problem for check in checks if check.problem), None):
        return problem
    if checks:
        is_independent = any(check.by_other_method for check in checks)
        advice = "" if is_independent else " For one, use `census24 verify`."
        log.info("%s%s", describe_checks(checks), advice)
    else:
        log.info("The job was too short for a spot check. `census24 verify` can check its rows.")

    audits = [(find_column_error, each) for each in rows]
    audits += [(compare_with_reference, each) for each in rows if each.row["n_cards"] <= MAX_REFERENCE_SIZE]
    with suppress(TimeLimitError), time_limit(max(end - monotonic(), budget / 10)):
        for audit, (shard, _, row) in audits:
            if problem := audit(row, spec):
                return f"{row_location(shard.name, row)}: {problem}"
    return None


def _sample(run: RunFolder, shards: int) -> list[StoredRow]:
    """Draw some rows, with the job's fingerprint as the seed. The cheapest come first."""
    rng, every, sample = random.Random(run.manifest.fingerprint), run.manifest.shards, []
    for shard in dict.fromkeys(rng.choices(every, [shard.rows for shard in every], k=shards)):
        table = run.read(shard)
        drawn = table.take(rng.sample(range(shard.rows), min(DRAWN_ROWS, shard.rows))).to_pylist()
        rows = sorted(drawn, key=_count_subsets)[:CHECKED_ROWS]
        unsolvable = np.flatnonzero(~table["solvable"].to_numpy())
        if len(unsolvable) and all(row["solvable"] for row in rows):
            rows += table.slice(rng.choice(unsolvable.tolist()), 1).to_pylist()
        sample += _stored(run, shard, rows)
    return sorted(sample, key=lambda stored: _count_subsets(stored.row))


def _count_subsets(row: Row) -> int:
    """Count the distinct subsets of a row's hand, which predicts the time to solve it."""
    return prod(row["cards"].count(card) + 1 for card in set(row["cards"]))
