"""The dry run: estimates a job's remaining work by timing a sample. It writes only to the compile cache.

The sample runs in this process, whose start-up time and peak memory stand for those of a worker.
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
from pipeline.batch.resources import cpu_count, peak_bytes
from pipeline.batch.reuse import Reuse, Runs
from pipeline.batch.running import plan_run
from pipeline.batch.sharding import ShardCosts
from pipeline.batch.tasks import WorkerContext, run_task, shard_columns
from pipeline.batch.workers import Pool
from pipeline.clock import time_limit
from pipeline.errors import TimeLimitError
from pipeline.solver import KnownResults, Plan, ShardSolver
from pipeline.store.columns import to_parquet
from pipeline.store.manifest import Shard
from pipeline.store.run_writer import RunWriter, run_to_resume

SAMPLE_SECONDS = 1.5
MAX_SAMPLE_SECONDS = 6
SAMPLED_SHARDS = 12

COMPILING_WORKERS = 2

SHARD_BYTES = 3000
ROW_BYTES = 15
"""The size on disk of a shard that could not be sampled, and of each of its rows."""

REPORT_SECONDS = (0.2, 1e-6, 0.15e-6)
"""The time for the reports: a fixed part, a part per hand, and a part per row."""

REPORT_BYTES = (30e6, 400, 120e6)
"""The memory for the reports: a fixed part, a part per row, and a maximum."""

PRIVATE_SHARE = 0.6
"""The share of a new worker's memory that is its own. The rest is libraries, which processes share."""

MEMORY_MARGIN = 1.08
"""People size a cluster job by the estimate, so it must not be too low."""


@dataclass(frozen=True)
class Estimate:
    rows: int
    shards: int
    workers: int
    method: str
    cpu_seconds: float
    wall_seconds: float
    memory_bytes: int
    disk_bytes: int
    temp_bytes: int  # of the tables that several workers on one machine share through files


class _ShardWork(NamedTuple):
    seconds: float  # of CPU time
    disk_bytes: float


def estimate(job: Job, overwrite: bool = False, reuse: Runs = ()) -> Estimate:
    plan, planned = plan_run(job)
    sources = Reuse.open(reuse, job.spec, job.output)
    folder = RunWriter(job.output, planned) if overwrite else run_to_resume(job.output, planned)
    if not folder.pending():
        return Estimate(0, 0, 0, plan.method.label, 0, 0, 0, 0, 0)
    remaining = remaining_work(job, plan, folder, sources)
    sources.log_sources()
    plan, command_bytes = remaining.plan, peak_bytes()
    # Compile in other processes, so that the compiler's memory does not count towards this one's peak.
    with closing(Pool(partial(run_task, WorkerContext(plan)), COMPILING_WORKERS)) as pool:
        compile_kernels(pool, plan, COMPILING_WORKERS)
    for kernel in plan.kernels:
        kernel.load()
    start_seconds, start_bytes, start_time = time.process_time(), peak_bytes(), time.monotonic()

    solver = plan.build_solver()
    table_seconds, table_bytes = time.process_time() - start_seconds, peak_bytes() - start_bytes
    by_size = (list(shards) for _, shards in groupby(remaining.shards, lambda shard: shard.size))
    work = [_estimate_shards(plan, solver, shards, sources) for shards in by_size]
    seconds, disk_bytes = np.sum(work, axis=0).tolist()
    shard_bytes = peak_bytes() - start_bytes - table_bytes
    working_bytes: float = table_bytes + remaining.workers * shard_bytes
    temp_bytes = solver.file_bytes()
    if plan.by_value and remaining.counting and (tasks := remaining.counting.tasks(done=False)):
        costs = plan.by_value.costs
        planned_seconds = costs.setup_seconds + sum(task.work.seconds for task in tasks)
        sample_seconds = min(max(costs.total_seconds / 20, SAMPLE_SECONDS), MAX_SAMPLE_SECONDS)
        seconds += planned_seconds * plan.by_value.measure_speed(sample_seconds)
        working_bytes += costs.memory.shared + remaining.workers * costs.memory.per_worker
        temp_bytes += int(costs.file_bytes)
    load_factor = max((time.monotonic() - start_time) / (time.process_time() - start_seconds + 0.01), 1)

    rows, hands = job.spec.rows, job.spec.rows // len(job.spec.targets)
    serial_seconds = start_seconds + table_seconds + np.dot(REPORT_SECONDS, (1, hands, rows))
    report_bytes = min(REPORT_BYTES[0] + REPORT_BYTES[1] * rows, REPORT_BYTES[2])
    child_processes = remaining.workers if remaining.workers > 1 else 0  # a single worker runs in-process
    if child_processes:
        working_bytes += start_bytes * (1 + PRIVATE_SHARE * (child_processes - 1))
        memory = command_bytes * PRIVATE_SHARE + max(working_bytes, command_bytes + report_bytes)
    else:
        memory = start_bytes + working_bytes + report_bytes
    parallel_seconds = seconds / min(remaining.workers, cpu_count())
    wall_seconds = serial_seconds + (start_seconds if child_processes else 0) + parallel_seconds
    return Estimate(
        rows=sum(shard.rows for shard in remaining.shards),
        shards=len(remaining.shards),
        workers=remaining.workers,
        method=plan.method.label,
        cpu_seconds=round(serial_seconds + child_processes * start_seconds + seconds, 1),
        wall_seconds=round(load_factor * wall_seconds, 1),
        memory_bytes=int(MEMORY_MARGIN * memory),
        disk_bytes=int(disk_bytes),
        temp_bytes=temp_bytes,
    )


def _estimate_shards(plan: Plan, solver: ShardSolver, shards: Sequence[Shard], reuse: Reuse) -> _ShardWork:
    """Extrapolate from the first rows of a few shards of one size. If they are too slow, use the plan."""
    costs, n_samples = ShardCosts(plan, shards[0].size), min(len(shards), SAMPLED_SHARDS)
    all_cost, all_rows = sum(map(costs.seconds, shards)), sum(shard.rows for shard in shards)
    budget, max_seconds = SAMPLE_SECONDS / len(plan.spec.sizes), MAX_SAMPLE_SECONDS / len(plan.spec.sizes)

    def measure(shard: Shard) -> _ShardWork:
        """Random counts stand in for the result of a count by value."""
        max_count, start = int(plan.solutions_per_row(shard.size)), time.process_time()
        counts = np.random.default_rng(0).integers(1, max_count, shard.rows) if plan.by_value else None
        known = reuse.add_to(KnownResults(counts), shard)
        parquet = to_parquet(plan.spec, shard_columns(solver, shard, known))
        return _ShardWork(time.process_time() - start, len(parquet))

    done: dict[Shard, _ShardWork] = {}
    with suppress(TimeLimitError), time_limit(max_seconds):
        if costs.divisible_seconds:  # a few targets may need another kernel, so load that before timing
            measure(_first_part(shards[0], 0, by_target=True))
        for index in np.random.default_rng(0).permutation(n_samples):
            shard = shards[(2 * index + 1) * len(shards) // (2 * n_samples)]
            # The first sample is larger, so that it shows the memory of a whole shard.
            share = budget / (n_samples if done else 2) / costs.seconds(shard)
            start = _first_part(shard, share, by_target=bool(costs.divisible_seconds))
            done[start] = measure(start)
            if sum(work.seconds for work in done.values()) > 2 * budget:
                break
    if not done:
        return _ShardWork(max(all_cost, max_seconds), SHARD_BYTES * len(shards) + ROW_BYTES * all_rows)
    seconds, n_bytes = np.sum(list(done.values()), axis=0)
    row_bytes = max(n_bytes - SHARD_BYTES * len(done), 0) / sum(shard.rows for shard in done)
    scale = all_cost / sum(map(costs.seconds, done))
    return _ShardWork(seconds * scale, row_bytes * all_rows + SHARD_BYTES * len(shards))


def _first_part(shard: Shard, share: float, by_target: bool) -> Shard:
    """Return a share of a shard's hands, or of one hand's targets if even one hand is too much."""
    hands = max(round(share * len(shard.hands)), 1)
    targets = max(round(share * shard.rows / hands), 1) if by_target else None
    return replace(shard, hands=shard.hands[:hands], targets=shard.targets[:targets])
