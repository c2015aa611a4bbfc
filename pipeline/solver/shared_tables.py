"""Stores large tables in memory-mapped files, so that the processes of one machine share a single copy.

The folder is always new and belongs to the job, so nothing is unpickled that the job did not write itself.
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

PICKLE_NAME = "tables.pickle"

FSCTL_SET_SPARSE = 0x900C4


@dataclass(frozen=True)
class FileAllocator(ArrayAllocator):
    """Allocates buffers as sparse, memory-mapped files, whose unwritten parts take no disk space."""

    folder: Path

    def ints(self, length: int, dtype: Any = np.int64) -> Any:
        with tempfile.NamedTemporaryFile(dir=self.folder, delete=False) as file:
            _mark_sparse(file.fileno())
            # Write the first item, because kernels read it first, and reading a hole on a full tmpfs crashes.
            # Write the last item to set the length, because on Windows `truncate` writes all the zeros.
            for index in (0, max(length - 1, 0)):
                file.seek(index * np.dtype(dtype).itemsize)
                file.write(bytes(np.dtype(dtype).itemsize))
        return np.memmap(file.name, dtype, "r")

    def write(self, buffer: Any, start: int, items: Any) -> None:
        """Write to the file itself. Writing through the map would crash the process if the disk were full."""
        with Path(buffer.filename).open("r+b") as file:
            file.seek(start * buffer.itemsize)
            file.write(items.data)


def _mark_sparse(descriptor: int) -> None:
    """NTFS reserves a file's whole length unless it is marked as sparse. A failure only costs space."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        handle, returned = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor)), ctypes.c_ulong()
        control = ctypes.windll.kernel32.DeviceIoControl
        control(handle, FSCTL_SET_SPARSE, None, 0, None, 0, ctypes.byref(returned), None)


def build_once(folder: Path, **builders: Callable[[FileAllocator], object]) -> list[Any]:
    """Return each builder's result. The first process to reach a builder runs it, and the others wait."""
    try:
        for blocking in (False, True):  # the first round skips the builders that another process is running
            for name, build in builders.items():
                (subfolder := folder / name).mkdir(parents=True, exist_ok=True)
                lock = file_lock(subfolder / "building.lock")
                with suppress(filelock.Timeout), lock.acquire(blocking=blocking, poll_interval=0.01):
                    if not (subfolder / PICKLE_NAME).exists():
                        _save(subfolder, build(FileAllocator(subfolder)))
        return [_load(folder / name) for name in builders]
    except OSError as error:
        raise WorkError(f"cannot write the shared tables in {folder}: {error.strerror}") from error


def array_bytes(built: object) -> int:
    """Return the size of all the arrays in an object, which is the disk space that `build_once` needs."""
    sizes: dict[int, int] = {}

    class MeasuringPickler(pickle.Pickler):
        def persistent_id(self, part: Any) -> int | None:
            return sizes.setdefault(id(part), part.nbytes) if isinstance(part, np.ndarray) else None

    MeasuringPickler(io.BytesIO()).dump(built)
    return sum(sizes.values())


def _save(folder: Path, built: object) -> None:
    """Save each array in a file, and pickle the rest. The pickle is written last, to mark success."""
    files = FileAllocator(folder)

    class ArrayPickler(pickle.Pickler):
        def persistent_id(self, part: Any) -> tuple[str, Any, int] | None:
            if not isinstance(part, np.ndarray):
                return None
            is_mapped = getattr(part, "filename", None)
            mapped: Any = part if is_mapped else files.append(files.ints(len(part), part.dtype), 0, part)
            return Path(mapped.filename).name, part.dtype, len(part)

    with (temporary := folder / f"{PICKLE_NAME}.tmp").open("wb") as file:
        ArrayPickler(file).dump(built)
    temporary.replace(folder / PICKLE_NAME)


def _load(folder: Path) -> object:
    class ArrayUnpickler(pickle.Unpickler):
        def persistent_load(self, saved: tuple[str, Any, int]) -> object:
            name, dtype, length = saved
            return np.asarray(np.memmap(folder / name, dtype, "r"))[:length]

    with (folder / PICKLE_NAME).open("rb") as file:
        return ArrayUnpickler(file).load()
