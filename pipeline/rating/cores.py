"""Extracts the core of a solution, so that a rating does not depend on how the solution is written."""

from functools import lru_cache
from typing import NamedTuple

from pipeline.game.cards import Value
from pipeline.game.expression import Expression

CARD, SUM, PRODUCT = "card", "sum", "product"


class FlatNode(NamedTuple):
    """A card, or a sum or product of any number of operands, negated if needed to make it non-negative.

    `plain` operands are added or multiplied, and `inverse` ones subtracted or divided by. Both are sorted.
    """

    value: Value
    kind: str = CARD
    plain: tuple["FlatNode", ...] = ()
    inverse: tuple["FlatNode", ...] = ()

    @property
    def operands(self) -> tuple["FlatNode", ...]:
        return self.plain + self.inverse

    def walk(self) -> list["FlatNode"]:
        """Return this node and all its descendants, breadth first."""
        nodes = [self]
        for node in nodes:
            if node.plain:
                nodes += node.plain + node.inverse
        return nodes


Operand = tuple[FlatNode, bool]
"""A node, and whether it is subtracted or divided by."""


def magnitude(value: Value) -> Value:
    """Return the absolute value, as an int if it is whole, because ints are much faster than Fractions."""
    return abs(value.numerator) if value.denominator == 1 else max(value, -value)


def extract_core(solution: Expression) -> FlatNode:
    """Flatten a solution and remove its idle groups.

    >>> from pipeline.game.expression import parse_expression
    >>> extract_core(parse_expression("4*6+5-5")) == extract_core(parse_expression("6*5*4/5"))
    True
    """
    value = magnitude(solution.value)
    if not solution.operator:
        return FlatNode(value)
    kind = SUM if solution.operator in "+-" else PRODUCT
    flattened = solution.flattened(inverse=kind == SUM and solution.value.numerator < 0)
    operands = [operand for each, inverse in flattened for operand in _as_operands(each, kind, inverse)]
    if kind == PRODUCT and value == 0:
        return min(node for node, _ in operands if node.value == 0)
    operands.sort()
    kept = _without_idle_group(tuple([(node.value, inverse) for node, inverse in operands]), kind)
    operands = [operands[index] for index in kept]
    if len(operands) == 1:
        return operands[0][0]
    plain = tuple(node for node, inverse in operands if not inverse)
    inverses = tuple(node for node, inverse in operands if inverse)
    if value == 0 and plain < inverses:  # a-b and b-a are the same core when both are zero
        plain, inverses = inverses, plain
    return FlatNode(value, kind, plain, inverses)


def _as_operands(expression: Expression, kind: str, inverse: bool) -> list[Operand]:
    """Return the operands that a term or factor gives its parent: its core, flattened if it is of `kind`."""
    node = extract_core(expression)
    inverse ^= kind == SUM and expression.value.numerator < 0
    if node.kind != kind:
        return [(node, inverse)]
    return [(each, inverse) for each in node.plain] + [(each, not inverse) for each in node.inverse]


@lru_cache(maxsize=1 << 14)
def _without_idle_group(operands: tuple[tuple[Value, bool], ...], kind: str) -> list[int]:
    """Return the indexes of the smallest subset of the operands that has the same value as all of them."""
    # Every subset, with the totals of its plain operands and of its inverse operands.
    identity = 0 if kind == SUM else 1
    subsets: list[tuple[list[int], Value, Value]] = [([], identity, identity)]
    for index, (value, inverse) in enumerate(operands):
        plain_part, inverse_part = (identity, value) if inverse else (value, identity)
        if kind == SUM:
            subsets += [([*kept, index], a + plain_part, b + inverse_part) for kept, a, b in subsets]
        else:
            subsets += [([*kept, index], a * plain_part, b * inverse_part) for kept, a, b in subsets]
    _, all_plain, all_inverse = subsets[-1]
    if kind == SUM:
        matches = [kept for kept, a, b in subsets[1:] if a - b == all_plain - all_inverse]
    else:
        equal = [kept for kept, a, b in subsets if a * all_inverse == b * all_plain]
        matches = [kept for kept in equal if not all(operands[index][1] for index in kept)]
    return min(matches, key=len)
