"""The checkpoint of an unfinished count by value.

The totals and the list of finished counting tasks share one file, which is replaced atomically. So whenever
a run is killed, a task is either in both or in neither, and no task can be added twice.
"""

import io
import logging
import time
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipeline.store.files import atomic_replace

log = logging.getLogger(__name__)

SAVE_SECONDS = 5.0
"""The minimum time between saves. If saving is slow, the interval grows so that it takes 5% of the time."""

READ_ERRORS = (OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile)


class CountCheckpoint:
    """`totals` has a row per target and a column per hand. `done` flags the tasks that it includes."""

    def __init__(self, path: Path, scratch: Path, plan: str, shape: tuple[int, int], n_tasks: int) -> None:
        """Load the file if it was saved under the same plan. Otherwise start from zero."""
        self._path, self._scratch, self._plan = path, scratch, plan
        self.totals, self.done, self.seconds = np.zeros(shape, np.int64), np.zeros(n_tasks, bool), 0.0
        self._next_save = time.monotonic() + SAVE_SECONDS
        if path.exists():
            self._load()

    def _load(self) -> None:
        try:
            saved = _read_verified_arrays(self._path)
            if saved["plan"] == self._plan:
                self.totals, self.done, self.seconds = saved["totals"], saved["done"], float(saved["seconds"])
                return
            problem = "is of another job, or another version of the code"
        except READ_ERRORS:
            problem = "is damaged"
        log.warning("%s %s, so counting starts again.", self._path, problem)

    def add(self, task: int, target_index: int, counts: NDArray[np.int64], seconds: float) -> None:
        if self.done[task]:
            return
        self.totals[target_index] += counts
        self.done[task] = True
        self.seconds += seconds
        if self.done.all() or time.monotonic() >= self._next_save:
            self._save()

    def _save(self) -> None:
        start = time.monotonic()
        with atomic_replace(self._path, self._scratch) as temporary, temporary.open("wb") as file:
            np.savez(file, plan=self._plan, totals=self.totals, done=self.done, seconds=self.seconds)
        end = time.monotonic()
        self._next_save = end + SAVE_SECONDS * max(1, 4 * (end - start))


def checkpoint_progress(path: Path) -> tuple[int, int] | None:
    """Return a checkpoint's numbers of finished and total tasks, or None if it cannot be read."""
    with suppress(*READ_ERRORS), zipfile.ZipFile(path) as archive:
        done = np.load(io.BytesIO(archive.read("done.npy")))
        return int(done.sum()), len(done)
    return None


def _read_verified_arrays(path: Path) -> dict[str, NDArray[Any]]:
    """Load an .npz file, reading each zip member in full so that its CRC is verified before it is parsed.

    `np.load` alone would trust a damaged header, read too little, and never reach the checksum.
    """
    with zipfile.ZipFile(path) as archive:
        members = {name.removesuffix(".npy"): archive.read(name) for name in archive.namelist()}
    return {name: np.load(io.BytesIO(data)) for name, data in members.items()}
