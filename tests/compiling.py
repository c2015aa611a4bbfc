"""Compiles the kernels before the tests, so that what they run does not depend on the state of the cache."""

import os
from contextlib import suppress
from functools import partial

import pytest
from filelock import FileLock, Timeout

from pipeline.engine.runtime.backend import Backend
from pipeline.game.puzzle import Puzzle
from pipeline.solver import ColumnSelection, SolverOptions, compute_row, load_kernel
from pipeline.solver.kernels import (
    answer_all_targets,
    answer_hands,
    count_for_hands,
    decide_hands,
    fill_tables,
    find_first_misses,
    lead,
    solve_hands,
)

# Each of these compiles some kernels, unless they are in the cache. Most tests need the first few.
FIRST_USES = [
    *(
        partial(load_kernel, each)
        for each in (answer_hands, fill_tables, answer_all_targets, count_for_hands)
    ),
    lambda: compute_row(Puzzle.read("4 6"), ColumnSelection(), SolverOptions(backend=Backend.WIDE)),
    *(partial(load_kernel, each) for each in (lead, solve_hands, find_first_misses, decide_hands)),
]


@pytest.fixture(scope="session", autouse=True)
def compiled_kernels(tmp_path_factory):
    """pytest's workers share the work."""
    if "PYTEST_XDIST_WORKER" not in os.environ:
        return
    folder = tmp_path_factory.getbasetemp().parent
    locks = [FileLock(folder / f"compiling-{number}.lock") for number in range(len(FIRST_USES))]
    for lock, first_use in zip(locks, FIRST_USES, strict=True):
        with suppress(Timeout), lock.acquire(blocking=False):  # it is skipped if another worker is at it
            first_use()
    for lock in locks[:4]:
        with lock:
            pass
