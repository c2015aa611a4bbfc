"""A run's reports, built from its Parquet alone. They hold no timings, so a rerun changes nothing."""

import json
from pathlib import Path

from pipeline.errors import WorkError
from pipeline.report.markdown import markdown
from pipeline.report.summary import heading_of, summarize, to_json
from pipeline.store.files import write_file
from pipeline.store.reading import RunFolder

FILES = ("summary.md", "summary.json")


def write_reports(run: RunFolder, folder: Path, lang: str) -> None:
    summary = summarize(run, lang)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WorkError(f"cannot make {folder}: {error.strerror}") from error
    write_file(folder / "summary.md", markdown(summary).encode())
    write_file(folder / "summary.json", to_json(summary).encode())  # last, as it vouches for the others


def reports_are_current(run: RunFolder, folder: Path, lang: str) -> bool:
    try:
        stored = json.loads((folder / "summary.json").read_bytes())
        same = all(stored[key] == value for key, value in heading_of(run, lang).items())
    except (OSError, ValueError, LookupError, TypeError):
        return False
    return same and all((folder / name).exists() for name in FILES)


def totals_line(folder: Path) -> str:
    """The totals of the summary in a folder, in a few words."""
    totals = json.loads((folder / "summary.json").read_bytes())["totals"]
    words = {"rows": "rows", "solvable": "solvable", "n_distinct": "distinct solutions", "n_paths": "paths"}
    return ", ".join(f"{totals[key]:,} {word}" for key, word in words.items() if key in totals)
