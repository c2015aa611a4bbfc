"""Measures the time and the memory that this process and its workers use."""

import sys
import threading
import time
from contextlib import suppress
from typing import Self

import psutil

SAMPLE_SECONDS = 0.5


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
                self._cpu_by_worker = self._cpu_by_worker | {
                    each: sum(each.cpu_times()[:2]) for each in workers
                }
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
