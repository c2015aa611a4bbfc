"""A run's reports, built from its Parquet alone. They hold no timings, so a rerun changes nothing.

card.py      the data card in the run folder
site.py      the index that compares several runs
stats/       reads the run and counts; it knows no words and no markup
figures/     a module for each question on the page, which picks the sentences and the chart
templates/   all the markup: HTML, SVG and Markdown
assets/      the page's styles and scripts, which are embedded as they are
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from pipeline.errors import InputError
from pipeline.report.page import page_html
from pipeline.report.rendering import render
from pipeline.report.stats.groups import Groups
from pipeline.report.stats.summary import summarize
from pipeline.report.stats.survey import survey_size
from pipeline.report.words import Words
from pipeline.shell import command_line
from pipeline.store.files import check_not_in_use, make_folder
from pipeline.store.generated import FileState, inspect_file, write_generated
from pipeline.store.json_text import json_with_lines
from pipeline.store.owned import refuse_to_replace
from pipeline.store.places import RESULTS, check_writable
from pipeline.store.run_folder import RunFolder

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
    if foreign := [name for name in files if inspect_file(folder / name).state is FileState.FOREIGN]:
        refuse_to_replace(f"{said}, where no report wrote {' or '.join(foreign)}", "reports", overwrite)


class ReportData(NamedTuple):
    """The figures that were computed from a run's rows for its reports."""

    groups: Groups
    totals: dict[str, int]


def write_reports(
    run: RunFolder, folder: Path, lang: str, overwrite: bool | None = None, remedy: str | None = None
) -> ReportData:
    """Bring the three FILES up to date, if `check_reports_folder` allows it.

    An edited file is kept unless `overwrite` is true. `remedy` then replaces the usual advice.
    """
    check_reports_folder(folder, run.path, overwrite)
    spec = run.manifest.spec
    surveys = [survey_size(run, size) for size in spec.sizes]
    groups = [group for survey in surveys for group in survey.groups]
    summary = summarize(run, lang, groups, surveys)
    say = Words(lang, many_targets=len(spec.targets) > 1)
    markdown = render("summary.md.jinja", say=say, spec=spec, summary=summary, surveys=surveys, groups=groups)

    remedy = None if overwrite else remedy or report_remedy([run], folder, lang)
    make_folder(folder)
    write_generated(folder / "summary.md", markdown, remedy)
    write_generated(folder / "index.html", page_html(run.manifest.name, spec, surveys, say), remedy)
    write_generated(
        folder / "summary.json", json_with_lines(summary, "groups", groups, ensure_ascii=False), remedy
    )
    return ReportData(groups, summary["totals"])


def report_remedy(runs: Iterable[RunFolder], folder: Path, lang: str) -> str:
    """How to replace the edited reports in a folder."""
    return "run: " + command_line(
        "report", *(run.path for run in runs), reports=folder, lang=lang, overwrite=True
    )
