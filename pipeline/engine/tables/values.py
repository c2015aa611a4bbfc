"""Exact arithmetic on values, which are unreduced pairs n, d with d > 0.

The *height* of a value is |n| + d. Under all four operations, a result is no higher than the product
of its operands' heights. So the height of some cards, the product of theirs, bounds every number that
is made from them.

Compiled kernels hold n and d in doubles, and compare values by their rounded quotients.
Doubles hold whole numbers exactly up to 2^53. Two different values can round to one double only if
their heights multiply to about 2^54 or more. Two bounds therefore make compiled kernels exact, and a
hand that breaks either gets the wide numbers of `wide_values`, or is interpreted with unbounded integers.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd, prod
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from pipeline.engine.runtime.kernel import compiled_as, inlined, kernel
from pipeline.game.cards import Value

MAX_HEIGHT = 2**52
"""The bound on a hand and its target together. It covers comparing a value that is needed with one made."""

MAX_TABLE_HEIGHT = 130_000_000
"""The bound on cards that share a table, whose values are compared with one another. It is under 2^27."""


class HeightBounds(NamedTuple):
    """The two bounds, for one kind of number."""

    hand: int
    table: int

    def allows(self, hand: Sequence[Value], depth: int, targets: Sequence[Value]) -> bool:
        """Whether a hand is within both bounds, with tables of some depth and with some targets."""
        heights = sorted(map(height_of, hand))
        in_all = prod(heights) * max(map(height_of, targets), default=0)
        return prod(heights[-depth:]) <= self.table and in_all < self.hand


DOUBLE_BOUNDS = HeightBounds(MAX_HEIGHT, MAX_TABLE_HEIGHT)

# The two kinds of node. A sum is 0 and a product is 1, which is also what an idle group in each is worth.
SUM = 0
PRODUCT = 1

GOLDEN = 0x9E3779B97F4A7C15  # 2^64 over the golden ratio, which spreads keys evenly


def too_high(heights: NDArray[Any], depth: int, targets: Sequence[Value]) -> NDArray[np.bool_]:
    """Which hands break a bound, given their cards' heights. With no targets, only tables are considered."""
    in_tables = np.sort(heights)[:, -depth:].prod(axis=1)
    in_all = heights.prod(axis=1) * max(map(height_of, targets), default=0)
    return np.asarray((in_tables > MAX_TABLE_HEIGHT) | (in_all >= MAX_HEIGHT))


def count_operators(operators: str) -> tuple[int, int]:
    """By kind of node: 0 if it is not allowed, 1 without its inverse, 2 with."""
    return ("+" in operators) + ("-" in operators), ("*" in operators) + ("/" in operators)


@inlined
def choice_step(signs: int) -> int:
    """Even choices are plain operands and odd ones inverse, so without the inverse every other is skipped."""
    return 1 if signs == 2 else 2


def height_of(value: Value) -> int:
    return abs(value.numerator) + value.denominator


@inlined
def combine(kind: int, n: float, d: float, m: float, e: float, inverse: bool) -> tuple[float, float]:
    """n/d plus or times m/e. If inverse, minus or divided by it."""
    if kind == SUM:
        return (n * e - m * d if inverse else n * e + m * d), d * e
    return (n * e, d * m) if inverse else (n * m, d * e)


@inlined
def is_idle(kind: int, n: float, d: float) -> bool:
    """Whether a group of operands worth n/d does nothing: terms that total 0, or factors that come to 1."""
    return n == kind * d


@compiled_as(lambda whole: np.float64(whole))
def as_number(whole: int) -> float:
    """A whole number in the form that kernels compute with."""
    return whole


@compiled_as(lambda height: height < MAX_HEIGHT)
def is_exact(height: float) -> bool:
    """Whether a search is exact, given the height of its cards and its target together."""
    return True


@kernel
def _common_factor_of_doubles(n: float, d: float) -> Any:
    """It is seldom called, so it is not inlined, which would only crowd the loops around it."""
    return np.float64(gcd(np.int64(n), np.int64(d)))


@compiled_as(lambda n, d: _common_factor_of_doubles(n, d))
def common_factor(n: float, d: float) -> float:
    return gcd(int(n), int(d))


@inlined
def exceeds_height(height: float, n: float, d: float) -> bool:
    """Whether n/d, in its lowest terms, is higher than some cards. If so, they cannot make it.

    Nor can they make its negation or its reciprocal, which are just as high. A search must be exact to ask.
    """
    return abs(n) + d > height and abs(n) + d > height * common_factor(n, d)


@compiled_as(lambda n, d: n / d)
def quotient(n: float, d: float) -> float:
    """A number that is in the same order among other quotients as n/d is."""
    return cast(float, Fraction(int(n), int(d)))


@compiled_as(lambda n, d: n / d == np.floor(n / d))
def is_whole(n: float, d: float) -> bool:
    return n % d == 0


def _key_from_doubles(n: float, d: float) -> Any:
    """The bits of the rounded quotient of the smaller number by the larger."""
    top = abs(n)
    return np.float64(min(top, d) / max(top, d)).view(np.int64) + 1


@compiled_as(_key_from_doubles)
def key_of(n: float, d: float) -> int:
    """A positive number that a value shares only with its negation and their reciprocals.

    One probe of a table then tells whether cards can be added, subtracted, multiplied or divided.
    """
    low, high = sorted((abs(int(n)), int(d)))
    common = gcd(low, high)
    return (high // common) ** 2 + low // common


def _spot_in_64_bits(key: int, spots: int) -> Any:
    mixed = (np.uint64(key) * np.uint64(GOLDEN)) >> np.uint64(32)
    return np.int64((mixed * np.uint64(np.uint32(spots))) >> np.uint64(32))


@compiled_as(_spot_in_64_bits)
def bucket_of(key: int, spots: int) -> int:
    """Where a key falls in a hash table that has this many spots."""
    return (key * GOLDEN >> 32 & 0xFFFFFFFF) * spots >> 32
