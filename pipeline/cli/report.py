"""Rebuild a finished run's reports from its Parquet. For several runs, write a site that compares them.

examples:
  python -m pipeline report data/n5 --lang zh --reports reports/n5-zh
  python -m pipeline report data/n4 data/n5 data/n6 --reports site
"""

import argparse
from pathlib import Path

from pipeline.cli.arguments import CommandParser
from pipeline.cli.options import add_language
from pipeline.report import write_reports
from pipeline.report.site import write_site
from pipeline.store.paths import default_folder
from pipeline.store.run_folder import open_runs

SITE = "compared"


def add_arguments(parser: CommandParser) -> None:
    parser.add("run", nargs="+", help="a run folder, or several")
    default_folders = f"reports/NAME, or reports/{SITE}"
    parser.add("--reports", metavar="DIR", type=Path, help=f"where to write (default: {default_folders})")
    add_language(parser, "the language (default: the first job's)", default=None)
    parser.add_flag("--overwrite", "replace even edited reports, and files that no report wrote")


def main(args: argparse.Namespace) -> int:
    runs = open_runs(args.run)
    first, *others = runs.values()
    folder = args.reports or default_folder("reports", SITE if others else first.manifest.name)
    if others:
        write_site(runs, folder, args.lang or first.manifest.lang, args.overwrite)
    else:
        write_reports(first, folder, args.lang or first.manifest.lang, args.overwrite)
    print(f"Reports: {folder}")
    return 0
