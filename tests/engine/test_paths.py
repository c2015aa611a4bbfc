import random
from fractions import Fraction
from itertools import combinations_with_replacement
from math import prod

import pytest

from pipeline.engine.runtime.backend import Backend
from pipeline.engine.search.paths import MAX_PAIR_HEIGHT, count_paths
from pipeline.engine.tables.values import height_of
from pipeline.game import reference
from pipeline.game.rules import Rules
from tests.oracle import ANY_OPERATOR_SETS, backend_for, random_rules


@pytest.mark.parametrize(
    ("hand", "paths"), [([1, 2, 3, 4], 62), ([3, 3, 8, 8], 4), ([6, 6, 6, 6], 42), ([2, 3, 4, 6, 12], 965)]
)
def test_known_counts(hand, paths):
    assert count_paths(Backend.INTERPRETED, [hand], [24], Rules()).tolist() == [[paths]]


def test_all_four_card_hands():
    assert (
        count_paths(Backend.NATIVE, list(combinations_with_replacement(range(1, 14), 4)), [24], Rules()).sum()
        == 31_152
    )


@pytest.mark.parametrize("compiled", [False, True], ids=["no-jit", "jit"])
def test_paths_agree_with_the_reference(compiled):
    rng = random.Random(compiled)
    for size in [1, 2, 3, 4, 4] * 20 + [5] * 2:
        rules = random_rules(rng, ANY_OPERATOR_SETS)
        cards = (
            [0, 0, 1, 2, 2, 3, 4, 6, 10**6] + [-1, -3] * rules.negatives + [Fraction(1, 2)] * rules.fractions
        )
        hand, target = rng.choices(cards, k=size), rng.choice([0, 0, 1, 2, 6, -2, Fraction(3, 2)])
        expected = reference.count_paths(hand, target, rules)
        fits = prod(map(height_of, [*hand, target])) < MAX_PAIR_HEIGHT
        found = count_paths(backend_for(compiled and fits), [hand] * 2, [target], rules)
        assert found.tolist() == [[expected]] * 2, (hand, target, rules)


@pytest.mark.parametrize("hand", [[0, 1, 2, 2, 5], [0, 0, 1, 2, 2, 5]])
def test_many_targets_at_once_give_the_same_counts(hand):
    [together] = count_paths(Backend.NATIVE, [hand], range(120), Rules()).tolist()
    assert [count_paths(Backend.NATIVE, [hand], [target], Rules())[0, 0] for target in range(12)] == together[
        :12
    ]
