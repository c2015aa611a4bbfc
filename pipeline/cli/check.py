"""Say whether an answer is correct, and if not, why.

The answer may be one expression, a list of steps, or "no solution".
The exit status is 0 if it is correct, and 1 if it is not.

examples:
  census24 check "8/(3-8/3)" --cards "3 3 8 8"
  census24 check "1+3=4, 2+4=6, 4*6=24" --cards "1 2 3 4"
  census24 check "25*4 = 100" --cards "3 4 25" --target 100 --no-use-all --json
"""

import argparse
import json
from dataclasses import asdict

from pipeline.checker.judge import judge
from pipeline.cli.arguments import CommandParser
from pipeline.cli.options import add_language, add_rules, given_rules
from pipeline.cli.statuses import Status
from pipeline.game.puzzle import Puzzle
from pipeline.game.rules import Rules


def add_arguments(parser: CommandParser) -> None:
    parser.add("answer", help="the answer, in quotes")
    parser.add("--cards", required=True, help='the hand, such as "3 3 8 8"')
    parser.add("--target", default="24", help="the number to make (default: 24)")
    add_language(parser, "the language of the message (default: en)")
    parser.add_flag("--strict", r"accept an answer only in an <answer> tag or \boxed{}")
    parser.add_flag("--json", "print the verdict as JSON")
    add_rules(parser)


def main(args: argparse.Namespace) -> int:
    puzzle = Puzzle.read(args.cards, args.target, Rules(**given_rules(args)))

    def is_solvable() -> bool:
        from pipeline.solver import solve  # other answers need no solver, which is slow to import

        return solve(*puzzle).solvable

    verdict = judge(args.answer, puzzle, args.lang, is_solvable, args.strict)
    print(json.dumps(asdict(verdict)) if args.json else f"{verdict.reason}: {verdict.message}")
    return Status.SUCCESS if verdict.ok else Status.NEGATIVE_VERDICT
