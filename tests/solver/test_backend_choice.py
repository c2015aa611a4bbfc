"""The choice between compiling and interpreting."""

from collections import Counter

import numpy as np
import pytest

from pipeline import Rules, clock
from pipeline.engine.runtime import cache as compile_cache
from pipeline.engine.runtime.backend import Backend
from pipeline.solver import SolverOptions, backend_choice, make_plan
from pipeline.solver.request import Request
from pipeline.solver.standalone import hand_backend


@pytest.fixture
def cache(monkeypatch, tmp_path):
    """An empty compile cache, in a process that has loaded no kernel. Set `cached` to fill it."""
    state = Counter()
    monkeypatch.delenv("NUMBA_DISABLE_JIT", raising=False)
    monkeypatch.setattr(compile_cache, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(backend_choice, "_seconds_interpreted", Counter())
    monkeypatch.setattr(Backend, "has_loaded", lambda backend, kernel: False)
    monkeypatch.setattr(compile_cache, "is_cached", lambda kernel, wide: state["cached"])
    return state


def backend_of(hand, options=SolverOptions()):
    return hand_backend(options, Request(np.array([hand]), [hand[-1]], Rules()), len(hand) // 2, True, False)


@pytest.mark.parametrize(
    ("size", "limit", "cached", "wide"),
    [
        (9, None, False, True),
        (9, 2, False, False),
        (9, 2, True, True),
        (6, None, False, False),
        (4, 2, True, False),
    ],
)
def test_wide_kernels_are_compiled_only_for_heavy_work_that_has_the_time(cache, size, limit, cached, wide):
    cache["cached"] = cached
    with clock.time_limit(limit):
        assert backend_of([10**6] * size) is (Backend.WIDE if wide else Backend.INTERPRETED)


def test_work_that_is_done_often_ends_up_compiled(cache):
    compiled = [backend_of(range(1, 8)).compiled for _ in range(20)]
    assert compiled == sorted(compiled) and not compiled[0] and compiled[-1]


@pytest.mark.parametrize(
    ("size", "targets", "fractions", "compiled"),
    [(4, 100, True, False), (7, 2000, True, True), (9, 2000, False, True), (9, 40_000, False, True)],
)
def test_verdicts_that_would_take_longer_than_compiling_are_compiled(
    cache, make_job, size, targets, fractions, compiled
):
    bare = {"count_distinct": False, "solutions": 0, "rules": {"fractions": fractions, "use_all": False}}
    spec = make_job(cards={f"1-{size}": 1}, sizes=size, targets=f"1-{targets}", **bare).spec
    assert make_plan(spec).for_workers(1).backend.compiled == compiled


def test_a_time_limit_is_not_spent_on_interpreting(cache):
    with clock.time_limit(1):
        assert backend_of(range(1, 8)).compiled
        assert not backend_of(range(1, 8), SolverOptions(max_compile_seconds=1)).compiled
