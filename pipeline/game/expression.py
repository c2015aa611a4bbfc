"""Expressions as trees, which print as text and as steps."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from pipeline.errors import InputError, quoted
from pipeline.game.cards import card_text
from pipeline.game.operations import JOIN, OPERATIONS, format_postfix
from pipeline.game.rules import OPERATORS

_SYMBOLS_OF = {"+": "+-", "-": "+-", "*": "*/", "/": "*/"}


@dataclass(frozen=True, slots=True, repr=False)
class Expression:
    """A card, or the name of an operation and its operands. `str()` gives the text."""

    value: Fraction
    operator: str = ""
    operands: tuple["Expression", ...] = ()

    @classmethod
    def of(cls, operation: str, *operands: "Expression") -> "Expression":
        """Apply an operation. Raise ZeroDivisionError if its result is undefined."""
        value = OPERATIONS[operation].apply(*(each.value for each in operands))
        if value is None:
            raise ZeroDivisionError(f"{operation} has no value for {operands}")
        return cls(value, operation, operands)

    def walk(self) -> Iterator["Expression"]:
        """Iterate over the cards and operations, each after its operands."""
        pending, nodes = [self], []
        while pending:
            nodes.append(pending.pop())
            pending += nodes[-1].operands
        return reversed(nodes)

    def is_whole(self) -> bool:
        """Whether every card and every step is a whole number."""
        return all(each.value.denominator == 1 for each in self.walk())

    def symbols(self) -> str:
        """Return "+-" for a sum, "*/" for a product, and "" for anything else."""
        return _SYMBOLS_OF.get(self.operator, "")

    def flattened(self, inverse: bool = False) -> Iterator[tuple["Expression", bool]]:
        """Yield the terms of a sum or the factors of a product, and whether each is an inverse one.

        >>> [(str(term), inverse) for term, inverse in parse_expression("1-(2*3-4)").flattened()]
        [('1', False), ('2*3', True), ('4', False)]
        """
        symbols = self.symbols()
        for operand, flipped in zip(self.operands, (False, self.operator in "-/"), strict=False):
            if operand.symbols() == symbols:
                yield from operand.flattened(inverse != flipped)
            else:
                yield operand, inverse != flipped

    def cards(self) -> list[Fraction]:
        """Return the cards used, ascending."""
        return sorted(each.value for each in self.walk() if not each.operator)

    def steps(self) -> list[str]:
        """Return one line for each operation.

        >>> parse_expression("8/(3-8/3)").steps()
        ['8 / 3 = 8/3', '3 - 8/3 = 1/3', '8 / (1/3) = 24']
        """
        return [each._step() for each in self.walk() if each.is_step()]

    def is_step(self) -> bool:
        """Return whether it gets a line in `steps`. A card does not, and nor do joined cards."""
        return self.operator not in ("", JOIN)

    def _step(self) -> str:
        texts = [str(each.value) if each.operator else card_text(each.value) for each in self.operands]
        return step_text(self.operator, texts, self.value)

    def __str__(self) -> str:
        return format_postfix(each.operator or card_text(each.value) for each in self.walk())

    def __repr__(self) -> str:
        return f"<Expression {self}>"


def step_text(operation: str, operands: list[str], value: Fraction) -> str:
    """Format one step, given the text of each operand."""
    if len(operands) == 1:
        return f"{format_postfix([*operands, operation])} = {value}"
    left, right = (f"({x})" if "-" in x or ("/" in x and operation not in "+-") else x for x in operands)
    return f"{left} {operation} {right} = {value}"


def parse_expression(text: str) -> Expression:
    """Parse a stored solution that uses no house rule: whole numbers, `+-*/` and round brackets."""
    tokens = ["", *reversed(re.findall(r"(?<![0-9)])-[0-9]+|[0-9]+|.", text, re.DOTALL))]

    def read(precedence: int) -> Expression:
        token = tokens.pop()
        left = read(1) if token == "(" else Expression(Fraction(int(token)))
        if token == "(" and tokens.pop() != ")":
            raise ValueError
        while tokens[-1] in list(OPERATORS) and OPERATIONS[tokens[-1]].precedence >= precedence:
            symbol = tokens.pop()
            left = Expression.of(symbol, left, read(OPERATIONS[symbol].precedence + 1))
        return left

    try:
        expression = read(1)
        if tokens == [""]:
            return expression
    except ZeroDivisionError:
        raise InputError(f"{quoted(text)} divides by zero") from None
    except (ValueError, RecursionError):
        pass
    raise InputError(f"{quoted(text)} is not an expression")
