"""A job compiles only if that is faster than interpreting."""

import os
import re
import shutil
from collections import Counter

import pytest

from pipeline import load_config
from pipeline.engine.runtime import cache
from pipeline.engine.runtime.backend import Backend
from pipeline.solver import backend_choice, make_plan
from tests.commands import ROOT, rows_of, subprocess_command


@pytest.fixture
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.delenv("NUMBA_DISABLE_JIT", raising=False)
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(backend_choice, "_seconds_interpreted", Counter())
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
def test_workers_compile_side_by_side_and_another_installation_uses_their_work(tmp_path):
    def log_of_a_run(**env):
        env["NUMBA_CACHE_DIR"] = str(tmp_path / "cache")
        job = ROOT / "configs/n7.yaml"
        completed = subprocess_command("run", job, "--workers", 2, "--overwrite", cwd=tmp_path, env=env)
        assert "112,004,977 distinct solutions" in completed.out, completed.err
        return completed.err

    log = log_of_a_run()
    steps = re.findall(r"Compiling the kernel \w+|\d/3 kernels|1/1 counting tasks", log)
    assert {*steps[:2]} <= {
        f"Compiling the kernel {name}"
        for name in ("solve_per_hand", "fill_value_tables", "compute_remainders")
    }
    assert sum(step.startswith("Compiling") for step in steps) == 3 and steps[-1] == "1/1 counting tasks"

    cached = {file: file.stat().st_mtime_ns for file in (tmp_path / "cache").rglob("*.nbc")}
    shutil.copytree(ROOT / "pipeline", tmp_path / "elsewhere/pipeline", copy_function=shutil.copyfile)
    assert "Compiling" not in log_of_a_run(PYTHONPATH=str(tmp_path / "elsewhere"))
    assert cached == {file: file.stat().st_mtime_ns for file in (tmp_path / "cache").rglob("*.nbc")}
