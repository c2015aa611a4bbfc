"""Checks an answer that is a single expression against the hand, the rules and the target."""

from fractions import Fraction
from typing import NamedTuple

from pipeline.checker.evaluation import evaluate_under_rules, find_operator_error, try_evaluate
from pipeline.checker.lexer import Lexeme, is_number, tokenize
from pipeline.checker.messages import AnswerError, truncate
from pipeline.checker.parser import Postfix, Tokens, split_sides, to_postfix
from pipeline.checker.table_state import TableState, interpretations
from pipeline.game.cards import hand_text
from pipeline.game.expression import Expression
from pipeline.game.operations import OPERATIONS
from pipeline.game.puzzle import Puzzle


class ParsedAnswer(NamedTuple):
    """An equation: the side that is judged, and the other sides, which claim to equal it."""

    side: Postfix
    claims: list[Postfix]


def parse_answer(lexemes: list[Lexeme], puzzle: Puzzle) -> ParsedAnswer:
    """Parse an equation, and choose which side to judge.

    That is the first side with the right cards, or else the side with the most numbers. A lone number is
    chosen only if no side does any arithmetic.
    """
    sides = [_best_interpretation(tokens, puzzle) for tokens in split_sides(lexemes, puzzle.rules)]
    if len(sides) == 1:
        return ParsedAnswer(sides[0], [])
    candidates = [side for side in sides if _count_numbers(side) > 1] or sides
    with_right_cards = (side for side in candidates if not _find_card_error(side, puzzle))
    longest = max(candidates, key=_count_numbers)
    answer = longest if len(candidates) == 1 else next(with_right_cards, longest)
    return ParsedAnswer(answer, [side for side in sides if side is not answer])


def judge_expression(answer: ParsedAnswer, puzzle: Puzzle) -> None:
    """Raise the first `AnswerError` that applies, or return if the answer is correct."""
    if error := find_operator_error(answer.side, puzzle.rules) or _find_card_error(answer.side, puzzle):
        raise error
    if (value := evaluate_under_rules(answer.side, puzzle.rules)) != puzzle.target:
        raise AnswerError("wrong_value", value, puzzle.target)
    if any(try_evaluate(claim) != value for claim in answer.claims):
        raise AnswerError("wrong_claim", value)


def _count_numbers(side: Postfix) -> int:
    return sum(map(is_number, side))


def _best_interpretation(tokens: Tokens, puzzle: Puzzle) -> Postfix:
    """Return an interpretation with the right cards and operators, or else the first one.

    All interpretations have the same value, so it does not matter which valid one is chosen.
    """
    sides = list(map(to_postfix, interpretations(tokens, TableState.of(puzzle), puzzle.rules, in_step=False)))
    if len(sides) == 1:
        return sides[0]
    allowed = (each for each in sides if not find_operator_error(each, puzzle.rules))
    valid = (each for each in allowed if not _find_card_error(each, puzzle))
    return next(valid, sides[0])


def _find_card_error(side: Postfix, puzzle: Puzzle) -> AnswerError | None:
    table = TableState.of(puzzle)
    if isinstance(rest := table.take(side), str):
        key = "overused" if try_evaluate([rest]) in puzzle.hand else "not_a_card"
        return AnswerError(key, truncate(rest), hand_text(puzzle.hand))
    if rest.numbers and puzzle.rules.use_all:
        return AnswerError("unused", hand_text(map(Fraction, rest.numbers)))
    return None


def solution_steps(solution: str, puzzle: Puzzle) -> list[str]:
    """Return one step, such as "4 * 6 = 24", per operation of a correct solution under any rules."""
    stack: list[Expression] = []
    for token in parse_answer(tokenize(solution), puzzle).side:
        if token in OPERATIONS:
            first = len(stack) - OPERATIONS[token].operands
            stack[first:] = [Expression.of(token, *stack[first:])]
        else:
            stack.append(Expression(Fraction(token)))
    return stack[0].steps()
