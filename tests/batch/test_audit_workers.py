"""`verify` in several processes."""

import os
import signal
from itertools import islice

import pytest

from pipeline import run
from pipeline.batch import audit as auditing
from pipeline.batch import sharding
from pipeline.batch import workers as pools
from pipeline.batch.audit import ExpectedRows, audit
from pipeline.batch.job import Job
from pipeline.batch.workers import map_in_order
from pipeline.store.run_folder import RunFolder
from tests.batch.test_audit import tamper
from tests.batch.test_faults import is_gone, workers_of
from tests.commands import command, start_process, wait_for_exit, wait_until

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def slow_to_recount(tmp_path_factory):
    folder = tmp_path_factory.mktemp("five")
    return run(
        Job.parse({"cards": "1-13", "sizes": 5, "output": folder, "reports": folder, "workers": 1})
    ).output


@pytest.mark.parametrize("cards", ["1-4", {0: 1, 2: 3, 5: 1, 7: 2}], ids=["endless", "limited"])
def test_the_expected_rows_can_start_anywhere(make_job, cards):
    spec = make_job(cards=cards, sizes=[1, 3, 4], targets="5-7").spec
    expected = ExpectedRows(spec)
    everything = list(expected.starting_at(0))
    assert len(everything) == spec.rows
    for row in range(spec.rows + 1):
        assert list(islice(expected.starting_at(row), 7)) == everything[row : row + 7]


def test_the_findings_do_not_depend_on_the_workers(make_run, monkeypatch):
    monkeypatch.setattr(sharding, "MAX_ROWS", 20)
    monkeypatch.setattr(auditing, "MIN_SECONDS_PER_WORKER", 1e-9)
    folder = make_run(cards="1-6", sizes=3, targets="1-10").output
    tamper(folder, lambda rows: None)  # which keeps one row of each hand
    shards = sorted((folder / "results").iterdir())
    for lost in (shards[3::5], shards[:24]):
        for file in lost:
            file.unlink(missing_ok=True)
        alone, shared = (audit(RunFolder.open(folder), 100, 7, workers) for workers in (1, 2))
        assert alone == shared
        assert alone.recounted or len(alone.errors) == auditing.MAX_ERRORS


def test_a_small_run_starts_no_worker(make_run, monkeypatch):
    monkeypatch.setattr(sharding, "MAX_ROWS", 20)
    monkeypatch.setattr(pools, "Worker", None)
    assert command("verify", make_run(cards="1-6").output, "--workers", 4).status == 0


@pytest.mark.parametrize("workers", ["0", "-1", "many", "1025"])
def test_a_bad_worker_count_is_refused(slow_to_recount, workers):
    completed = command("verify", slow_to_recount, f"--workers={workers}")
    assert completed.status == 2 and "--workers" in completed.err


def test_a_workers_error_is_raised_in_task_order():
    answers = map_in_order(int, ["1", "2", "three", "4"], 2)
    assert [next(answers), next(answers)] == [1, 2]
    with pytest.raises(ValueError, match="three"):
        next(answers)


@pytest.mark.parametrize(
    ("stop", "status", "words"),
    [
        (lambda process: os.killpg(process.pid, signal.SIGINT), 130, "Interrupted."),
        (lambda process: process.kill(), -9, ""),
        (lambda process: workers_of(process)[0].kill(), 3, "a worker died"),
    ],
    ids=["ctrl-c", "parent killed", "worker killed"],
)
def test_a_stopped_audit_leaves_no_worker(slow_to_recount, stop, status, words):
    with start_process("verify", slow_to_recount, "--sample", 5000, "--workers", 2) as process:
        # A worker has started once it has the thread that watches its parent.
        wait_until(lambda: sum(worker.num_threads() > 1 for worker in workers_of(process)) == 2)
        workers = workers_of(process)
        stop(process)
        completed = wait_for_exit(process)
        wait_until(lambda: all(map(is_gone, workers)))
    assert completed.status == status and words in completed.err and "Traceback" not in completed.err


def test_a_worker_imports_no_engine():
    loaded = "__import__('pipeline.batch.audit') and list(__import__('sys').modules)"
    for modules in map_in_order(eval, [loaded] * 2, 2):
        assert "pipeline.batch.audit" in modules and "pipeline.engine" not in modules
