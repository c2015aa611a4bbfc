"""The two forms of a solution: postfix tokens of one byte each, which the kernels list, and infix text.

A token is a card, given by its position in the hand, or an operator. For the hand 3 3 8 8, the solution
8/(3-8/3) is: card 2, card 0, card 3, card 1, divide, subtract, divide. Only the text matters, so equal cards
are interchangeable: the kernels usually write the first one's position for all of them.

The text is UTF-8 with minimal brackets, exactly as `Expression` prints it. Read backwards, postfix gives each
operator, then its right operand, then its left. So the text is written backwards too, and then reversed. For
1 3 + 6 *, the * waits on a stack while 6 is written. Then + binds less tightly than *, so it gets brackets,
and the text before reversal is 6*)3+1( .
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline.engine.runtime.allocators import Allocator
from pipeline.engine.runtime.kernel import Ints, inlined, kernel
from pipeline.game.cards import card_text
from pipeline.game.expression import Expression
from pipeline.game.operations import MAX_PRECEDENCE, NAMES, OPERATIONS, POWER, SIGN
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


OPEN, CLOSE = b"()"
BRACKET = len(NAMES)
"""Marks a pending opening bracket on the stack. Any lower item is an operator that is still to be written."""

INFIX, PREFIX, POSTFIX = range(3)
FIXITY = tuple(("infix", "prefix", "postfix").index(each.fixity) for each in OPERATIONS.values())
PRECEDENCE = tuple(each.precedence for each in OPERATIONS.values())


class SymbolTable(NamedTuple):
    """The *symbols* that solutions are written with: that of each operation, and then each card's text."""

    ends: Ints  # by symbol, where it ends in `utf8`, after a leading 0
    utf8: Ints  # each symbol's bytes are reversed
    precedence: Ints  # by symbol, the precedence of an expression that has it at the root
    size: int
    cards: Ints  # the symbol of the card at each position of each hand
    max_token_bytes: int  # including brackets
    stack: Ints


def make_symbol_table(allocator: Allocator, hands: NDArray[Any]) -> SymbolTable:
    cards, card_indexes = np.unique(hands.ravel(), return_inverse=True)
    texts = list(map(card_text, cards.tolist()))
    encoded = [text.encode()[::-1] for text in (*(each.symbol for each in OPERATIONS.values()), *texts)]
    precedence = [each.precedence * (each.name != SIGN) for each in OPERATIONS.values()]
    precedence += [0 if "-" in text or "/" in text else MAX_PRECEDENCE + 1 for text in texts]
    return SymbolTable(
        ends=allocator.copy(np.cumsum([0, *map(len, encoded)])),
        utf8=allocator.copy(list(b"".join(encoded)), np.uint8),
        precedence=allocator.copy(precedence),
        size=hands.shape[1],
        cards=allocator.copy(card_indexes + len(NAMES)),
        max_token_bytes=max(map(len, encoded)) + len("()"),
        stack=allocator.ints(2 * MAX_TOKENS),
    )


@kernel
def write_solutions(
    symbols: SymbolTable, hand_ends: Ints, token_ends: Ints, tokens: Ints, ends: Ints, text: Ints
) -> None:
    """Fill `text`, and store in `ends` where each solution's text ends.

    `hand_ends` says where each hand's solutions end, and `token_ends` where each solution's tokens end. All
    three lists of ends start with a 0.
    """
    for hand in range(len(hand_ends) - 1):
        for solution in range(hand_ends[hand], hand_ends[hand + 1]):
            first, end = token_ends[solution], token_ends[solution + 1]
            ends[solution + 1] = write_infix(symbols, hand, tokens, first, end, text, ends[solution])


@inlined
def write_infix(
    symbols: SymbolTable, hand: int, tokens: Ints, first: int, end: int, text: Ints, start: int
) -> int:
    """Write `tokens[first:end]` into `text` from the offset `start`. Return the offset after them."""
    offset, stack, top, min_precedence = start, symbols.stack, 0, 0
    for i in range(end - 1, first - 1, -1):
        token = tokens[i]
        symbol = token - PLUS if token >= PLUS else symbols.cards[hand * symbols.size + token]
        if symbols.precedence[symbol] < min_precedence:
            text[offset], stack[top] = CLOSE, BRACKET
            offset, top = offset + 1, top + 1
        if token >= PLUS and FIXITY[symbol] != POSTFIX:
            stack[top] = symbol
            top, min_precedence = top + 1, PRECEDENCE[symbol] + (FIXITY[symbol] == INFIX and symbol != POWER)
            continue
        offset = write_symbol(symbols, symbol, text, offset)
        if token >= PLUS:
            min_precedence = PRECEDENCE[symbol] + 1
            continue
        while top:  # this completes an operand, and every larger operand that starts with it
            top, symbol = top - 1, stack[top - 1]
            if symbol == BRACKET:
                text[offset], offset = OPEN, offset + 1
                continue
            offset = write_symbol(symbols, symbol, text, offset)
            if FIXITY[symbol] == INFIX:
                min_precedence = PRECEDENCE[symbol] + (symbol == POWER)
                break
    reverse(text, start, offset)
    return offset


@inlined
def write_symbol(symbols: SymbolTable, symbol: int, text: Ints, offset: int) -> int:
    for i in range(symbols.ends[symbol], symbols.ends[symbol + 1]):
        text[offset], offset = symbols.utf8[i], offset + 1
    return offset


@inlined
def reverse(text: Ints, start: int, end: int) -> None:
    for i in range((end - start) // 2):
        text[start + i], text[end - 1 - i] = text[end - 1 - i], text[start + i]
