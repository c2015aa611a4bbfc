"""Flags that choose rows of a run."""

import argparse

from pipeline.cli.arguments import CommandParser
from pipeline.library.filters import Filter, read_levels, read_numbers
from pipeline.library.selection import Selection
from pipeline.rating import LEVELS
from pipeline.store.run_folder import RunFolder


def add_selection(parser: CommandParser) -> None:
    parser.add("run", help="a run folder")
    add_filters(parser)


def add_filters(parser: CommandParser) -> None:
    parser.add("--difficulty", action="store_true", help="add levels, if the run has none")
    group = parser.group("filters")
    group.add("--sizes", "--size", action="append", help="numbers of cards, such as 4 or 4-6")
    group.add("--targets", "--target", action="append", help="such as 24 or 1-100")
    group.add("--level", action="append", help=f"one or more of {','.join(LEVELS)}")
    verdict = group.one_of()
    verdict.add("--solvable", action="store_const", const=True, help="only solvable hands")
    verdict.add(
        "--unsolvable", action="store_const", const=False, dest="solvable", help="only unsolvable hands"
    )
    group.add_switch("needs-fractions", "only hands that need fractions, or only those that do not")
    group.add("--unique", action="store_true", help="only hands with one distinct solution")


def given_selection(args: argparse.Namespace) -> Selection:
    only = Filter(
        sizes=read_numbers(args.sizes, "sizes"),
        targets=read_numbers(args.targets, "targets"),
        solvable=args.solvable,
        needs_fractions=args.needs_fractions,
        unique=args.unique,
        levels=read_levels(args.level),
    )
    return Selection(RunFolder.open(args.run), only, args.difficulty)
