"""Exact arithmetic on values, which are unreduced fractions n/d with d > 0.

The *height* of a value is |n| + d. Under all four operations, a result is no higher than the product of its
operands' heights. So the height of some cards, defined as the product of their heights, bounds every number
that is made from them.

Compiled kernels hold n and d in doubles, and compare values by their rounded quotients. Doubles hold whole
numbers exactly up to 2^53. Two different values can round to one double only if their heights multiply to
about 2^54 or more. Two bounds therefore make compiled kernels exact. A hand that exceeds either uses the wide
numbers of `wide_values`, or is interpreted with unbounded integers.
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
"""The bound on a hand and its target together. It covers comparing a required value with a computed one."""

MAX_TABLE_HEIGHT = 130_000_000
"""The bound on cards that share a table, whose values are compared with one another. It is under 2^27."""


class HeightBounds(NamedTuple):
    """The two bounds on heights, for one number type."""

    hand: int
    table: int

    def allows(self, hand: Sequence[Value], depth: int, targets: Sequence[Value]) -> bool:
        """Return whether a hand is within both bounds, given the depth of its tables and its targets."""
        heights = sorted(map(height_of, hand))
        total = prod(heights) * max(map(height_of, targets), default=0)
        return prod(heights[-depth:]) <= self.table and total < self.hand


DOUBLE_BOUNDS = HeightBounds(MAX_HEIGHT, MAX_TABLE_HEIGHT)

# The two *kinds* of node. Each constant is also the identity of its operation: the value of an idle group.
SUM = 0
PRODUCT = 1

GOLDEN = 0x9E3779B97F4A7C15  # 2^64 over the golden ratio, which spreads keys evenly


def too_high(heights: NDArray[Any], depth: int, targets: Sequence[Value]) -> NDArray[np.bool_]:
    """Return which hands exceed a bound, given their cards' heights. Without targets, only tables count."""
    per_table = np.sort(heights)[:, -depth:].prod(axis=1)
    total = heights.prod(axis=1) * max(map(height_of, targets), default=0)
    return np.asarray((per_table > MAX_TABLE_HEIGHT) | (total >= MAX_HEIGHT))


def count_operators(operators: str) -> tuple[int, int]:
    """Return, for sums and for products, 0 if not allowed, 1 without the inverse operator, or 2 with it."""
    return ("+" in operators) + ("-" in operators), ("*" in operators) + ("/" in operators)


@inlined
def choice_step(n_ops: int) -> int:
    """Return the stride over choices (see `nodes`). It skips the odd ones if there is no inverse operator."""
    return 1 if n_ops == 2 else 2


def height_of(value: Value) -> int:
    return abs(value.numerator) + value.denominator


@inlined
def combine(kind: int, n: float, d: float, m: float, e: float, inverse: bool) -> tuple[float, float]:
    """Return n/d plus or times m/e, depending on `kind`. If `inverse`, subtract or divide instead."""
    if kind == SUM:
        return (n * e - m * d if inverse else n * e + m * d), d * e
    return (n * e, d * m) if inverse else (n * m, d * e)


@inlined
def is_idle(kind: int, n: float, d: float) -> bool:
    """Return whether a group of operands with the value n/d is idle: 0 for terms, or 1 for factors."""
    return n == kind * d


@compiled_as(lambda whole: np.float64(whole))
def as_number(whole: int) -> float:
    """Convert an integer to the type that kernels compute with, which is a double when compiled."""
    return whole


@compiled_as(lambda height: height < MAX_HEIGHT)
def is_exact(height: float) -> bool:
    """Return whether a search is exact, given the height of its cards and its target together."""
    return True


@kernel
def _common_factor_of_doubles(n: float, d: float) -> Any:
    """Return the GCD. It is rarely called, so inlining it would only bloat the loops around it."""
    return np.float64(gcd(np.int64(n), np.int64(d)))


@compiled_as(lambda n, d: _common_factor_of_doubles(n, d))
def common_factor(n: float, d: float) -> float:
    return gcd(int(n), int(d))


@inlined
def exceeds_height(height: float, n: float, d: float) -> bool:
    """Return whether n/d, in lowest terms, is higher than `height`. If so, cards that high cannot make it.

    Nor can they make its negation or its reciprocal, which are just as high. Call it only in an exact search.
    """
    return abs(n) + d > height and abs(n) + d > height * common_factor(n, d)


@compiled_as(lambda n, d: n / d)
def quotient(n: float, d: float) -> float:
    """Return n/d as one number that compares correctly with other quotients."""
    return cast(float, Fraction(int(n), int(d)))


@compiled_as(lambda n, d: n / d == np.floor(n / d))
def is_whole(n: float, d: float) -> bool:
    return n % d == 0


def _key_from_doubles(n: float, d: float) -> Any:
    """Return the bits of the rounded quotient of the smaller number by the larger, plus 1."""
    top = abs(n)
    return np.float64(min(top, d) / max(top, d)).view(np.int64) + 1


@compiled_as(_key_from_doubles)
def key_of(n: float, d: float) -> int:
    """Return a positive hash key that a value shares only with its negation and their reciprocals.

    One probe of a table then tells whether cards can be added, subtracted, multiplied or divided.
    """
    low, high = sorted((abs(int(n)), int(d)))
    common = gcd(low, high)
    return (high // common) ** 2 + low // common


def _bucket_in_64_bits(key: int, buckets: int) -> Any:
    mixed = (np.uint64(key) * np.uint64(GOLDEN)) >> np.uint64(32)
    return np.int64((mixed * np.uint64(np.uint32(buckets))) >> np.uint64(32))


@compiled_as(_bucket_in_64_bits)
def bucket_of(key: int, buckets: int) -> int:
    """Hash a key to an index below `buckets` (Fibonacci hashing)."""
    mixed = ((key * GOLDEN) >> 32) & 0xFFFFFFFF
    return (mixed * buckets) >> 32
