"""Compiles the kernels before the tests, so that what they run does not depend on the state of the cache."""

import os
from contextlib import suppress
from dataclasses import replace

import pytest
from filelock import FileLock, Timeout

from pipeline import Rules, load_config
from pipeline.answers import Policy, Wanted, answer_puzzle, count_census, load_kernels
from pipeline.answers.policy import Arithmetic
from pipeline.game.puzzle import Puzzle


def census(**settings):
    job = load_config(**{"cards": "1-4", "sizes": 4, **settings})
    return replace(job.spec, policy=Policy(arithmetic=Arithmetic.NATIVE))


# Each of these compiles some kernels, unless they are in the cache. The slowest come first.
FIRST_USES = [
    lambda: [load_kernels(census(count_paths=True)), load_kernels(census(targets="1-100"))],
    lambda: answer_puzzle(Puzzle.read("4 6"), Wanted(), Policy(arithmetic=Arithmetic.WIDE)),
    lambda: count_census(census(sizes=7)),
    lambda: load_kernels(census(rules=Rules(joins=True))),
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
    with locks[0]:  # most tests need these
        pass
