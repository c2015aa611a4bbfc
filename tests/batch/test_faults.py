"""Kills and interrupts real processes, and makes their writes fail."""

import os
import resource
import signal
from contextlib import suppress

import psutil
import pytest

from pipeline import run
from pipeline.batch.job import Job
from tests.commands import (
    command,
    manifest_of,
    rows_of,
    shards_done,
    start_process,
    subprocess_command,
    wait_for_exit,
    wait_until,
)

JOB = {"cards": "1-13", "sizes": 4, "targets": "1-500", "name": "faults"}
FLAGS = [word for key, value in JOB.items() for word in (f"--{key}", value)]


@pytest.fixture(scope="module")
def clean_rows(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    return rows_of(run(Job.parse(JOB | {"output": folder, "reports": folder, "workers": 1})).output)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "data/faults"


def workers_of(process):
    found = []
    with suppress(psutil.Error):
        found += (child for child in process.children() if "spawn_main" in " ".join(child.cmdline()))
    return found


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def assert_resumes(folder, clean_rows):
    assert not manifest_of(folder)["complete"]
    kept = [folder / "results" / shard["name"] for shard in manifest_of(folder)["shards"] if shard["sha256"]]
    written = [file.stat().st_mtime_ns for file in kept]
    assert command("run", *FLAGS, "--workers", 1).status == 0
    assert [file.stat().st_mtime_ns for file in kept] == written
    assert rows_of(folder) == clean_rows
    assert {path.name for path in folder.iterdir()} <= {
        "manifest.json",
        "results",
        "README.md",
        ".census24.lock",
    }


@pytest.mark.parametrize("after", [pytest.param(0, marks=pytest.mark.slow), 5], ids=["starting", "working"])
def test_killing_the_parent_leaves_no_worker_and_no_lock(folder, clean_rows, after):
    with start_process("run", *FLAGS, "--workers", 2) as process:
        wait_until(lambda: len(workers_of(process)) == 2 and shards_done(folder) >= after)
        children = process.children()
        process.kill()
        wait_until(lambda: all(map(is_gone, children)))
    assert_resumes(folder, clean_rows)


def test_a_killed_workers_shard_is_retried(folder, clean_rows):
    with start_process("run", *FLAGS, "--workers", 2) as process:
        wait_until(lambda: shards_done(folder))
        workers_of(process)[0].kill()
        completed = wait_for_exit(process)
    assert completed.status == 0 and "will be retried" in completed.err
    assert rows_of(folder) == clean_rows


@pytest.mark.slow
def test_a_shard_that_keeps_failing_ends_the_run(folder):
    def kill_workers():
        for worker in workers_of(process):
            with suppress(psutil.Error):
                worker.kill()
        return is_gone(process)

    with start_process("run", *FLAGS, "--workers", 2) as process:
        wait_until(kill_workers)
        completed = wait_for_exit(process)
    assert completed.status == 3
    assert ".parquet failed 3 times" in completed.err and "Traceback" not in completed.err


@pytest.mark.parametrize(
    ("stop", "workers", "after"),
    [
        (signal.SIGINT, 1, 2),
        pytest.param(signal.SIGINT, 2, 0, marks=pytest.mark.slow),
        pytest.param(signal.SIGTERM, 2, 2, marks=pytest.mark.slow),
    ],
)
def test_an_interrupt_says_how_to_resume(folder, clean_rows, stop, workers, after):
    with start_process("run", *FLAGS, "--workers", workers) as process:
        wait_until(lambda: shards_done(folder) >= after and (workers == 1 or workers_of(process)))
        children = process.children()
        os.killpg(process.pid, stop) if stop == signal.SIGINT else process.send_signal(stop)
        completed = wait_for_exit(process)
    assert completed.status == 130
    assert "same command again" in completed.err and "Traceback" not in completed.err
    wait_until(lambda: all(map(is_gone, children)))
    assert_resumes(folder, clean_rows)


@pytest.mark.slow
@pytest.mark.parametrize("method", ["per_hand", "by_value"])
def test_an_interrupt_does_not_wait_for_a_kernel(folder, clean_rows, method):
    """The work is not divided, so that one call of a kernel would take longer than HANG_SECONDS."""
    script = (
        "from pipeline.batch import sharding, running; from pipeline.cli import main;"
        "from pipeline.solver.options import SolverOptions;"
        "sharding.MIN_SECONDS = sharding.MAX_SECONDS = 10**6;"
        f"running.SolverOptions = lambda: SolverOptions({method!r}, counting_task_seconds=(10**6, 10**6));"
        "main('run --cards 1-12 --sizes 9 --name faults --workers 1'.split())"
    )
    with start_process("-c", script, module=None) as process:
        wait_until(lambda: sum(process.cpu_times()[:2]) > 5)
        process.send_signal(signal.SIGINT)
        assert wait_for_exit(process).status == 130
    assert {shard["sha256"] for shard in manifest_of(folder)["shards"]} == {None}


@pytest.mark.slow
def test_a_second_process_is_refused(folder):
    with start_process("run", *FLAGS, "--workers", 1) as first:
        wait_until((folder / "manifest.json").exists)
        first.suspend()
        completed = command("run", *FLAGS, "--overwrite")
    assert completed.status == 2 and "another process" in completed.err


def test_a_failed_write_keeps_finished_shards_whole(folder):
    """A limit on file size fails writes as a full disk does, and needs no privileges."""
    job = ["run", "--cards", "1-13", "--sizes", "1-5", "--name", "faults", "--workers", 1]
    command(*job, "--output", "warm")
    completed = subprocess_command(
        *job, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (12_000, 12_000))
    )
    assert completed.status == 3
    assert "cannot write" in completed.err and "Traceback" not in completed.err
    assert len(list((folder / "results").iterdir())) == shards_done(folder) == 3
    assert "recomputed" not in command(*job).err
    assert rows_of(folder) == rows_of(folder.parents[1] / "warm")


@pytest.mark.slow
def test_a_disk_with_no_space_for_the_shared_tables_is_a_clear_error(folder):
    job = ["run", "--cards", "1-13", "--sizes", "1-5", "--name", "faults", "--workers", 2]
    command(*job, "--output", "warm")
    completed = subprocess_command(
        *job, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (12_000, 12_000))
    )
    assert completed.status == 3
    assert (
        "cannot write the shared tables" in completed.err.splitlines()[-1]
        and "Traceback" not in completed.err
    )
    assert command(*job).status == 0
    assert rows_of(folder) == rows_of(folder.parents[1] / "warm")
