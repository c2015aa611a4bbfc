"""Keeps large tables in files, so that the processes of one machine map a single copy.

The folder is always new and the job's own, so nothing is unpickled that the job did not write itself.
"""

import io
import pickle
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import filelock
import numpy as np

from pipeline.engine.runtime.allocators import ArrayAllocator
from pipeline.errors import WorkError
from pipeline.locks import file_lock

INDEX = "index"

FSCTL_SET_SPARSE = 0x900C4


@dataclass(frozen=True)
class FileAllocator(ArrayAllocator):
    """Buffers that are mapped files. What has not been written takes no room on disk."""

    folder: Path

    def ints(self, length: int, dtype: Any = np.int64) -> Any:
        with tempfile.NamedTemporaryFile(dir=self.folder, delete=False) as file:
            _allow_holes(file.fileno())
            # The first item is read before it is written. On a full tmpfs, reading a hole would crash.
            # Writing the last sets the length. On Windows, `truncate` would write all the zeros between.
            for place in (0, max(length - 1, 0)):
                file.seek(place * np.dtype(dtype).itemsize)
                file.write(bytes(np.dtype(dtype).itemsize))
        return np.memmap(file.name, dtype, "r")

    def write(self, buffer: Any, start: int, items: Any) -> None:
        """Write to the file itself. Writing through the map would crash the process if the disk were full."""
        with Path(buffer.filename).open("r+b") as file:
            file.seek(start * buffer.itemsize)
            file.write(items.data)


def _allow_holes(descriptor: int) -> None:
    """NTFS reserves a file's whole length unless it is marked as sparse. A failure only costs room."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        handle, returned = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor)), ctypes.c_ulong()
        control = ctypes.windll.kernel32.DeviceIoControl
        control(handle, FSCTL_SET_SPARSE, None, 0, None, 0, ctypes.byref(returned), None)


def shared(folder: Path, **builders: Callable[[FileAllocator], object]) -> list[Any]:
    """What each builder returns. The first process to come to one runs it, and it may build in files."""
    try:
        for waits in (False, True):  # at first, pass over those that another process is running
            for name, build in builders.items():
                (own := folder / name).mkdir(parents=True, exist_ok=True)
                lock = file_lock(own / "building.lock")
                with suppress(filelock.Timeout), lock.acquire(blocking=waits, poll_interval=0.01):
                    if not (own / INDEX).exists():
                        _save(own, build(FileAllocator(own)))
        return [_load(folder / name) for name in builders]
    except OSError as error:
        raise WorkError(f"cannot write the shared tables in {folder}: {error.strerror}") from error


def file_bytes(built: object) -> int:
    """The disk space that `shared` would need for the arrays in an object."""
    sizes: dict[int, int] = {}

    class Measurer(pickle.Pickler):
        def persistent_id(self, part: Any) -> int | None:
            return sizes.setdefault(id(part), part.nbytes) if isinstance(part, np.ndarray) else None

    Measurer(io.BytesIO()).dump(built)
    return sum(sizes.values())


def _save(folder: Path, built: object) -> None:
    """Each array gets a file, and the rest is the index. That comes last, in case its builder dies."""
    files = FileAllocator(folder)

    class Saver(pickle.Pickler):
        def persistent_id(self, part: Any) -> tuple[str, Any, int] | None:
            if not isinstance(part, np.ndarray):
                return None
            is_mapped = getattr(part, "filename", None)
            mapped: Any = part if is_mapped else files.append(files.ints(len(part), part.dtype), 0, part)
            return Path(mapped.filename).name, part.dtype, len(part)

    with (draft := folder / f"{INDEX}.tmp").open("wb") as file:
        Saver(file).dump(built)
    draft.replace(folder / INDEX)


def _load(folder: Path) -> object:
    class Loader(pickle.Unpickler):
        def persistent_load(self, saved: tuple[str, Any, int]) -> object:
            name, dtype, length = saved
            return np.asarray(np.memmap(folder / name, dtype, "r"))[:length]

    with (folder / INDEX).open("rb") as file:
        return Loader(file).load()
