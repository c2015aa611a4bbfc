"""Answers under house rules, and with negative cards. The examples are model-labelled."""

import random
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from pipeline.game.expression import Expression
from pipeline.game.rules import Rules

CLASSIC, SIGNS, JOINS, TENS = Rules(), Rules(signs=True), Rules(joins=True), Rules(faces=10)
POWERS, FACTORIALS, ROOTS = Rules(powers=True), Rules(factorials=True), Rules(roots=True)
ALL = Rules(signs=True, powers=True, factorials=True, roots=True, joins=True)
NOT_ALLOWED = "operator_not_allowed"

# The text, the hand, the target, the rules and the reason.
EXAMPLES = [
    ("-1+25", (1, 25), 24, SIGNS, "ok"),
    ("-(2-8)*--4", (2, 4, 8), 24, SIGNS, "ok"),
    ("+1+23", (1, 23), 24, SIGNS, NOT_ALLOWED),
    ("2^3*3", (2, 3, 3), 24, POWERS, "ok"),
    ("**2**3*3** = 24", (2, 3, 3), 24, POWERS, "ok"),
    ("2^{3} \\times 3", (2, 3, 3), 24, POWERS, "ok"),
    ("2^3^2", (2, 2, 3), 512, POWERS, "ok"),
    ("8^(2/3)*6", (2, 3, 6, 8), 24, POWERS, "ok"),
    ("6/2^(1-3)", (1, 2, 3, 6), 24, POWERS, "ok"),
    ("10^6", (6, 10), 10**6, POWERS, "ok"),
    ("(1-2)^(999999*999999)", (1, 2, 999999, 999999), -1, POWERS, "ok"),
    ("2^20/2", (2, 2, 20), 2**19, POWERS, NOT_ALLOWED),
    ("9^9^9", (9, 9, 9), 24, POWERS, NOT_ALLOWED),
    ("0^0", (0, 0), 1, POWERS, NOT_ALLOWED),
    ("2^(1/2)", (1, 2, 2), 1, POWERS, NOT_ALLOWED),
    ("2^(1/999999)", (1, 2, 999999), 1, POWERS, NOT_ALLOWED),
    ("(1-9)^(1/3)", (1, 1, 3, 9), -2, POWERS, NOT_ALLOWED),
    ("4^(1/2)", (1, 2, 4), 2, Rules(powers=True, fractions=False), "fraction_not_allowed"),
    ("-2^2", (2, 2), -4, ALL, "ok"),
    ("2^-2*8", (2, 2, 8), 2, ALL, "ok"),
    ("4!", (4,), 24, FACTORIALS, "ok"),
    ("3!!/30", (3, 30), 24, FACTORIALS, "ok"),
    ("(0!+3)! = 4! = 24!", (0, 3), 24, FACTORIALS, "ok"),
    ("4*6 = 4!", (4, 6), 24, FACTORIALS, "ok"),
    ("10!/9!", (9, 10), 10, FACTORIALS, NOT_ALLOWED),
    ("3" + "!" * 990, (3,), 24, FACTORIALS, NOT_ALLOWED),
    ("2" + "!" * 990, (2,), 2, FACTORIALS, "ok"),
    ("4!", (4,), 24, POWERS, NOT_ALLOWED),
    ("√9*8", (8, 9), 24, ROOTS, "ok"),
    ("8sqrt(9)", (8, 9), 24, ROOTS, "ok"),
    (r"12/\sqrt{\frac{1}{4}}", (1, 4, 12), 24, ROOTS, "ok"),
    ("√√(999999*999999*999999*999999)", (999999,) * 4, 999999, ROOTS, "ok"),
    ("√" * 990 + "1", (1,), 1, ROOTS, "ok"),
    ("√2*√2", (2, 2), 2, ROOTS, NOT_ALLOWED),
    ("√(1-5)", (1, 5), 2, ROOTS, NOT_ALLOWED),
    (r"\sqrt[4]{16}", (4, 16), 32, ROOTS, NOT_ALLOWED),
    ("sqrt(9)!*4", (4, 9), 24, ALL, "ok"),
    ("√9!*4", (4, 9), 24, ALL, NOT_ALLOWED),
    ("√4^3*3", (3, 3, 4), 24, ALL, "ok"),
    ("24", (4, 2), 24, JOINS, "ok"),
    ("12+12", (1, 2, 12), 24, JOINS, "ok"),
    ("20+4", (0, 2, 4), 24, JOINS, "ok"),
    ("04+20", (0, 4, 20), 24, JOINS, "wrong_cards"),
    ("120/5", (0, 5, 12), 24, JOINS, "wrong_cards"),
    ("24", (4, 2), 24, CLASSIC, "wrong_cards"),
    ("3-2 = 1, 12*1 = 12", (1, 2, 2, 3), 12, JOINS, "ok"),
    ("3-2 = 1, 12*2 = 24", (2, 2, 2, 3), 24, JOINS, "wrong_cards"),
    ("√4 = 2, 4! = 24, 24+2 = 26", (4, 4), 26, ALL, "ok"),
    ("K+Q+4*A", (1, 4, 10, 10), 24, TENS, "ok"),
    ("13+11", (10, 10), 24, TENS, "wrong_cards"),
    ("10+4-6", (-6, 4, 10), 8, CLASSIC, "ok"),
    ("10+4+(−6)", (-6, 4, 10), 8, Rules("+*"), "ok"),
    ("10-6*2", (-6, 2, 10), -2, CLASSIC, "ok"),
    ("10-6-6*(-6)", (-6, -6, 6, 10), 40, CLASSIC, "ok"),
    ("10-6*(-6)", (-6, 6, 10), 46, CLASSIC, "ok"),
    ("10-6^2", (-6, 2, 10), 46, POWERS, "wrong_cards"),
    ("10+(-6)^2", (-6, 2, 10), 46, POWERS, "ok"),
    ("1" + "-1" * 480, (-1, -1, 1, 1), 24, CLASSIC, "wrong_cards"),
    ("10-6", (-6, 10), 4, Rules("*/"), NOT_ALLOWED),
    ("10-6", (-6, 10), 4, Rules("-*/"), "wrong_cards"),
    ("10-6 = 4, 4*6 = 24", (-6, 6, 10), 24, Rules("-*/"), "wrong_cards"),
    ("10-(-6)", (-6, 10), 16, Rules("-"), "ok"),
    ("22-(1-3)", (1, 3, 22), 24, Rules("-"), "ok"),
    ("22-1+3", (1, 3, 22), 24, Rules("-*/"), NOT_ALLOWED),
    ("2/16 = 1/8, 3/(1/8) = 24", (2, 3, 16), 24, Rules("/"), "ok"),
    ("3(16)/2", (2, 3, 16), 24, Rules("+-/"), NOT_ALLOWED),
    (
        "24" + "".join(f"-{card}-(-{card})" for card in range(1, 13)),
        (*range(-12, 0), *range(1, 13), 24),
        24,
        CLASSIC,
        "ok",
    ),
    ("-3*-8", (-3, -8), 24, Rules(negatives=False), "negative_not_allowed"),
]


def random_expressions(count: int, seed: int) -> Iterator[tuple[Expression, tuple[int, ...]]]:
    """Yield random expressions that use any operation and have integer values, each with its cards."""
    rng = random.Random(seed)
    while count:
        cards = rng.choices(range(-3, 10), k=rng.randint(1, 5))
        pool = [Expression(Fraction(card)) for card in cards]
        if len(cards) > 1 and cards[0] > 0 <= cards[1]:
            pool[:2] = [Expression.of("join", *pool[:2])]
        while len(pool) > 1 or rng.random() < 0.3:
            rng.shuffle(pool)
            unary = ["!", "√", "minus"]
            name = rng.choice(unary if len(pool) == 1 else ["+", "-", "*", "/", "^", "^", *unary])
            arity = 2 if name in "+-*/^" else 1
            with suppress(ZeroDivisionError):
                pool[:arity] = [Expression.of(name, *pool[:arity])]
        if pool[0].value.denominator == 1 and abs(pool[0].value) <= 10**6:
            count -= 1
            yield pool[0], tuple(cards)
