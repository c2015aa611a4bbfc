"""A job compiles only if that is faster than interpreting."""

import os
import re
import shutil
from collections import Counter

import pytest

from pipeline import load_config
from pipeline.engine.runtime import cache, notices
from pipeline.engine.runtime.backend import Backend
from pipeline.solver import SolverOptions, backend_choice, make_plan
from pipeline.solver.deck_tables import SEARCH_KERNELS
from tests.commands import ROOT, rows_of, subprocess_command


@pytest.fixture
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.delenv("NUMBA_DISABLE_JIT", raising=False)
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(backend_choice, "_seconds_interpreted", Counter())
    monkeypatch.setattr(notices, "_announced", set())
    monkeypatch.setattr(Backend, "has_loaded", lambda backend, kernel: False)


def compiled_for(config, workers=1):
    plan = make_plan(load_config(ROOT / f"configs/{config}.yaml").spec).for_workers(workers)
    return [kernel.name for kernel in plan.kernels]


@pytest.mark.parametrize(
    ("config", "workers", "kernels"),
    [
        ("n4", 1, []),
        ("sweep", 1, []),
        ("four-fours", 1, []),
        ("n5", 1, ["solve_per_hand", "fill_value_tables"]),
        ("n5", 16, []),
        ("n7", 1, ["solve_per_hand", "compute_remainders", "fill_value_tables"]),
        ("countdown", 1, ["solve_all_targets", "fill_value_tables"]),
        ("red-cards", 1, ["solve_general_forward", "solve_per_hand", "fill_value_tables"]),
    ],
)
def test_a_first_run_compiles_only_if_that_saves_time(empty_cache, config, workers, kernels):
    assert compiled_for(config, workers) == kernels


@pytest.mark.parametrize("config", ["n4", "sweep", "make10"])
def test_a_job_that_one_process_runs_often_ends_up_compiled(empty_cache, config):
    compiled = [bool(compiled_for(config)) for _ in range(10)]
    assert compiled == sorted(compiled) and not compiled[0] and compiled[-1]


@pytest.mark.parametrize(("workers", "seconds"), [(0, 15), (1, 15), (3, 10)])
def test_a_job_announces_all_its_compiling_once(empty_cache, caplog, workers, seconds):
    plan = make_plan(load_config(ROOT / "configs/n7.yaml").spec)
    with caplog.at_level("INFO", "pipeline"):
        plan.announce_compiling(workers)
        for loader in plan.kernels:
            notices.announce_group_of(loader.kernel, is_wide=False)
    [message] = caplog.messages
    assert f"Compiling the solver for this kind of work, which takes about {seconds} s" in message


def test_one_hand_announces_all_its_compiling_once(empty_cache, caplog):
    assert backend_choice.choose_backend(SolverOptions(), SEARCH_KERNELS, interpreted_seconds=60).compiled
    with caplog.at_level("INFO", "pipeline"):
        for kernel in SEARCH_KERNELS:
            notices.announce_group_of(kernel, is_wide=False)
    [message] = caplog.messages
    assert "about 10 s" in message


def test_a_dry_run_compiles_nothing_that_the_job_would_not(tmp_path):
    env = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    completed = subprocess_command("run", ROOT / "configs/make10.yaml", "--dry-run", cwd=tmp_path, env=env)
    assert completed.status == 0 and "Compiling" not in completed.err
    assert not list((tmp_path / "cache").rglob("*.nbi"))


def test_a_small_first_run_does_not_even_import_numba(tmp_path, make_run):
    script = (
        "import sys; from pipeline import load_config, run;"
        "run(load_config(cards='1-10', sizes=4, workers=1, output='first')); print('numba' in sys.modules)"
    )
    env = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    assert subprocess_command("-c", script, module=None, cwd=tmp_path, env=env).out == "False\n"
    assert rows_of(tmp_path / "first") == rows_of(make_run(cards="1-10", sizes=4).output)


@pytest.mark.slow
@pytest.mark.skipif("NUMBA_DISABLE_JIT" in os.environ, reason="nothing is compiled")
def test_several_workers_announce_compiling_once_and_another_installation_uses_their_work(tmp_path):
    def log_of_a_run(**env):
        env["NUMBA_CACHE_DIR"] = str(tmp_path / "cache")
        job = ROOT / "configs/n7.yaml"
        completed = subprocess_command("run", job, "--workers", 2, "--overwrite", cwd=tmp_path, env=env)
        assert "112,004,977 distinct solutions" in completed.out, completed.err
        return completed.err

    log = log_of_a_run()
    assert re.findall("Running|Compiling|Counting", log) == ["Running", "Compiling", "Counting"]
    assert "which takes about 10 s" in log and "kernel" not in log

    cached = {file: file.stat().st_mtime_ns for file in (tmp_path / "cache").rglob("*.nbc")}
    shutil.copytree(ROOT / "pipeline", tmp_path / "elsewhere/pipeline", copy_function=shutil.copyfile)
    assert "Compiling" not in log_of_a_run(PYTHONPATH=str(tmp_path / "elsewhere"))
    assert cached == {file: file.stat().st_mtime_ns for file in (tmp_path / "cache").rglob("*.nbc")}
