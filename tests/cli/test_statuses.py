"""Exit status 1 is a negative verdict and nothing else, and a traceback comes only on request."""

import _thread
import logging
import multiprocessing.util
import os
import threading
from pathlib import Path

import pyarrow as pa
import pytest

from pipeline.batch import tasks
from pipeline.batch.workers import Worker
from pipeline.cli import check
from pipeline.store.run_folder import RunFolder
from tests.commands import ROOT, command, subprocess_command

RIGHT = ["check", "3*8", "--cards", "3 8"]
WRONG = ["check", "3+8", "--cards", "3 8"]
FINISHED = ROOT / "tests/fixtures/format-1/finished"
FULL = Path("/dev/full")

needs_a_full_device = pytest.mark.skipif(not FULL.exists(), reason="this system has no /dev/full")


@pytest.fixture(autouse=True)
def no_tracebacks_asked_for(monkeypatch):
    monkeypatch.delenv("CENSUS24_TRACEBACK", raising=False)


@pytest.fixture
def pipe_without_a_reader():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


@pytest.mark.parametrize(
    ("words", "unbuffered", "status"), [(["solve", "1 1 1"], "", 1), (WRONG, "1", 1), (RIGHT, "", 0)]
)
def test_a_closed_pipe_changes_no_status(pipe_without_a_reader, words, unbuffered, status):
    completed = subprocess_command(*words, stdout=pipe_without_a_reader, env={"PYTHONUNBUFFERED": unbuffered})
    assert (completed.status, completed.err) == (status, "")


@needs_a_full_device
@pytest.mark.parametrize(
    ("words", "unbuffered", "status"), [(RIGHT, "", 3), (RIGHT, "1", 3), (["--help"], "", 3), (WRONG, "", 1)]
)
def test_lost_output_is_a_failure_but_hides_no_negative_verdict(words, unbuffered, status):
    with FULL.open("w") as full:
        completed = subprocess_command(*words, stdout=full, env={"PYTHONUNBUFFERED": unbuffered})
    assert completed.status == status
    assert completed.err == "error: cannot write to standard output: No space left on device\n"


@needs_a_full_device
def test_a_lost_message_changes_no_status():
    with FULL.open("w") as full:
        assert subprocess_command("check", "3*8", "--cards", "x", stderr=full).status == 2


def test_closed_streams_change_no_status():
    assert subprocess_command(*RIGHT, preexec_fn=lambda: os.closerange(1, 3)).status == 0


def test_output_to_a_pipe_is_utf8_whatever_the_locale():
    ascii_locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert subprocess_command(*RIGHT, "--lang", "zh", env=ascii_locale).out == "ok: 正确：结果是 24。\n"


def test_characters_that_the_encoding_lacks_are_escaped():
    completed = subprocess_command(*RIGHT, "--lang", "zh", env={"PYTHONIOENCODING": "cp1252"})
    assert (completed.status, completed.err) == (0, "")
    assert completed.out.encode().decode("unicode_escape") == "ok: 正确：结果是 24。\n"


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (MemoryError(), "ran out of memory"),
        (pa.ArrowMemoryError("malloc failed"), "ran out of memory"),
        (KeyError("rows"), "(KeyError: 'rows'). To see where, set CENSUS24_TRACEBACK=1"),
        (RuntimeError("one line\nTraceback, in the message"), "(RuntimeError: one line)"),
        (BrokenPipeError("not standard output's"), "BrokenPipeError"),
        (SystemExit(1), "SystemExit"),
    ],
)
def test_an_unforeseen_error_is_one_line_and_a_failure(monkeypatch, error, words):
    monkeypatch.setattr(check, "judge", raising(error))
    completed = command(*RIGHT)
    assert (completed.status, completed.err.count("\n")) == (3, 1) and words in completed.err


def fail_in_a_thread(*_):
    thread = threading.Thread(target=raising(KeyError("rows")))
    thread.start()
    thread.join()
    return 0


def log_a_failure(*_):
    try:
        raise KeyError("rows")
    except KeyError:
        logging.getLogger("pipeline").exception("A library caught a KeyError.")
    return 0


@pytest.mark.parametrize("switch", ["", "0", "1"])
@pytest.mark.parametrize(
    ("main", "status"), [(raising(KeyError("rows")), 3), (fail_in_a_thread, 0), (log_a_failure, 0)]
)
def test_one_switch_asks_for_tracebacks(monkeypatch, main, status, switch):
    monkeypatch.setenv("CENSUS24_TRACEBACK", switch)
    monkeypatch.setattr(threading, "excepthook", threading.__excepthook__)
    monkeypatch.setattr(check, "main", main)
    completed = command(*RIGHT)
    assert (completed.status, "KeyError" in completed.err, "Traceback" in completed.err) == (
        status,
        True,
        switch == "1",
    )


@pytest.mark.parametrize("switch", ["", "1"])
def test_the_switch_covers_a_task_that_fails(tmp_path, monkeypatch, switch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CENSUS24_TRACEBACK", switch)
    monkeypatch.setattr(tasks.ShardTask, "run", raising(KeyError("rows")))
    completed = command("run", "--cards", 1, "--sizes", 1, "--workers", 1)
    assert completed.status == 3 and "failed 3 times: KeyError: 'rows'" in completed.err
    assert ("in fail\n" in completed.err) == bool(switch)


@pytest.mark.parametrize("switch", ["", "1"])
def test_the_switch_covers_a_worker_process(monkeypatch, capfd, switch):
    monkeypatch.setenv("CENSUS24_TRACEBACK", switch)
    worker = Worker(len)
    worker.pipe.send_bytes(b"not a pickle")
    worker.process.join()
    worker.stop()
    printed = capfd.readouterr().err
    assert "A worker has stopped: UnpicklingError" in printed and ("Traceback" in printed) == bool(switch)


def test_an_interrupt_leaves_no_worker_half_started(monkeypatch):
    launch, earlier = multiprocessing.util.spawnv_passfds, set(multiprocessing.active_children())

    def launch_and_interrupt(program, words, descriptors):
        pid = launch(program, words, descriptors)
        if "--multiprocessing-fork" in words:
            _thread.interrupt_main()
        return pid

    monkeypatch.setattr(multiprocessing.util, "spawnv_passfds", launch_and_interrupt)
    with pytest.raises(KeyboardInterrupt):
        Worker(len)
    [process] = set(multiprocessing.active_children()) - earlier
    process.kill()
    process.join()


def test_an_audit_that_runs_out_of_memory_gives_no_verdict(monkeypatch):
    monkeypatch.setattr(RunFolder, "read", raising(pa.ArrowMemoryError("malloc failed")))
    assert command("verify", FINISHED)[:2] == (3, "")


def test_an_audit_that_may_not_read_a_shard_gives_no_verdict(monkeypatch):
    read_bytes, forbid = Path.read_bytes, raising(PermissionError(13, "Permission denied"))
    monkeypatch.setattr(
        Path, "read_bytes", lambda path: (forbid if path.suffix == ".parquet" else read_bytes)(path)
    )
    completed = command("verify", FINISHED)
    assert (completed.status, completed.out) == (2, "") and "Permission denied" in completed.err
