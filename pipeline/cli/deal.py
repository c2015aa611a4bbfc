"""Draw puzzles without repeats, from a run or from any game. They are solvable unless you ask otherwise.

Without a run, the game is --cards A-K --sizes 4 --targets 24 unless you give others.

examples:
  python -m pipeline deal data/n4 --count 10 --level hard --seed 1
  python -m pipeline deal data/n4 --count 5 --unique --needs-fractions --json
  python -m pipeline deal --cards 1-100 --sizes 3-6 --targets 1-1000 --count 100000 --chat --to set.parquet
  python -m pipeline deal --cards 1-10 --sizes 3 --targets 10-20 --operators +- --to sheet.html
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
    parser.add("run", nargs="?", help="a run folder (default: solve puzzles as they are drawn)")
    default_count = f"1, or {PUZZLES_PER_PAGE} on a worksheet"
    parser.add("--count", metavar="N", type=int, help=f"puzzles to draw (default: {default_count})")
    parser.add("--seed", type=int, help="the same seed gives the same puzzles (default: a new one)")
    parser.add_flag("--shuffle", "mix the order of each hand's cards")
    parser.add("--split", metavar="SHARE", help="set this share aside for testing, such as 0.1")
    parser.add(
        "--split-by", type=str.lower, choices=SPLIT_KEYS, help="what the two sets never share (default: hand)"
    )
    parser.add_flag("--chat", "add a prompt, as chat messages")
    parser.add_flag("--worked", "add a completion to --chat: the steps and the answer")
    parser.add(
        "--exclude", metavar="FILE", type=Path, action="append", help="leave out the puzzles of a table"
    )
    parser.add_flag("--no-answers", "leave out the solutions, or a worksheet's key")
    add_language(parser, "of prompts and worksheets (default: the run's, or en)", default=None)
    parser.add("--title", metavar="TEXT", help="the heading of a worksheet")
    output = parser.one_of()
    output.add_flag("--json", "print JSON Lines")
    formats = "a .jsonl, .json, .parquet, .csv, .tsv or .xlsx file, or an .html worksheet"
    output.add("--to", metavar="FILE", type=Path, help=f"write {formats}")
    add_filters(parser)
    game = parser.group("without a run")
    game.add("--cards", help='a range, a list or a deck: 1-100, "A,2-10,K" or "{1-13: 4}" (default: A-K)')
    game.add("--workers", metavar="N", help="processes, or auto for as many as fit (default: 1)")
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
