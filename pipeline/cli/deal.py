"""Draw random puzzles, without repeats, for a worksheet or a dataset.

They come from a run, or from the game that --cards, --sizes and --targets
describe, which by default is four cards of A-K for 24. They are solvable
unless you give --unsolvable.

examples:
  census24 deal --count 10 --level hard --seed 1
  census24 deal data/n4 --count 5 --unique --needs-fractions --json
  census24 deal --cards 1-100 --sizes 3-6 --targets 1-1000 --count 1000 --chat --to set.parquet
  census24 deal --cards 1-10 --sizes 3 --targets 10-20 --operators +- --to sheet.html
"""

import argparse
import logging
from dataclasses import fields
from pathlib import Path
from typing import Any

import pyarrow as pa

from pipeline.cli.arguments import CommandParser, as_flag
from pipeline.cli.options import add_filters, add_language, add_rules, given_rules
from pipeline.cli.streams import output_has_ended
from pipeline.datasets.deal.output import Deal, DealSettings, PuzzleSet
from pipeline.datasets.deal.presentation import PUZZLES_PER_PAGE
from pipeline.datasets.deal.randomness import SPLIT_KEYS
from pipeline.datasets.deal.sources import open_source
from pipeline.errors import InputError
from pipeline.game.cards import hand_text
from pipeline.library.filters import RowFilter, read_levels
from pipeline.tabular.table import StreamingTable

log = logging.getLogger(__name__)


def add_arguments(parser: CommandParser) -> None:
    parser.add("run", nargs="?", help="a run folder to draw from (optional)")
    default_count = f"1, or {PUZZLES_PER_PAGE} on a worksheet"
    parser.add("--count", metavar="N", type=int, help=f"how many puzzles to draw (default: {default_count})")
    parser.add("--seed", type=int, help="the random seed, which makes a deal repeatable (default: a new one)")
    parser.add_flag("--shuffle", "shuffle each hand's cards, instead of sorting them")
    parser.add("--split", metavar="SHARE", help="put this share, such as 0.1, in a separate test set")
    parser.add(
        "--split-by",
        type=str.lower,
        choices=SPLIT_KEYS,
        help="what the training and test sets must not share (default: hand)",
    )
    parser.add_flag("--chat", "add a prompt for a language model, as chat messages")
    parser.add_flag("--worked", "with --chat, add a model answer with its steps")
    parser.add(
        "--exclude", metavar="FILE", type=Path, action="append", help="leave out the puzzles in this file"
    )
    parser.add_flag("--no-answers", "leave out the solutions, or a worksheet's answer key")
    add_language(parser, "the language of prompts and worksheets (default: the run's, or en)", default=None)
    parser.add("--title", metavar="TEXT", help="the heading of a worksheet")
    output = parser.one_of()
    output.add_flag("--json", "print JSON Lines")
    formats = "a .jsonl, .json, .parquet, .csv, .tsv or .xlsx file, or an .html worksheet"
    output.add("--to", metavar="FILE", type=Path, help=f"write or replace {formats}")
    add_filters(parser)
    game = parser.group("without a run")
    game.add("--cards", help='the cards to draw from: 1-100, "A,2-10,K" or "{1-13: 4}" (default: A-K)')
    game.add("--workers", metavar="N", help="worker processes, or auto (default: 1)")
    add_rules(parser)
    parser.argparser.set_defaults(solvable=True)


def main(args: argparse.Namespace) -> int:
    if args.run is not None and args.fractions is not None:
        rule, suggestion = (as_flag(name, args.fractions) for name in ("fractions", "needs_fractions"))
        raise InputError(f"a run has its own rules, so {rule} does not apply: did you mean {suggestion}?")
    game = {key: getattr(args, key) for key in ("cards", "sizes", "targets", "workers")}
    game["rules"] = given_rules(args) or None
    filters = RowFilter((), (), args.solvable, args.needs_fractions, args.unique, read_levels(args.level))
    flags: dict[str, Any] = vars(args) | {"answers": not args.no_answers, "exclude": args.exclude or ()}
    settings = DealSettings(**{field.name: flags[field.name] for field in fields(DealSettings)})
    deal = Deal(open_source(args.run, game, filters, args.difficulty), settings)
    for puzzles in deal.sets():
        if args.to:
            deal.save(puzzles)
        else:
            _print_set(puzzles, args)
    if args.seed is None:
        log.info("To repeat this deal, add --seed %d.", deal.seed)
    return 0


def _print_set(puzzles: PuzzleSet, args: argparse.Namespace) -> None:
    as_json = args.json or args.chat
    with_rules = args.chat or args.run is None  # a run already records its rules
    if puzzles.name and not as_json:
        print(f"{puzzles.name}:")
    for batch in puzzles.batches:
        if as_json:
            _print_json(batch if with_rules else batch.drop_columns("rules"), puzzles.name)
        else:
            _print_text(batch)
        if output_has_ended():
            return


def _print_json(puzzles: pa.Table, name: str) -> None:
    labelled = puzzles.append_column("split", pa.repeat(name, len(puzzles))) if name else puzzles
    print(*StreamingTable.from_arrow(labelled).records(), sep="\n")


def _print_text(puzzles: pa.Table) -> None:
    rows = puzzles.to_pylist()
    questions = [f"{hand_text(row['nums'])} -> {row['target']}" for row in rows]
    width = max(map(len, questions))
    for question, row in zip(questions, rows, strict=True):
        level = f"{row['level']:8}" if row.get("level") else ""
        answer = (row["solution"] or "unsolvable") if "solution" in row else ""
        print(f"{question:{width}}  {level}{answer}".rstrip())
