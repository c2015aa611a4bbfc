"""manifest.json: the job, its shards, and which of them are done. docs/runs.md describes the format."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pipeline.errors import InputError, newer_format_error
from pipeline.game.spec import Spec
from pipeline.store.json_text import json_with_lines
from pipeline.version import __version__

FORMAT_VERSION = 3
"""The newest format. A run uses the oldest one that can describe it, so that older releases can open it."""

ENGINE_VERSION = 1
"""Increment this when a job's rows change so much that old and new shards must not be mixed in one run."""

REVISION = 2
"""Increment this after fixing a bug that affected stored rows. Each shard records the revision that wrote it.

1: `nearest` is right in a shard that was counted by value.
2: With a house operation or a negative number, a solution and its rating depend only on the puzzle.
"""

HISTORY_KEYS = ("version", "started", "finished")
"""Keys for the census24 version that last computed rows, and for when the job started and finished."""

SHARD_NAME_PATTERN = re.compile(r"part-\d{5}\.parquet")


class UnreadableManifestError(InputError):
    """The file is damaged, or is not a run's manifest."""


@dataclass(frozen=True)
class Shard:
    """The rows for a range of hands of one size (by rank) and a range of the job's targets (by index)."""

    name: str
    size: int
    hands: range
    targets: range

    @property
    def rows(self) -> int:
        return len(self.hands) * len(self.targets)


@dataclass(frozen=True)
class ShardRecord:
    """What the manifest records about a finished shard."""

    sha256: str
    seconds: float
    by_value: bool = False  # whether its rows were counted by value rather than per hand
    revision: int = REVISION  # of the code that wrote it


@dataclass
class Manifest:
    name: str
    lang: str
    spec: Spec
    shards: list[Shard]  # in row order
    records: dict[str, ShardRecord]  # by shard name
    engine_version: int = ENGINE_VERSION
    is_checked: bool = True  # false from the start of a job until it has checked a sample of its rows
    history: dict[str, str] = field(default_factory=dict)  # the HISTORY_KEYS whose values are known

    @property
    def complete(self) -> bool:
        return self.is_checked and len(self.records) == len(self.shards)

    @property
    def suspect_shards(self) -> dict[str, str]:
        """The names of the shards that a bug in an earlier version may have affected, with the reasons."""
        reasons = {name: self._known_bug(record) for name, record in self.records.items()}
        return {name: reason for name, reason in reasons.items() if reason}

    def _known_bug(self, record: ShardRecord) -> str | None:
        if record.revision < 1 and record.by_value and "nearest" in self.spec.columns:
            return "census24 0.1.0 could store a wrong `nearest` after a count by value"
        if self.has_old_solution_order(record) and "difficulty" in self.spec.columns:
            jobs = "a job with a house operation or a negative number"
            return f"census24 0.2.0 and earlier could store a wrong `difficulty` and `level` in {jobs}"
        return None

    def has_old_solution_order(self, record: ShardRecord) -> bool:
        """Return whether a shard's solutions, though valid, may differ from those this version chooses."""
        return record.revision < 2 and not self.spec.has_cores

    @property
    def fingerprint(self) -> str:
        return fingerprint_of(self.spec.to_config(), self.engine_version)

    @property
    def content_digest(self) -> str:
        """A hash of a finished run's shards, which changes whenever any of its rows do."""
        return checksum(" ".join(self.records[shard.name].sha256 for shard in self.shards).encode())

    def record_work(self, finished: bool) -> None:
        """Record that the job has started or resumed or, if `finished`, has finished and passed its check."""
        now = datetime.now(UTC).isoformat(timespec="seconds")
        self.history = {"version": __version__, "started": self.history.get("started", now)}
        if finished:
            self.history["finished"] = now
        self.is_checked = finished

    def to_json(self) -> bytes:
        head = {
            "format_version": self.spec.format_version,
            "engine_version": self.engine_version,
            "fingerprint": self.fingerprint,
            "complete": self.complete,
            **self.history,
            "job": {"name": self.name, "lang": self.lang, **self.spec.to_config()},
        }
        entries = map(self._shard_entry, self.shards)
        return json_with_lines(head, "shards", entries, ensure_ascii=True).encode()

    def _shard_entry(self, shard: Shard) -> dict[str, Any]:
        entry = {
            "name": shard.name,
            "size": shard.size,
            "hands": [shard.hands.start, shard.hands.stop],
            "targets": [shard.targets.start, shard.targets.stop],
            "rows": shard.rows,
            "sha256": None,
            "seconds": None,
        }
        if record := self.records.get(shard.name):
            entry.update(sha256=record.sha256, seconds=round(record.seconds, 4), revision=record.revision)
            if record.by_value:
                entry["by_value"] = True
        return entry

    @classmethod
    def read(cls, path: Path) -> "Manifest":
        try:
            stored = json.loads(path.read_bytes())
            if (version := stored["format_version"]) <= FORMAT_VERSION:
                return cls._parse(stored)
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}", "unreadable", "path") from None
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            message = f"{path} is damaged, or is not a run's manifest ({error!r})"
            raise UnreadableManifestError(message, "unreadable", "path") from None
        raise newer_format_error(path, version, FORMAT_VERSION, "use another folder")

    @classmethod
    def _parse(cls, stored: dict[str, Any]) -> "Manifest":
        job, entries = stored["job"], stored["shards"]
        manifest = cls(
            name=str(job["name"]),
            lang=str(job["lang"]),
            spec=Spec.parse(job),
            shards=[Shard(e["name"], e["size"], range(*e["hands"]), range(*e["targets"])) for e in entries],
            records={
                e["name"]: ShardRecord(
                    e["sha256"], float(e["seconds"]), "by_value" in e, int(e.get("revision", 0))
                )
                for e in entries
                if e["sha256"]
            },
            engine_version=stored["engine_version"],
            history={key: str(stored[key]) for key in HISTORY_KEYS if key in stored},
        )
        if manifest.fingerprint != stored["fingerprint"]:
            raise ValueError("the job does not match its fingerprint")
        if not all(SHARD_NAME_PATTERN.fullmatch(shard.name) for shard in manifest.shards):
            raise ValueError("a shard has an invalid name")
        if [entry["rows"] for entry in entries] != [shard.rows for shard in manifest.shards]:
            raise ValueError("a shard's rows do not match its hands and targets")
        if sum(shard.rows for shard in manifest.shards) != manifest.spec.rows:
            raise ValueError("the shards do not cover the job")
        if manifest.complete and not stored["complete"]:  # stopped before its check, so it must resume
            del manifest.records[manifest.shards[-1].name]
        return manifest


def fingerprint_of(spec_dict: dict[str, Any], engine_version: int = ENGINE_VERSION) -> str:
    return checksum(json.dumps([engine_version, spec_dict], sort_keys=True).encode())


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
