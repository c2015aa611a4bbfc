"""Reads a run folder."""

import logging
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import Protocol, runtime_checkable

import pyarrow as pa
import pyarrow.parquet as pq

from pipeline.errors import InputError, quoted
from pipeline.store.manifest import Manifest, Shard, checksum
from pipeline.store.paths import MANIFEST, RESULTS, is_valid_folder_name

log = logging.getLogger(__name__)

PARQUET_MAGIC = b"PAR1"


@runtime_checkable
class HasOutput(Protocol):
    """A job, or the result of `run`. Both are defined in a higher layer."""

    @property
    def output(self) -> Path: ...


RunSource = str | os.PathLike[str] | HasOutput


class DamagedShardError(InputError):
    """A finished shard is missing, unreadable, or has changed since it was written."""

    def __init__(self, problem: str) -> None:
        super().__init__(f"{problem}: run the job again to recompute it", "unreadable", "path")
        self.problem = problem


class ForbiddenShardError(DamagedShardError):
    """This user lacks permission to read a shard. The shard itself may be intact."""


@dataclass(frozen=True)
class RunFolder:
    path: Path
    manifest: Manifest

    @classmethod
    def open(cls, path: str | os.PathLike[str], *, unchecked: bool = False) -> "RunFolder":
        """Open a run, given the path of its folder, its manifest or its results folder.

        Unless `unchecked`, raise if the run is unfinished, and warn if a known bug may have affected it.
        """
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"the path is {quoted(path)}: give a run folder, such as data/n5", field="path")
        folder = Path(path)
        if folder.name in (MANIFEST, RESULTS) and not os.path.lexists(folder / MANIFEST):
            folder = folder.parent
        if not os.path.lexists(folder / MANIFEST):
            fix = "give a folder that `census24 run` has written, such as data/n5"
            message = f"{path} is not a run, as it has no {MANIFEST}: {fix}"
            raise InputError(message, "missing", "path")
        run = cls(folder, Manifest.read(folder / MANIFEST))
        if unchecked:
            return run
        if not run.manifest.complete:
            message = f"{run.describe_progress()}: run its job again to finish it"
            raise InputError(message, "unfinished", "path")
        for reason in set(run.manifest.suspect_shards.values()):
            message = "The run in %s may be wrong, because %s. Run its job again to fix it."
            log.warning(message, folder, reason)
        return run

    @property
    def results(self) -> Path:
        return self.path / RESULTS

    def describe_progress(self) -> str:
        done, planned = len(self.manifest.records), len(self.manifest.shards)
        return f"the run in {self.path} is unfinished, with {done:,} of {planned:,} shards"

    def stray_files(self) -> list[str]:
        """Return the names in the results folder that are not shards of this run.

        Hidden files such as .DS_Store are common, so they count only if they could be read as rows.
        """
        planned = {shard.name for shard in self.manifest.shards}
        others = (entry for entry in self.results.glob("*") if entry.name not in planned)
        strays = (entry for entry in others if not entry.name.startswith(".") or _contains_parquet(entry))
        return sorted(entry.name for entry in strays)

    def shard_bytes(self, shard: Shard) -> bytes:
        """Read a finished shard's file, and verify its checksum against the manifest."""
        path = self.results / shard.name
        try:
            data = path.read_bytes()
            if checksum(data) == self.manifest.records[shard.name].sha256:
                return data
            problem = "is cut or altered (its checksum differs)"
        except FileNotFoundError:
            problem = "is missing"
        except PermissionError as error:
            raise ForbiddenShardError(f"{path} cannot be read ({error.strerror})") from None
        except OSError as error:
            problem = f"cannot be read ({error.strerror})"
        raise DamagedShardError(f"{path} {problem}")

    def damaged_shards(self) -> dict[str, DamagedShardError]:
        """Return the error for each finished shard whose file is missing, altered or unreadable."""
        damaged = {}
        for shard in self.manifest.shards:
            try:
                if shard.name in self.manifest.records:
                    self.shard_bytes(shard)
            except DamagedShardError as error:
                damaged[shard.name] = error.with_traceback(None)  # a traceback would keep the bytes in memory
        return damaged

    def read(self, shard: Shard, columns: Sequence[str] | None = None) -> pa.Table:
        return pq.ParquetFile(pa.BufferReader(self.shard_bytes(shard))).read(columns, use_threads=False)


def _contains_parquet(path: Path) -> bool:
    """Return whether `path` is a Parquet file, judging by its first bytes, or a folder that has one."""
    for file in filter(Path.is_file, [path, *path.rglob("*")]):
        with suppress(OSError), file.open("rb") as opened:
            if opened.read(len(PARQUET_MAGIC)) == PARQUET_MAGIC:
                return True
    return False


def folder_of(source: object) -> str | os.PathLike[str]:
    """Return the folder of a run. For a job, check that the run there is of that job."""
    if isinstance(source, str | os.PathLike):
        return source
    if not isinstance(source, HasOutput):
        fix = "give a run folder, such as data/n5, a job, or the result of run"
        raise InputError(f"the path is {quoted(source)}: {fix}", field="path")
    spec = getattr(source, "spec", None)
    if spec and spec != RunFolder.open(source.output, unchecked=True).manifest.spec:
        fix = "run this job first, or give the folder to read the run that is there"
        raise InputError(f"{source.output} holds a run with other settings: {fix}", "conflict", "path")
    return source.output


def open_runs(paths: Iterable[str | os.PathLike[str]]) -> dict[str, RunFolder]:
    """Open finished runs, and key them by unique names that are valid folder names.

    The key is the job's name if that qualifies, and otherwise the folder's name, numbered if necessary.
    """
    runs = [RunFolder.open(path) for path in paths]
    if not runs:
        raise InputError("the list of runs is empty: give run folders, such as data/n5", "missing", "path")
    [(folder, times)] = Counter(run.path.resolve() for run in runs).most_common(1)
    if times > 1:
        raise InputError(f"the run in {folder} is given twice: name each run once", "conflict", "path")
    name_counts, named = Counter(run.manifest.name.casefold() for run in runs), dict[str, RunFolder]()
    for run in runs:
        name = run.manifest.name
        is_usable = name_counts[name.casefold()] == 1 and is_valid_folder_name(name)
        stem = name if is_usable else run.path.resolve().name
        candidates = chain([stem], (f"{stem}-{number}" for number in count(2)))
        named[next(each for each in candidates if each.casefold() not in map(str.casefold, named))] = run
    return named
