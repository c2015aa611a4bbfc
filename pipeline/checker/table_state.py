"""Tracks the numbers that an answer may still use, and matches its tokens to those numbers.

The cards start on the *table*. Each step takes some numbers from the table and puts their result back. An
answer that is a single expression is one step. Several tokens may spell one number on the table: 8/3 can be
that fraction or a division, and -6 can be that card, a unary minus or a subtraction. Each way to group the
tokens into numbers is an *interpretation*.
"""

from collections.abc import Iterator
from typing import NamedTuple

from pipeline.checker.evaluation import try_evaluate
from pipeline.checker.lexer import is_number
from pipeline.checker.parser import Postfix, Tokens, to_postfix
from pipeline.checker.spelling import FRACTION, MAX_INTERPRETATIONS, SQRT_CALL
from pipeline.clock import check_time
from pipeline.game.puzzle import Puzzle
from pipeline.game.rules import Rules


class TableState(NamedTuple):
    numbers: list[str]  # such as "3", "-2" and "8/3", in lowest terms. The latest result comes last
    joinable: list[str]  # the one-digit cards among them, if the rules allow joins
    history: tuple[Postfix, ...] = ()  # the left side of each step so far

    @classmethod
    def of(cls, puzzle: Puzzle) -> "TableState":
        cards = list(map(str, puzzle.hand))
        return cls(cards, [card for card in cards if len(card) == 1] if puzzle.rules.joins else [])

    def take(self, side: Postfix) -> "TableState | str":
        """Return the table without the numbers that a side uses, or else the first number that it lacks."""
        numbers, joinable = self.numbers.copy(), self.joinable.copy()
        for number in filter(is_number, side):
            is_joined = number not in numbers
            for taken in number if is_joined else [number]:
                if is_joined and taken not in joinable:
                    return number
                numbers.remove(taken)
                # If a card and a result are equal, use up the result, as only the card can be joined later.
                if taken in joinable and (is_joined or joinable.count(taken) > numbers.count(taken)):
                    joinable.remove(taken)
        return TableState(numbers, joinable, self.history)


TIGHT_OPERATORS = ["/", "^", "√", SQRT_CALL]
"""Operators that bind to the numerator alone if a fraction follows them without brackets."""

NUMBER_FORMS = [
    ["n"],
    ["n", "/", "n"],
    [FRACTION, "{", "n", "}", "{", "n", "}"],
    ["(", "n", ")"],
    ["(", "n", "/", "n", ")"],
]
"""The token patterns of a number, not including its sign. "n" stands for any plain number."""


def interpretations(
    tokens: Tokens, table: TableState, rules: Rules, in_step: bool, limit: int = MAX_INTERPRETATIONS
) -> list[Tokens]:
    """Return up to `limit` interpretations of the tokens, trying numbers that are on the table first.

    But if both 6 and -6 are on the table, 10-6 is first tried as a subtraction. So the first interpretation
    of a solver's solution is the intended one, however many there are.

    An interpretation keeps the value that the tokens have as written. The one exception is that in a step,
    8/1/3 may also mean 8 divided by 1/3.

    >>> interpretations(["3", "-", "8", "/", "3"], TableState(["3", "8/3"], []), Rules(), in_step=True)
    [['3', '-', '8/3'], ['3', '-', '8', '/', '3']]
    """
    if "".join(table.numbers).isdigit() and "." not in "".join(tokens):
        return [tokens]
    if sum(map(is_number, tokens)) > 2 * len(table.numbers):  # too many numbers for any interpretation
        return [tokens]
    matches = [list(_numbers_at(tokens, index, in_step)) for index in range(len(tokens))]
    found: list[Tokens] = []
    pending: list[tuple[Tokens, int]] = [([], 0)]
    while pending and len(found) < limit:
        check_time()
        prefix, index = pending.pop()
        if index == len(tokens):
            found.append(prefix)
            continue
        as_written = len(pending)
        pending.append(([*prefix, tokens[index]], index + 1))
        for replacement, end in matches[index]:
            number, adds = replacement[-1], replacement[0] == "+"
            if adds and "+" not in rules.operators:
                continue
            if replacement != [tokens[index]] and prefix.count(number) < table.numbers.count(number):
                may_subtract = adds and number[1:] in table.numbers
                pending.insert(as_written if may_subtract else len(pending), ([*prefix, *replacement], end))
    return found


def _numbers_at(tokens: Tokens, start: int, in_step: bool) -> Iterator[tuple[Tokens, int]]:
    """Yield the replacement tokens and the end index of each number that is spelled from `start`.

    A negative number after an operand gets a plus, so that 10-6 becomes 10 + -6.
    """
    before = tokens[start - 1] if start else "("
    signed, follows_operand = tokens[start] == "-", is_number(before) or before in "!)]}"
    for form in NUMBER_FORMS if signed else NUMBER_FORMS[:3]:
        end = start + signed + len(form)
        if ["n" if is_number(token) else token for token in tokens[start + signed : end]] != form:
            continue
        is_bare_fraction = form == ["n", "/", "n"]  # a neighbour that binds more tightly would split it
        if (signed or is_bare_fraction) and tokens[end : end + 1] in (["^"], ["!"]):
            continue
        if is_bare_fraction and before in TIGHT_OPERATORS and not (in_step and before == "/"):
            continue
        value, parts = try_evaluate(to_postfix(tokens[start:end])), list(filter(is_number, tokens[start:end]))
        if value is None:
            continue
        # In a step, 2/6 may stand for 1/3. In an expression, a card must be written in lowest terms.
        if len(parts) == 1 or "/".join(parts) == str(abs(value)) or (in_step and value.denominator > 1):
            yield (["+", str(value)] if signed and follows_operand else [str(value)]), end
