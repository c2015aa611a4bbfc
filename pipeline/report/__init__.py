"""A run's reports, built from its Parquet alone. They hold no timings, so a rerun changes nothing.

card.py      the data card in the run folder
site.py      the index that compares several runs
stats/       reads the run and counts; it knows no words and no markup
figures/     a module for each question on the page, which picks the sentences and the chart
templates/   all the markup: HTML, SVG and Markdown
assets/      the page's styles and scripts, which are embedded as they are
"""

import json
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pipeline.errors import InputError
from pipeline.report.page import page_html
from pipeline.report.recognizing import foreign_files
from pipeline.report.rendering import render
from pipeline.report.stats.groups import Groups
from pipeline.report.stats.summary import heading_of, summarize
from pipeline.report.stats.survey import survey_size
from pipeline.report.words import Words
from pipeline.store.files import check_not_in_use, make_folder, write_file
from pipeline.store.json_text import json_with_lines
from pipeline.store.owned import refuse_to_replace
from pipeline.store.places import RESULTS, check_writable
from pipeline.store.run_folder import RunFolder

log = logging.getLogger(__name__)

FILES = ("summary.md", "summary.json", "index.html")


def check_reports_folder(
    folder: Path, output: Path, overwrite: bool | None = None, files: Sequence[str] = FILES
) -> None:
    """Refuse a folder that cannot take the reports of the run in `output`, or not without a loss.

    With `overwrite`, files that no report wrote may be replaced.
    """
    check_writable(folder, "reports")
    said = f"reports is {str(folder)!r}"
    if folder.resolve().is_relative_to((output / RESULTS).resolve()):
        raise InputError(f"{said}: choose a folder outside the results", "conflict", "reports")
    if folders := [name for name in files if (folder / name).is_dir()]:
        refuse_to_replace(f"{said}, where {folders[0]} is a folder", "reports", None)
    for name in files:
        check_not_in_use(folder / name, "reports")
    if foreign := foreign_files(folder, files):
        refuse_to_replace(f"{said}, where no report wrote {' or '.join(foreign)}", "reports", overwrite)


def write_reports(run: RunFolder, folder: Path, lang: str, overwrite: bool | None = None) -> Groups:
    """Write the three FILES into a folder, if `check_reports_folder` allows it. Return the run's groups."""
    check_reports_folder(folder, run.path, overwrite)
    spec = run.manifest.spec
    surveys = [survey_size(run, size) for size in spec.sizes]
    groups = [group for survey in surveys for group in survey.groups]
    summary = summarize(run, lang, groups, surveys)
    say = Words(lang, many_targets=len(spec.targets) > 1)
    markdown = render("summary.md.jinja", say=say, spec=spec, summary=summary, surveys=surveys, groups=groups)

    make_folder(folder)
    if _stored_summary(folder).get("job") not in (None, summary["job"]):
        log.warning(
            "Replacing another job's reports in %s. Give each job its own folder to keep both.", folder
        )
    write_file(folder / "summary.md", markdown.encode())
    write_file(folder / "index.html", page_html(run.manifest.name, spec, surveys, say).encode())
    # This is written last, because `reports_are_current` takes it as proof that the others were written.
    write_file(
        folder / "summary.json", json_with_lines(summary, "groups", groups, ensure_ascii=False).encode()
    )
    return groups


def reports_are_current(run: RunFolder, folder: Path, lang: str) -> bool:
    """Whether the folder already has all the reports of this job, in this language."""
    stored = _stored_summary(folder)
    same = all(stored.get(key) == value for key, value in heading_of(run, lang).items())
    return same and all((folder / name).exists() for name in FILES)


def _stored_summary(folder: Path) -> dict[str, Any]:
    """The folder's summary.json, or an empty dictionary if it has none that can be read."""
    try:
        return dict(json.loads((folder / "summary.json").read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def totals_in(folder: Path) -> dict[str, int]:
    """The groups are not decoded, as there may be very many."""
    after_key = (folder / "summary.json").read_text(encoding="utf-8").partition('"totals":')[2]
    return dict(json.JSONDecoder().raw_decode(after_key.lstrip())[0])


def totals_line(folder: Path) -> str:
    """The totals of the summary in a folder, in a few words."""
    totals = totals_in(folder)
    words = {"rows": "rows", "solvable": "solvable", "n_distinct": "distinct solutions", "n_paths": "paths"}
    return ", ".join(f"{totals[key]:,} {word}" for key, word in words.items() if key in totals)
