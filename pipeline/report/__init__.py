"""Writes a run's reports from its Parquet files alone. They hold no timings, so a rerun changes nothing.

data_card.py   the README.md of a run folder
examples.py    the examples of distinct solutions, for the page and the data card
site.py        the index page that compares several runs
stats/         reads the run and computes the statistics, with no text or markup
figures/       one module per question on the page, which builds its caption and chart
templates/     all the markup: HTML, SVG and Markdown
assets/        the page's styles and scripts, which are embedded verbatim
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from pipeline.errors import InputError
from pipeline.report.page import render_page
from pipeline.report.rendering import render
from pipeline.report.stats.groups import Groups
from pipeline.report.stats.size_stats import build_summary, compute_size_stats
from pipeline.report.words import Words
from pipeline.shell import command_line
from pipeline.store.files import check_not_in_use, make_folder
from pipeline.store.generated import FileState, inspect_file, write_generated
from pipeline.store.json_text import json_with_lines
from pipeline.store.paths import RESULTS, check_writable, refuse_to_replace
from pipeline.store.run_folder import RunFolder

REPORT_FILES = ("summary.md", "summary.json", "index.html")


def check_reports_folder(
    folder: Path, output: Path, overwrite: bool | None = None, files: Sequence[str] = REPORT_FILES
) -> None:
    """Raise InputError if the run in `output` cannot write its reports to `folder`, or would destroy a file.

    With `overwrite`, files that census24 did not generate may be replaced.
    """
    check_writable(folder, "reports")
    prefix = f"reports is {str(folder)!r}"
    if folder.resolve().is_relative_to((output / RESULTS).resolve()):
        raise InputError(f"{prefix}: choose a folder outside the results", "conflict", "reports")
    if folders := [name for name in files if (folder / name).is_dir()]:
        refuse_to_replace(f"{prefix}, where {folders[0]} is a folder", "reports", None)
    for name in files:
        check_not_in_use(folder / name, "reports")
    if foreign := [name for name in files if inspect_file(folder / name).state is FileState.FOREIGN]:
        names = " or ".join(foreign)
        refuse_to_replace(f"{prefix}, where census24 did not generate {names}", "reports", overwrite)


class ReportData(NamedTuple):
    """The statistics that `write_reports` computed, for callers to reuse."""

    groups: Groups
    totals: dict[str, int]


def write_reports(
    run: RunFolder,
    folder: Path,
    lang: str,
    overwrite: bool | None = None,
    remedy: str | None = None,
    index_url: str | None = None,
) -> ReportData:
    """Write or update the three report files, if `check_reports_folder` allows it.

    Unless `overwrite` is true, a file that the user has edited is kept, with a warning. `remedy` replaces
    that warning's default advice on how to overwrite the file. If the page is part of a site, it links to
    `index_url`.
    """
    check_reports_folder(folder, run.path, overwrite)
    spec = run.manifest.spec
    all_stats = [compute_size_stats(run, size) for size in spec.sizes]
    groups = [group for stats in all_stats for group in stats.groups]
    summary = build_summary(run, lang, groups, all_stats)
    say = Words(lang, many_targets=len(spec.targets) > 1)
    markdown = render(
        "summary.md.jinja", say=say, spec=spec, summary=summary, all_stats=all_stats, groups=groups
    )

    remedy = None if overwrite else remedy or overwrite_remedy([run], folder, lang)
    make_folder(folder)
    write_generated(folder / "summary.md", markdown, remedy)
    page = render_page(run.manifest.name, spec, all_stats, say, index_url)
    write_generated(folder / "index.html", page, remedy)
    summary_json = json_with_lines(summary, "groups", groups, ensure_ascii=False)
    write_generated(folder / "summary.json", summary_json, remedy)
    return ReportData(groups, summary["totals"])


def overwrite_remedy(runs: Iterable[RunFolder], folder: Path, lang: str) -> str:
    """Return the advice, with a command line, on how to overwrite the edited reports in a folder."""
    paths = (run.path for run in runs)
    return "run: " + command_line("report", *paths, reports=folder, lang=lang, overwrite=True)
