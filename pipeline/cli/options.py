"""Flags that several commands share."""

import argparse
from typing import Any

from pipeline.cli.arguments import CommandParser
from pipeline.clock import checked_timeout
from pipeline.game.rules import RULES, SWITCHES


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
