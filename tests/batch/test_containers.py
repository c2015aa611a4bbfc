"""Jobs in containers and on clusters: resource limits, file systems without locks, and no home directory."""

import errno
import json
import logging
import os
import shutil
import sys
from types import SimpleNamespace

import psutil
import pytest

from pipeline import InputError, deal, run
from pipeline.batch import computing, resources
from pipeline.batch.computing import worker_count
from pipeline.batch.workers import map_in_order
from pipeline.cli import verify
from pipeline.datasets.deal import sources
from pipeline.engine.runtime.backend import jit_enabled
from pipeline.engine.runtime.cache import cache_folder
from pipeline.solver import make_plan
from tests.commands import command, manifest_of, subprocess_command

proclimits = pytest.importorskip("proclimits", reason="control groups exist only on Linux")

GB = 10**9


def workers_for(job):
    return worker_count(job, make_plan(job.spec), tasks=128)


@pytest.fixture
def limit(tmp_path, monkeypatch):
    """Fakes a host with 64 cores and 512 GB. As under SLURM, the limits are on the parent of our cgroup."""

    def write(path, text):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(f"{text}\n")
        return tmp_path / path

    def version_2(group, cores, memory, used, cached):
        write(f"v2/{group}/cgroup.controllers", "cpu memory")
        write(f"v2/{group}/cpu.max", f"{int(cores * 100_000) if cores else 'max'} 100000")
        write(f"v2/{group}/memory.max", memory or "max")
        write(f"v2/{group}/memory.current", used)
        write(f"v2/{group}/memory.stat", f"inactive_file {cached}")

    def version_1(group, cores, memory, used, cached):
        write(f"cpu/{group}/cpu.cfs_quota_us", int(cores * 100_000) if cores else -1)
        write(f"cpu/{group}/cpu.cfs_period_us", 100_000)
        write(f"memory/{group}/memory.limit_in_bytes", memory or 2**63 - 4096)
        write(f"memory/{group}/memory.usage_in_bytes", used)
        write(f"memory/{group}/memory.stat", f"total_inactive_file {cached}")

    def limit(version, cores=None, memory=None, used=0, cached=0):
        if version == 2:
            groups, mounts = ["0::/job/step"], [f"{tmp_path}/v2 rw - cgroup2 cgroup2 rw"]
        else:
            groups = ["2:cpu:/job/step", "1:memory:/job/step"]
            mounts = [f"{tmp_path}/{name} rw - cgroup cgroup rw,{name}" for name in ("cpu", "memory")]
        write_group = version_2 if version == 2 else version_1
        write_group("job", cores, memory, used, cached)
        write_group("job/step", None, None, used, cached)
        files = {
            "_PROC_SELF_CGROUP": "\n".join(groups),
            "_PROC_SELF_MOUNTINFO": "\n".join(f"30 20 0:30 / {mount}" for mount in mounts),
            "_PROC_MEMINFO": f"MemTotal: {512 * GB // 1024} kB",
            "_SYS_CPU_ONLINE": "0-63",
        }
        for name, text in files.items():
            monkeypatch.setattr(f"proclimits._cgroup.{name}", write(name, text))
        proclimits.clear_cache()

    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(64)))
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=500 * GB))
    yield limit
    proclimits.clear_cache()


@pytest.mark.parametrize("version", [1, 2])
def test_the_limits_of_a_cgroup_replace_the_figures_of_the_host(limit, version):
    limit(version)
    assert (resources.cpu_count(), resources.available_memory()) == (64, 500 * GB)
    limit(version, cores=2.5, memory=8 * GB, used=3 * GB, cached=2 * GB)
    assert (resources.cpu_count(), resources.available_memory()) == (3, 7 * GB)


@pytest.mark.parametrize("version", [1, 2])
def test_a_job_starts_only_the_workers_that_fit(limit, make_job, caplog, version):
    caplog.set_level(logging.INFO, "pipeline")
    small, eleven = make_job(sizes=5, workers="auto"), make_job(sizes=11, workers="auto")
    signed = make_job(cards="-13..13", sizes=8, workers="auto")
    limit(version)
    assert workers_for(small) == workers_for(eleven) == 64
    limit(version, cores=4)
    assert workers_for(eleven) == 4 and not caplog.text
    limit(version, memory=16 * GB)
    assert workers_for(eleven) == 5 and "only 16.0GB of memory" in caplog.text
    assert workers_for(signed) <= 8  # each of its hands may take 2 GB
    limit(version, memory=GB)
    assert (workers_for(small), workers_for(eleven)) == (2, 1)
    assert workers_for(make_job(workers=9)) == 9


@pytest.mark.parametrize(("limits", "workers"), [({"cores": 3}, 3), ({"memory": GB}, 2)])
def test_verify_and_deal_respect_the_limits_too(limit, tiles, monkeypatch, limits, workers):
    given, audit, draw = [], verify.audit, sources.deal_from_game
    monkeypatch.setattr(verify, "audit", lambda *words: given.append(words[-1]) or audit(words[0], 0, 0))
    monkeypatch.setattr(
        sources, "deal_from_game", lambda *words, workers: given.append(workers) or draw(*words, 1)
    )
    limit(2, **limits)
    assert command("verify", tiles).status == 0
    assert len(deal(cards="1-6", sizes=2, workers="auto")) == 1
    assert given == [workers, workers]


@pytest.mark.slow
def test_a_dry_run_gives_the_disk_space_for_shared_tables_even_with_one_worker(make_job, monkeypatch):
    job, written, check = make_job(sizes=7, workers=2), [], computing.check_sample
    flags = "--cards", "1-13", "--sizes", 7, "--output", job.output, "--reports", job.reports
    estimate = json.loads(command("run", *flags, "--workers", 1, "--dry-run", "--json").out)

    def measure_then_check(folder, *others):
        written.append(sum(file.stat().st_blocks * 512 for file in folder.scratch.rglob("*")))
        return check(folder, *others)

    monkeypatch.setattr(computing, "check_sample", measure_then_check)
    run(job)
    assert 0.8 < estimate["temp_bytes"] / written[0] < 1.5


def fail_flock(code):
    return f"import fcntl\ndef flock(*_):\n    raise OSError({code}, 'no locks here')\nfcntl.flock = flock\n"


def command_after(setup, tmp_path, *words, **env):
    """Runs a real command. Its process and its workers all run some code first."""
    (folder := tmp_path / "setup").mkdir(exist_ok=True)
    (folder / "sitecustomize.py").write_text(setup)
    env["PYTHONPATH"] = os.pathsep.join([str(folder), *sys.path])
    return subprocess_command(*words, env=env, cwd=tmp_path)


@pytest.mark.parametrize("code", [errno.ENOLCK, errno.ENOSYS])
def test_a_kernel_is_compiled_and_cached_without_a_lock(tmp_path, monkeypatch, code):
    import fcntl

    from pipeline.engine.runtime import compiler

    def flock(*_):
        raise OSError(code, "no locks here")

    monkeypatch.setattr(fcntl, "flock", flock)
    monkeypatch.setattr(compiler, "folder_for", lambda is_wide: tmp_path)
    (tmp_path / "flock.lock").write_text("1\nanother-host\n")
    with compiler._compile_lock(flock, is_wide=False):
        assert [file.name for file in tmp_path.iterdir()] == ["flock.lock"]


@pytest.mark.slow
@pytest.mark.parametrize("code", [errno.ENOLCK, errno.ENOSYS])
def test_a_job_on_two_workers_needs_no_flock(tmp_path, code):
    words = "run", "--cards", "1-13", "--sizes", 6, "--name", "job", "--workers", 2
    cache = tmp_path / "cache" / cache_folder().name  # it lacks one kernel, which the workers must compile
    shutil.copytree(cache_folder(), cache, ignore=shutil.ignore_patterns("*fill_value_tables*", "wide"))
    completed = command_after(fail_flock(code), tmp_path, *words, NUMBA_CACHE_DIR=str(cache.parent))
    assert any(cache.glob("*fill_value_tables*.nbi")) or not jit_enabled()
    assert completed.status == 0 and "18,554 solvable" in completed.out and "Warning" not in completed.err
    assert not (tmp_path / "data/job/.census24.lock").exists()


@pytest.mark.parametrize(
    ("content", "owner"), [("4242\nnode-7\n", "process 4242 on the host node-7"), ("", "an unknown process")]
)
def test_a_lock_that_another_host_left_is_named_with_its_owner(make_job, monkeypatch, content, owner):
    """A host that has system locks leaves an empty file."""
    monkeypatch.setattr("pipeline.locks.supports_system_locks", lambda folder: False)
    job = make_job(sizes=2)
    job.output.mkdir()
    (lock := job.output / ".census24.lock").write_text(content)
    with pytest.raises(InputError, match="delete that file") as raised:
        run(job)
    assert f"{lock} belongs to {owner}" in str(raised.value)
    lock.unlink()
    assert manifest_of(run(job).output)["complete"]


@pytest.mark.slow
def test_a_job_runs_without_a_home_directory(tmp_path):
    setup = (
        "import os, pwd\n"
        "for name in ('HOME', 'XDG_CACHE_HOME', 'NUMBA_CACHE_DIR'):\n    os.environ.pop(name, None)\n"
        "def getpwuid(uid):\n    raise KeyError(uid)\n"
        "pwd.getpwuid = getpwuid\n"
    )
    completed = command_after(setup, tmp_path, "run", "--cards", "1-13", "--sizes", 4, "--workers", 1)
    assert (
        completed.status == 0 and "1,362 solvable" in completed.out and "no home directory" in completed.err
    )
    assert {file.name for file in tmp_path.iterdir()} == {"setup", "data", "reports"}


def test_a_worker_limits_the_threads_of_openblas_and_of_accelerate(monkeypatch):
    names = ["OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"]
    for name in names:
        monkeypatch.delenv(name, raising=False)
    assert list(map_in_order(os.getenv, names, workers=2)) == ["1", "1"]
