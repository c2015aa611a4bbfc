"""The checkpoint of an unfinished count by value: a folder with a file for each block of targets.

A block's totals and its list of finished counting tasks share one file, which is replaced atomically. So
whenever a run is killed, a task is either in both or in neither, and no task can be added twice. A save
writes only the blocks that have changed.
"""

import io
import logging
import shutil
import time
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline.store.files import atomic_replace, make_folder

log = logging.getLogger(__name__)

SAVE_SECONDS = 5.0
"""The minimum time between saves. If saving is slow, the interval grows so that it takes 5% of the time."""

READ_ERRORS = (OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile)


class BlockLayout(NamedTuple):
    n_hands: int
    n_targets: int
    tasks: range  # the indexes of its counting tasks


class CountCheckpoint:
    """The sum of the counting tasks that have finished.

    Attributes:
        totals: For each block, a matrix with a line per hand and a column per target.
        done: For each task, whether the totals include it.
        task_seconds: For each task, the time that it took.
    """

    def __init__(self, folder: Path, scratch: Path, plan: str, blocks: Sequence[BlockLayout]) -> None:
        """Load each block that was saved under the same plan. The others start from zero."""
        self._folder, self._scratch, self._plan, self._blocks = folder, scratch, plan, blocks
        self.totals = [np.zeros((block.n_hands, block.n_targets), np.int64) for block in blocks]
        self.done, self.task_seconds = np.zeros(blocks[-1].tasks.stop, bool), np.zeros(blocks[-1].tasks.stop)
        self._block_of_task = np.arange(len(blocks)).repeat([len(block.tasks) for block in blocks])
        self._unsaved: set[int] = set()
        self._next_save = time.monotonic() + SAVE_SECONDS
        problems = {self._load(block) for block in range(len(blocks)) if self._file(block).exists()}
        if folder.is_file():  # up to version 0.3.0, all blocks were in one file
            problems.add("is of another version of the code")
        for problem in filter(None, problems):
            log.warning("The progress saved in %s %s, so that counting starts again.", folder, problem)

    def _file(self, block: int) -> Path:
        return self._folder / f"{block}.npz"

    def _load(self, block: int) -> str | None:
        """Return the reason if the block's file cannot be used."""
        try:
            saved = _read_verified_arrays(self._file(block))
            if saved["plan"] != self._plan or saved["block"] != block:
                return "is of another job, or another version of the code"
            totals, done, seconds = saved["totals"], saved["done"], saved["seconds"]
        except READ_ERRORS:
            return "is damaged"
        tasks = self._blocks[block].tasks
        self.totals[block][:], self.done[tasks], self.task_seconds[tasks] = totals, done, seconds
        return None

    def add(self, task: int, counts: NDArray[np.int64], seconds: float) -> None:
        if self.done[task]:
            return
        block = int(self._block_of_task[task])
        self.totals[block] += counts
        self.done[task], self.task_seconds[task] = True, seconds
        self._unsaved.add(block)
        if self.done.all() or time.monotonic() >= self._next_save:
            self._save()

    def _save(self) -> None:
        start = time.monotonic()
        if self._folder.is_file():
            delete_checkpoint(self._folder)
        make_folder(self._folder)
        while self._unsaved:
            self._save_block(self._unsaved.pop())
        end = time.monotonic()
        self._next_save = end + SAVE_SECONDS * max(1, 4 * (end - start))

    def _save_block(self, block: int) -> None:
        tasks, totals = self._blocks[block].tasks, self.totals[block]
        with atomic_replace(self._file(block), self._scratch) as temporary, temporary.open("wb") as file:
            np.savez(
                file,
                plan=self._plan,
                block=block,
                n_tasks=len(self.done),
                totals=totals.astype(np.min_scalar_type(totals.max())),
                done=self.done[tasks],
                seconds=self.task_seconds[tasks],
            )


def checkpoint_progress(folder: Path) -> tuple[int, int] | None:
    """Return a checkpoint's numbers of finished and total tasks, or None if it cannot be read."""
    with suppress(*READ_ERRORS):
        files = sorted(folder.glob("*.npz"), key=lambda file: file.stat().st_mtime)
        if blocks := [_read_verified_arrays(file, ("plan", "n_tasks", "done")) for file in files]:
            current = [block for block in blocks if block["plan"] == blocks[-1]["plan"]]
            return sum(int(block["done"].sum()) for block in current), int(current[0]["n_tasks"])
    return None


def delete_checkpoint(folder: Path) -> None:
    if folder.is_dir():
        shutil.rmtree(folder)
    folder.unlink(missing_ok=True)


def _read_verified_arrays(path: Path, names: Sequence[str] = ()) -> dict[str, NDArray[Any]]:
    """Load some arrays of an .npz file, or all. Each is read in full, so that its CRC is verified first.

    `np.load` alone would trust a damaged header, read too little, and never reach the checksum.
    """
    with zipfile.ZipFile(path) as archive:
        names = names or [member.removesuffix(".npy") for member in archive.namelist()]
        return {name: np.load(io.BytesIO(archive.read(f"{name}.npy"))) for name in names}
