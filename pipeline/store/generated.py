"""Writes the files that are generated from a run, and never replaces one that the user has edited.

Those files are the data card, the reports and the exports. Each contains a checksum of its own content: its
writer includes `CHECKSUM_PLACEHOLDER` somewhere, and `write_generated` fills in the digits. The checksum
covers everything but those digits, line endings and a byte-order mark. For an SQLite database it covers the
schema and the rows, because the bytes depend on the version of SQLite.
"""

import codecs
import hashlib
import json
import logging
import os
import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from pipeline.store import databases, legacy_files
from pipeline.store.files import atomic_replace

log = logging.getLogger(__name__)

CHECKSUM_PLACEHOLDER = "census24-checksum:" + "0" * 16

_PLACEHOLDER = CHECKSUM_PLACEHOLDER.encode()
_CHECKSUM = re.compile(rb"census24-checksum:[0-9a-f]{16}")
_FINGERPRINT = re.compile(rb"fingerprint\W+([0-9a-f]{64})")

BLOCK_BYTES = 2**20
MAX_LINE_BYTES = 2**24
"""Text is read in blocks that end at a line break. No generated file has a longer line than this."""


class FileState(Enum):
    ABSENT = auto()  # missing or empty
    INTACT = auto()  # unchanged since census24 wrote it
    EDITED = auto()  # written by census24, and changed since
    FOREIGN = auto()  # not written by census24


class WriteResult(Enum):
    WRITTEN = auto()
    UP_TO_DATE = auto()
    KEPT = auto()  # not replaced, because the user wrote or edited it


class FileInfo(NamedTuple):
    state: FileState
    checksum: str | None = None  # the one stored in the file
    fingerprint: str | None = None  # of the job that the file describes, if it names one


class _ChecksumScan(NamedTuple):
    actual_checksum: str
    stored_checksum: str | None
    fingerprint: str | None


def inspect_file(path: Path) -> FileInfo:
    if not os.path.lexists(path):
        return FileInfo(FileState.ABSENT)
    try:
        if not path.is_file():
            return FileInfo(FileState.FOREIGN)
        if path.stat().st_size == 0:
            return FileInfo(FileState.ABSENT)
        if databases.is_database(path) and not databases.is_library(path):
            is_foreign = databases.describe_foreign_content(path) is not None
            return FileInfo(FileState.FOREIGN if is_foreign else FileState.ABSENT)
        actual, stored, fingerprint = _scan(path)
        is_intact = actual == stored if stored else legacy_files.is_intact(path)
    except OSError:
        return FileInfo(FileState.FOREIGN)
    except sqlite3.Error:
        return FileInfo(FileState.EDITED)
    if is_intact is None:
        return FileInfo(FileState.FOREIGN, None, fingerprint)
    return FileInfo(FileState.INTACT if is_intact else FileState.EDITED, stored, fingerprint)


def write_generated(path: Path, content: str | Callable[[Path], object], remedy: str | None) -> WriteResult:
    """Write a file, unless it is up to date, or the user wrote or edited it.

    Args:
        content: The text, or a function that writes the content to a given path.
        remedy: How the user can replace the file if it is kept. If None, it is always replaced.
    """
    with suppress(_KeepExistingError), atomic_replace(path) as temporary:
        if isinstance(content, str):
            temporary.write_bytes(content.encode())
        else:
            content(temporary)
        new, old = add_checksum(temporary), inspect_file(path)
        is_another_job = bool(old.fingerprint and new.fingerprint and old.fingerprint != new.fingerprint)
        if remedy is not None and old == new:
            raise _KeepExistingError
        if remedy is not None and old.state in (FileState.EDITED, FileState.FOREIGN):
            log.warning("%s. To replace it, %s", _reason_for_keeping(path, old, new, is_another_job), remedy)
            raise _KeepExistingError
        if is_another_job:
            log.warning("Replacing %s, which belongs to a different job or to earlier settings.", path)
        return WriteResult.WRITTEN
    return WriteResult.UP_TO_DATE if old == new else WriteResult.KEPT


class _KeepExistingError(Exception):
    """Raised to exit an `atomic_replace` block without replacing the file."""


def _reason_for_keeping(path: Path, old: FileInfo, new: FileInfo, is_another_job: bool) -> str:
    cause = "has been edited" if old.state is FileState.EDITED else "was not written by census24"
    if is_another_job:
        return f"{path} {cause}, so it was kept, but it describes a different job than the run now holds"
    if old.checksum and old.checksum != new.checksum:
        return f"{path} {cause}, so it was kept, but it is out of date"
    return f"{path} {cause}, so it was kept"


def add_checksum(path: Path) -> FileInfo:
    """Replace the placeholder in a newly written file by the file's checksum."""
    checksum, _, fingerprint = _scan(path)
    if databases.is_database(path):
        with closing(sqlite3.connect(path)) as database:
            database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;")
            database.execute("UPDATE about SET value = ? WHERE name = 'checksum'", [json.dumps(checksum)])
            database.commit()
    else:
        offset = _placeholder_offset(path)
        with path.open("r+b") as file:
            file.seek(offset)
            file.write(checksum.encode())
    return FileInfo(FileState.INTACT, checksum, fingerprint)


def _scan(path: Path) -> _ChecksumScan:
    digest, checksums, fingerprint = hashlib.sha256(), list[bytes](), None
    for block in databases.dump_library(path) if databases.is_database(path) else _normalized_text(path):
        checksums += _CHECKSUM.findall(block)
        if not fingerprint and (match := _FINGERPRINT.search(block)):
            fingerprint = match[1].decode()
        digest.update(_CHECKSUM.sub(_PLACEHOLDER, block))
    actual = f"census24-checksum:{digest.hexdigest()[:16]}"
    if actual.encode() in checksums:  # a database's schema, or a job's name, can hold another match
        return _ChecksumScan(actual, actual, fingerprint)
    return _ChecksumScan(actual, checksums[-1].decode() if checksums else None, fingerprint)


def _normalized_text(path: Path) -> Iterator[bytes]:
    for index, block in enumerate(_read_blocks(path)):
        yield (block if index else block.removeprefix(codecs.BOM_UTF8)).replace(b"\r\n", b"\n")


def _placeholder_offset(path: Path) -> int:
    start = 0
    for block in _read_blocks(path):
        if _PLACEHOLDER in block:
            return start + block.index(_PLACEHOLDER)
        start += len(block)
    raise ValueError(f"{path} has no placeholder for its checksum")


def _read_blocks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while block := file.read(BLOCK_BYTES) + file.readline(MAX_LINE_BYTES):
            yield block
