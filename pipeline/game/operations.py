"""Every operation of the game, described once for the checker, the printer and the general solver."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Literal, NamedTuple

from pipeline.game import arithmetic
from pipeline.game.rules import Rules


class Operation(NamedTuple):
    name: str  # as a token in postfix order
    symbol: str  # as it is printed
    fixity: Literal["infix", "prefix", "postfix"]
    precedence: int  # a higher one binds more tightly
    value: Callable[..., arithmetic.Pair]
    house_rule: str = ""  # the rule that allows it. Without one, it must be among a game's `operators`
    undefined_key: str = ""  # the key of the checker's message for an undefined result

    @property
    def operands(self) -> int:
        return 2 if self.fixity == "infix" else 1

    def is_allowed(self, rules: Rules) -> bool:
        return bool(getattr(rules, self.house_rule)) if self.house_rule else self.name in rules.operators

    def apply(self, *operands: Fraction) -> Fraction | None:
        """Return the result, or None if it is undefined, as for 1/0 or √2."""
        n, d = self.value(*(half for operand in operands for half in operand.as_integer_ratio()))
        return Fraction(n, d) if d else None


SIGN, JOIN = "minus", "join"

MAX_PRECEDENCE = 7

OPERATIONS = {
    operation.name: operation
    for operation in (
        Operation("+", "+", "infix", 1, arithmetic.add),
        Operation("-", "-", "infix", 1, arithmetic.subtract),
        Operation("*", "*", "infix", 2, arithmetic.multiply),
        Operation("/", "/", "infix", 2, arithmetic.divide, undefined_key="division_by_zero"),
        Operation("^", "^", "infix", 4, arithmetic.power, "powers", "no_power"),
        Operation("!", "!", "postfix", 6, arithmetic.factorial, "factorials", "no_factorial"),
        Operation("√", "√", "prefix", 5, arithmetic.square_root, "roots", "no_root"),
        Operation(SIGN, "-", "prefix", 3, arithmetic.negate, "signs"),
        Operation(JOIN, "", "infix", MAX_PRECEDENCE, arithmetic.append_digit, "joins"),
    )
}

HOUSE_SYMBOL_OPERATIONS = [
    each for each in OPERATIONS.values() if each.house_rule and each.name == each.symbol
]
"""The house operations that have a symbol of their own: `^`, `!` and `√`."""

NAMES = list(OPERATIONS)
ADD, SUBTRACT, MULTIPLY, DIVIDE = range(4)
POWER, FACTORIAL, NEGATE, JOINED = map(NAMES.index, ("^", "!", SIGN, JOIN))
"""Compiled code cannot read OPERATIONS. It passes these indexes to the next two functions instead."""


def binary_value(operation: int, n: int, d: int, m: int, e: int) -> arithmetic.Pair:
    if operation == ADD:
        return arithmetic.add(n, d, m, e)
    if operation == SUBTRACT:
        return arithmetic.subtract(n, d, m, e)
    if operation == MULTIPLY:
        return arithmetic.multiply(n, d, m, e)
    return arithmetic.divide(n, d, m, e) if operation == DIVIDE else arithmetic.power(n, d, m, e)


def unary_value(operation: int, n: int, d: int) -> arithmetic.Pair:
    if operation == NEGATE:
        return arithmetic.negate(n, d)
    return arithmetic.factorial(n, d) if operation == FACTORIAL else arithmetic.square_root(n, d)


def symbols_of(rules: Rules) -> list[str]:
    """Return the distinct symbols that the rules allow."""
    allowed = (each.symbol for each in OPERATIONS.values() if each.symbol and each.is_allowed(rules))
    return list(dict.fromkeys(allowed))


def format_postfix(postfix: Iterable[str]) -> str:
    """Format tokens as infix text with minimal brackets. A token is an operation's name or a number.

    As operands, signs and fractions are always bracketed, and so is a factorial of a factorial.

    >>> format_postfix("4 4 join 4 √ -2 ^ 3 ! ! + *".split())
    '44*(√4^(-2)+(3!)!)'
    """
    stack: list[tuple[str, int]] = []  # the text and the precedence of each operand

    def operand(precedence: int) -> str:
        text, its_precedence = stack.pop()
        return f"({text})" if its_precedence < precedence else text

    for token in postfix:
        if token not in OPERATIONS:
            stack.append((token, 0 if "-" in token or "/" in token else MAX_PRECEDENCE + 1))
            continue
        _, symbol, fixity, precedence = OPERATIONS[token][:4]
        if fixity == "infix":
            right_associative = token == "^"
            right = operand(precedence + (not right_associative))
            left = operand(precedence + right_associative)
            text = left + symbol + right
        else:
            text = symbol + operand(precedence) if fixity == "prefix" else operand(precedence + 1) + symbol
        stack.append((text, 0 if token == SIGN else precedence))
    return stack[0][0]
