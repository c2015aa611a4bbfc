"""Flags that several commands share."""

import argparse
from dataclasses import fields
from typing import Any

from pipeline.game.rules import Rules


def add_switch(parser: argparse._ActionsContainer, name: str, meaning: str) -> None:
    """A pair of flags, --name and --no-name. The value is None if neither is given."""
    parser.add_argument(f"--{name}", action=argparse.BooleanOptionalAction, help=meaning)


def add_rules(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("rules")
    group.add_argument("--operators", metavar="OPS", help='the operators allowed (default: "+-*/")')
    add_switch(group, "fractions", "whether a step may be a fraction (default: yes)")
    add_switch(group, "negatives", "whether a step may be below zero (default: yes)")
    add_switch(group, "use-all", "whether every card must be used (default: yes)")


def given_rules(args: argparse.Namespace) -> dict[str, Any]:
    """The rules that flags set, as arguments for `Rules`."""
    given = {rule.name: getattr(args, rule.name) for rule in fields(Rules)}
    return {name: value for name, value in given.items() if value is not None}
