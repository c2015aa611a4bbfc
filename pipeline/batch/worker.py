"""The shard routine, which every executor runs."""

import hashlib
import importlib
import threading
import time
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import filelock
import numpy as np

from pipeline.batch.rows import columns_for, reach_for
from pipeline.engine.costs import Reach
from pipeline.engine.kernel import Memory, jit_enabled
from pipeline.engine.multisets import Array, Hands
from pipeline.engine.sharing import FileMemory, is_saved, load_solver, save_solver
from pipeline.engine.solver import Solver
from pipeline.errors import WorkError
from pipeline.store.columns import to_parquet
from pipeline.store.manifest import Shard
from pipeline.store.spec import Spec
from pipeline.store.writing import Finished

_building = threading.Lock()


@dataclass(frozen=True)
class Order:
    """What a worker needs to know, apart from which shard to do."""

    spec: Spec
    tables: Path | None = None  # where the workers of a machine share their tables
    threads: int = 1  # for building them


def compute_shard(order: Order, shard: Shard) -> Finished:
    with _building:
        solver = solver_for(order)
    start = time.perf_counter()
    parquet = parquet_for(order.spec, solver, shard.size, np.asarray(shard.hands), shard.targets)
    return Finished(shard, parquet, time.perf_counter() - start)


def parquet_for(spec: Spec, solver: Solver, size: int, ranks: Array, places: range) -> bytes:
    hands = _hands(spec, size).at(ranks)
    return to_parquet(spec, columns_for(spec, solver, hands, spec.targets[places.start : places.stop]))


@lru_cache(maxsize=1)
def _hands(spec: Spec, size: int) -> Hands:
    return Hands(spec.cards.copies_up_to(size), size)


@lru_cache(maxsize=1)
def solver_for(order: Order) -> Solver:
    """The job's tables. The first worker to ask builds them, and all map the same files."""
    if order.tables is None or not jit_enabled():
        _load_kernels(order.spec)
        return _build(order, Memory(jit_enabled()))
    try:
        return _shared_solver(order, order.tables)
    except OSError as error:
        raise WorkError(f"cannot write the shared tables in {order.tables}: {error.strerror}") from error


def _shared_solver(order: Order, folder: Path) -> Solver:
    spec = order.spec
    folder.mkdir(parents=True, exist_ok=True)
    importlib.import_module("pipeline.engine.native")  # side by side, before anyone waits
    with filelock.FileLock(folder / "kernels.lock", poll_interval=0.01):
        if not (compiled := folder / "compiled").exists():  # so that only one of them compiles
            _load_kernels(spec)
            compiled.touch()
    _load_kernels(spec)
    with filelock.FileLock(folder / "tables.lock", poll_interval=0.01):
        if not is_saved(folder):
            files = FileMemory(True, folder)
            save_solver(files, _build(order, files))
    return load_solver(folder, spec.cards.cards, spec.rules)


def _build(order: Order, memory: Memory) -> Solver:
    spec, reach = order.spec, reach_for(order.spec)
    copies = spec.cards.copies_up_to(reach.depth)
    return Solver.build(memory, spec.cards.cards, copies, spec.rules, reach, order.threads)


def _load_kernels(spec: Spec) -> None:
    """Answer enough trifles to call on every kernel that the job needs, so that this is not timed as work."""
    solver = Solver.build(Memory(jit_enabled()), spec.cards.cards[:1], [1], spec.rules, Reach(1, 1))
    columns_for(spec, solver, np.zeros((100, 1), np.int64), [1])


def source_digest() -> str:
    """Workers on other machines must run exactly this code."""
    digest = hashlib.sha256()
    for package in ("batch", "engine", "game", "rating", "store"):
        for source in sorted((Path(__file__).parents[1] / package).glob("*.py")):
            digest.update(source.read_text("utf-8").encode())
    return digest.hexdigest()[:12]
