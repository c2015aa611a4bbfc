"""A run's reports, built from its Parquet alone. They hold no timings, so a rerun changes nothing."""

import json
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from pipeline.report.markdown import markdown
from pipeline.report.page import Survey, page
from pipeline.report.summary import groups_of, heading_of, summarize, to_json
from pipeline.store.files import make_folder, write_file
from pipeline.store.reading import RunFolder

log = logging.getLogger(__name__)

FILES = ("summary.md", "summary.json", "index.html")

LEAST_BYTES = 4_000_000
"""Small shards are tallied together, as each table has a cost of its own."""


def write_reports(run: RunFolder, folder: Path, lang: str) -> None:
    spec = run.manifest.spec
    surveys = [Survey(spec, size) for size in spec.sizes]
    groups = [group for each in surveys for group in groups_of(spec, each.size, _surveyed(run, each))]
    summary = summarize(run, lang, groups)
    make_folder(folder)
    if _stored_summary(folder).get("job") not in (None, summary["job"]):
        log.warning("Replacing another job's reports in %s. Use --reports to keep them apart.", folder)
    write_file(folder / "summary.md", markdown(summary).encode())
    write_file(folder / "index.html", page(summary, surveys).encode())
    write_file(folder / "summary.json", to_json(summary).encode())  # last, as it vouches for the others


def _surveyed(run: RunFolder, survey: Survey) -> Iterator[pa.Table]:
    """The rows of one size, which the page's survey sees on the way, so that a run is read only once."""
    shards = [shard for shard in run.manifest.shards if shard.size == survey.size]
    waiting: list[pa.Table] = []
    for shard in shards:
        waiting.append(run.read(shard))
        if sum(each.get_total_buffer_size() for each in waiting) >= LEAST_BYTES or shard is shards[-1]:
            table, waiting = pa.concat_tables(waiting), []
            survey.add(table)
            yield table


def reports_are_current(run: RunFolder, folder: Path, lang: str) -> bool:
    stored = _stored_summary(folder)
    same = all(stored.get(key) == value for key, value in heading_of(run, lang).items())
    return same and all((folder / name).exists() for name in FILES)


def _stored_summary(folder: Path) -> dict[str, Any]:
    """Empty if the folder has none that can be read."""
    try:
        return dict(json.loads((folder / "summary.json").read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def totals_line(folder: Path) -> str:
    """The totals of the summary in a folder, in a few words."""
    totals = json.loads((folder / "summary.json").read_bytes())["totals"]
    words = {"rows": "rows", "solvable": "solvable", "n_distinct": "distinct solutions", "n_paths": "paths"}
    return ", ".join(f"{totals[key]:,} {word}" for key, word in words.items() if key in totals)
