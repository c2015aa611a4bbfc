"""Compares the kernels on wide numbers with the same kernels on Python's integers, and with the reference."""

import random
from collections import Counter
from fractions import Fraction
from math import prod

import numpy as np
import pytest

from pipeline import Rules, solve
from pipeline.engine.runtime.backend import Backend
from pipeline.engine.runtime.kernel import kernel
from pipeline.engine.tables.subsets import TOO_HIGH
from pipeline.engine.tables.value_tables import TableDepth
from pipeline.engine.tables.values import common_factor, is_whole, key_of
from pipeline.game import reference
from pipeline.solver import SolverOptions
from pipeline.solver.deck_tables import DeckTables
from pipeline.solver.request import Request
from pipeline.solver.standalone import hand_backend
from tests.oracle import assert_legal, random_puzzles

WIDE = Backend.WIDE
CARDS = [0, 1, 2, 3, 1000, 499_999, 999_998, 999_999, 10**6]


def solve_on(backend, hand, target, rules, depth):
    copies, hands = Counter(hand), np.array([hand])
    tables = DeckTables.build(backend, list(copies), list(copies.values()), rules, TableDepth(depth, depth))
    found, [status] = tables.search(Request(hands, [target], rules), 200, with_counts=True)
    assert not status
    return found.counts[0], found.verdicts[0], list(map(str, found.expressions(0, hand)))


@kernel
def divide(n, d, keys, factors, wholes):
    for i in range(len(n)):
        keys[i], factors[i], wholes[i] = key_of(n[i], d[i]), common_factor(n[i], d[i]), is_whole(n[i], d[i])


def test_division_is_exact_up_to_the_bound():
    rng, pairs = random.Random(1), [(0, 1), (1, 1), (2**200 - 1, 2**200 - 2), (1, 2**200 - 1), (2**199, 1)]
    for _ in range(3000):
        a, b, common = (rng.getrandbits(rng.randint(1, 99)) + 1 for _ in range(3))
        pairs += [(a * common, b * common), (a * b + rng.choice([-1, 0, 1]), b)]
    allocator = WIDE.allocator
    n, d = (allocator.copy(each, np.float64) for each in zip(*pairs, strict=True))
    keys, factors, wholes = allocator.keys(len(n)), allocator.numbers(len(n)), allocator.ints(len(n))
    WIDE.run(divide, n, d, keys, factors, wholes)
    expected_keys = [(min(pair) << 200) // max(pair) + 1 for pair in pairs]
    assert keys.tolist() == allocator.copy(expected_keys, np.float64).tolist()
    assert factors.tolist() == allocator.copy([common_factor(*pair) for pair in pairs], np.float64).tolist()
    assert wholes.tolist() == [is_whole(*pair) for pair in pairs]


def test_small_hands_agree_with_the_reference():
    for hand, target, rules in random_puzzles(1, 60, (2, 3, 4), CARDS):
        found = solve_on(WIDE, hand, target, rules, 2)
        assert found[0] == len(reference.distinct_solutions(hand, target, rules))
        assert found == solve_on(Backend.INTERPRETED, hand, target, rules, 2)


@pytest.mark.parametrize(
    ("hand", "target"),
    [
        ([1, 24, 999_997, 999_998, 999_999, 10**6], 24),  # 24 + 1/(the others' product) is a near miss
        ([999_995, 999_996, 999_997, 999_998, 999_999, 10**6], 1),
        ([Fraction(1, 999_999), Fraction(999_999, 10**6), 2, 999_999, 999_999, 10**6], Fraction(1, 2)),
    ],
)
def test_six_cards_agree_with_python(hand, target):
    assert solve_on(WIDE, hand, target, Rules(), 3) == solve_on(Backend.INTERPRETED, hand, target, Rules(), 3)


def test_seven_cards_agree_with_doubles():
    puzzle = [2, 3, 4, 6, 8, 10, 12], 24, Rules()
    assert solve_on(WIDE, *puzzle, 3) == solve_on(Backend.NATIVE, *puzzle, 3)


def test_search_switches_to_wide_for_a_core_too_high_for_doubles():
    hand = [480, 491, 499, 500, 503, 504, 505]
    target = Fraction(480 + 491 + 499 + 500 + 503, 504 * 505)
    assert_legal(solve(hand, target).solution, hand, target, Rules())


def test_hand_beyond_the_wide_bounds_is_interpreted():
    hand = list(range(10**6 - 11, 10**6 + 1))
    assert prod(hand) > 2**200
    tables = DeckTables.build(WIDE, hand, [1] * 12, Rules(), TableDepth(2, 2))
    request = Request(np.array([hand]), [24], Rules())
    assert tables.search(request, 1, with_counts=False)[1].tolist() == [TOO_HIGH]
    assert not hand_backend(SolverOptions(backend=Backend.WIDE), request, 3, False, False).compiled
