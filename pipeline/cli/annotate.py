"""Add the census's columns to your own table of puzzles: CSV, TSV, JSON, JSON Lines, xlsx or Parquet.

Every row and column is kept. A row that cannot be read or solved gets a message in the column `error`.

examples:
  python -m pipeline annotate puzzles.csv --to annotated.csv --difficulty
  python -m pipeline annotate replies.jsonl --to marked.parquet --answer-column reply --no-fractions
  python -m pipeline annotate hands.txt --to hands.xlsx --no-header --cards-column 2 --target-last
"""

import argparse
import logging
from collections import Counter
from contextlib import nullcontext
from pathlib import Path

from pipeline.answers import OPTIONS, Wanted
from pipeline.cli.arguments import CommandParser
from pipeline.cli.options import add_rules, add_timeout, given_rules, given_timeout
from pipeline.datasets.annotate.annotator import Annotation, annotate_file
from pipeline.datasets.annotate.layout import CARD_NAMES, HAND_NAMES, Layout
from pipeline.game.rules import Rules
from pipeline.locales import LANGUAGES
from pipeline.startup import pandas_hidden
from pipeline.tabular.table import TableFile

log = logging.getLogger(__name__)

TALLIED = {"solvable": "Solvable", "duplicate": "Duplicates", "answer_ok": "Correct answers"}


def add_arguments(parser: CommandParser) -> None:
    parser.add("file", type=Path, help="a .csv, .tsv, .json, .jsonl, .xlsx or .parquet file")
    parser.add("--to", metavar="FILE", type=Path, required=True, help="a file of any of those kinds")
    add_timeout(parser, "give a row an error if it takes longer")
    table = parser.group("the table")
    table.add(
        "--cards-column",
        metavar="NAME",
        action="append",
        help="or a,b,c,d with a card in each, or a field such as metadata.numbers "
        f"(default: one of {', '.join(CARD_NAMES + HAND_NAMES)})",
    )
    table.add("--target-column", metavar="NAME", help="default: target, if there is one")
    table.add("--answer-column", metavar="NAME", help="answers to judge (default: none)")
    table.add("--strict", action="store_true", help="an answer must be in the last <answer> tag or box")
    table.add("--target", help="for rows that have none (default: 24, if there is no such column)")
    table.add("--target-last", action="store_true", help="the last number of each hand is its target")
    table.add(
        "--no-header", action="store_true", help="the first row is data, and the columns are 1, 2, 3..."
    )
    table.add("--sheet", metavar="NAME", help="of a workbook (default: the one that has the cards)")
    table.add("--encoding", type=str.lower, default="utf-8", help="of a text file (default: utf-8)")
    added = parser.group("columns to add")
    for option, column in OPTIONS.items():
        added.add_switch(option, f"whether to {column.help} (default: {'yes' if column.default else 'no'})")
    added.add(
        "--lang", type=str.lower, choices=LANGUAGES, default="en", help="of answer_message (default: en)"
    )
    add_rules(parser)


def main(args: argparse.Namespace) -> int:
    layout = Layout.read(
        args.cards_column, args.target_column, args.answer_column, args.target, args.target_last
    )
    wanted = Wanted.of(**{option: getattr(args, option) for option in OPTIONS})
    annotation = Annotation(
        layout, Rules(**given_rules(args)), wanted, args.lang, given_timeout(args), args.strict
    )
    source = TableFile(
        args.file, layout.card_names, args.encoding, not args.no_header, args.sheet, layout.last_position
    )
    with nullcontext() if args.file.suffix.lower() == ".parquet" else pandas_hidden():
        totals = annotate_file(source, args.to, annotation)

    tallies = {"Rows": totals.rows}
    tallies |= {word: totals.true_cells[name] for name, word in TALLIED.items() if name in totals.true_cells}
    tallies["Errors"] = totals.errors
    log.info("Wrote %s. %s", args.to, " ".join(f"{word}: {count:,}." for word, count in tallies.items()))
    if totals.verdicts:
        _log_accuracy(totals.verdicts)
    if totals.first_error:
        log.warning("The first error is in row %d: %s.", *totals.first_error)
    return 0


def _log_accuracy(verdicts: Counter[tuple[int, str]]) -> None:
    by_size: Counter[int] = Counter()
    by_reason: Counter[str] = Counter()
    for (size, reason), count in verdicts.items():
        by_size[size] += count
        by_reason[reason] += count
    for size, judged in sorted(by_size.items()):
        right = verdicts[size, "ok"]
        log.info(
            "Size %d: %s of %s correct (%.1f%%).", size, f"{right:,}", f"{judged:,}", 100 * right / judged
        )
    log.info("Reasons: %s.", ", ".join(f"{reason} {count:,}" for reason, count in by_reason.most_common()))
