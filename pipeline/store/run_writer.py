"""Starts or resumes a run folder, and adds shards to it. Only one process at a time may."""

import logging
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import filelock
import pyarrow as pa
import pyarrow.parquet as pq

from pipeline.errors import InputError, WorkError, quoted, setting
from pipeline.locks import file_lock, marker_owner
from pipeline.store.columns import MARK
from pipeline.store.files import make_folder, write_file
from pipeline.store.manifest import SHARD_NAME, Manifest, Receipt, Shard, UnreadableManifestError, checksum
from pipeline.store.places import MANIFEST, RESULTS
from pipeline.store.run_folder import RunFolder

log = logging.getLogger(__name__)

LOCK = ".census24.lock"
SCRATCH = ".census24.scratch"
COUNTS = ".census24.counts"
FAILED = ".census24.failed"

PROBE_SECONDS = 0.5
"""`is_running` holds the lock for an instant, so a job that starts just then must wait for it."""


class Finished(NamedTuple):
    """A shard as a worker returns it."""

    shard: Shard
    parquet: bytes
    seconds: float
    by_value: bool  # how its rows were counted


@dataclass(frozen=True)
class RunWriter(RunFolder):
    @property
    def scratch(self) -> Path:
        """For files that do not outlive the process."""
        return self.path / SCRATCH

    @property
    def counts_file(self) -> Path:
        """Where a count by value is saved until the run is finished."""
        return self.path / COUNTS

    def pending(self) -> list[Shard]:
        return [shard for shard in self.manifest.shards if shard.name not in self.manifest.receipts]

    def add(self, finished: Iterable[Finished]) -> None:
        """Store shards. One that a crash keeps out of the manifest is merely computed again."""
        for shard, parquet, seconds, by_value in finished:
            write_file(self.results / shard.name, parquet, self.scratch)
            self.manifest.receipts[shard.name] = Receipt(checksum(parquet), seconds, by_value)
        self.save()

    def save(self) -> None:
        write_file(self.path / MANIFEST, self.manifest.to_json(), self.scratch)

    def forget_unsound(self) -> None:
        """Have the shards that are damaged, or that may be wrong, computed again."""
        doubtful = self.manifest.doubtful
        for reason, shards in Counter(doubtful.values()).items():
            log.warning("Shards to recompute in %s: %d, because %s.", self.results, shards, reason)
        for name in doubtful:
            del self.manifest.receipts[name]
        for name, error in self.damaged_shards().items():
            log.warning("%s, so it will be recomputed.", error.fault)
            del self.manifest.receipts[name]

    def set_aside_shards(self) -> Path:
        """Move the shards of a run that failed its check out of the results. Return their new folder."""
        folder = self.path / FAILED
        shutil.rmtree(folder, ignore_errors=True)
        make_folder(folder)
        try:
            for name in self.manifest.receipts:
                (self.results / name).replace(folder / name)
        except OSError as error:
            raise WorkError(f"cannot move {error.filename}, which may be wrong: {error.strerror}") from error
        finally:
            self.manifest.receipts.clear()
            self.counts_file.unlink(missing_ok=True)
            self.save()
        return folder

    def mark_complete(self) -> None:
        self.manifest.note_work(is_over=True)
        self.save()
        self.counts_file.unlink(missing_ok=True)
        shutil.rmtree(self.path / FAILED, ignore_errors=True)


@contextmanager
def writing(path: Path, planned: Manifest, overwrite: bool) -> Iterator[RunWriter]:
    """Lock a folder, and give the run in it: the one that is there, or else the planned one."""
    lock = _acquire_lock(path)
    try:
        yield _prepared(path, planned, overwrite)
    finally:
        shutil.rmtree(path / SCRATCH, ignore_errors=True)
        lock.release()


def _acquire_lock(path: Path) -> filelock.BaseFileLock:
    try:
        path.mkdir(parents=True, exist_ok=True)
        lock = file_lock(path / LOCK)
        lock.acquire(timeout=PROBE_SECONDS)
        return lock
    except filelock.Timeout:
        message = f"another process is running in {path}: wait for it, {_or_elsewhere()}"
        if isinstance(lock, filelock.SoftFileLock):
            message += (
                f". The lock file {path / LOCK} belongs to {marker_owner(path / LOCK)}. This file system "
                "cannot release a lock by itself, so delete that file if the process has ended"
            )
        raise InputError(message, "in_the_way", "output") from None
    except OSError as error:
        raise WorkError(f"cannot write in {path}: {error.strerror}") from error


def is_running(path: Path) -> bool | None:
    """Whether a job holds a folder's lock. None if this user may not try the lock."""
    if not (path / SCRATCH).exists():  # a job makes that as it begins, and leaves it only if it is killed
        return False
    try:
        with file_lock(path / LOCK).acquire(timeout=PROBE_SECONDS / 5):
            return False
    except filelock.Timeout:
        return True
    except OSError:
        return None


def run_to_resume(path: Path, planned: Manifest) -> RunWriter:
    """The run that `writing` would go on with, to be looked at. Nothing is locked or written."""
    with suppress(InputError):
        if (stored := Manifest.read(path / MANIFEST)).fingerprint == planned.fingerprint:
            run = RunWriter(path, stored)
            run.forget_unsound()
            return run
    return RunWriter(path, planned)


def _or_elsewhere() -> str:
    return f"or use another {setting('output')}"


def _prepared(path: Path, planned: Manifest, overwrite: bool) -> RunWriter:
    stored, own_files = _survey(path, overwrite)
    resumed = stored if not overwrite else None
    run = RunWriter(path, resumed or planned)
    for shard in run.manifest.shards:
        if (file := run.results / shard.name) not in own_files and file.exists():
            raise InputError(
                f"{file} is in the way, and no run wrote it: move it, {_or_elsewhere()}",
                "in_the_way",
                "output",
            )
    if resumed:
        run.forget_unsound()
        _refuse_another_job(run, planned)
        resumed.name, resumed.lang = planned.name, planned.lang
    try:
        shutil.rmtree(run.scratch, ignore_errors=True)
        run.scratch.mkdir()
        run.results.mkdir(exist_ok=True)
        if not resumed or run.manifest.complete:
            run.counts_file.unlink(missing_ok=True)
        if stored and overwrite:  # a crash from here on leaves a run that is plainly unfinished
            stored.receipts.clear()
            RunWriter(path, stored).save()
        for file in own_files:
            if file.name not in run.manifest.receipts:
                file.unlink(missing_ok=True)
    except OSError as error:
        raise WorkError(f"cannot write {error.filename}: {error.strerror}") from error
    run.save()
    if strays := run.strays():
        log.warning("%s also holds %s. Move that, or it may be read as rows.", run.results, ", ".join(strays))
    return run


def _survey(path: Path, overwrite: bool) -> tuple[Manifest | None, set[Path]]:
    """The folder's manifest, if it has a sound one, and the shards that a run wrote there."""
    try:
        if (path / MANIFEST).exists():
            stored = Manifest.read(path / MANIFEST)
            return stored, {path / RESULTS / shard.name for shard in stored.shards}
        fault = None
    except UnreadableManifestError as error:
        fault = str(error)
    shards = set(filter(_is_shard, (path / RESULTS).glob("*.parquet")))
    if fault and not shards:
        raise InputError(f"{fault}: move it, {_or_elsewhere()}", "in_the_way", "output")
    if shards and not overwrite:
        fault = fault or f"{path} has shards but no {MANIFEST}"
        raise InputError(
            f"{fault}: start again with {setting('overwrite', True)}, {_or_elsewhere()}",
            "in_the_way",
            "output",
        )
    return None, shards


def _is_shard(file: Path) -> bool:
    with suppress(OSError, pa.ArrowException):
        return bool(SHARD_NAME.fullmatch(file.name)) and MARK in (pq.read_schema(file).metadata or {})
    return False


def _refuse_another_job(run: RunFolder, planned: Manifest) -> None:
    def settings(manifest: Manifest) -> dict[str, Any]:
        written = manifest.spec.written()
        engine = {} if run.manifest.complete else {"the engine version": manifest.engine_version}
        return {**written.pop("rules"), **written, **engine}

    there, here = settings(run.manifest), settings(planned)
    differences = [
        f"{key} is {quoted(there.get(key, False))} there and {quoted(here.get(key, False))} here"
        for key in here | there  # a key that is off may be left out
        if here.get(key) != there.get(key)
    ]
    if differences:
        raise InputError(
            f"{run.path} holds a different job: {'; '.join(differences)}. "
            f"Replace it with {setting('overwrite', True)}, or keep both with another {setting('name')}, "
            f"or {setting('output')} and {setting('reports')}",
            "in_the_way",
            "output",
        )
