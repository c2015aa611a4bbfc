"""Add the census's columns to your own table of puzzles: CSV, TSV, JSON Lines or Parquet.

Every row and column is kept. A row that cannot be read gets a message in the column `error`.

examples:
  python -m pipeline annotate puzzles.csv --to annotated.csv --difficulty
  python -m pipeline annotate replies.jsonl --to marked.parquet --answer-column reply --no-fractions
"""

import argparse
import logging
from pathlib import Path

import pyarrow.compute as pc

from pipeline.checker import LANGUAGES
from pipeline.cli.options import add_rules, add_switch, given_rules
from pipeline.errors import InputError, quoted
from pipeline.game.rules import Rules
from pipeline.library.annotating import annotate
from pipeline.library.answering import Wanted
from pipeline.library.layout import CARD_NAMES, HAND_NAMES, Layout
from pipeline.library.puzzles import read_number

log = logging.getLogger(__name__)

TALLIED = {"solvable": "Solvable", "duplicate": "Duplicates", "answer_ok": "Correct answers"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a .csv, .tsv, .jsonl or .parquet file")
    parser.add_argument("--to", metavar="FILE", type=Path, required=True, help="a file of any of those kinds")
    table = parser.add_argument_group("the table")
    table.add_argument(
        "--cards-column",
        metavar="NAME",
        action="append",
        help=f"or a,b,c,d with a card in each (default: one of {', '.join(CARD_NAMES + HAND_NAMES)})",
    )
    table.add_argument("--target-column", metavar="NAME", help="default: target, if there is one")
    table.add_argument("--answer-column", metavar="NAME", help="answers to judge (default: none)")
    table.add_argument("--target", help="for rows that have none (default: 24, if there is no such column)")
    table.add_argument("--encoding", type=str.lower, default="utf-8", help="of a text file (default: utf-8)")
    added = parser.add_argument_group("columns to add")
    add_switch(added, "count-distinct", "whether to add n_distinct (default: yes)")
    added.add_argument("--count-paths", action="store_true", help="add n_paths")
    added.add_argument("--difficulty", action="store_true", help="add difficulty and level")
    added.add_argument(
        "--lang", type=str.lower, choices=LANGUAGES, default="en", help="of answer_message (default: en)"
    )
    add_rules(parser)


def main(args: argparse.Namespace) -> int:
    try:
        target = None if args.target is None else read_number(args.target)
    except InputError as error:
        raise InputError(f"--target is {quoted(args.target)}: {error}") from None
    cards = tuple(args.cards_column or ())
    layout = Layout(cards, args.target_column, args.answer_column, target, args.encoding)
    counted = args.count_distinct is not False
    wanted = Wanted(Rules(**given_rules(args)), 1, counted, args.count_paths, args.difficulty)
    added = annotate(args.file, args.to, layout, wanted, args.lang)

    tallies = {"Rows": len(added)}
    tallies |= {
        word: pc.sum(added[name]).as_py() or 0 for name, word in TALLIED.items() if name in added.column_names
    }
    tallies["Errors"] = len(errors := added["error"].drop_null())
    log.info("Wrote %s. %s", args.to, " ".join(f"{word}: {count:,}." for word, count in tallies.items()))
    if errors:
        log.warning(
            "The first error is in row %d: %s.", pc.index(added["error"], errors[0]).as_py() + 1, errors[0]
        )
    return 0
