"""Estimates what is left of a job, from a short sample of its work. Nothing is written but the compile cache.

The sample is done in this process, so its start-up and its peak of memory are those of a worker.
"""

import time
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from pipeline.batch.computing import compile_kernels, remaining_work
from pipeline.batch.job import Job
from pipeline.batch.resources import cpu_count
from pipeline.batch.running import plan_run
from pipeline.batch.sharding import ShardCosts
from pipeline.batch.tasks import WorkerContext, run_task, shard_columns
from pipeline.batch.usage import peak_bytes
from pipeline.batch.workers import Pool
from pipeline.clock import time_limit
from pipeline.errors import TimeLimitError
from pipeline.solver import Plan, ShardSolver
from pipeline.store.columns import to_parquet
from pipeline.store.manifest import Shard
from pipeline.store.run_writer import RunWriter, run_to_resume

SAMPLE_SECONDS = 1.5
LONGEST_SAMPLE_SECONDS = 6
SAMPLED_SHARDS = 12

SHARD_BYTES = 3000
ROW_BYTES = 15
"""The size on disk of a shard that could not be sampled, and of each of its rows."""

REPORT_SECONDS = (0.2, 1e-6, 0.15e-6)
"""For any report, for each hand, and for each row."""

REPORT_BYTES = (30e6, 400, 120e6)
"""What a report adds to its process: at least, for each row, and at most."""

PRIVATE_SHARE = 0.6
"""Of the memory that a worker starts with. The rest is libraries, which all processes share."""

MEMORY_MARGIN = 1.08
"""People size a cluster job by the estimate, so it must not be too low."""


@dataclass(frozen=True)
class Estimate:
    rows: int
    shards: int
    workers: int
    by_value: bool
    cpu_seconds: float
    wall_seconds: float
    memory_bytes: int
    disk_bytes: int
    temp_bytes: int  # of the tables that several workers on one machine share through files


class _Work(NamedTuple):
    seconds: float  # of CPU time
    disk_bytes: float


def estimate(job: Job, overwrite: bool = False) -> Estimate:
    plan, planned = plan_run(job)
    folder = RunWriter(job.output, planned) if overwrite else run_to_resume(job.output, planned)
    if not folder.pending():
        return Estimate(0, 0, 0, False, 0, 0, 0, 0, 0)
    left = remaining_work(job, plan, folder)
    plan, command_bytes = left.plan, peak_bytes()
    # Compile in other processes, so that the compiler's memory does not count towards this one's peak.
    with closing(Pool(partial(run_task, WorkerContext(plan)), 2)) as pool:
        compile_kernels(pool, plan)
    for kernel in plan.kernels:
        kernel.load()
    start_seconds, start_bytes, began = time.process_time(), peak_bytes(), time.monotonic()

    solver = plan.build_solver()
    table_seconds, table_bytes = time.process_time() - start_seconds, peak_bytes() - start_bytes
    by_size = (list(shards) for _, shards in groupby(left.shards, lambda shard: shard.size))
    seconds, disk_bytes = np.sum([_sampled(plan, solver, shards) for shards in by_size], axis=0).tolist()
    shard_bytes = peak_bytes() - start_bytes - table_bytes
    working_bytes: float = table_bytes + left.workers * shard_bytes
    temp_bytes = solver.file_bytes()
    if plan.by_value and left.counting_tasks:
        costs = plan.by_value.costs
        planned_seconds = costs.setup_seconds + sum(task.work.seconds for task in left.counting_tasks)
        sample_seconds = min(max(costs.total_seconds / 20, SAMPLE_SECONDS), LONGEST_SAMPLE_SECONDS)
        seconds += planned_seconds * plan.by_value.measure_speed(sample_seconds)
        working_bytes += costs.memory.shared + left.workers * costs.memory.per_worker
        temp_bytes += int(costs.file_bytes)
    busyness = max((time.monotonic() - began) / (time.process_time() - start_seconds + 0.01), 1)

    rows, hands = job.spec.rows, job.spec.rows // len(job.spec.targets)
    alone = start_seconds + table_seconds + np.dot(REPORT_SECONDS, (1, hands, rows))
    report_bytes = min(REPORT_BYTES[0] + REPORT_BYTES[1] * rows, REPORT_BYTES[2])
    others = left.workers * (left.workers > 1)  # a lone worker is the command's own process
    if others:
        working_bytes += start_bytes * (1 + PRIVATE_SHARE * (others - 1))
        memory = command_bytes * PRIVATE_SHARE + max(working_bytes, command_bytes + report_bytes)
    else:
        memory = start_bytes + working_bytes + report_bytes
    return Estimate(
        rows=sum(shard.rows for shard in left.shards),
        shards=len(left.shards),
        workers=left.workers,
        by_value=bool(plan.by_value),
        cpu_seconds=round(alone + others * start_seconds + seconds, 1),
        wall_seconds=round(
            busyness * (alone + bool(others) * start_seconds + seconds / min(left.workers, cpu_count())), 1
        ),
        memory_bytes=int(MEMORY_MARGIN * memory),
        disk_bytes=int(disk_bytes),
        temp_bytes=temp_bytes,
    )


def _sampled(plan: Plan, solver: ShardSolver, shards: Sequence[Shard]) -> _Work:
    """The work of some shards of one size, from the starts of a few. If those are too slow, it guesses."""
    costs, picks = ShardCosts(plan, shards[0].size), min(len(shards), SAMPLED_SHARDS)
    all_cost, all_rows = sum(map(costs.seconds, shards)), sum(shard.rows for shard in shards)
    allowed, longest = SAMPLE_SECONDS / len(plan.spec.sizes), LONGEST_SAMPLE_SECONDS / len(plan.spec.sizes)

    def work_of(shard: Shard) -> _Work:
        """Made-up counts stand in for those that would be found by value."""
        most, start = int(plan.solutions_per_row(shard.size)), time.process_time()
        counts = np.random.default_rng(0).integers(1, most, shard.rows) if plan.by_value else None
        parquet = to_parquet(plan.spec, shard_columns(solver, shard, counts))
        return _Work(time.process_time() - start, len(parquet))

    done: dict[Shard, _Work] = {}
    with suppress(TimeLimitError), time_limit(longest):
        if (
            costs.divisible_seconds
        ):  # a few targets may take another kernel than many, and loading it is no work
            work_of(_start_of(shards[0], 0, by_target=True))
        for pick in np.random.default_rng(0).permutation(picks):
            shard = shards[(2 * pick + 1) * len(shards) // (2 * picks)]
            share = (
                allowed / (picks if done else 2) / costs.seconds(shard)
            )  # the first shows a shard's memory
            start = _start_of(shard, share, by_target=bool(costs.divisible_seconds))
            done[start] = work_of(start)
            if sum(work.seconds for work in done.values()) > 2 * allowed:
                break
    if not done:
        return _Work(max(all_cost, longest), SHARD_BYTES * len(shards) + ROW_BYTES * all_rows)
    seconds, n_bytes = np.sum(list(done.values()), axis=0)
    row_bytes = max(n_bytes - SHARD_BYTES * len(done), 0) / sum(shard.rows for shard in done)
    return _Work(
        seconds * all_cost / sum(map(costs.seconds, done)), row_bytes * all_rows + SHARD_BYTES * len(shards)
    )


def _start_of(shard: Shard, share: float, by_target: bool) -> Shard:
    """A share of a shard's hands, and of the targets of one hand if even that is too much."""
    hands = max(round(share * len(shard.hands)), 1)
    targets = max(round(share * shard.rows / hands), 1) if by_target else None
    return replace(shard, hands=shard.hands[:hands], targets=shard.targets[:targets])
