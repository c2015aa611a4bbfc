"""The tasks that compute a job. They run in the same way here, in a worker and on a cluster."""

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
from pipeline.solver import (
    Census,
    CensusCounter,
    Piece,
    Request,
    RowBuilder,
    Solver,
    load_kernel,
    load_kernels,
    solver_for,
)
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


@dataclass(frozen=True)
class CompilingTask:
    """One kernel for the compile cache, so that several workers can each compile their own."""

    kernel: Callable[..., object]

    @property
    def name(self) -> str:
        return f"the kernel {self.kernel.__name__}"

    def do(self, order: Order) -> tuple[str, float]:
        start = time.perf_counter()
        load_kernel(self.kernel)
        return self.name, time.perf_counter() - start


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
            counter = _kept_counter(order)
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
    census = order.census.given_counts(counts_given)
    load_kernels(census)
    return solver_for(census, order.tables, order.threads)


@lru_cache(maxsize=1)
def _kept_counter(order: Order) -> CensusCounter:
    return CensusCounter(order.census, order.tables, order.threads)


def free_tables() -> None:
    """Let go of what this process has kept for a job."""
    _kept_solver.cache_clear()
    _kept_counter.cache_clear()


def columns_for(census: Census, solver: Solver, shard: Shard, counts: Array | None) -> dict[str, pa.Array]:
    indexes = _hands_of(census.deck, shard.size).at(np.asarray(shard.hands))
    hands, targets = (
        np.asarray(census.deck.cards)[indexes],
        census.targets[shard.targets.start : shard.targets.stop],
    )
    request = Request(hands, targets, census.rules, counts=None if counts is None else counts.flatten())
    answers = RowBuilder(solver, request, census.columns, in_a_job=True).as_arrow()
    size, width = shard.size, len(targets)
    hand_of_row = np.arange(len(hands)).repeat(width)
    return {
        "hand": _hand_texts(census.deck, indexes).take(hand_of_row),
        "cards": _as_lists(hands.repeat(width, axis=0).ravel(), size),
        "n_cards": pa.repeat(size, len(hand_of_row)),
        "target": pa.array(np.tile(targets, len(hands))),
        "deals": pa.array(_deals(census.deck, indexes).repeat(width)),
        **dict(zip(answers.column_names, answers.columns, strict=True)),
    }


@lru_cache(maxsize=1)
def _hands_of(deck: Deck, size: int) -> Hands:
    return Hands(deck.copies_up_to(size), size)


def _hand_texts(deck: Deck, indexes: Array) -> pa.Array:
    """Each card of the deck is turned into text once, which is quicker than turning each of every hand."""
    texts = pa.array(deck.cards).cast(pa.string()).take(indexes.ravel())
    return pc.binary_join(_as_lists(texts, indexes.shape[1]), " ")


def _as_lists(items: Array | pa.Array, size: int) -> pa.Array:
    return pa.ListArray.from_arrays(np.arange(0, len(items) + 1, size, dtype=np.int32), items)


def _deals(deck: Deck, indexes: Array) -> Array:
    copies = copy_numbers(indexes)
    if deck.copies is None:
        return np.asarray(factorial(indexes.shape[1]) // copies.prod(axis=1))
    deals, held = np.ones(len(indexes), np.int64), np.asarray(deck.copies)[indexes]
    for place in range(indexes.shape[1]):  # C(n, k) = C(n, k - 1) * (n - k + 1) / k
        deals = deals * (held[:, place] - copies[:, place] + 1) // copies[:, place]
    return deals
