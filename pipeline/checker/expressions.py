"""Holds an answer that is one expression against the hand, the rules and the target."""

from fractions import Fraction
from typing import NamedTuple

from pipeline.checker.atoms import Atom, atoms_of, is_number
from pipeline.checker.messages import Fault, clipped
from pipeline.checker.reading import Side, Tokens, postfix, sides_of
from pipeline.checker.tables import Tabletop, readings
from pipeline.checker.valuing import legal_value, operator_fault, worth
from pipeline.game.cards import hand_text
from pipeline.game.expression import Expression
from pipeline.game.operations import OPERATIONS
from pipeline.game.puzzle import Puzzle


class Answer(NamedTuple):
    """The side of an equation that is judged, and the others, which are claims about its value."""

    side: Side
    claims: list[Side]


def read_answer(written: list[Atom], puzzle: Puzzle) -> Answer:
    """The first side that has the right cards is judged, or else the one with most numbers.

    A lone number is the answer only if no side does any arithmetic.
    """
    sides = [_best_reading(tokens, puzzle) for tokens in sides_of(written, puzzle.rules)]
    if len(sides) == 1:
        return Answer(sides[0], [])
    candidates = [side for side in sides if _size(side) > 1] or sides
    with_right_cards = (side for side in candidates if not _card_fault(side, puzzle))
    answer = candidates[0] if len(candidates) == 1 else next(with_right_cards, max(candidates, key=_size))
    return Answer(answer, [side for side in sides if side is not answer])


def judge_answer(answer: Answer, puzzle: Puzzle) -> None:
    """Raise the first fault, if there is one."""
    if fault := operator_fault(answer.side, puzzle.rules) or _card_fault(answer.side, puzzle):
        raise fault
    if (value := legal_value(answer.side, puzzle.rules)) != puzzle.target:
        raise Fault("wrong_value", value, puzzle.target)
    if any(worth(claim) != value for claim in answer.claims):
        raise Fault("wrong_claim", value)


def _size(side: Side) -> int:
    return sum(map(is_number, side))


def _best_reading(tokens: Tokens, puzzle: Puzzle) -> Side:
    """All readings have one value, so any will do that has the right cards and operators."""
    sides = list(map(postfix, readings(tokens, Tabletop.of(puzzle), in_step=False)))
    if len(sides) == 1:
        return sides[0]
    fitting = (
        each for each in sides if not (operator_fault(each, puzzle.rules) or _card_fault(each, puzzle))
    )
    return next(fitting, sides[0])


def _card_fault(side: Side, puzzle: Puzzle) -> Fault | None:
    table = Tabletop.of(puzzle)
    if isinstance(rest := table.without(side), str):
        finding = "overused" if worth([rest]) in puzzle.hand else "not_a_card"
        return Fault(finding, clipped(rest), hand_text(puzzle.hand))
    if rest.numbers and puzzle.rules.use_all:
        return Fault("unused", hand_text(map(Fraction, rest.numbers)))
    return None


def steps_of(solution: str, puzzle: Puzzle) -> list[str]:
    """A line of working for each operation of a right answer, under any rules."""
    stack: list[Expression] = []
    for token in read_answer(atoms_of(solution), puzzle).side:
        if token in OPERATIONS:
            first = len(stack) - OPERATIONS[token].operands
            stack[first:] = [Expression.of(token, *stack[first:])]
        else:
            stack.append(Expression(Fraction(token)))
    return stack[0].steps()
