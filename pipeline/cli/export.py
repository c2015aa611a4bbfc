"""Write a run as an answer library: one file in which an app can look up hands.

examples:
  census24 export data/n4 --to answers.lua
  census24 export data/n4 --to answers.lua --check
  census24 export data/n4 --to levels.js --data-only --unique
  census24 export data/n4 --to hard.csv --level hard,expert
"""

import argparse
import logging
from pathlib import Path

from pipeline.cli.arguments import CommandParser
from pipeline.cli.options import add_filters, add_run_folder
from pipeline.cli.statuses import Status
from pipeline.library.exporting import export, find_stale_files
from pipeline.library.options import FORMATS, ExportOptions
from pipeline.store.run_folder import RunFolder

log = logging.getLogger(__name__)


def add_arguments(parser: CommandParser) -> None:
    add_run_folder(parser)
    parser.add(
        "--to",
        metavar="FILE",
        type=Path,
        required=True,
        help="the file to write, which is replaced if it exists",
    )
    parser.add(
        "--format", type=str.lower, choices=FORMATS, help="the format (default: from the file's extension)"
    )
    parser.add_flag("--data-only", "leave the checker and the solver out of Lua or JavaScript")
    parser.add_flag("--easiest-first", "put each hand's easiest solutions first")
    parser.add_flag("--check", "write nothing, and exit with 1 if the file is out of date")
    parser.add_flag("--overwrite", "also replace an edited .d.ts file, or a database that has other tables")
    add_filters(parser)


def main(args: argparse.Namespace) -> int:
    options, run = ExportOptions.read(vars(args)), RunFolder.open(args.run)
    if not args.check:
        _, rows = export(run, options, args.overwrite)
        log.info("Wrote %s. Rows: %s.", args.to, f"{rows:,}")
        return Status.SUCCESS
    messages = find_stale_files(run, options)
    print("\n".join(messages) or f"{args.to} is up to date.")
    return Status.NEGATIVE_VERDICT if messages else Status.SUCCESS
