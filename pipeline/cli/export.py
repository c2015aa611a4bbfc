"""Write a run as an answer library, for an app or a spreadsheet.

examples:
  python -m pipeline export data/n4 --format lua --to answers.lua
  python -m pipeline export data/n4 --format js --to answers.js
  python -m pipeline export data/n5 --to hard.csv --level hard,expert
  python -m pipeline export data/countdown --to countdown.sqlite --targets 100-199
"""

import argparse
import logging
from pathlib import Path

from pipeline.cli.arguments import CommandParser
from pipeline.cli.filters import add_selection, given_selection
from pipeline.library.exporting import ENDINGS, WRITERS, export
from pipeline.tabular.table import format_of

log = logging.getLogger(__name__)


def add_arguments(parser: CommandParser) -> None:
    parser.add("--to", metavar="FILE", type=Path, required=True, help="the file to write")
    parser.add("--format", type=str.lower, choices=WRITERS, help="default: by the file's name")
    parser.add(
        "--overwrite",
        action="store_true",
        help="replace even your own .d.ts, or a database with other tables",
    )
    add_selection(parser)


def main(args: argparse.Namespace) -> int:
    format = args.format or format_of(args.to, ENDINGS, "to", ", or give --format")
    rows = export(given_selection(args), format, args.to, args.overwrite)
    log.info("Wrote %s. Rows: %s.", args.to, f"{rows:,}")
    return 0
