"""The cores and the memory that a job may use, how many workers fit into them, and how much it has used.

Under Docker, Kubernetes and SLURM, the operating system reports the whole host. The real limits are those of
the process's control groups, a feature of Linux that `proclimits` reads.
"""

import logging
import os
import sys
import threading
import time
from contextlib import suppress
from math import ceil, inf
from typing import Self

import psutil

from pipeline.batch.progress import bytes_text

if sys.platform == "linux":
    import proclimits

log = logging.getLogger(__name__)


WORKER_BYTES = 400e6
"""The memory of a worker without any large tables: its libraries, the compiler, and one shard of rows."""

SAMPLE_SECONDS = 0.5  # between two measurements of the workers


def cpu_count() -> int:
    """Return the cores that this process may use. A fractional quota is rounded up."""
    if sys.platform != "linux":
        return os.cpu_count() or 1
    return ceil(min(len(os.sched_getaffinity(0)), proclimits.get_cpu_limit() or inf))


def available_memory() -> int:
    """Return the bytes that this process and its workers can still allocate."""
    available = int(psutil.virtual_memory().available)
    if sys.platform == "linux" and (budget := proclimits.get_memory_budget()):
        return min(available, budget.available)
    return available


def auto_workers(tasks: float = inf, table_bytes: float = 0, shared_bytes: float = 0) -> int:
    """Return one worker for each core, or fewer if memory is short, but at least one.

    Args:
        tasks: The most workers that could be kept busy.
        table_bytes: The memory that each worker needs in addition to `WORKER_BYTES`.
        shared_bytes: The memory that the workers need only once, however many they are.
    """
    wanted, available = int(min(cpu_count(), tasks)), available_memory()
    fitting = max(int((available - shared_bytes) / (WORKER_BYTES + table_bytes)), 1)
    if fitting < wanted:
        message = "Using %d of %d cores, because only %s of memory is available."
        log.info(message, fitting, wanted, bytes_text(available))
    return min(fitting, wanted)


def peak_bytes() -> int:
    """Return the peak memory of this process."""
    if sys.platform == "win32":
        return int(psutil.Process().memory_info().peak_wset)
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


class Usage:
    """Measures a `with` block. The system records no joint peak for processes, so a thread samples them."""

    def __init__(self) -> None:
        self._start, self._own_cpu_before = time.monotonic(), time.process_time()
        self._cpu_by_worker: dict[psutil.Process, float] = {}
        self._peak, self._ended = 0, threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self._watch, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()

    def _watch(self) -> None:
        while not self._ended.wait(SAMPLE_SECONDS):
            self.sample()

    def sample(self) -> None:
        """On Linux, a page that processes share counts once. Elsewhere it counts once for each."""
        with suppress(psutil.Error):
            if workers := psutil.Process().children():
                cpu = {each: sum(each.cpu_times()[:2]) for each in workers}
                self._cpu_by_worker = self._cpu_by_worker | cpu
                together = [psutil.Process(), *workers]
                sizes = (
                    each.memory_full_info().pss if psutil.LINUX else each.memory_info().rss
                    for each in together
                )
                self._peak = max(self._peak, sum(sizes))

    @property
    def wall_seconds(self) -> float:
        return time.monotonic() - self._start

    @property
    def cpu_seconds(self) -> float:
        return time.process_time() - self._own_cpu_before + sum(self._cpu_by_worker.values())

    @property
    def memory_bytes(self) -> int:
        return max(self._peak, peak_bytes())
