"""Locks between processes, also on network file systems that do not support `flock`."""

import errno
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import filelock

FLOCK_UNSUPPORTED = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP)


def supports_system_locks(folder: Path) -> bool:
    """Return whether a folder's file system has locks that are released when a process dies."""
    if sys.platform == "win32":
        return True
    import fcntl

    try:
        with tempfile.TemporaryFile(dir=folder) as probe:
            fcntl.flock(probe, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return error.errno not in FLOCK_UNSUPPORTED  # any other error will show again when the lock is taken
    return True


def file_lock(path: Path) -> filelock.BaseFileLock:
    """Return a system lock if possible, or else a marker file, which remains if its owner is killed.

    filelock removes such a marker only if it was made on this host, where it can tell that the owner is dead.
    """
    return filelock.FileLock(path) if supports_system_locks(path.parent) else filelock.SoftFileLock(path)


def marker_owner(path: Path) -> str:
    """Describe the process that a marker file names."""
    with suppress(OSError, ValueError):
        pid, host, *_ = path.read_text("utf-8").splitlines()
        return f"process {int(pid)} on the host {host}"
    return "an unknown process"
