"""The value of each operation, and where it has one.

A number is a numerator and a denominator, n/d or m/e. Operands are in lowest terms, with the sign on top. A
result need not be, and `UNDEFINED` stands for one that the game does not allow. Only plain integer arithmetic
is used, so that the general solver can compile these very functions.
"""

Pair = tuple[int, int]

UNDEFINED = (0, 0)

LARGEST_POWER = 1_000_000
"""The bound on both halves of a power's result. It is a rule of the game, and so is the next."""

LARGEST_FACTORIAL_OF = 9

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
    """The result must be rational, and within the bound.

    >>> power(4, 9, -3, 2), power(2, 1, 1, 2), power(0, 1, 0, 1), power(2, 1, 20, 1)
    ((27, 8), (0, 0), (0, 0), (0, 0))
    """
    if (n == 0 and m <= 0) or (n < 0 and e > 1):
        return UNDEFINED
    top, bottom = _power_of_whole(abs(n), abs(m), e), _power_of_whole(d, abs(m), e)
    if max(top, bottom) > LARGEST_POWER:
        return UNDEFINED
    sign = -1 if n < 0 and m % 2 else 1
    return (sign * top, bottom) if m >= 0 else (sign * bottom, top)


def factorial(n: int, d: int) -> Pair:
    if d != 1 or not 0 <= n <= LARGEST_FACTORIAL_OF:
        return UNDEFINED
    product = 1
    for factor in range(2, n + 1):
        product *= factor
    return product, 1


def square_root(n: int, d: int) -> Pair:
    bottom = whole_root(d, 2, d) if n >= 0 else NO_ROOT
    top = whole_root(n, 2, n) if bottom != NO_ROOT else NO_ROOT
    return UNDEFINED if top == NO_ROOT else (top, bottom)


def negate(n: int, d: int) -> Pair:
    return -n, d


def append_digit(n: int, d: int, m: int, e: int) -> Pair:
    return 10 * n + m, 1


def _power_of_whole(base: int, times: int, degree: int) -> int:
    """base^(times/degree), or a number past the bound if that is not whole or is past the bound itself."""
    root = base if degree == 1 else whole_root(base, degree, LARGEST_POWER)
    return LARGEST_POWER + 1 if root == NO_ROOT else raised(root, times, LARGEST_POWER)


def raised(base: int, times: int, most: int) -> int:
    """base^times, or `most` + 1 if it is higher than that. No number on the way is higher either."""
    if base < 2:
        return base if times else 1
    result = 1
    for _ in range(times):
        if result > most // base:
            return most + 1
        result *= base
    return result


def whole_root(number: int, degree: int, most: int) -> int:
    """The whole number up to `most` whose power of some degree is the number, or NO_ROOT."""
    low, high = 0, 1
    while high < most and raised(high, degree, number) < number:
        low, high = high, 2 * high
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if raised(middle, degree, number) < number else (low, middle)
    return low if raised(low, degree, number) == number else NO_ROOT
