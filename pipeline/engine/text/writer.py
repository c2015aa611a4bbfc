"""Writes listed solutions as UTF-8, with no needless brackets. It gives what `Expression` prints.

Read backwards, a postfix solution gives each operator, then its right operand, then its left. So the text
is written backwards too, and turned round at the end. For 1 3 + 6 *, the * waits on a stack while 6 is
written. Then + binds less tightly than *, so it gets brackets: the text so far is 6*)3+1( .
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline.engine.runtime.allocators import Allocator
from pipeline.engine.runtime.kernel import Ints, inlined, kernel
from pipeline.engine.text.postfix import MAX_TOKENS, PLUS
from pipeline.game.cards import card_text
from pipeline.game.operations import NAMES, OPERATIONS, SIGN, TIGHTEST

OPEN, CLOSE = b"()"
BRACKET = len(NAMES)
"""On the stack, where anything lower is an operation whose symbol is still to be written."""

BETWEEN, BEFORE, AFTER = range(3)
PLACES = tuple(("between", "before", "after").index(each.place) for each in OPERATIONS.values())
BINDINGS = tuple(each.binding for each in OPERATIONS.values())
POWER = NAMES.index("^")


class SymbolTable(NamedTuple):
    """The *words* that solutions are written with: the symbol of each operation, and then each card."""

    ends: Ints  # by word, after a first 0
    letters: Ints  # each word's are backwards
    holds: Ints  # by word, how tightly an expression holds together if the word is its last in postfix order
    size: int
    cards: Ints  # by hand and position, a word
    max_token_bytes: int  # the most bytes that a token takes, with brackets
    stack: Ints


def make_symbol_table(allocator: Allocator, hands: NDArray[Any]) -> SymbolTable:
    cards, places = np.unique(hands.ravel(), return_inverse=True)
    texts = list(map(card_text, cards.tolist()))
    words = [text.encode()[::-1] for text in (*(each.symbol for each in OPERATIONS.values()), *texts)]
    holds = [each.binding * (each.name != SIGN) for each in OPERATIONS.values()]
    holds += [0 if "-" in text or "/" in text else TIGHTEST + 1 for text in texts]
    return SymbolTable(
        ends=allocator.copy(np.cumsum([0, *map(len, words)])),
        letters=allocator.copy(list(b"".join(words)), np.uint8),
        holds=allocator.copy(holds),
        size=hands.shape[1],
        cards=allocator.copy(places + len(NAMES)),
        max_token_bytes=max(map(len, words)) + len("()"),
        stack=allocator.ints(2 * MAX_TOKENS),
    )


@kernel
def write_solutions(
    script: SymbolTable, hand_ends: Ints, token_ends: Ints, tokens: Ints, ends: Ints, text: Ints
) -> None:
    """Fill `text`, and note in `ends` where each solution's text ends.

    `hand_ends` says where each hand's solutions end, and `token_ends` where each solution's tokens do. All
    three lists of ends start with a 0.
    """
    for hand in range(len(hand_ends) - 1):
        for solution in range(hand_ends[hand], hand_ends[hand + 1]):
            first, end = token_ends[solution], token_ends[solution + 1]
            ends[solution + 1] = write_infix(script, hand, tokens, first, end, text, ends[solution])


@inlined
def write_infix(
    script: SymbolTable, hand: int, tokens: Ints, first: int, end: int, text: Ints, start: int
) -> int:
    """Write some tokens of a hand into the text at a place. Return where they end."""
    at, stack, top, least = start, script.stack, 0, 0
    for place in range(end - 1, first - 1, -1):
        token = tokens[place]
        word = token - PLUS if token >= PLUS else script.cards[hand * script.size + token]
        if script.holds[word] < least:
            text[at], stack[top] = CLOSE, BRACKET
            at, top = at + 1, top + 1
        if token >= PLUS and PLACES[word] != AFTER:
            stack[top] = word
            top, least = top + 1, BINDINGS[word] + (PLACES[word] == BETWEEN and word != POWER)
            continue
        at = put_word(script, word, text, at)
        if token >= PLUS:
            least = BINDINGS[word] + 1
            continue
        while top:  # an operand is complete, and so is each one that it begins
            top, word = top - 1, stack[top - 1]
            if word == BRACKET:
                text[at], at = OPEN, at + 1
                continue
            at = put_word(script, word, text, at)
            if PLACES[word] == BETWEEN:
                least = BINDINGS[word] + (word == POWER)
                break
    turn_round(text, start, at)
    return at


@inlined
def put_word(script: SymbolTable, word: int, text: Ints, at: int) -> int:
    for letter in range(script.ends[word], script.ends[word + 1]):
        text[at], at = script.letters[letter], at + 1
    return at


@inlined
def turn_round(text: Ints, start: int, end: int) -> None:
    for i in range((end - start) // 2):
        text[start + i], text[end - 1 - i] = text[end - 1 - i], text[start + i]
