"""The arithmetic of `values` on wide numbers, for hands that are too high for doubles.

A wide number has 256 bits, and is exact. The key of a value is its smaller number over its larger, to 200
binary places, which long division finds 50 places at a time. For both 3/4 and 8/6, it is 3 * 2^198 + 1.

Two different fractions a/b and c/d are at least 1/(b*d) apart. So their keys differ as long as their heights
multiply to 2^200 at most. `WIDE_BOUNDS` ensures that, as the bounds in `values` do for doubles. It allows any
nine whole cards with any whole target. A hand that exceeds it is interpreted.
"""

import numpy as np

from pipeline.engine.runtime.kernel import inlined, kernel, wide_version_of
from pipeline.engine.tables import values

DIGITS = 4
BASE = 2**50
"""Doubles can estimate a digit in this base, and a remainder times the base still fits in a wide number."""

WIDE_BOUNDS = values.HeightBounds(hand=BASE**DIGITS, table=BASE ** (DIGITS // 2))


@inlined
def short_division(n: float, d: float) -> tuple[int, float]:
    """Return the quotient, at most `BASE`, and the remainder. The loops correct an estimate in doubles."""
    digit = int(float(n) / float(d))
    rest = n - digit * d
    while rest < 0:
        digit, rest = digit - 1, rest + d
    while rest >= d:
        digit, rest = digit + 1, rest - d
    return digit, rest


@kernel
def remainder(n: float, d: float) -> float:
    """Return n modulo d, for a non-negative n."""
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
def wide_gcd(n: float, d: float) -> float:
    while d != 0:
        n, d = d, remainder(n, d)
    return n


@wide_version_of(values.key_of)
def _key_of(n: float, d: float) -> float:
    return long_division_key(n, d)


@wide_version_of(values.bucket_of)
def _bucket_of(key: float, buckets: int) -> int:
    """Mix the key's high bits in, because the low bits of a key such as that of 1/2 are nearly all 0."""
    return values.bucket_of(int(key) ^ int(np.float64(float(key)).view(np.int64)), buckets)


@wide_version_of(values.common_factor)
def _common_factor(n: float, d: float) -> float:
    return wide_gcd(abs(n), d)


@wide_version_of(values.is_whole)
def _is_whole(n: float, d: float) -> bool:
    return remainder(abs(n), d) == 0


@wide_version_of(values.quotient)
def _quotient(n: float, d: float) -> float:
    """Return a quotient that is whole and small, which is the only kind that wide kernels need."""
    return short_division(n, d)[0]


@wide_version_of(values.is_exact)
def _is_exact(height: float) -> bool:
    """Return True. The height itself could overflow, so callers check the bounds before they run a kernel."""
    return True
