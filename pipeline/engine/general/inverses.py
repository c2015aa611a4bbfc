"""Inverts operations: given a result n/d, and perhaps one operand m/e, it finds the missing operand.

`swapped` means that the given operand is the left one.
"""

from pipeline.engine.runtime.kernel import inlined, kernel
from pipeline.game import arithmetic
from pipeline.game.arithmetic import MAX_FACTORIAL_OPERAND, MAX_POWER, NO_ROOT, UNDEFINED, Pair
from pipeline.game.operations import ADD, FACTORIAL, MULTIPLY, NEGATE, SUBTRACT


@inlined
def missing_operand(operation: int, swapped: int, n: int, d: int, m: int, e: int) -> Pair:
    """Return the missing operand of one of the four operators.

    Anything times 0 is 0, but only 0 itself is returned. That loses no solution: the cards of the arbitrary
    operand can be removed one at a time instead, as factors, and each leaves the required value at 0.
    Likewise for 0 divided by anything: each card becomes a divisor, or a term if it is 0.
    """
    if operation == ADD:
        return arithmetic.subtract(n, d, m, e)
    if operation == SUBTRACT:
        return arithmetic.subtract(m, e, n, d) if swapped else arithmetic.add(n, d, m, e)
    if operation == MULTIPLY:
        return arithmetic.divide(n, d, m, e) if n else (0, 1)
    if m == 0:
        return UNDEFINED
    return arithmetic.divide(m, e, n, d) if swapped else arithmetic.multiply(n, d, m, e)


@kernel
def is_power(swapped: int, n: int, d: int, m: int, e: int, a: int, b: int) -> bool:
    """Return whether m/e and the other operand a/b make the power n/d."""
    return (arithmetic.power(m, e, a, b) if swapped else arithmetic.power(a, b, m, e)) == (n, d)


@kernel
def has_many_operands(swapped: int, n: int, d: int, m: int, e: int) -> bool:
    """Return whether infinitely many operands give this power, as in x^0, 0^x, 1^x and (-1)^x."""
    if d != 1 or e != 1:
        return False
    return abs(m) <= 1 and n in (m, abs(m)) if swapped else (n, m) == (1, 0)


@kernel
def base_for(n: int, d: int, m: int, e: int, height: int) -> Pair:
    """Return the only possible base for the exponent m/e, up to sign. It saturates just above `height`."""
    top = arithmetic.integer_root(abs(n), abs(m), MAX_POWER) if m else NO_ROOT
    bottom = arithmetic.integer_root(d, abs(m), MAX_POWER) if top != NO_ROOT else NO_ROOT
    if bottom == NO_ROOT:
        return UNDEFINED
    top, bottom = arithmetic.saturating_power(top, e, height), arithmetic.saturating_power(bottom, e, height)
    return (top, bottom) if m > 0 else (bottom, top)


@kernel
def exponent_for(n: int, d: int, m: int, e: int) -> Pair:
    """Return the only possible exponent for the base m/e, up to sign.

    Take the larger of numerator and denominator, for the result and for the base. Both must be powers of one
    number. Euclid's algorithm finds it, with division in place of subtraction.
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
    return integer_log(common, result), integer_log(common, base)


@kernel
def integer_log(factor: int, power: int) -> int:
    times = 0
    while power > 1:
        times, power = times + 1, power // factor
    return times


@kernel
def operand_for(operation: int, n: int, d: int, height: int) -> Pair:
    """Return the operand of a unary operation with the result n/d. A square saturates just above `height`."""
    if operation == NEGATE:
        return -n, d
    if operation == FACTORIAL:
        for number in range(MAX_FACTORIAL_OPERAND + 1 if d == 1 else 0):
            if arithmetic.factorial(number, 1)[0] == n:
                return number, 1
        return UNDEFINED
    if n < 0:
        return UNDEFINED
    return arithmetic.saturating_power(n, 2, height), arithmetic.saturating_power(d, 2, height)
