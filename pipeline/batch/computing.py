"""Executes a plan: compiles its kernels, runs any count by value, computes the shards, and checks them."""

import logging
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from pipeline.batch.cluster import Cluster
from pipeline.batch.job import Job
from pipeline.batch.progress import Progress, log_dated, log_time_per_hand
from pipeline.batch.recheck import CheckTask, RowCheck, check_sample
from pipeline.batch.resources import Usage, auto_workers, cpu_count
from pipeline.batch.sharding import shard_seconds
from pipeline.batch.tasks import (
    CompileTask,
    CountingTask,
    ShardTask,
    Task,
    WorkerContext,
    free_tables,
    run_task,
)
from pipeline.batch.workers import Pool, describe_error
from pipeline.errors import InputError, MemoryLimitError, MismatchError, WorkError
from pipeline.game.spec import Spec
from pipeline.layers import source_digest
from pipeline.solver import CountingWork, Plan, make_plan
from pipeline.store.checkpoint import CountCheckpoint
from pipeline.store.manifest import Shard, checksum
from pipeline.store.run_writer import RunWriter

log = logging.getLogger(__name__)

MAX_ATTEMPTS = 3

Output = TypeVar("Output")


class RemainingWork(NamedTuple):
    """What a run still lacks, and how it will be computed."""

    plan: Plan
    shards: list[Shard]
    checkpoint: CountCheckpoint | None  # if the plan counts by value
    counting_tasks: list[CountingTask]
    workers: int


def remaining_work(job: Job, plan: Plan, folder: RunWriter, is_local: bool = True) -> RemainingWork:
    """Compare the run folder with the plan for the whole job, and fit the plan to what is missing."""
    shards = folder.pending()
    missing_rows = sum(shard.rows for shard in shards)
    # A few shards may be faster to count per hand, unless a count by value has been started already.
    if missing_rows < plan.spec.rows and not (missing_rows and folder.counts_file.exists()):
        plan = make_plan(plan.spec, plan.options, share_left=missing_rows / plan.spec.rows)
    checkpoint, counting_tasks = None, []
    if plan.by_value:
        work = plan.by_value.split_work()
        checkpoint = _open_checkpoint(folder, work)
        counting_tasks = [CountingTask(i, each) for i, each in enumerate(work) if not checkpoint.done[i]]
    workers = worker_count(job, plan, max(len(shards), len(counting_tasks)))
    if is_local:  # a cluster's workers have compile caches of their own, and always compile
        plan = plan.for_workers(workers)
    return RemainingWork(plan, shards, checkpoint, counting_tasks, workers)


def compute(job: Job, plan: Plan, folder: RunWriter, client: Any, usage: Usage) -> None:
    """Compute whatever the run lacks. `client` is that of a Dask cluster, or None to use this machine."""
    remaining = remaining_work(job, plan, folder, is_local=not client)
    plan, shards, checkpoint, counting_tasks, workers = remaining
    _log_start(job, remaining, len(folder.manifest.shards), on_cluster=bool(client))
    costs = {task.name: task.work.seconds for task in counting_tasks} | shard_seconds(plan, shards)
    folder.manifest.record_work(finished=False)
    folder.save()
    with ExitStack() as stack:
        stack.callback(free_tables)
        executor = stack.enter_context(closing(_make_executor(plan, folder, client, workers)))
        if not client:
            compile_kernels(executor, plan)
        with Progress(costs) as progress:
            if checkpoint:
                _count_by_value(executor, plan.spec, counting_tasks, checkpoint, progress)
            shard_tasks = [_shard_task(plan.spec, shard, checkpoint) for shard in shards]
            _compute_shards(executor, shard_tasks, folder, progress)
        counting_seconds = checkpoint.seconds if checkpoint else 0
        _check_run(executor, folder, counting_seconds, workers)
        usage.sample()  # before the workers are stopped
    log_time_per_hand(folder.manifest, counting_seconds)


def _log_start(job: Job, remaining: RemainingWork, total_shards: int, on_cluster: bool) -> None:
    plan, shards, checkpoint, counting_tasks, workers = remaining
    is_resumed = len(shards) < total_shards or (checkpoint and checkpoint.done.any())
    tasks = f"{len(shards)} of {total_shards} shards"
    if checkpoint:
        tasks = f"{len(counting_tasks):,} of {len(checkpoint.done):,} counting tasks and {tasks}"
    where = "the cluster" if on_cluster else "1 worker" if workers == 1 else f"{workers} workers"
    verb = "Resuming" if is_resumed else "Running"
    work = f"{plan.spec.rows:,} rows, with {tasks} to do on {where}"
    log_dated(f"{verb} {job.name}: {work}. Method: {plan.method.label}.")


def worker_count(job: Job, plan: Plan, tasks: int) -> int:
    if job.workers != "auto":
        return min(job.workers, tasks)
    memory = plan.memory()
    return auto_workers(tasks, memory.per_worker, memory.shared)


def _make_executor(plan: Plan, folder: RunWriter, client: Any, workers: int) -> Cluster | Pool:
    if client:
        return Cluster(client, plan)
    tables_folder = folder.scratch / "tables" if workers > 1 else None
    return Pool(partial(run_task, WorkerContext(plan, tables_folder, min(workers, cpu_count()))), workers)


def _run_with_retries(executor: Cluster | Pool, tasks: Sequence[Task[Output]]) -> Iterator[list[Output]]:
    """Yield the outputs of the tasks, a few at a time as they finish."""
    waiting, failures = deque(tasks), Counter[str]()
    for finished in executor.run_tasks(waiting):
        if outputs := [result.value for _, result in finished if not result.error]:
            yield outputs
        for task, (_, error) in finished:
            if isinstance(error, InputError | MemoryLimitError):  # a retry would fail in the same way
                raise error
            if error:
                failures[task.name] += 1
                if failures[task.name] == MAX_ATTEMPTS:
                    raise WorkError(f"{task.name} failed {MAX_ATTEMPTS} times: {describe_error(error)}")
                log.warning("%s will be retried: %s.", task.name, describe_error(error))
                waiting.appendleft(task)


def compile_kernels(executor: Cluster | Pool, plan: Plan) -> None:
    """Compile those of the plan's kernels that are not in the cache."""
    missing = {f"the kernel {kernel.name}": kernel for kernel in plan.kernels if not kernel.is_cached()}
    tasks = [CompileTask(name, kernel.load) for name, kernel in missing.items()]
    with Progress({name: kernel.compile_seconds for name, kernel in missing.items()}) as progress:
        for done, (name, seconds) in enumerate(chain.from_iterable(_run_with_retries(executor, tasks)), 1):
            progress.add(name, seconds, f"{done}/{len(tasks)} kernels")


def _open_checkpoint(folder: RunWriter, work: Sequence[CountingWork]) -> CountCheckpoint:
    """Saved counts are valid only for the same job, the same engine, and the same division into tasks."""
    spec, division = folder.manifest.spec, [(each.target, each.units) for each in work]
    key = checksum(repr([folder.manifest.fingerprint, source_digest("engine"), division]).encode())
    shape = len(spec.targets), spec.rows // len(spec.targets)
    return CountCheckpoint(folder.counts_file, folder.scratch, key, shape, len(work))


def _count_by_value(
    executor: Cluster | Pool,
    spec: Spec,
    tasks: Sequence[CountingTask],
    checkpoint: CountCheckpoint,
    progress: Progress,
) -> None:
    for task, counts, seconds in chain.from_iterable(_run_with_retries(executor, tasks)):
        checkpoint.add(task.index, spec.targets.index(task.work.target), counts, seconds)
        progress.add(task.name, seconds, f"{checkpoint.done.sum()}/{len(checkpoint.done)} counting tasks")


def _shard_task(spec: Spec, shard: Shard, checkpoint: CountCheckpoint | None) -> ShardTask:
    if checkpoint is None:
        return ShardTask(shard)
    first = sum(spec.deck.count_hands(size) for size in spec.sizes if size < shard.size)
    hands = slice(first + shard.hands.start, first + shard.hands.stop)
    return ShardTask(shard, checkpoint.totals[shard.targets.start : shard.targets.stop, hands].T)


def _compute_shards(
    executor: Cluster | Pool, tasks: Sequence[ShardTask], folder: RunWriter, progress: Progress
) -> None:
    for finished in _run_with_retries(executor, tasks):
        folder.add(finished)
        status = f"{len(folder.manifest.records)}/{len(folder.manifest.shards)} shards"
        for each in finished:
            progress.add(each.shard.name, each.seconds, status)


def _check_run(executor: Cluster | Pool, folder: RunWriter, counting_seconds: float, workers: int) -> None:
    """Mark the run as complete if a sample of its rows is right. Otherwise none of it can be trusted."""
    seconds = counting_seconds + sum(record.seconds for record in folder.manifest.records.values())

    def run_checks(tasks: list[CheckTask]) -> list[RowCheck]:
        outputs = chain.from_iterable(_run_with_retries(executor, tasks))
        return [check for checks in outputs for check in checks]

    if error := check_sample(folder, seconds, workers, run_checks):
        moved_to = folder.set_aside_shards()
        raise MismatchError(
            f"the run failed its own check, so it is not complete. {error}. That is a bug in census24 or a "
            f"hardware problem: please report it. The shards have been moved to {moved_to}, and running "
            "the job again starts it from the beginning"
        )
    folder.mark_complete()
