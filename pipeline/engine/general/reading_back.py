"""Reads expressions back from the ways that the general solver has kept."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from pipeline.clock import check_time
from pipeline.engine.general.combining import CARD, SAME
from pipeline.engine.general.store import NONE, Store
from pipeline.engine.text.postfix import PLUS, text_in
from pipeline.game.cards import Value, card_text
from pipeline.game.operations import ADD, DIVIDE, JOINED, MULTIPLY

Tokens = tuple[int, ...]
"""An expression in the postfix form of `postfix`."""


class Terms(NamedTuple):
    """A sum or a product with its operands sorted, so that all its orders and groupings are spelled alike."""

    operation: int  # ADD or MULTIPLY, or NONE for anything else, which is then the one plain operand
    plain: list[Tokens]
    inverse: list[Tokens]

    def tokens(self, cards: Sequence[str]) -> Tokens:
        def in_order(operands: list[Tokens]) -> list[Tokens]:
            return sorted(operands, key=lambda tokens: text_in(tokens, cards)) if operands[1:] else operands

        tokens, *others = in_order(self.plain)
        for inverse, operands in enumerate((others, in_order(self.inverse))):
            for operand in operands:
                tokens += (*operand, PLUS + self.operation + inverse)
        return tokens


def expressions(store: Store, value: int, hand: Sequence[Value]) -> Iterator[Tokens]:
    """An expression for each way to a value that was kept. Some of them may be the same."""
    cards = list(map(card_text, hand))
    return (terms.tokens(cards) for terms in _terms(store, value, cards))


def _terms(store: Store, value: int, cards: Sequence[str]) -> Iterator[Terms]:
    ways = store.ways
    way = ways.best[value]
    while way != NONE:
        check_time()
        operation, taken = int(ways.operation[way]), (ways.left[way], ways.right[way])
        if operation in (CARD, JOINED):
            yield Terms(NONE, [_positions(operation, int(store.n[value]), int(store.d[value]), cards)], [])
        for operands in product(*(_terms(store, each, cards) for each in taken if each != NONE)):
            if operands:
                yield operands[0] if operation == SAME else _combined(operation, operands, cards)
        way = ways.other[way]


def _positions(operation: int, n: int, d: int, cards: Sequence[str]) -> Tokens:
    if operation == CARD:
        return (cards.index(card_text(n if d == 1 else Fraction(n, d))),)
    first, *others = map(cards.index, str(n))
    return first, *(token for position in others for token in (position, PLUS + JOINED))


def _combined(operation: int, operands: Sequence[Terms], cards: Sequence[str]) -> Terms:
    if operation > DIVIDE:
        return Terms(
            NONE, [(*(token for each in operands for token in each.tokens(cards)), PLUS + operation)], []
        )
    kind = ADD if operation < MULTIPLY else MULTIPLY
    left, right = (
        each if each.operation == kind else Terms(kind, [each.tokens(cards)], []) for each in operands
    )
    if operation == kind:
        return Terms(kind, left.plain + right.plain, left.inverse + right.inverse)
    return Terms(kind, left.plain + right.inverse, left.inverse + right.plain)
