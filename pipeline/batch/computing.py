"""Computes what a run lacks: the counts if they are found by value, then the shards, and then a check."""

import logging
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from pipeline.batch.cluster import Cluster
from pipeline.batch.job import Job
from pipeline.batch.plan import counts_by_value, shard_seconds
from pipeline.batch.progress import Progress, log_dated, log_time_per_hand
from pipeline.batch.recheck import CheckTask, RowCheck, fault_in_a_sample
from pipeline.batch.resources import auto_workers, cpu_count
from pipeline.batch.tasks import CompilingTask, CountingTask, Order, ShardTask, Task, do_task, free_tables
from pipeline.batch.usage import Usage
from pipeline.batch.workers import Pool, cause_of
from pipeline.errors import InputError, MemoryLimitError, MismatchError, WorkError
from pipeline.layers import source_digest
from pipeline.solver import Census, Piece, job_bytes, plan_pieces, uncompiled, with_compiling_weighed
from pipeline.store.manifest import Shard, checksum
from pipeline.store.run_writer import RunWriter
from pipeline.store.saved_counts import SavedCounts

log = logging.getLogger(__name__)

ATTEMPTS = 3

Product = TypeVar("Product")


class WorkLeft(NamedTuple):
    """What a run lacks, and how it is to be done."""

    shards: list[Shard]
    saved: SavedCounts | None  # if it is counted by value
    counting: list[CountingTask]
    workers: int
    share: float  # of the whole job

    @classmethod
    def of(cls, job: Job, census: Census, folder: RunWriter) -> "WorkLeft":
        shards = folder.pending()
        # With few shards left, the walk by hand may be quicker, unless there are counts to go on from.
        rows = sum(shard.rows for shard in shards)
        share = 1 if rows and folder.counts_file.exists() else rows / census.rows
        pieces = plan_pieces(census) if counts_by_value(census, share) else []
        saved = _saved_counts(folder, pieces) if pieces else None
        counting = [CountingTask(*each) for each in enumerate(pieces) if saved and not saved.done[each[0]]]
        workers = workers_for(job, max(len(shards), len(counting)), bool(counting))
        return cls(shards, saved, counting, workers, share)

    @property
    def by_value(self) -> bool:
        return self.saved is not None

    def weighed(self, census: Census) -> Census:
        return with_compiling_weighed(census, self.by_value, self.share / max(self.workers, 1))


def compute(job: Job, census: Census, folder: RunWriter, client: Any, usage: Usage) -> None:
    """`client` is that of a Dask cluster, or None to use this machine."""
    left, shards = WorkLeft.of(job, census, folder), len(folder.manifest.shards)
    saved, workers = left.saved, left.workers
    is_resumed = len(left.shards) < shards or (saved and saved.done.any())
    pieces = f"{len(left.counting):,} of {len(saved.done):,} pieces to count by value and " if saved else ""
    where = "the cluster" if client else f"{workers} worker{'s' * (workers > 1)}"
    log_dated(
        f"{'Resuming' if is_resumed else 'Running'} {job.name}: {census.rows:,} rows, "
        f"with {pieces}{len(left.shards)} of {shards} shards to do on {where}."
    )
    costs = {task.name: task.piece.seconds for task in left.counting}
    costs |= shard_seconds(census, left.shards, left.by_value)
    if not client:  # a cluster's workers have caches of their own, and compile as they go
        census = left.weighed(census)
    folder.manifest.note_work(is_over=False)
    folder.save()
    with ExitStack() as stack:
        stack.callback(free_tables)
        executor = stack.enter_context(closing(_executor(census, folder, client, workers)))
        if not client:
            compile_kernels(executor, uncompiled(census, left.by_value))
        with Progress(costs) as progress:
            if saved:
                _count(executor, census, left.counting, saved, progress)
            for finished in _products(executor, [_shard_task(census, shard, saved) for shard in left.shards]):
                folder.add(finished)
                for each in finished:
                    progress.add(
                        each.shard.name, each.seconds, f"{len(folder.manifest.receipts)}/{shards} shards"
                    )
        _check(executor, folder, saved.seconds if saved else 0, workers)
        usage.sample()  # before the workers are stopped
    log_time_per_hand(folder.manifest, saved.seconds if saved else 0)


def workers_for(job: Job, tasks: int, by_value: bool) -> int:
    if job.workers != "auto":
        return min(job.workers, tasks)
    needed = job_bytes(job.spec, by_value)
    return auto_workers(tasks, needed.per_worker, needed.shared)


def _executor(census: Census, folder: RunWriter, client: Any, workers: int) -> Cluster | Pool:
    if client:
        return Cluster(client, census)
    shared = folder.scratch / "tables" if workers > 1 else None
    return Pool(partial(do_task, Order(census, shared, min(workers, cpu_count()))), workers)


def _products(executor: Cluster | Pool, tasks: Sequence[Task[Product]]) -> Iterator[list[Product]]:
    """The products of some tasks, a few at a time as they finish. A task that fails is tried again."""
    waiting, failures = deque(tasks), Counter[str]()
    for ended in executor.do(waiting):
        if products := [outcome.value for _, outcome in ended if not outcome.error]:
            yield products
        for task, (_, error) in ended:
            if isinstance(error, InputError | MemoryLimitError):  # another attempt would end in the same way
                raise error
            if error:
                failures[task.name] += 1
                if failures[task.name] == ATTEMPTS:
                    raise WorkError(f"{task.name} failed {ATTEMPTS} times: {cause_of(error)}")
                log.warning("%s will be retried: %s.", task.name, cause_of(error))
                waiting.appendleft(task)


def compile_kernels(executor: Cluster | Pool, kernels: dict[Any, float]) -> None:
    tasks, done = [CompilingTask(kernel) for kernel in kernels], 0
    with Progress({task.name: kernels[task.kernel] for task in tasks}) as progress:
        for name, seconds in chain.from_iterable(_products(executor, tasks)):
            done += 1
            progress.add(name, seconds, f"{done}/{len(tasks)} kernels")


def _saved_counts(folder: RunWriter, pieces: Sequence[Piece]) -> SavedCounts:
    """What a piece holds depends on the job, the other pieces and the engine, so all go into the plan."""
    spec, cuts = folder.manifest.spec, [(piece.target, piece.stints) for piece in pieces]
    plan = checksum(repr([folder.manifest.fingerprint, source_digest("engine"), cuts]).encode())
    shape = len(spec.targets), spec.rows // len(spec.targets)
    return SavedCounts(folder.counts_file, folder.scratch, plan, shape, len(pieces))


def _count(
    executor: Cluster | Pool,
    census: Census,
    tasks: Sequence[CountingTask],
    saved: SavedCounts,
    progress: Progress,
) -> None:
    for counted in _products(executor, tasks):
        for task, counts, seconds in counted:
            saved.add(task.number, census.targets.index(task.piece.target), counts, seconds)
            progress.add(task.name, seconds, f"{saved.done.sum()}/{len(saved.done)} pieces")


def _shard_task(census: Census, shard: Shard, saved: SavedCounts | None) -> ShardTask:
    if saved is None:
        return ShardTask(shard)
    first = sum(census.deck.count_hands(size) for size in census.sizes if size < shard.size)
    hands = slice(first + shard.hands.start, first + shard.hands.stop)
    return ShardTask(shard, saved.totals[shard.targets.start : shard.targets.stop, hands].T)


def _check(executor: Cluster | Pool, folder: RunWriter, seconds_by_value: float, workers: int) -> None:
    """Call the run complete if a sample of it is right. Otherwise nothing in it can be trusted."""
    seconds = seconds_by_value + sum(receipt.seconds for receipt in folder.manifest.receipts.values())

    def do(tasks: list[CheckTask]) -> list[RowCheck]:
        return [check for ended in _products(executor, tasks) for checks in ended for check in checks]

    if fault := fault_in_a_sample(folder, seconds, workers, do):
        moved_to = folder.set_aside_shards()
        raise MismatchError(
            f"the run failed its own check, so it is not complete. {fault}. That is a bug in census24 or a "
            f"fault in this machine: please report it. The shards have been moved to {moved_to}, and running "
            "the job again starts it from the beginning"
        )
    folder.mark_complete()
