"""Finds one solution of a hand that is too large for an exhaustive search, or a proof that it has none."""

from dataclasses import replace
from math import prod
from typing import Any

from pipeline.checker.expressions import ParsedAnswer, judge_expression
from pipeline.engine.tables.values import height_of
from pipeline.errors import UndecidedError
from pipeline.game.cards import card_text
from pipeline.game.columns import ColumnSelection
from pipeline.game.expression import Expression
from pipeline.game.puzzle import Puzzle
from pipeline.solver.beam_search import beam_search
from pipeline.solver.methods.staged import first_solutions


def find_solution(puzzle: Puzzle) -> Expression | None:
    """Return a checked solution, or None if there is provably none. Otherwise raise `UndecidedError`."""
    if _is_impossible(puzzle):
        return None
    if not (solution := _search(puzzle._replace(rules=puzzle.rules.basic))):
        problem = f"could not decide whether these {len(puzzle.hand)} cards make {card_text(puzzle.target)}"
        raise UndecidedError(f"{problem}: no solution was found, and there are too many to try everything")
    postfix = [each.operator or str(each.value) for each in solution.walk()]
    judge_expression(ParsedAnswer(postfix, []), puzzle)  # it raises if the solution is wrong
    return solution


def _search(puzzle: Puzzle) -> Expression | None:
    """Look for a solution in whole numbers first. The puzzle has no house rules."""
    if not puzzle.is_large:  # only its house operations made it so
        return next(iter(first_solutions(puzzle, 1)), None)
    rules = puzzle.rules
    if puzzle.is_whole and rules.fractions and "/" in rules.operators:
        return beam_search(puzzle._replace(rules=replace(rules, fractions=False))) or beam_search(puzzle)
    return beam_search(puzzle)


def large_hand_row(puzzle: Puzzle, columns: ColumnSelection) -> dict[str, Any]:
    """Return the row that one solution allows. Any column that would take a full search is None."""
    solution = find_solution(puzzle)
    texts = [str(solution)] if solution and columns.shown else []
    known: dict[str, object] = {"solvable": bool(solution), "needs_fractions": needs_fractions(solution)}
    if solution and puzzle.target.denominator == 1:
        known["nearest"] = puzzle.target
    row = {column.name: known.get(column.name) for column in columns.declared}
    return row | {"solution": texts[0] if texts else None, "solutions": texts}


def needs_fractions(solution: Expression | None) -> bool | None:
    """Return None if the solution has a fraction, because the search cannot rule out one that has none."""
    return False if solution is None or solution.is_whole() else None


def _is_impossible(puzzle: Puzzle) -> bool:
    """Return whether a simple argument proves that the puzzle has no solution."""
    hand, target, rules = puzzle
    if not rules.allows(target):
        return True
    if rules != rules.basic:
        return False
    if target < 0 <= hand[0] and "-" not in rules.operators:
        return True
    if rules.use_all and rules.operators in ("+", "*"):
        return target != (sum(hand) if rules.operators == "+" else prod(hand))
    if rules.operators in "+-":
        has_wrong_parity = rules.use_all and puzzle.is_whole and (sum(hand) - target) % 2 == 1
        return has_wrong_parity or max(target, -target) > sum(max(card, -card) for card in hand)
    return height_of(target) > prod(map(height_of, hand))  # no step is higher than its operands' product
