"""The two kinds of task that compute a job. They run in the same way here, in a worker and on a cluster."""

import threading
import time
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

from pipeline.answers import Census, CensusCounter, Piece, Solver, solver_for
from pipeline.batch.shard_columns import columns_for
from pipeline.engine.tables.multisets import Array
from pipeline.store.columns import to_parquet
from pipeline.store.manifest import Shard
from pipeline.store.run_writer import Finished

Product = TypeVar("Product", covariant=True)

_building = threading.Lock()


@dataclass(frozen=True)
class Order:
    """What a worker needs to know, apart from which task to do."""

    census: Census
    tables: Path | None = None  # where the workers of a machine share their tables
    threads: int = 1  # for building them


class Task(Protocol[Product]):
    """Doing a task changes nothing outside the worker, so it is safe to do one again."""

    @property
    def name(self) -> str: ...

    def do(self, order: Order) -> Product: ...


def do_task(order: Order, task: Task[Product]) -> Product:
    return task.do(order)


class Counted(NamedTuple):
    """What a piece adds to the count of each hand."""

    task: "CountingTask"
    counts: Array
    seconds: float


@dataclass(frozen=True)
class CountingTask:
    """One piece of a count by value."""

    number: int
    piece: Piece

    @property
    def name(self) -> str:
        return f"piece {self.number + 1}"

    def do(self, order: Order) -> Counted:
        with _building:
            counter = _kept_counter(order.census)
        start = time.perf_counter()
        return Counted(self, counter.count(self.piece), time.perf_counter() - start)


@dataclass(frozen=True, eq=False)
class ShardTask:
    """One Parquet file. Its counts come with it, by hand and target, if they were found by value."""

    shard: Shard
    counts: Array | None = None

    @property
    def name(self) -> str:
        return self.shard.name

    def do(self, order: Order) -> Finished:
        shard, by_value = self.shard, self.counts is not None
        with _building:
            _kept_counter.cache_clear()  # counting is over, and its memory is better spent on tables
            solver = _kept_solver(order, by_value)
        start = time.perf_counter()
        parquet = to_parquet(order.census, columns_for(order.census, solver, shard, self.counts))
        return Finished(shard, parquet, time.perf_counter() - start, by_value)


@lru_cache(maxsize=1)
def _kept_solver(order: Order, counts_given: bool) -> Solver:
    """A worker keeps the job's solver from one shard to the next."""
    return solver_for(order.census.given_counts(counts_given), order.tables, order.threads)


@lru_cache(maxsize=1)
def _kept_counter(census: Census) -> CensusCounter:
    return CensusCounter(census)


def free_tables() -> None:
    """Let go of what this process has kept for a job."""
    _kept_solver.cache_clear()
    _kept_counter.cache_clear()
