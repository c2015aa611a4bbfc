"""Computes the result of each operation, if it is defined.

A number is a fraction, n/d or m/e. Operands are in lowest terms, with positive denominators. A result may be
unreduced, or `UNDEFINED` if the game does not allow it. Only plain integer arithmetic is used, so that the
general solver can compile these functions.
"""

Pair = tuple[int, int]

UNDEFINED = (0, 0)

# These two bounds are rules of the game.
MAX_POWER = 1_000_000  # for the numerator and the denominator of a power
MAX_FACTORIAL_OPERAND = 9

NO_ROOT = -1


def add(n: int, d: int, m: int, e: int) -> Pair:
    return n * e + m * d, d * e


def subtract(n: int, d: int, m: int, e: int) -> Pair:
    return n * e - m * d, d * e


def multiply(n: int, d: int, m: int, e: int) -> Pair:
    return n * m, d * e


def divide(n: int, d: int, m: int, e: int) -> Pair:
    return UNDEFINED if m == 0 else (n * e, d * m) if m > 0 else (-n * e, -d * m)


def power(n: int, d: int, m: int, e: int) -> Pair:
    """Return (n/d)^(m/e), which is defined only if it is rational and within MAX_POWER.

    >>> power(4, 9, -3, 2), power(2, 1, 1, 2), power(0, 1, 0, 1), power(2, 1, 20, 1)
    ((27, 8), (0, 0), (0, 0), (0, 0))
    """
    if (n == 0 and m <= 0) or (n < 0 and e > 1):
        return UNDEFINED
    numerator, denominator = _power_of_whole(abs(n), abs(m), e), _power_of_whole(d, abs(m), e)
    if max(numerator, denominator) > MAX_POWER:
        return UNDEFINED
    sign = -1 if n < 0 and m % 2 else 1
    return (sign * numerator, denominator) if m >= 0 else (sign * denominator, numerator)


def factorial(n: int, d: int) -> Pair:
    if d != 1 or not 0 <= n <= MAX_FACTORIAL_OPERAND:
        return UNDEFINED
    product = 1
    for factor in range(2, n + 1):
        product *= factor
    return product, 1


def square_root(n: int, d: int) -> Pair:
    denominator = integer_root(d, 2, d) if n >= 0 else NO_ROOT
    numerator = integer_root(n, 2, n) if denominator != NO_ROOT else NO_ROOT
    return UNDEFINED if numerator == NO_ROOT else (numerator, denominator)


def negate(n: int, d: int) -> Pair:
    return -n, d


def append_digit(n: int, d: int, m: int, e: int) -> Pair:
    return 10 * n + m, 1


def _power_of_whole(base: int, exponent: int, degree: int) -> int:
    """Return base^(exponent/degree), or MAX_POWER + 1 if that is not whole or is too large."""
    root = base if degree == 1 else integer_root(base, degree, MAX_POWER)
    return MAX_POWER + 1 if root == NO_ROOT else saturating_power(root, exponent, MAX_POWER)


def saturating_power(base: int, exponent: int, limit: int) -> int:
    """Return base^exponent, or `limit + 1` if that is higher. No intermediate result is any higher."""
    if base < 2:
        return base if exponent else 1
    result = 1
    for _ in range(exponent):
        if result > limit // base:
            return limit + 1
        result *= base
    return result


def integer_root(number: int, degree: int, limit: int) -> int:
    """Return the exact root of a number, searching up to about `limit`, or NO_ROOT."""
    low, high = 0, 1
    while high < limit and saturating_power(high, degree, number) < number:
        low, high = high, 2 * high
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if saturating_power(middle, degree, number) < number else (low, middle)
    return low if saturating_power(low, degree, number) == number else NO_ROOT
