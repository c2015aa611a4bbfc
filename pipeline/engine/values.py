"""Exact arithmetic on values, which are unreduced pairs n, d with d > 0.

The *height* of a value is |n| + d. Under all four operations, a result is no higher than the product
of its operands' heights. So the height of some cards, the product of theirs, bounds every number that
is made from them.

Compiled kernels hold n and d in doubles, and compare values by their rounded quotients (see `native`).
Doubles hold whole numbers exactly up to 2^53. Two different values can round to one double only if
their heights multiply to about 2^54 or more. Two bounds therefore make compiled kernels exact, and a
hand that breaks either is interpreted, with the unbounded integers below.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from pipeline.engine.kernel import inlined
from pipeline.game.cards import Value

MAX_HEIGHT = 2**52
"""For a hand and its target together: what the other cards need of a part is compared with its values."""

MAX_TABLE_HEIGHT = 130_000_000
"""Just under 2^27, for cards that have a table: their values are compared with one another."""

# The two kinds of node. Each is numbered by its identity, the value of an idle group.
SUM = 0
PRODUCT = 1

GOLDEN = 0x9E3779B97F4A7C15  # 2^64 over the golden ratio, which spreads keys evenly


def too_high(heights: NDArray[Any], depth: int, targets: Sequence[Value]) -> NDArray[np.bool_]:
    """Which hands break a bound, given the heights of their cards. With no targets, only that of tables."""
    in_tables = np.sort(heights)[:, -depth:].prod(axis=1)
    in_all = heights.prod(axis=1) * max(map(height_of, targets), default=0)
    return np.asarray((in_tables > MAX_TABLE_HEIGHT) | (in_all >= MAX_HEIGHT))


def signs_of(operators: str) -> tuple[int, int]:
    """By kind of node: 0 if it is not allowed, 1 without its inverse, 2 with."""
    return ("+" in operators) + ("-" in operators), ("*" in operators) + ("/" in operators)


def height_of(value: Value) -> int:
    return abs(value.numerator) + value.denominator


@inlined
def combine(kind: int, n: float, d: float, m: float, e: float, inverse: bool) -> tuple[float, float]:
    """n/d plus or times m/e. If inverse, minus or divided by it."""
    if kind == SUM:
        return (n * e - m * d if inverse else n * e + m * d), d * e
    return (n * e, d * m) if inverse else (n * m, d * e)


def number(whole: int) -> float:
    """A whole number in the form that kernels compute with."""
    return whole


def is_exact(height: float) -> bool:
    """Whether a search is exact, given the height of its cards and its target together."""
    return True


def quotient(n: float, d: float) -> float:
    """Something that orders values exactly."""
    return cast(float, Fraction(int(n), int(d)))


def is_whole(n: float, d: float) -> bool:
    return n % d == 0


def key_of(n: float, d: float) -> int:
    """A positive number that a value shares only with its negation and their reciprocals.

    One probe of a table then tells whether cards can be added, subtracted, multiplied or divided.
    """
    low, high = sorted((abs(int(n)), int(d)))
    common = gcd(low, high)
    return (high // common) ** 2 + low // common


def spot_of(key: int, spots: int) -> int:
    """Where a key falls in a hash table."""
    return (key * GOLDEN >> 32 & 0xFFFFFFFF) * spots >> 32
