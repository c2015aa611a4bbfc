"""Estimates what a job will take, from a short sample of its work.

Work that is too slow to sample in a few seconds is estimated from the planner's costs alone.
"""

import time
from dataclasses import dataclass, replace

import numpy as np
import psutil

from pipeline.answers import (
    Census,
    Solver,
    count_census,
    load_kernels,
    solutions_per_row,
    solver_for,
    value_costs,
)
from pipeline.batch.computing import workers_for
from pipeline.batch.job import Job
from pipeline.batch.plan import costs_of, counts_by_value
from pipeline.batch.running import planned_run
from pipeline.batch.tasks import columns_for
from pipeline.store.columns import to_parquet
from pipeline.store.manifest import Shard

SAMPLE_SECONDS = 1.5
LONGEST_SAMPLE_SECONDS = 6  # for a long count by value
SAMPLED_SHARDS = 12

SHARD_EXPANSION = 40
"""Roughly, a shard's size in memory over its size on disk."""

SHARD_BYTES = 3000
ROW_BYTES = 15
"""The size on disk of a shard that could not be sampled, and of each of its rows."""


@dataclass(frozen=True)
class Estimate:
    rows: int
    shards: int
    workers: int
    by_value: bool
    cpu_seconds: float
    wall_seconds: float
    memory_bytes: float
    disk_bytes: float
    table_bytes: float  # in memory, and with several workers on disk too until the run ends


def estimate(job: Job) -> Estimate:
    """Build the tables and time a sample of the work. Nothing is written."""
    spec, shards, by_value = (
        job.spec,
        planned_run(job, job.spec).shards,
        counts_by_value(job.spec),
    )
    workers, census = workers_for(job, len(shards), by_value), spec.given_counts(by_value)
    load_kernels(census)  # compiling is no part of the estimate
    start = time.perf_counter()
    solver = solver_for(census)
    table_seconds = time.perf_counter() - start
    table_bytes: float = solver.tables.n_bytes if hasattr(solver, "tables") else 0
    process_bytes = max(psutil.Process().memory_info().rss - table_bytes, 0)

    by_size = ([shard for shard in shards if shard.size == size] for size in spec.sizes)
    seconds, disk_bytes = np.sum([_sample(census, solver, own) for own in by_size], axis=0)
    seconds += table_seconds
    tables_and_rows = table_bytes + workers * SHARD_EXPANSION * disk_bytes / len(shards)
    if by_value:
        seconds += _seconds_by_value(spec)
        tables_and_rows = max(tables_and_rows, value_costs(spec).n_bytes(workers))
        table_bytes += value_costs(spec).shared_bytes
    return Estimate(
        rows=spec.rows,
        shards=len(shards),
        workers=workers,
        by_value=by_value,
        cpu_seconds=seconds,
        wall_seconds=seconds / workers,
        memory_bytes=tables_and_rows + process_bytes * (workers + (workers > 1)),
        disk_bytes=disk_bytes,
        table_bytes=table_bytes,
    )


def _seconds_by_value(census: Census) -> float:
    """The planner's cost, corrected by how long the same deck really takes with smaller hands."""
    costs = value_costs(census)
    allowed = min(max(costs.seconds / 20, SAMPLE_SECONDS), LONGEST_SAMPLE_SECONDS)
    sizes = range(1, census.sizes[-1] + 1)
    smaller = (replace(census, sizes=(size,), targets=census.targets[-1:]) for size in sizes)
    quick = [
        each for each in smaller if value_costs(each).fits_doubles and value_costs(each).seconds < allowed
    ]
    if not costs.fits_doubles or len(quick) < 3:
        return costs.seconds
    count_census(quick[2])  # compiling is no part of the estimate
    start = time.perf_counter()
    count_census(quick[-1])
    measured = time.perf_counter() - start + costs.start_seconds
    return costs.seconds * measured / value_costs(quick[-1]).seconds


def _sample(census: Census, solver: Solver, shards: list[Shard]) -> tuple[float, float]:
    """The seconds and the bytes for all the shards of one size, from the starts of a few."""
    size, picks = shards[0].size, min(len(shards), SAMPLED_SHARDS)
    costs, all_rows = costs_of(census, size), sum(shard.rows for shard in shards)
    share = min(SAMPLE_SECONDS / len(census.sizes) / picks / (costs.seconds() / len(shards)), 1)

    def parquet(hands: range, targets: range) -> bytes:
        """Made-up counts stand in for those that would be found by value."""
        shard, most = Shard("", size, hands, targets), int(solutions_per_row(size, census.rules))
        counts = np.random.default_rng(0).integers(1, most, shard.rows) if census.counts_given else None
        return to_parquet(census, columns_for(census, solver, shard, counts))

    if costs.per_hand.max() > SAMPLE_SECONDS:
        return costs.seconds(), SHARD_BYTES * len(shards) + ROW_BYTES * all_rows
    overhead = len(parquet(range(1), range(1)))  # a file of one row
    seconds = cost = rows = size_on_disk = 0.0
    for pick in range(picks):
        shard = shards[(2 * pick + 1) * len(shards) // (2 * picks)]
        hands = shard.hands[: max(round(share * len(shard.hands)), 1)]
        start = time.perf_counter()
        size_on_disk += max(len(parquet(hands, shard.targets)) - overhead, 0)
        seconds += time.perf_counter() - start
        cost += costs.seconds(replace(shard, hands=hands))
        rows += len(hands) * len(shard.targets)
        if seconds > 2 * SAMPLE_SECONDS:
            break
    return seconds * costs.seconds() / cost, size_on_disk * all_rows / rows + overhead * len(shards)
