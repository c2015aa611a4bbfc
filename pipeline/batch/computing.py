"""Executes a plan: compiles its kernels, runs any count by value, computes the shards, and checks them."""

import logging
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

from pipeline.batch.cluster import Cluster
from pipeline.batch.counting import Counting
from pipeline.batch.job import Job
from pipeline.batch.progress import Progress, describe_job, log_dated, log_time_per_hand, rows_text
from pipeline.batch.recheck import CheckTask, RowCheck, check_sample
from pipeline.batch.resources import Usage, auto_workers, cpu_count
from pipeline.batch.reuse import Reuse
from pipeline.batch.sharding import shard_seconds
from pipeline.batch.tasks import (
    CompileTask,
    ShardTask,
    Task,
    WorkerContext,
    free_tables,
    run_task,
)
from pipeline.batch.workers import Pool, describe_error
from pipeline.errors import InputError, MemoryLimitError, MismatchError, WorkError, counted
from pipeline.game.columns import OPTIONS
from pipeline.solver import KnownResults, Plan, make_plan
from pipeline.store.manifest import Shard
from pipeline.store.run_writer import RunWriter

log = logging.getLogger(__name__)

MAX_ATTEMPTS = 3

Output = TypeVar("Output")


class RemainingWork(NamedTuple):
    """What a run still lacks, and how it will be computed."""

    plan: Plan
    shards: list[Shard]
    counting: Counting | None  # if the plan counts by value
    workers: int


def remaining_work(
    job: Job, plan: Plan, folder: RunWriter, reuse: Reuse, is_local: bool = True
) -> RemainingWork:
    """Compare the run folder with the plan for the whole job, and fit the plan to what is missing."""
    shards, (uncounted, share_left) = folder.pending(), reuse.uncounted()
    missing_rows = sum(shard.rows for shard in shards)
    # A few shards may be faster to count per hand, unless a count by value has been started already.
    if not (missing_rows and folder.counts_folder.exists()):
        share_left *= missing_rows / plan.spec.rows
    if share_left < 1 or reuse.sources:
        plan = make_plan(plan.spec, plan.options, share_left, uncounted)
    counting = Counting(folder, plan.by_value.split_work()) if plan.by_value else None
    workers = worker_count(job, plan, max(len(shards), len(counting.tasks(done=False)) if counting else 0))
    if is_local:  # a cluster's workers have compile caches of their own, and always compile
        plan = plan.for_workers(workers)
    return RemainingWork(plan, shards, counting, workers)


def compute(job: Job, plan: Plan, folder: RunWriter, reuse: Reuse, client: Any, usage: Usage) -> None:
    """Compute whatever the run lacks. `client` is that of a Dask cluster, or None to use this machine."""
    remaining = remaining_work(job, plan, folder, reuse, is_local=not client)
    plan, shards, counting, workers = remaining
    _log_start(job, remaining, on_cluster=bool(client))
    reuse.log_sources()
    counting_tasks = counting.tasks(done=False) if counting else []
    costs = {task.name: task.work.seconds for task in counting_tasks} | shard_seconds(plan, shards)
    folder.manifest.record_work(finished=False)
    folder.save()
    with ExitStack() as stack:
        stack.callback(free_tables)
        executor = stack.enter_context(closing(_make_executor(plan, folder, client, workers)))
        if not client:
            compile_kernels(executor, plan, workers)
        with Progress(costs, _finished_cost(plan, folder, counting)) as progress:
            if counting:
                _count_by_value(executor, counting, progress)
            shard_tasks = (_shard_task(shard, counting, reuse) for shard in shards)
            _compute_shards(executor, shard_tasks, folder, progress)
        counting_seconds = counting.seconds if counting else 0
        _check_run(executor, folder, counting_seconds, workers)
        usage.sample()  # before the workers are stopped
    log_time_per_hand(folder.manifest, counting_seconds)


def _log_start(job: Job, remaining: RemainingWork, on_cluster: bool) -> None:
    plan, shards, counting, workers = remaining
    earlier_work = ""
    if written := plan.spec.rows - sum(shard.rows for shard in shards):
        earlier_work += f" Already written: {rows_text(written, plan.spec)}."
    if counting and (done := counting.checkpoint.done).any():
        earlier_work += f" Counting is {100 * done.sum() // len(done)}% done."
    verb = "Resuming" if earlier_work else "Running"
    where = "the cluster" if on_cluster else counted(workers, "worker")
    work = describe_job(plan.spec)
    log_dated(f"{verb} {job.name}: {work}, on {where}. Method: {plan.method.label}.{earlier_work}")
    if reason := OPTIONS["count_distinct"].why_undefined(plan.spec.rules, plan.spec.signed):
        log.info("The results will have no column n_distinct: %s.", reason)


def _finished_cost(plan: Plan, folder: RunWriter, counting: Counting | None) -> float:
    """Return the estimated time of the tasks that a resumed run has finished already."""
    shards = [shard for shard in folder.manifest.shards if shard.name in folder.manifest.records]
    seconds = sum(shard_seconds(plan, shards).values()) if shards else 0
    return seconds + (sum(task.work.seconds for task in counting.tasks(done=True)) if counting else 0)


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


def _run_with_retries(executor: Cluster | Pool, tasks: Iterable[Task[Output]]) -> Iterator[list[Output]]:
    """Yield the outputs of the tasks, a few at a time as they finish.

    A task may carry many rows, so each is taken from `tasks` only shortly before it is needed.
    """
    tasks = iter(tasks)
    waiting, failures = deque(islice(tasks, executor.capacity)), Counter[str]()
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
        waiting.extend(islice(tasks, max(executor.capacity - len(waiting), 0)))


def compile_kernels(executor: Cluster | Pool, plan: Plan, workers: int) -> None:
    """Compile those of the plan's kernels that are not in the cache."""
    plan.announce_compiling(min(workers, cpu_count()))
    missing = [kernel for kernel in plan.kernels if not kernel.is_cached()]
    list(_run_with_retries(executor, [CompileTask(f"compiling {each.name}", each.load) for each in missing]))


def _count_by_value(executor: Cluster | Pool, counting: Counting, progress: Progress) -> None:
    for task, counts, seconds in chain.from_iterable(_run_with_retries(executor, counting.tasks(done=False))):
        counting.checkpoint.add(task.index, counts, seconds)
        progress.add(task.name, seconds, "Counting solutions")


def _shard_task(shard: Shard, counting: Counting | None, reuse: Reuse) -> ShardTask:
    return ShardTask(shard, reuse.add_to(counting.results_for(shard) if counting else KnownResults(), shard))


def _compute_shards(
    executor: Cluster | Pool, tasks: Iterable[ShardTask], folder: RunWriter, progress: Progress
) -> None:
    spec = folder.manifest.spec
    written = spec.rows - sum(shard.rows for shard in folder.pending())
    for finished in _run_with_retries(executor, tasks):
        folder.add(finished)
        for each in finished:
            written += each.shard.rows
            progress.add(each.shard.name, each.seconds, f"Wrote {rows_text(written, spec)}")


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
