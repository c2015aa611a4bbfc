"""Flags that several commands share."""

import argparse
from typing import Any

from pipeline.cli.arguments import ArgumentGroup, CommandParser
from pipeline.clock import checked_timeout
from pipeline.game.columns import OPTIONS
from pipeline.game.rules import RULES, SWITCHES
from pipeline.locales import LANGUAGES
from pipeline.rating import LEVELS


def add_rules(parser: CommandParser) -> None:
    usual, house = parser.group("rules"), parser.group("house rules, which are all off by default")
    for name, rule in RULES.items():
        group = house if rule.is_house else usual
        if name in SWITCHES:
            group.add_switch(name, rule.help)
        elif rule.choices:
            group.add(f"--{name}", type=int, choices=rule.choices, help=rule.help)
        else:
            group.add(f"--{name}", metavar="OPS", help=rule.help)


def add_columns(group: ArgumentGroup) -> None:
    for option, column in OPTIONS.items():
        group.add_switch(option, f"{column.help} (default: {'yes' if column.default else 'no'})")


def add_run_folder(parser: CommandParser) -> None:
    parser.add("run", help="the folder that `run` wrote, such as data/n4")


def add_language(group: ArgumentGroup, meaning: str, default: str | None = "en") -> None:
    group.add("--lang", type=str.lower, choices=LANGUAGES, default=default, help=meaning)


def add_timeout(parser: CommandParser, meaning: str) -> None:
    parser.add("--timeout", metavar="SECONDS", help=f"{meaning} (default: no limit)")


def given_timeout(args: argparse.Namespace) -> float | None:
    try:
        seconds = float(args.timeout)
    except (TypeError, ValueError):
        seconds = args.timeout
    return checked_timeout(seconds)


def given_rules(args: argparse.Namespace) -> dict[str, Any]:
    """Return the rules that were set by flags, as arguments for `Rules`."""
    return {name: value for name in RULES if (value := getattr(args, name)) is not None}


def add_filters(parser: CommandParser) -> None:
    parser.add_flag("--difficulty", "add difficulty scores and levels, if they are missing")
    group = parser.group("filters")
    group.add("--sizes", "--size", action="append", help="only hands with this many cards: 4 or 4-6")
    group.add("--targets", "--target", action="append", help="only these targets: 24 or 1-100")
    group.add("--level", action="append", help=f"only these difficulty levels: {','.join(LEVELS)}")
    verdict = group.one_of()
    verdict.add("--solvable", action="store_const", const=True, help="only solvable hands")
    verdict.add(
        "--unsolvable", action="store_const", const=False, dest="solvable", help="only unsolvable hands"
    )
    group.add_switch("needs-fractions", "only hands that need fractions, or only those that do not")
    group.add_flag("--unique", "only hands with exactly one distinct solution")
