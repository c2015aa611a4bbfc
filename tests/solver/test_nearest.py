import random
from fractions import Fraction

import pytest

from pipeline import Rules, read_run, solve
from pipeline.game import reference
from pipeline.solver.columns import nearest as nearest_column
from tests.oracle import ANY_OPERATOR_SETS, assert_legal, random_rules


def test_the_nearest_whole_number_agrees_with_the_reference():
    rng = random.Random(1)
    for size in [1, 2, 3, 4] * 15 + [5] * 12:
        rules, hand = random_rules(rng, ANY_OPERATOR_SETS), rng.choices(range(8), k=size)
        target = rng.choice([24, 97, 499, 10**6, Fraction(35, 2), -7])
        parts = [
            part for part, rest in reference.subsets(reference.as_hand(hand)) if not (rest and rules.use_all)
        ]
        made = sorted({v for part in parts for v in reference.values(part, rules) if v.denominator == 1})
        nearest = solve(hand, target, rules).nearest
        assert bool(nearest) == bool(made)
        if made:
            assert_legal(nearest, hand, min(made, key=lambda value: abs(value - target)), rules)


@pytest.mark.parametrize(
    ("hand", "target", "nearest"),
    [
        ([1] * 8, 24, 18),
        ([1] * 12, 999, 81),
        ([0.5], 24, None),
        ([101, 203, 307, 409, 503, 607], 999_983, 1_005_344),
    ],
)
def test_far_and_missing_numbers(hand, target, nearest):
    found = solve(hand, target).nearest
    assert (found and found.value) == nearest


@pytest.mark.parametrize(
    ("hand", "operators", "nearest"),
    [([1, 2, 4, 8, 16], "+-", -1), ([3] * 11, "+-", -3), ([0, 0, 0, 0, 5], "+-", -5), ([1] * 5, "+*", 1)],
)
def test_of_two_numbers_as_near_to_zero_the_lower_wins(hand, operators, nearest):
    found = solve(hand, 0, Rules(operators)).nearest
    assert (found.value, found.cards()) == (nearest, hand)
    assert solve(hand, 0, Rules(operators, negatives=False)).nearest.value == abs(nearest)


def test_a_job_lists_the_values_of_a_largest_hand_where_solve_gives_up(make_run, monkeypatch):
    monkeypatch.setattr(nearest_column, "MAX_ENUMERATION_BYTES", 1000)
    assert solve(range(1, 8), 10**6, Rules(roots=True)).nearest is None
    outcome = make_run(cards={"1-7": 1}, sizes=7, targets=10**6, rules={"roots": True}, nearest=True)
    assert read_run(outcome.output).nearest.tolist() == [(1 + 2) * 3 * 4 * 5 * 6 * 7]
