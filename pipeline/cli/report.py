"""Rebuild a finished run's reports, or write a site that compares several runs.

examples:
  census24 report data/n4 --lang zh --reports reports/n4-zh
  census24 report data/n4 data/n5 data/n6 --reports site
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
    parser.add("run", nargs="+", help="one or more folders that `run` wrote, such as data/n4")
    default_folders = f"reports/NAME, or reports/{SITE} for several runs"
    parser.add("--reports", metavar="DIR", type=Path, help=f"where to write (default: {default_folders})")
    add_language(parser, "the language (default: the first job's)", default=None)
    parser.add_flag("--overwrite", "also replace edited reports, and your own files of the same names")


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
