"""Solve one hand, and count its distinct solutions.

A card is a whole number, a decimal, a fraction, or one of A, J, Q and K.
The exit status is 1 if the hand is unsolvable. Above 12 cards, it only looks
for one solution, and the exit status is 3 if it cannot decide.

examples:
  census24 solve 3 3 8 8 --steps
  census24 solve A,5,5,5 --all
  census24 solve 1 3 3 5 25 100 --target 917 --no-use-all --no-fractions
  census24 solve 1 2 5 8 --target 1-60 --first-miss
"""

import argparse
import json
import logging
import re
import sys
import time
from collections.abc import Sequence
from typing import Any

from pipeline.cli.arguments import CommandParser
from pipeline.cli.options import add_rules, add_timeout, given_rules, given_timeout
from pipeline.cli.statuses import Status
from pipeline.clock import SLOW_SECONDS, reminder, time_limit
from pipeline.errors import InputError, counted, quoted
from pipeline.game.cards import Value, as_json, card_text, hand_text, parse_number, parse_numbers
from pipeline.game.expression import Expression
from pipeline.game.puzzle import check_hand_size, is_at_size_limit
from pipeline.game.rules import Rules
from pipeline.limits import MAX_COUNTED_SIZE, MAX_TARGETS
from pipeline.solver import Result, solve

log = logging.getLogger(__name__)

QUICK_PATHS_SIZE = 6

RANGE_OR_LIST = re.compile(r"\w\s*(\.\.|[^\w./])\s*-?\w")
"""Two numbers with a range mark or a separator between them."""

THOUSANDS = re.compile(r"(-?\d+(-|\.\.))?-?\d{1,3}(,\d{3})+")
"""A number, or the end of a range, that may have a thousands separator."""

NOTICES = {
    "solution": "Still looking for a solution. Ctrl-C stops it, and --timeout sets a limit.",
    "easiest": "Still looking for the easiest solution. Ctrl-C stops it, and --timeout sets a limit.",
    "solutions": "Still listing every solution. Leave out --all to skip that.",
    "n_distinct": "Still counting the distinct solutions. --no-count-distinct skips that.",
    "n_paths": "Still counting the paths. --no-count-paths skips that.",
    "nearest": "Still looking for the nearest number. --no-nearest skips that.",
    "first_miss": "Still looking for the first miss. Leave out --first-miss to skip that.",
}
"""The message to show while each attribute of the result is slow to compute."""

MIN_NOTICE_SECONDS = 0.3
"""An attribute that takes less time than this gets no notice, even if the whole command is slow."""


def add_arguments(parser: CommandParser) -> None:
    parser.add("cards", nargs="+", help="the cards, separated by spaces or commas")
    parser.add("--target", default="24", help="the number to make, or a range or list (default: 24)")
    parser.add_flag("--all", "show every distinct solution, not just one")
    parser.add_flag("--steps", "also show each solution one operation at a time")
    parser.add_flag("--json", "print the result as JSON")
    parser.add_switch("count-distinct", "count the distinct solutions (default: yes, for a single target)")
    parser.add_switch(
        "count-paths",
        "count the ways in which a brute-force search reaches the target "
        f"(default: only with --json, for a single target and up to {QUICK_PATHS_SIZE} cards)",
    )
    parser.add_switch(
        "nearest", "if there is no solution, show the closest whole number (default: yes, unless it is slow)"
    )
    parser.add_switch(
        "first-miss", "show the smallest positive whole number that the hand cannot make (default: no)"
    )
    add_timeout(parser, "stop with exit status 3 if the work takes longer")
    add_rules(parser)


def main(args: argparse.Namespace) -> int:
    rules = Rules(**given_rules(args))
    targets = _parse_targets(args.target, rules)
    result = solve(" ".join(args.cards), targets[0], rules)
    if args.all and len(result.cards) > MAX_COUNTED_SIZE:
        raise InputError(f"--all has a limit of {MAX_COUNTED_SIZE} cards: leave it out to get one solution")
    if args.all and (house := result.rules.house_operations):
        log.warning("With %s, only one solution is shown.", house[0])
    elif args.all and _uses_backward_search(result):
        cause = rules.cause_of_no_cores(result.signed)
        log.warning("With %s and %d cards, only one solution is shown.", cause, len(result.cards))
    if args.first_miss:
        check_hand_size(len(result.cards), rules, result.cards[0] < 0, "cards", "--first-miss")
    first, all_solvable = _ResultReader(result, args, len(targets)), True
    with time_limit(given_timeout(args)):
        for index, target in enumerate(targets):
            reader = _ResultReader(solve(result.cards, target, rules), args, len(targets)) if index else first
            if args.json:
                first_miss = {"first_miss": first.read("first_miss")} if args.first_miss else {}
                print(json.dumps(_json_of(reader, args) | first_miss), flush=True)
            else:
                _print_text(reader, args, with_verdict=len(targets) == 1 or bool(reader.counts))
            all_solvable &= reader.result.solvable
        if args.first_miss and not args.json:
            hand, missed = hand_text(result.cards), first.read("first_miss")
            print(f"The smallest positive whole number that {hand} cannot make is {missed}.")
    return Status.SUCCESS if all_solvable else Status.NEGATIVE_VERDICT


def _parse_targets(text: str, rules: Rules) -> Sequence[Value]:
    """Parse one number of any kind, or a range or list of whole numbers."""
    try:
        return [parse_number(text, "target", rules.faces)]
    except InputError:
        if not RANGE_OR_LIST.search(text):
            raise
    if THOUSANDS.fullmatch(text.strip()):
        fix = "write one number with no comma, or put a space after each comma of a list"
        raise InputError(f"the target {quoted(text)} may have a thousands mark: {fix}", "ambiguous", "target")
    if len(targets := parse_numbers(text, rules.faces)) > MAX_TARGETS:
        raise InputError(f"the limit is {MAX_TARGETS:,} targets: give fewer", "past_limit", "target")
    return targets


def _uses_backward_search(result: Result) -> bool:
    """Return whether it has no cores, and is too large for all its values to be enumerated."""
    has_cores = not result.rules.cause_of_no_cores(result.signed)
    return not has_cores and is_at_size_limit(len(result.cards), result.rules)


class _ResultReader:
    """Reads the attributes of a result. If the command is slow, it logs which one is being computed."""

    def __init__(self, result: Result, args: argparse.Namespace, targets: int) -> None:
        """Unless a flag decides, an attribute is shown if it is quick to compute and there is one target."""
        self.result, self._slow_at = result, time.monotonic() + SLOW_SECONDS
        is_quick = targets == 1 and not _uses_backward_search(result)
        has_quick_paths = is_quick and (len(result.cards) <= QUICK_PATHS_SIZE or result.signed)
        flags = {
            "n_distinct": (args.count_distinct, targets == 1),
            "n_paths": (args.count_paths, has_quick_paths and args.json),
        }
        self.counts = [name for name, (flag, default) in flags.items() if (default if flag is None else flag)]
        self.with_nearest = is_quick if args.nearest is None else args.nearest

    def read(self, attribute: str) -> Any:
        delay = max(self._slow_at - time.monotonic(), MIN_NOTICE_SECONDS)
        with reminder(delay, lambda: log.warning(NOTICES[attribute])):
            return getattr(self.result, attribute)


def _print_text(reader: _ResultReader, args: argparse.Namespace, with_verdict: bool) -> None:
    """Print each attribute as soon as it is known, because the next can take far longer."""
    result = reader.result
    if reader.read("solution") is None:
        print(_verdict(result, {}, " ".join(args.cards).strip()), flush=True)
        if reader.with_nearest and (nearest := reader.read("nearest")):
            print(f"The nearest whole number that it makes is {nearest.value}:")
            _print_solutions([nearest], args.steps)
        elif reader.with_nearest and is_at_size_limit(len(result.cards), result.rules):
            log.warning("The nearest whole number was not found, as there are too many values to list.")
        return
    easiest = reader.read("easiest")
    _print_solutions([easiest], args.steps)
    counts = {}
    try:
        if args.all and not result.rules.house_operations:
            _print_solutions([each for each in reader.read("solutions") if each != easiest], args.steps)
        for name in reader.counts:
            counts[name] = reader.read(name)
    finally:  # print the verdict even if a count is stopped
        if with_verdict:
            print(_verdict(result, counts), flush=True)


def _print_solutions(solutions: list[Expression], steps: bool) -> None:
    for solution in solutions:
        print(f"{solution} = {card_text(solution.value)}")
        for step in solution.steps() if steps else ():
            print(f"  {step}")
    sys.stdout.flush()


def _verdict(result: Result, counts: dict[str, int | None], typed: str = "") -> str:
    """`typed` is the hand as the user gave it, with any leading zeros."""
    hand, target = hand_text(result.cards), card_text(result.target)
    if not result.solvable:
        verdict = f"{hand} is unsolvable: it cannot make {target}."
        if len(typed) > 1 and typed.isdecimal():
            verdict += f" It was read as one card: for several, write {' '.join(typed)}."
        return verdict
    verdict = f"{hand} makes {target}{', but only with fractions' if result.needs_fractions else ''}"
    n_distinct, n_paths = counts.get("n_distinct"), counts.get("n_paths")
    verdict += "." if n_distinct is None else f": {counted(n_distinct, 'distinct solution')}."
    if n_paths is not None:
        paths = counted(n_paths, "path")
        verdict += f" A brute-force search, combining two numbers at a time, reaches {target} by {paths}."
    if cause := result.rules.cause_of_no_cores(result.signed):
        return f"{verdict} Distinct solutions are not counted with {cause}."
    if len(result.cards) > MAX_COUNTED_SIZE:
        return f"{verdict} Solutions are not counted above {MAX_COUNTED_SIZE} cards."
    return verdict


def _json_of(reader: _ResultReader, args: argparse.Namespace) -> dict[str, object]:
    solution = reader.read("solution")
    solutions = [] if solution is None else reader.read("solutions") if args.all else [solution]
    counts = {name: reader.read(name) for name in reader.counts}
    nearest = reader.read("nearest") if solution is None and reader.with_nearest else None
    fields = _as_json(reader.result, solutions, nearest, args.steps)
    return fields | {"n_distinct": None, "n_paths": None} | counts


def _as_json(
    result: Result, solutions: list[Expression], nearest: Expression | None, steps: bool
) -> dict[str, object]:
    return {
        "hand": hand_text(result.cards),
        "cards": list(map(as_json, result.cards)),
        "target": as_json(result.target),
        "rules": result.rules.to_config(),
        "solvable": result.solvable,
        "needs_fractions": result.needs_fractions,
        "solution": result.solution and str(result.solution),
        "solutions": list(map(str, solutions)),
        "nearest": nearest and {"value": as_json(nearest.value), "solution": str(nearest)},
    } | ({"steps": [solution.steps() for solution in solutions]} if steps else {})
