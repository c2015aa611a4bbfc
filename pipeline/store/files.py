"""Writes files so that a crash leaves either the old one or the whole new one."""

import errno
import os
import re
import stat
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from pipeline.errors import InputError, WorkError
from pipeline.store.databases import retire_journals

CANNOT_SYNC_FOLDERS = (errno.EINVAL, errno.EBADF, errno.ENOTSUP, errno.ENOSYS, errno.EACCES)
"""What a system answers if it cannot sync a folder at all. An error of the disk itself is not among them."""

HELD_BY_ANOTHER = (5, 32)
"""Windows' codes for a file that cannot be moved or replaced while a scanner or a reader has it open."""

PAUSES = (0.01, 0.03, 0.1, 0.3, 1, 3, 5)
"""The seconds between tries, when a file is held."""


@contextmanager
def replacing(path: Path, scratch: Path | None = None) -> Iterator[Path]:
    """Give a temporary path to write. On success it is synced, and takes the place and the mode of `path`.

    Whether `path` may be replaced is for the caller to find out first, as `owned` explains.
    """
    prefix = f".{path.name[:40]}."
    temporary = (scratch or path.parent) / f"{prefix}{os.urandom(6).hex()}.{os.getpid()}.tmp"
    if not scratch:  # a scratch folder is emptied by its job
        _remove_abandoned(path.parent, prefix)
    try:
        old = path.stat() if path.exists() else None
        if old:
            temporary.touch(0o600)  # the old file may be private, so the new one is until it is whole
        yield temporary
        _sync(temporary, os.O_RDWR)
        if old:
            _copy_access(old, temporary)
        retire_journals(path, temporary)
        _move_into_place(temporary, path)
        _sync_folder(path.parent)
    except OSError as error:
        raise WorkError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def _remove_abandoned(folder: Path, prefix: str) -> None:
    """Delete the temporary files that killed processes left. Before 0.3.0, their names had no process id."""
    pattern = re.compile(re.escape(prefix) + r"[0-9a-f]{12}(?:\.([0-9]{1,10}))?\.tmp")
    with suppress(OSError):
        for file in folder.iterdir():
            if match := pattern.fullmatch(file.name):
                with suppress(OSError):
                    if not (match[1] and _is_being_written(file, int(match[1]))):
                        file.unlink()


def _is_being_written(file: Path, pid: int) -> bool:
    """Containers reuse process ids, but a process that started after the last write is not the writer."""
    import psutil  # here, because it is seldom needed

    try:
        process = psutil.Process(pid)
        return bool(
            process.status() != psutil.STATUS_ZOMBIE and process.create_time() <= file.stat().st_mtime
        )
    except psutil.AccessDenied:
        return True
    except psutil.NoSuchProcess:
        return False


def check_not_in_use(file: Path, field: str) -> None:
    """Windows cannot replace a file that a program such as Excel has open, or even move it onto itself."""
    if os.name == "nt" and file.is_file():
        try:
            _move_into_place(file, file, PAUSES[:-2])
        except PermissionError:
            message = f"{file} is open in another program: close it there, or choose another name"
            raise InputError(message, "unwritable", field) from None


def _move_into_place(new: Path, path: Path, pauses: Sequence[float] = PAUSES) -> None:
    for pause in (*pauses, None):
        try:
            new.replace(path)
            return
        except PermissionError as error:
            if pause is None or getattr(error, "winerror", None) not in HELD_BY_ANOTHER:
                raise
            time.sleep(pause)


def write_file(path: Path, data: bytes, scratch: Path | None = None) -> None:
    with replacing(path, scratch) as temporary:
        temporary.write_bytes(data)


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WorkError(f"cannot make {folder}: {error.strerror}") from error


def _copy_access(old: os.stat_result, new: Path) -> None:
    """Give a file the group, owner and mode of another, as far as this user and this file system can."""
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(new, -1, old.st_gid)
            os.chown(new, old.st_uid, -1)
    with suppress(OSError):
        new.chmod(stat.S_IMODE(old.st_mode))


def _sync_folder(folder: Path) -> None:
    try:
        if os.name == "posix":
            _sync(folder, os.O_RDONLY)
    except OSError as error:
        if error.errno not in CANNOT_SYNC_FOLDERS:
            raise


def _sync(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
