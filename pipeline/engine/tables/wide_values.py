"""The arithmetic of `values` on wide numbers, for hands that are too high for doubles.

A wide number has 256 bits, and is exact. The key of a value is its smaller number over its larger, to 200
binary places, which long division finds 50 places at a time. For 3/4 and 8/6 alike, it is 3 * 2^198, plus 1.

Two different fractions a/b and c/d are at least 1/(b*d) apart. So their keys differ as long as their heights
multiply to 2^200 at most. The two bounds below see to that, as those in `values` do for doubles. They admit
any nine whole cards with any whole target. A hand that breaks one is interpreted.
"""

import numpy as np

from pipeline.engine.runtime.kernel import inlined, kernel, wide_version_of
from pipeline.engine.tables.values import (
    HeightBounds,
    bucket_of,
    common_factor,
    is_exact,
    is_whole,
    key_of,
    quotient,
)

DIGITS = 4
BASE = 2**50
"""Doubles can guess a digit in this base, and a remainder times it still fits in a wide number."""

WIDE_BOUNDS = HeightBounds(hand=BASE**DIGITS, table=BASE ** (DIGITS // 2))


@inlined
def short_division(n: float, d: float) -> tuple[int, float]:
    """The quotient, which must be `BASE` at most, and the remainder. Doubles guess, and the loops correct."""
    digit = int(float(n) / float(d))
    rest = n - digit * d
    while rest < 0:
        digit, rest = digit - 1, rest + d
    while rest >= d:
        digit, rest = digit + 1, rest - d
    return digit, rest


@kernel
def remainder(n: float, d: float) -> float:
    """What is left of n, which is not negative, after dividing it by d."""
    while n >= d:
        multiple = d
        while multiple * BASE <= n:
            multiple *= BASE
        _, n = short_division(n, multiple)
    return n


@kernel
def long_division_key(n: float, d: float) -> float:
    rest, high = (abs(n), d) if abs(n) < d else (d, abs(n))
    key = 0 * high
    for _ in range(DIGITS):
        digit, rest = short_division(rest * BASE, high)
        key = key * BASE + digit
    return key + 1


@kernel
def euclid(n: float, d: float) -> float:
    while d != 0:
        n, d = d, remainder(n, d)
    return n


@wide_version_of(key_of)
def _key_of(n: float, d: float) -> float:
    return long_division_key(n, d)


@wide_version_of(bucket_of)
def _spot_of(key: float, spots: int) -> int:
    """The low bits of a key such as that of 1/2 say nothing, so its high bits are mixed in."""
    return bucket_of(int(key) ^ int(np.float64(float(key)).view(np.int64)), spots)


@wide_version_of(common_factor)
def _common_factor(n: float, d: float) -> float:
    return euclid(abs(n), d)


@wide_version_of(is_whole)
def _is_whole(n: float, d: float) -> bool:
    return remainder(abs(n), d) == 0


@wide_version_of(quotient)
def _quotient(n: float, d: float) -> float:
    """Wide kernels ask only for quotients that are whole and small."""
    return short_division(n, d)[0]


@wide_version_of(is_exact)
def _is_exact(height: float) -> bool:
    """A height past the bounds could itself overflow, so they are checked before a kernel is called."""
    return True
