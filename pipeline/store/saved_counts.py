"""The counts that an unfinished run has added up so far, when it counts by value.

The totals and the list of pieces that are in them are one file, which is replaced whole. So whenever a run
is killed, a piece is either in both or in neither, and none can be added twice.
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

from pipeline.store.files import replacing

log = logging.getLogger(__name__)

SAVE_SECONDS = 5.0
"""The least time between saves. Where saving is slow, they are spaced to take a twentieth of the time."""

DAMAGE = (OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile)


class SavedCounts:
    """`totals` has a row for each target and a column for each hand. `done` says which pieces are in it."""

    def __init__(self, path: Path, scratch: Path, plan: str, shape: tuple[int, int], pieces: int) -> None:
        """Start from the file, if it was saved under the same plan, or else from nothing."""
        self._path, self._scratch, self._plan = path, scratch, plan
        self.totals, self.done, self.seconds = np.zeros(shape, np.int64), np.zeros(pieces, bool), 0.0
        self._next_save = time.monotonic() + SAVE_SECONDS
        if path.exists():
            self._load()

    def _load(self) -> None:
        try:
            saved = _checked_arrays(self._path)
            if saved["plan"] == self._plan:
                self.totals, self.done, self.seconds = saved["totals"], saved["done"], float(saved["seconds"])
                return
            fault = "is of another job, or another version of the code"
        except DAMAGE:
            fault = "is damaged"
        log.warning("%s %s, so counting starts again.", self._path, fault)

    def add(self, piece: int, target_place: int, counts: NDArray[np.int64], seconds: float) -> None:
        if self.done[piece]:
            return
        self.totals[target_place] += counts
        self.done[piece] = True
        self.seconds += seconds
        if self.done.all() or time.monotonic() >= self._next_save:
            self._save()

    def _save(self) -> None:
        start = time.monotonic()
        with replacing(self._path, self._scratch) as temporary, temporary.open("wb") as file:
            np.savez(file, plan=self._plan, totals=self.totals, done=self.done, seconds=self.seconds)
        end = time.monotonic()
        self._next_save = end + SAVE_SECONDS * max(1, 4 * (end - start))


def pieces_in(path: Path) -> tuple[int, int] | None:
    """How many pieces a file has added up, and of how many. None if there is no sound file."""
    with suppress(*DAMAGE), zipfile.ZipFile(path) as archive:
        done = np.load(io.BytesIO(archive.read("done.npy")))
        return int(done.sum()), len(done)
    return None


def _checked_arrays(path: Path) -> dict[str, NDArray[Any]]:
    """The arrays of an .npz file, which is a zip. Each is read whole, and so checked, before it is parsed.

    `np.load` alone would believe a damaged header, read too little, and never come to the checksum.
    """
    with zipfile.ZipFile(path) as archive:
        members = {name.removesuffix(".npy"): archive.read(name) for name in archive.namelist()}
    return {name: np.load(io.BytesIO(data)) for name, data in members.items()}
