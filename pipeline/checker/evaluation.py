"""Evaluates one side of an equation, and checks its operators and intermediate values against the rules."""

from fractions import Fraction
from functools import lru_cache
from math import gcd

from pipeline.checker.lexer import is_number
from pipeline.checker.messages import AnswerError, truncate
from pipeline.checker.parser import SIGNS, Postfix, format_operators
from pipeline.game.arithmetic import Pair
from pipeline.game.cards import Value
from pipeline.game.operations import OPERATIONS, SIGN
from pipeline.game.rules import Rules


def find_operator_error(side: Postfix, rules: Rules) -> AnswerError | None:
    for token in side:
        if token in rules.operators or token.isdigit():
            continue
        if token == SIGNS["+"] or (token == SIGN and not rules.signs):
            return AnswerError("sign", "-" if token == SIGN else "+")
        if token in OPERATIONS and not OPERATIONS[token].is_allowed(rules):
            return AnswerError("operator", token, format_operators(rules))
    return None


def evaluate_under_rules(side: Postfix, rules: Rules) -> Value:
    """Return a side's value, or raise if a result or a card is a forbidden fraction or negative number."""
    value, results = _evaluate(side)
    if not (rules.fractions and rules.negatives):
        numbers = [*results, *map(_parse_pair, filter(is_number, side))]
        if not rules.fractions and (fractions := [Fraction(n, d) for n, d in numbers if d != 1]):
            raise AnswerError("fraction", fractions[0])
        if not rules.negatives and (negatives := [Fraction(n, d) for n, d in numbers if n < 0]):
            raise AnswerError("negative", negatives[0])
    return value


def try_evaluate(side: Postfix) -> Value | None:
    """Return a side's value regardless of the rules, or None if it is undefined."""
    try:
        return _evaluate(side)[0]
    except AnswerError:
        return None


@lru_cache(maxsize=1024)
def _parse_pair(number: str) -> Pair:
    return Fraction(number).as_integer_ratio()


def _evaluate(side: Postfix) -> tuple[Value, list[Pair]]:
    """Return a side's value and each operation's result. Integer pairs are faster than `Fraction`s."""
    stack: list[Pair] = []
    results = []
    for token in side:
        if operation := OPERATIONS.get(token):
            right = stack.pop() if operation.fixity == "infix" else ()
            n, d = operation.value(*stack[-1], *right)
            if d == 0:
                operands = (truncate(str(Fraction(*pair))) for pair in (stack[-1], right) if pair)
                raise AnswerError(operation.undefined_key, *operands)
            common = gcd(n, d)
            stack[-1] = n // common, d // common
            results.append(stack[-1])
        elif token != SIGNS["+"]:
            stack.append(_parse_pair(token))
    n, d = stack[0]
    return n if d == 1 else Fraction(n, d), results
