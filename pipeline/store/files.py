"""Atomic file writes: a crash leaves either the old file or the complete new one."""

import errno
import os
import re
import stat
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from pipeline.errors import InputError, WorkError
from pipeline.store.databases import remove_journals

FOLDER_SYNC_UNSUPPORTED_ERRNOS = (errno.EINVAL, errno.EBADF, errno.ENOTSUP, errno.ENOSYS, errno.EACCES)
"""Errors which mean that the system cannot fsync a folder at all. Real disk errors are not among them."""

FILE_IN_USE_WINERRORS = (5, 32)
"""Windows error codes for a file that cannot be moved or replaced while another program has it open."""

RETRY_DELAYS = (0.01, 0.03, 0.1, 0.3, 1, 3, 5)
"""Seconds between attempts to replace a file that is in use, for example by a virus scanner."""


@contextmanager
def atomic_replace(path: Path, scratch: Path | None = None) -> Iterator[Path]:
    """Yield a temporary path to write to. On success, fsync it and move it to `path`, keeping the old mode.

    The caller must first check that `path` may be replaced: see `paths`.
    """
    prefix = f".{path.name[:40]}."
    temporary = (scratch or path.parent) / f"{prefix}{os.urandom(6).hex()}.{os.getpid()}.tmp"
    if not scratch:  # a scratch folder is emptied by its job
        _remove_stale_temp_files(path.parent, prefix)
    try:
        old = path.stat() if path.exists() else None
        if old:
            temporary.touch(0o600)  # the old file may be private, so keep the new one private for now
        yield temporary
        _sync(temporary, os.O_RDWR)
        if old:
            _copy_permissions(old, temporary)
        remove_journals(path, temporary)
        _replace_with_retries(temporary, path)
        _sync_folder(path.parent)
    except OSError as error:
        raise WorkError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def _remove_stale_temp_files(folder: Path, prefix: str) -> None:
    """Delete the temporary files that killed processes left. Before 0.3.0, their names had no process id."""
    pattern = re.compile(re.escape(prefix) + r"[0-9a-f]{12}(?:\.([0-9]{1,10}))?\.tmp")
    with suppress(OSError):
        for file in folder.iterdir():
            if match := pattern.fullmatch(file.name):
                with suppress(OSError):
                    if not (match[1] and _is_being_written(file, int(match[1]))):
                        file.unlink()


def _is_being_written(file: Path, pid: int) -> bool:
    """Return whether the process `pid` may still be writing `file`.

    Containers reuse process ids, so a process that started after the last write does not count.
    """
    import psutil  # imported lazily, because it is seldom needed

    try:
        process = psutil.Process(pid)
        is_alive = process.status() != psutil.STATUS_ZOMBIE
        return bool(is_alive and process.create_time() <= file.stat().st_mtime)
    except psutil.AccessDenied:
        return True
    except psutil.NoSuchProcess:
        return False


def check_not_in_use(file: Path, field: str) -> None:
    """Raise if Windows cannot replace a file because a program such as Excel has it open.

    The check moves the file onto itself, which fails in the same way.
    """
    if os.name == "nt" and file.is_file():
        try:
            _replace_with_retries(file, file, RETRY_DELAYS[:-2])
        except PermissionError:
            message = f"{file} is open in another program: close it there, or choose another name"
            raise InputError(message, "unwritable", field) from None


def _replace_with_retries(new: Path, path: Path, delays: Sequence[float] = RETRY_DELAYS) -> None:
    for delay in (*delays, None):
        try:
            new.replace(path)
            return
        except PermissionError as error:
            if delay is None or getattr(error, "winerror", None) not in FILE_IN_USE_WINERRORS:
                raise
            time.sleep(delay)


def write_file(path: Path, data: bytes, scratch: Path | None = None) -> None:
    with atomic_replace(path, scratch) as temporary:
        temporary.write_bytes(data)


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WorkError(f"cannot make {folder}: {error.strerror}") from error


def _copy_permissions(old: os.stat_result, new: Path) -> None:
    """Copy the old file's group, owner and mode to the new one, as far as this user and file system can."""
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
        if error.errno not in FOLDER_SYNC_UNSUPPORTED_ERRNOS:
            raise


def _sync(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
