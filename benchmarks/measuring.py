"""Measures the time and the memory of a whole command."""

import os
import shlex
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

ROOT = Path(__file__).parents[1]

POLL_SECONDS = 0.25


class Usage(NamedTuple):
    cpu: float
    wall: float
    memory: int


def measure(command: Sequence[object], text: str = "", cold: bool = False) -> tuple[Usage, str]:
    """Run a command in an empty folder. Return the resources that all its processes use, and its output.

    If it is `cold`, its compile cache is empty too.
    """
    words = list(map(str, command))
    with (
        tempfile.TemporaryDirectory() as folder,
        tempfile.TemporaryFile("w+") as given,
        tempfile.TemporaryFile("w+") as printed,
    ):
        given.write(text)
        given.seek(0)
        start, peaks, ended = time.perf_counter(), [0], threading.Event()
        env = os.environ | ({"NUMBA_CACHE_DIR": f"{folder}/cache"} if cold else {})
        process = psutil.Popen(
            words, cwd=folder, env=env, stdin=given, stdout=printed, stderr=subprocess.STDOUT
        )
        threading.Thread(target=_watch_memory, args=(process, peaks, ended), daemon=True).start()
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        ended.set()
        printed.seek(0)
        output = printed.read()
    if status:
        sys.exit(f"{shlex.join(words)} failed:\n{output}")
    largest_process = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Usage(usage.ru_utime + usage.ru_stime, wall, max(*peaks, largest_process)), output


def _watch_memory(process: psutil.Process, peaks: list[int], ended: threading.Event) -> None:
    """On Linux, a page that processes share counts once. Elsewhere it counts once for each."""
    while not ended.wait(POLL_SECONDS):
        with suppress(psutil.Error):
            uses = [each.memory_full_info() for each in [process, *process.children(recursive=True)]]
            peaks.append(sum(getattr(use, "pss", use.rss) for use in uses))


def census24(*words: object, python: object = sys.executable, cold: bool = False) -> Usage:
    """Measure a command of the census24 that some Python has installed."""
    return measure([python, "-m", "pipeline", *words], cold=cold)[0]
