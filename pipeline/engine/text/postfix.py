"""Solutions are listed in postfix form, with one byte per token, and are written as text only later.

A token is a card, given by its position in the hand, or an operator. For the hand 3 3 8 8, the solution
8/(3-8/3) is: card 2, card 0, card 3, card 1, divide, subtract, divide. Equal cards are interchangeable.
"""

from collections.abc import Iterable, Sequence

from pipeline.engine.runtime.kernel import inlined
from pipeline.game.expression import Expression
from pipeline.game.operations import OPERATIONS
from pipeline.game.rules import OPERATORS
from pipeline.limits import MAX_SIZE

PLUS, MINUS, TIMES, DIVIDE = range(MAX_SIZE, MAX_SIZE + len(OPERATORS))

_OPERATIONS = list(OPERATIONS.values())
"""In token order: the four operators above, and then those of the house rules."""

MAX_BASIC_TOKENS = 2 * MAX_SIZE - 1
"""The length of the longest solution that uses only the four operators."""

MAX_TOKENS = 16 * MAX_BASIC_TOKENS
"""The same with house operations. No best solution applies more than a few unary ones to one number."""

ARITY = (0,) * PLUS + tuple(each.operands for each in _OPERATIONS)
"""The number of operands of each token."""


@inlined
def operator_token(kind: int, inverse: bool) -> int:
    """Return the operator that joins an operand to a sum (kind 0) or to a product (kind 1)."""
    return PLUS + 2 * kind + inverse


def expression_of(tokens: Iterable[int], cards: Sequence[Expression]) -> Expression:
    stack: list[Expression] = []
    for token in tokens:
        if token < PLUS:
            stack.append(cards[token])
        else:
            operation = _OPERATIONS[token - PLUS]
            stack[-operation.operands :] = [Expression.of(operation.name, *stack[-operation.operands :])]
    return stack[0]
