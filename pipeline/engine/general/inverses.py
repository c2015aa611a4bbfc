"""Undoes operations: given a result n/d, and perhaps one operand m/e, it finds the operand that is lacking.

An operation is *turned* if the operand that is given is the left one.
"""

from pipeline.engine.runtime.kernel import inlined, kernel
from pipeline.game import arithmetic
from pipeline.game.arithmetic import LARGEST_FACTORIAL_OF, LARGEST_POWER, NO_ROOT, UNDEFINED, Pair
from pipeline.game.operations import ADD, FACTORIAL, MULTIPLY, NEGATE, SUBTRACT


@inlined
def missing_operand(operation: int, turned: int, n: int, d: int, m: int, e: int) -> Pair:
    """For one of the four operators.

    Anything times 0 is 0, but only 0 itself is tried. Nothing is lost by that: the cards of the anything can
    be taken off one at a time instead, as factors, and each leaves the need for 0 as it is.
    """
    if operation == ADD:
        return arithmetic.subtract(n, d, m, e)
    if operation == SUBTRACT:
        return arithmetic.subtract(m, e, n, d) if turned else arithmetic.add(n, d, m, e)
    if operation == MULTIPLY:
        return arithmetic.divide(n, d, m, e) if n else (0, 1)
    if m == 0:
        return UNDEFINED
    return arithmetic.divide(m, e, n, d) if turned else arithmetic.multiply(n, d, m, e)


@kernel
def is_power(turned: int, n: int, d: int, m: int, e: int, a: int, b: int) -> bool:
    """Whether m/e and the other operand a/b make n/d."""
    return (arithmetic.power(m, e, a, b) if turned else arithmetic.power(a, b, m, e)) == (n, d)


@kernel
def has_many_operands(turned: int, n: int, d: int, m: int, e: int) -> bool:
    """Whether endless numbers would do as the other operand of a power, as in x^0, 0^x, 1^x and (-1)^x."""
    if d != 1 or e != 1:
        return False
    return abs(m) <= 1 and n in (m, abs(m)) if turned else (n, m) == (1, 0)


@kernel
def base_for(n: int, d: int, m: int, e: int, height: int) -> Pair:
    """The only base that could do for an exponent, but for its sign. It is cut off just past the height."""
    top = arithmetic.whole_root(abs(n), abs(m), LARGEST_POWER) if m else NO_ROOT
    bottom = arithmetic.whole_root(d, abs(m), LARGEST_POWER) if top != NO_ROOT else NO_ROOT
    if bottom == NO_ROOT:
        return UNDEFINED
    top, bottom = arithmetic.raised(top, e, height), arithmetic.raised(bottom, e, height)
    return (top, bottom) if m > 0 else (bottom, top)


@kernel
def exponent_for(n: int, d: int, m: int, e: int) -> Pair:
    """The only exponent that could do for a base, but for its sign.

    The larger halves of the result and of the base must be powers of one number. Euclid's algorithm finds it,
    with division in place of subtraction.
    """
    result, base = max(abs(n), d), max(abs(m), e)
    if result == 1 or base == 1:
        return 0, 1
    common, other = result, base
    while other > 1:
        common, other = max(common, other), min(common, other)
        if common % other:
            return UNDEFINED
        common, other = other, common // other
    return times_in(common, result), times_in(common, base)


@kernel
def times_in(factor: int, power: int) -> int:
    times = 0
    while power > 1:
        times, power = times + 1, power // factor
    return times


@kernel
def operand_for(operation: int, n: int, d: int, height: int) -> Pair:
    """For an operation of one operand. A square is cut off just past the height."""
    if operation == NEGATE:
        return -n, d
    if operation == FACTORIAL:
        for number in range(LARGEST_FACTORIAL_OF + 1 if d == 1 else 0):
            if arithmetic.factorial(number, 1)[0] == n:
                return number, 1
        return UNDEFINED
    return (arithmetic.raised(n, 2, height), arithmetic.raised(d, 2, height)) if n >= 0 else UNDEFINED
