"""A real Dask scheduler and workers, on loopback."""

import gc
import json
import re
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest
from distributed import Client
from distributed.cli import dask_worker
from distributed.deploy.utils import nprocesses_nthreads

from pipeline.batch import cluster
from pipeline.batch.running import run_with_totals
from pipeline.solver import SolverOptions
from tests.commands import ROOT, command, rows_of, shards_done, start_process, wait_for_exit, wait_until

pytestmark = pytest.mark.slow

JOB = [
    "run",
    "--cards",
    "1-13",
    "--sizes",
    4,
    "--targets",
    "1-500",
    "--output",
    "run",
    "--reports",
    "reports",
]
QUIET = {"module": "dask", "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


@pytest.fixture
def scheduler(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file = tmp_path / "scheduler.json"
    flags = ["--host", "127.0.0.1", "--port", 0, "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with start_process("scheduler", *flags, "--scheduler-file", file, **QUIET) as process:
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        process.address = json.loads(file.read_text())["address"]
        yield process


@contextmanager
def workers(scheduler, tmp_path, count, source=ROOT, memory="auto"):
    """Each has its own working and temporary folder, as if on its own machine."""
    flags = [
        "--host",
        "127.0.0.1",
        "--nthreads",
        1,
        "--memory-limit",
        memory,
        "--no-nanny",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]
    with ExitStack() as stack:
        processes = []
        for number in range(count):
            (home := tmp_path / f"machine{number}").mkdir()
            env = {"TMPDIR": str(home), "PYTHONPATH": str(source)}
            processes.append(
                stack.enter_context(
                    start_process("worker", scheduler.address, *flags, cwd=home, env=env, **QUIET)
                )
            )
        with Client(scheduler.address) as client:
            client.wait_for_workers(count, timeout=120)
        yield processes


def test_a_run_survives_the_death_of_a_worker(scheduler, tmp_path, make_run):
    clean = rows_of(make_run("clean", targets="1-500").output)
    with (
        workers(scheduler, tmp_path, 2) as (victim, _),
        start_process(*JOB, "--scheduler", scheduler.address) as process,
    ):
        wait_until(lambda: shards_done(tmp_path / "run") > 2 or process.poll() is not None)
        victim.kill()
        assert not (tmp_path / "reports").exists(), "the run ended too soon to test anything"
        completed = wait_for_exit(process)
        assert completed.status == 0, completed.err
        wait_until(lambda: not list((tmp_path / "machine1").glob("census24-*")))
    assert rows_of(tmp_path / "run") == clean


def test_a_count_by_value_is_shared_among_the_workers(scheduler, tmp_path):
    with workers(scheduler, tmp_path, 2):
        completed = command(
            "run", "--cards", "1-13", "--sizes", 7, "--name", "n7", "--scheduler", scheduler.address
        )
    assert completed.status == 0 and "Counting solutions" in completed.err
    assert (tmp_path / "reports/n7/summary.json").read_bytes() == (
        ROOT / "reports/n7/summary.json"
    ).read_bytes()


def test_blocks_of_targets_and_reused_rows_reach_the_workers(scheduler, tmp_path, make_job, make_run):
    job = {"cards": "1-7", "sizes": 6, "targets": "20-39"}
    source, clean = make_run("old", **job | {"targets": "15-24"}), make_run("clean", **job)
    with workers(scheduler, tmp_path, 2):
        options = SolverOptions("by_value", max_block_targets=6)
        result, _ = run_with_totals(make_job(**job), False, scheduler.address, options, [source])
    assert rows_of(result.output) == rows_of(clean.output)


def test_the_death_of_the_scheduler_ends_the_run_and_it_resumes_locally(scheduler, tmp_path):
    with workers(scheduler, tmp_path, 1), start_process(*JOB, "--scheduler", scheduler.address) as process:
        wait_until(lambda: shards_done(tmp_path / "run") or process.poll() is not None)
        scheduler.kill()
        completed = wait_for_exit(process)
    assert (
        completed.status == 3
        and "scheduler no longer answers" in completed.err
        and "Traceback" not in completed.err
    )
    assert "Resuming" in command(*JOB, "--workers", 1).err
    assert len(rows_of(tmp_path / "run")) == 910_000


def test_a_worker_with_another_engine_is_refused(scheduler, tmp_path):
    shutil.copytree(ROOT / "pipeline", tmp_path / "other/pipeline")
    with (tmp_path / "other/pipeline/engine/tables/values.py").open("a") as file:
        file.write("# another version\n")
    with workers(scheduler, tmp_path, 1, tmp_path / "other"):
        completed = command(*JOB, "--scheduler", scheduler.address)
    assert completed.status == 2 and "another engine version" in completed.err
    assert not (tmp_path / "run").exists()


def test_missing_and_paused_workers_are_named_with_the_fix(scheduler, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "IDLE_SECONDS", 0.2)
    completed = command(*JOB, "--scheduler", scheduler.address)
    assert completed.status == 3 and completed.err.count("no workers: start some with `dask worker`") == 2

    with workers(scheduler, tmp_path, 1, memory="20MiB"):
        completed = command(*JOB, "--scheduler", scheduler.address)
    assert completed.status == 3 and "Dask has paused the worker tcp://127.0.0.1" in completed.err
    assert (
        completed.err.count("memory limit of 20 MiB: start `dask worker` with a higher `memory-limit`") == 2
    )


def test_the_manuals_command_asks_dask_for_a_worker_of_one_thread_on_each_core(monkeypatch):
    """Dask's own command reads the flags, on a simulated machine of 16 cores. No worker is started."""
    threads = []

    class Enough(Exception):
        pass

    def nanny(scheduler, nthreads, **_):
        threads.append(nthreads)
        if sum(threads) == 16:
            raise Enough

    monkeypatch.setattr(dask_worker, "CPU_COUNT", 16)
    monkeypatch.setattr(dask_worker, "nprocesses_nthreads", lambda: nprocesses_nthreads(16))
    monkeypatch.setattr(dask_worker, "Nanny", nanny)
    monkeypatch.setattr(dask_worker, "enable_proctitle_on_current", lambda: None)
    monkeypatch.setattr(dask_worker, "enable_proctitle_on_children", lambda: None)
    monkeypatch.setattr(gc, "set_threshold", lambda *_: None)
    [flags] = re.findall(r"^dask worker \S+ ([^#\n]+)", (ROOT / "docs/runs.md").read_text("utf-8"), re.M)
    with pytest.raises(Enough):
        dask_worker.main(["tcp://127.0.0.1:1", *flags.split()], standalone_mode=False)
    assert threads == [1] * 16


def test_a_scheduler_that_is_not_there(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        completed = command(*JOB, "--scheduler", f"tcp://127.0.0.1:{reserved.getsockname()[1]}")
    assert completed.status == 2 and "cannot connect" in completed.err


def test_without_dask_the_message_gives_the_install_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "distributed", None)
    completed = command(*JOB, "--scheduler", "tcp://127.0.0.1:1")
    assert completed.status == 2 and "pip install" in completed.err
