"""Compiles the kernels before the tests, so that what they run does not depend on the state of the cache."""

import os
from contextlib import suppress

import pytest
from filelock import FileLock, Timeout

from pipeline.engine.runtime.backend import Backend, jit_enabled
from pipeline.game.columns import ColumnSelection
from pipeline.game.puzzle import Puzzle
from pipeline.solver import SolverOptions, compute_row
from pipeline.solver.columns import first_miss, paths
from pipeline.solver.deck_tables import SEARCH_KERNEL, TABLE_BUILDER_KERNEL
from pipeline.solver.general.solver import FORWARD_SEARCH_KERNEL, VERDICTS_KERNEL
from pipeline.solver.methods.all_targets import ALL_TARGETS_KERNEL
from pipeline.solver.methods.by_value import COUNTING_KERNEL

# Each of these compiles some kernels, unless they are in the cache. Most tests need the first few.
KERNEL_LOADERS = [
    SEARCH_KERNEL.load,
    TABLE_BUILDER_KERNEL.load,
    ALL_TARGETS_KERNEL.load,
    paths.CALCULATOR.kernel.load,
    lambda: compute_row(Puzzle.read("4 6"), ColumnSelection(), SolverOptions(backend=Backend.WIDE)),
    COUNTING_KERNEL.load,
    FORWARD_SEARCH_KERNEL.load,
    first_miss.CALCULATOR.kernel.load,
    VERDICTS_KERNEL.load,
]


@pytest.fixture(scope="session", autouse=True)
def compiled_kernels(tmp_path_factory):
    """pytest's workers share the work."""
    if "PYTEST_XDIST_WORKER" not in os.environ or not jit_enabled():
        return
    folder = tmp_path_factory.getbasetemp().parent
    locks = [FileLock(folder / f"compiling-{number}.lock") for number in range(len(KERNEL_LOADERS))]
    for lock, load in zip(locks, KERNEL_LOADERS, strict=True):
        with (
            suppress(Timeout),
            lock.acquire(blocking=False),
        ):  # it is skipped if another worker is compiling it
            load()
    for lock in locks[:4]:
        with lock:
            pass
