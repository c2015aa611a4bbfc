"""The tasks that compute a job. They run in the same way in this process, in a worker and on a cluster."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from math import factorial
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pipeline.engine.tables.multisets import Array, Hands, copy_numbers
from pipeline.game.deck import Deck
from pipeline.solver import CountingWork, KnownResults, Plan, ShardSolver
from pipeline.store.columns import to_parquet
from pipeline.store.manifest import Shard
from pipeline.store.run_writer import ComputedShard

Output = TypeVar("Output", covariant=True)

_build_lock = threading.Lock()
"""A Dask worker may run tasks on several threads, which share one solver."""


@dataclass(frozen=True)
class WorkerContext:
    """What a worker needs to know, apart from its task."""

    plan: Plan
    tables_folder: Path | None = None  # where the workers of one machine share their tables
    threads: int = 1  # for building those


class Task(Protocol[Output]):
    """Running a task changes nothing outside the worker, so it is safe to retry."""

    @property
    def name(self) -> str: ...

    def run(self, context: WorkerContext) -> Output: ...


def run_task(context: WorkerContext, task: Task[Output]) -> Output:
    return task.run(context)


@dataclass(frozen=True)
class CompileTask:
    """Compiles one kernel into the cache, so that different workers can compile different kernels."""

    name: str
    load_kernel: Callable[[], object]

    def run(self, context: WorkerContext) -> None:
        context.plan.mark_announced()
        self.load_kernel()


class PartialCounts(NamedTuple):
    """What one counting task adds to the counts of its block of targets."""

    task: "CountingTask"
    counts: Array
    seconds: float


@dataclass(frozen=True)
class CountingTask:
    """One part of a count by value."""

    index: int
    work: CountingWork

    @property
    def name(self) -> str:
        return f"counting task {self.index + 1}"

    def run(self, context: WorkerContext) -> PartialCounts:
        with _build_lock:
            count = _cached_counter(context)
        start = time.perf_counter()
        return PartialCounts(self, count(self.work), time.perf_counter() - start)


@dataclass(frozen=True, eq=False)
class ShardTask:
    """Computes one Parquet file."""

    shard: Shard
    known: KnownResults

    @property
    def name(self) -> str:
        return self.shard.name

    def run(self, context: WorkerContext) -> ComputedShard:
        with _build_lock:
            _cached_counter.cache_clear()  # counting is over, so free its memory for the solver's tables
            solver = _cached_solver(context)
        start = time.perf_counter()
        parquet = to_parquet(solver.spec, shard_columns(solver, self.shard, self.known))
        return ComputedShard(self.shard, parquet, time.perf_counter() - start, self.known.by_value)


@lru_cache(maxsize=1)
def _cached_solver(context: WorkerContext) -> ShardSolver:
    return context.plan.build_solver(context.tables_folder, context.threads)


@lru_cache(maxsize=1)
def _cached_counter(context: WorkerContext) -> Callable[[CountingWork], Array]:
    return context.plan.build_counter(context.tables_folder, context.threads).count


def free_tables() -> None:
    """Release the tables that this process has cached for a job."""
    _cached_solver.cache_clear()
    _cached_counter.cache_clear()


def shard_columns(solver: ShardSolver, shard: Shard, known: KnownResults) -> dict[str, pa.Array]:
    deck, size = solver.spec.deck, shard.size
    targets = solver.spec.targets[shard.targets.start : shard.targets.stop]
    indexes = _hands_of(deck, size).at(np.asarray(shard.hands))
    hands = np.asarray(deck.cards)[indexes]
    rows = solver.compute_rows(hands, targets, known)
    hand_of_row = np.arange(len(hands)).repeat(len(targets))
    return {
        "hand": _hand_texts(deck, indexes).take(hand_of_row),
        "cards": _as_lists(hands.repeat(len(targets), axis=0).ravel(), size),
        "n_cards": pa.repeat(size, len(hand_of_row)),
        "target": pa.array(np.tile(targets, len(hands))),
        "deals": pa.array(_deals(deck, indexes).repeat(len(targets))),
        **dict(zip(rows.column_names, rows.columns, strict=True)),
    }


@lru_cache(maxsize=1)
def _hands_of(deck: Deck, size: int) -> Hands:
    return Hands(deck.copies_up_to(size), size)


def _hand_texts(deck: Deck, indexes: Array) -> pa.Array:
    """Format each card of the deck once, which is faster than formatting every card of every hand."""
    texts = pa.array(deck.cards).cast(pa.string()).take(indexes.ravel())
    return pc.binary_join(_as_lists(texts, indexes.shape[1]), " ")


def _as_lists(items: Array | pa.Array, size: int) -> pa.Array:
    return pa.ListArray.from_arrays(np.arange(0, len(items) + 1, size, dtype=np.int32), items)


def _deals(deck: Deck, indexes: Array) -> Array:
    copies = copy_numbers(indexes)
    if deck.copies is None:
        return np.asarray(factorial(indexes.shape[1]) // copies.prod(axis=1))
    deals, held = np.ones(len(indexes), np.int64), np.asarray(deck.copies)[indexes]
    for position in range(indexes.shape[1]):  # C(n, k) = C(n, k - 1) * (n - k + 1) / k
        deals = deals * (held[:, position] - copies[:, position] + 1) // copies[:, position]
    return deals
