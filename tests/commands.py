"""Runs the command line, in this process or as a real one."""

import io
import json
import logging
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import NamedTuple

import psutil
import pyarrow.parquet as pq
import pytest

from pipeline.cli import main

ROOT = Path(__file__).parents[1]
ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT)}
HANG_SECONDS = 120
"""Seconds after which a process is taken to hang. It may have to compile first."""


class CommandResult(NamedTuple):
    status: int
    out: str
    err: str


def command(*words):
    out, err = io.StringIO(), io.StringIO()
    logging.getLogger("pipeline").addHandler(handler := logging.StreamHandler(err))
    try:
        with redirect_stdout(out), redirect_stderr(err):
            status = main(list(map(str, words)))
    except SystemExit as exit:
        status = exit.code
    finally:
        logging.getLogger("pipeline").removeHandler(handler)
    return CommandResult(status, out.getvalue(), err.getvalue())


@contextmanager
def start_process(*words, module="pipeline", env=None, **options):
    """A real process in a group of its own. Whatever is left of it is killed afterwards."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    process = psutil.Popen(
        [sys.executable, *(["-m", module] if module else []), *map(str, words)],
        env=ENVIRONMENT | (env or {}),
        text=True,
        start_new_session=True,
        **options,
    )
    try:
        yield process
    finally:
        with suppress(psutil.NoSuchProcess):
            for each in [*process.children(recursive=True), process]:
                each.kill()
        process.communicate()


def wait_for_exit(process):
    out, err = process.communicate(timeout=HANG_SECONDS)
    return CommandResult(process.returncode, out, err)


def subprocess_command(*words, **options):
    with start_process(*words, **options) as process:
        return wait_for_exit(process)


def wait_until(condition):
    deadline = time.monotonic() + HANG_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return result


def manifest_of(folder):
    return json.loads((folder / "manifest.json").read_text())


def shards_done(folder):
    return (
        sum(bool(s["sha256"]) for s in manifest_of(folder)["shards"])
        if (folder / "manifest.json").exists()
        else 0
    )


def rows_of(folder):
    return pq.read_table(folder / "results")


def skip_or_fail(reason):
    """Skip a test that lacks a program. In CI, where every program is installed, fail it."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(*names):
    """The path of a program that has any of these names."""
    return next(filter(None, map(shutil.which, names)), None) or skip_or_fail(f"{names[0]} is not installed")
