"""Works out what a side is worth, and whether its arithmetic obeys the rules."""

from fractions import Fraction
from functools import lru_cache
from math import gcd

from pipeline.checker.atoms import is_number
from pipeline.checker.messages import Fault, clipped
from pipeline.checker.reading import SIGNS, Side, allowed_by
from pipeline.game.arithmetic import Pair
from pipeline.game.cards import Value
from pipeline.game.operations import OPERATIONS, SIGN
from pipeline.game.rules import Rules


def operator_fault(side: Side, rules: Rules) -> Fault | None:
    for token in side:
        if token in rules.operators or token.isdigit():
            continue
        if token == SIGNS["+"] or (token == SIGN and not rules.signs):
            return Fault("sign", "-" if token == SIGN else "+")
        if token in OPERATIONS and not OPERATIONS[token].is_allowed(rules):
            return Fault("operator", token, allowed_by(rules))
    return None


def legal_value(side: Side, rules: Rules) -> Value:
    """The value of a side. A rule against fractions or negative numbers holds for the cards in it, too."""
    value, results = _evaluate(side)
    if not (rules.fractions and rules.negatives):
        numbers = [*results, *map(_pair_of, filter(is_number, side))]
        if not rules.fractions and (fractions := [Fraction(n, d) for n, d in numbers if d != 1]):
            raise Fault("fraction", fractions[0])
        if not rules.negatives and (negatives := [Fraction(n, d) for n, d in numbers if n < 0]):
            raise Fault("negative", negatives[0])
    return value


def worth(side: Side) -> Value | None:
    """The value of a side, whatever the rules. None if it has none."""
    try:
        return _evaluate(side)[0]
    except Fault:
        return None


@lru_cache(maxsize=1024)
def _pair_of(number: str) -> Pair:
    return Fraction(number).as_integer_ratio()


def _evaluate(side: Side) -> tuple[Value, list[Pair]]:
    """The value of a side, and the result of each operation. Pairs of integers are quicker than fractions."""
    stack: list[Pair] = []
    results = []
    for token in side:
        if operation := OPERATIONS.get(token):
            right = stack.pop() if operation.place == "between" else ()
            n, d = operation.value(*stack[-1], *right)
            if d == 0:
                raise Fault(
                    operation.no_value, *(clipped(str(Fraction(*x))) for x in (stack[-1], right) if x)
                )
            common = gcd(n, d)
            stack[-1] = n // common, d // common
            results.append(stack[-1])
        elif token != SIGNS["+"]:
            stack.append(_pair_of(token))
    n, d = stack[0]
    return n if d == 1 else Fraction(n, d), results
