"""Starts or resumes a run folder, and adds shards to it. A lock allows only one writer at a time."""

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
from pipeline.store.checkpoint import delete_checkpoint
from pipeline.store.columns import METADATA_KEY
from pipeline.store.files import make_folder, write_file
from pipeline.store.manifest import (
    SHARD_NAME_PATTERN,
    Manifest,
    Shard,
    ShardRecord,
    UnreadableManifestError,
    checksum,
)
from pipeline.store.paths import COUNTS_FOLDER, FAILED_FOLDER, LOCK_FILE, MANIFEST, RESULTS, SCRATCH_FOLDER
from pipeline.store.run_folder import RunFolder

log = logging.getLogger(__name__)


LOCK_TIMEOUT_SECONDS = 0.5
"""How long a starting job waits for the lock, which `is_running` may be holding briefly."""


class ComputedShard(NamedTuple):
    """A computed shard, as a worker returns it."""

    shard: Shard
    parquet: bytes
    seconds: float
    by_value: bool  # whether its rows were counted by value rather than per hand


@dataclass(frozen=True)
class RunWriter(RunFolder):
    @property
    def scratch(self) -> Path:
        """The folder for temporary files, which is deleted when the job ends."""
        return self.path / SCRATCH_FOLDER

    @property
    def counts_folder(self) -> Path:
        """The checkpoint of a count by value, which is kept until the run is finished."""
        return self.path / COUNTS_FOLDER

    def pending(self) -> list[Shard]:
        return [shard for shard in self.manifest.shards if shard.name not in self.manifest.records]

    def add(self, finished: Iterable[ComputedShard]) -> None:
        """Write shards, then the manifest. After a crash in between, the shards are just recomputed."""
        for shard, parquet, seconds, by_value in finished:
            write_file(self.results / shard.name, parquet, self.scratch)
            self.manifest.records[shard.name] = ShardRecord(checksum(parquet), seconds, by_value)
        self.save()

    def save(self) -> None:
        write_file(self.path / MANIFEST, self.manifest.to_json(), self.scratch)

    def invalidate_bad_shards(self) -> None:
        """Mark shards as pending if they are damaged, or if a known bug may have affected them."""
        suspect_shards = self.manifest.suspect_shards
        for reason, shards in Counter(suspect_shards.values()).items():
            log.warning("Shards to recompute in %s: %d, because %s.", self.results, shards, reason)
        for name in suspect_shards:
            del self.manifest.records[name]
        for name, error in self.damaged_shards().items():
            log.warning("%s, so it will be recomputed.", error.problem)
            del self.manifest.records[name]

    def set_aside_shards(self) -> Path:
        """Move the shards of a run that failed its check out of the results. Return their new folder."""
        folder = self.path / FAILED_FOLDER
        shutil.rmtree(folder, ignore_errors=True)
        make_folder(folder)
        try:
            for name in self.manifest.records:
                (self.results / name).replace(folder / name)
        except OSError as error:
            raise WorkError(f"cannot move {error.filename}, which may be wrong: {error.strerror}") from error
        finally:
            self.manifest.records.clear()
            delete_checkpoint(self.counts_folder)
            self.save()
        return folder

    def mark_complete(self) -> None:
        self.manifest.record_work(finished=True)
        self.save()
        delete_checkpoint(self.counts_folder)
        shutil.rmtree(self.path / FAILED_FOLDER, ignore_errors=True)


@contextmanager
def open_for_writing(path: Path, planned: Manifest, overwrite: bool) -> Iterator[RunWriter]:
    """Lock a folder and yield its run: the existing one if it is resumed, or else the planned one."""
    lock = _acquire_lock(path)
    try:
        yield _prepare_run(path, planned, overwrite)
    finally:
        shutil.rmtree(path / SCRATCH_FOLDER, ignore_errors=True)
        lock.release()


def _acquire_lock(path: Path) -> filelock.BaseFileLock:
    try:
        path.mkdir(parents=True, exist_ok=True)
        lock = file_lock(path / LOCK_FILE)
        lock.acquire(timeout=LOCK_TIMEOUT_SECONDS)
        return lock
    except filelock.Timeout:
        message = f"another process is running in {path}: wait for it, {_other_output_advice()}"
        if isinstance(lock, filelock.SoftFileLock):
            message += (
                f". The lock file {path / LOCK_FILE} belongs to {marker_owner(path / LOCK_FILE)}. This file "
                "system cannot release a lock by itself, so delete that file if the process has ended"
            )
        raise InputError(message, "in_the_way", "output") from None
    except OSError as error:
        raise WorkError(f"cannot write in {path}: {error.strerror}") from error


def is_running(path: Path) -> bool | None:
    """Return whether a job holds the folder's lock, or None if this user cannot test it."""
    if not (path / SCRATCH_FOLDER).exists():  # only a running or killed job has one
        return False
    try:
        with file_lock(path / LOCK_FILE).acquire(timeout=LOCK_TIMEOUT_SECONDS / 5):
            return False
    except filelock.Timeout:
        return True
    except OSError:
        return None


def run_to_resume(path: Path, planned: Manifest) -> RunWriter:
    """Return the run that `open_for_writing` would yield, without locking or writing anything."""
    with suppress(InputError):
        if (stored := Manifest.read(path / MANIFEST)).fingerprint == planned.fingerprint:
            run = RunWriter(path, stored)
            run.invalidate_bad_shards()
            return run
    return RunWriter(path, planned)


def _other_output_advice() -> str:
    return f"or use another {setting('output')}"


def _prepare_run(path: Path, planned: Manifest, overwrite: bool) -> RunWriter:
    stored, shard_files = _find_existing_run(path, overwrite)
    resumed = stored if not overwrite else None
    run = RunWriter(path, resumed or planned)
    for shard in run.manifest.shards:
        if (file := run.results / shard.name) not in shard_files and file.exists():
            message = f"{file} is in the way, and no run wrote it: move it, {_other_output_advice()}"
            raise InputError(message, "in_the_way", "output")
    if resumed:
        run.invalidate_bad_shards()
        _check_same_job(run, planned)
        resumed.name, resumed.lang = planned.name, planned.lang
    try:
        shutil.rmtree(run.scratch, ignore_errors=True)
        run.scratch.mkdir()
        run.results.mkdir(exist_ok=True)
        if not resumed or run.manifest.complete:
            delete_checkpoint(run.counts_folder)
        if stored and overwrite:  # a crash from here on leaves a run that is marked as unfinished
            stored.records.clear()
            RunWriter(path, stored).save()
        for file in shard_files:
            if file.name not in run.manifest.records:
                file.unlink(missing_ok=True)
    except OSError as error:
        raise WorkError(f"cannot write {error.filename}: {error.strerror}") from error
    run.save()
    if strays := run.stray_files():
        log.warning("%s also holds %s. Move that, or it may be read as rows.", run.results, ", ".join(strays))
    return run


def _find_existing_run(path: Path, overwrite: bool) -> tuple[Manifest | None, set[Path]]:
    """Return the folder's manifest, or None if it has no valid one, and the shard files that a run wrote."""
    try:
        if (path / MANIFEST).exists():
            stored = Manifest.read(path / MANIFEST)
            return stored, {path / RESULTS / shard.name for shard in stored.shards}
        problem = None
    except UnreadableManifestError as error:
        problem = str(error)
    shards = set(filter(_is_shard, (path / RESULTS).glob("*.parquet")))
    if problem and not shards:
        raise InputError(f"{problem}: move it, {_other_output_advice()}", "in_the_way", "output")
    if shards and not overwrite:
        problem = problem or f"{path} has shards but no {MANIFEST}"
        fix = f"start again with {setting('overwrite', True)}, {_other_output_advice()}"
        raise InputError(f"{problem}: {fix}", "in_the_way", "output")
    return None, shards


def _is_shard(file: Path) -> bool:
    with suppress(OSError, pa.ArrowException):
        if SHARD_NAME_PATTERN.fullmatch(file.name):
            return METADATA_KEY in (pq.read_schema(file).metadata or {})
    return False


def _check_same_job(run: RunFolder, planned: Manifest) -> None:
    def settings(manifest: Manifest) -> dict[str, Any]:
        written = manifest.spec.to_config()
        engine = {} if run.manifest.complete else {"the engine version": manifest.engine_version}
        return {**written.pop("rules"), **written, **engine}

    old, new = settings(run.manifest), settings(planned)
    differences = [
        f"{key} is {quoted(old.get(key, False))} in that run but {quoted(new.get(key, False))} in this job"
        for key in new | old  # a key that is off may be left out
        if new.get(key) != old.get(key)
    ]
    if differences:
        problem = f"{run.path} holds a different job: {'; '.join(differences)}"
        others = f"{setting('name')}, or {setting('output')} and {setting('reports')}"
        fix = f"Replace it with {setting('overwrite', True)}, or keep both with another {others}"
        if run.manifest.complete and run.manifest.spec.rules == planned.spec.rules:
            fix += f". If you keep both, {setting('reuse', str(run.path))} avoids computing its results again"
        raise InputError(f"{problem}. {fix}", "in_the_way", "output")
