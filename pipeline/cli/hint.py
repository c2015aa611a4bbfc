"""Suggest the next step for a hand, after the steps that a player has taken.

The exit status is 1 if the target can no longer be made.

examples:
  census24 hint 3 3 8 8
  census24 hint 1 2 3 4 --steps "1+3=4" --json
"""

import argparse
import json

from pipeline.cli.arguments import CommandParser
from pipeline.cli.options import add_language, add_rules, add_timeout, given_rules, given_timeout
from pipeline.cli.statuses import Status
from pipeline.game.cards import as_json
from pipeline.game.rules import Rules
from pipeline.locales import CATALOGUES
from pipeline.solver import hint


def add_arguments(parser: CommandParser) -> None:
    parser.add("cards", nargs="+", help="the cards, separated by spaces or commas")
    parser.add("--target", default="24", help="the number to make (default: 24)")
    parser.add("--steps", metavar="TEXT", default="", help='the steps so far, such as "1+3=4, 2+4=6"')
    add_language(parser, "the language of the messages (default: en)")
    parser.add_flag("--json", "print the hint as JSON")
    add_timeout(parser, "stop with exit status 3 if the work takes longer")
    add_rules(parser)


def main(args: argparse.Namespace) -> int:
    rules = Rules(**given_rules(args))
    result = hint(" ".join(args.cards), args.target, rules, args.steps, args.lang, given_timeout(args))
    if args.json:
        left = list(map(as_json, result.left))
        print(json.dumps({"possible": result.possible, "step": result.step, "left": left}))
    else:
        failure = "dead_end" if args.steps.strip() else "unsolvable"
        words = CATALOGUES[args.lang].HINTS["next" if result.step else "done" if result.possible else failure]
        print(words.format(step=result.step, left=" ".join(map(str, result.left)), target=args.target))
    return Status.SUCCESS if result.possible else Status.NEGATIVE_VERDICT
