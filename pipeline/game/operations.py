"""Every operation of the game, described once for the checker, the printer and the general solver."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Literal, NamedTuple

from pipeline.game import arithmetic
from pipeline.game.rules import Rules


class Operation(NamedTuple):
    name: str  # as a token in postfix order
    symbol: str  # as it is printed
    place: Literal["between", "before", "after"]  # where the symbol stands among the operands
    binding: int  # a higher one binds more tightly
    value: Callable[..., arithmetic.Pair]
    house_rule: str = ""  # the rule that allows it. Without one, it must be among a game's `operators`
    no_value: str = ""  # the key of the checker's message for when it has no result

    @property
    def operands(self) -> int:
        return 2 if self.place == "between" else 1

    def is_allowed(self, rules: Rules) -> bool:
        return bool(getattr(rules, self.house_rule)) if self.house_rule else self.name in rules.operators

    def apply(self, *operands: Fraction) -> Fraction | None:
        """The result, or None if there is none, as for 1/0 or √2."""
        n, d = self.value(*(half for operand in operands for half in operand.as_integer_ratio()))
        return Fraction(n, d) if d else None


SIGN, JOIN = "minus", "join"

TIGHTEST = 7

OPERATIONS = {
    operation.name: operation
    for operation in (
        Operation("+", "+", "between", 1, arithmetic.add),
        Operation("-", "-", "between", 1, arithmetic.subtract),
        Operation("*", "*", "between", 2, arithmetic.multiply),
        Operation("/", "/", "between", 2, arithmetic.divide, no_value="division_by_zero"),
        Operation("^", "^", "between", 4, arithmetic.power, "powers", "no_power"),
        Operation("!", "!", "after", 6, arithmetic.factorial, "factorials", "no_factorial"),
        Operation("√", "√", "before", 5, arithmetic.square_root, "roots", "no_root"),
        Operation(SIGN, "-", "before", 3, arithmetic.negate, "signs"),
        Operation(JOIN, "", "between", TIGHTEST, arithmetic.append_digit, "joins"),
    )
}

OWN_SYMBOLS = [each for each in OPERATIONS.values() if each.house_rule and each.name == each.symbol]
"""The house operations that have a symbol to themselves."""

NAMES = list(OPERATIONS)
ADD, SUBTRACT, MULTIPLY, DIVIDE = range(4)
POWER, FACTORIAL, NEGATE, JOINED = map(NAMES.index, ("^", "!", SIGN, JOIN))
"""Compiled code cannot read the table. It knows an operation by its place, and calls the next two."""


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
    """The symbols that a game allows, each once."""
    allowed = (each.symbol for each in OPERATIONS.values() if each.symbol and each.is_allowed(rules))
    return list(dict.fromkeys(allowed))


def text_of(postfix: Iterable[str]) -> str:
    """An expression with no needless brackets. Each token is the name of an operation, or a number's text.

    A sign, a fraction and a factorial under another are bracketed all the same, as they are easily misread.

    >>> text_of("4 4 join 4 √ -2 ^ 3 ! ! + *".split())
    '44*(√4^(-2)+(3!)!)'
    """
    stack: list[tuple[str, int]] = []  # each text, and how tightly it holds together

    def operand(binding: int) -> str:
        text, own = stack.pop()
        return f"({text})" if own < binding else text

    for token in postfix:
        if token not in OPERATIONS:
            stack.append((token, 0 if "-" in token or "/" in token else TIGHTEST + 1))
            continue
        _, symbol, place, binding = OPERATIONS[token][:4]
        if place == "between":
            from_the_right = token == "^"
            right, left = operand(binding + (not from_the_right)), operand(binding + from_the_right)
            text = left + symbol + right
        else:
            text = symbol + operand(binding) if place == "before" else operand(binding + 1) + symbol
        stack.append((text, 0 if token == SIGN else binding))
    return stack[0][0]
