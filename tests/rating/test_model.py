import math
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from benchmarks import fit_difficulty
from pipeline import Rules, difficulty, solve
from pipeline.errors import InputError
from pipeline.game.columns import RATED_SOLUTIONS
from pipeline.game.expression import parse_expression
from pipeline.rating import LEVELS, Rating, model
from pipeline.rating.features import FEATURE_NAMES, extract_features
from pipeline.rating.model import MIN_SECONDS, WEIGHTS


def rate(texts, *puzzle):
    return model.rate(map(parse_expression, texts), *puzzle)


def random_hands(count: int, size: int, max_card: int = 13) -> list[list[int]]:
    rng = random.Random(size)
    return [rng.choices(range(1, max_card + 1), k=size) for _ in range(count)]


def test_scores_and_levels_rise_together():
    ratings = [difficulty(hand) for hand in ("1 1 4 6", "1 2 5 9", "2 5 5 7", "3 3 8 8")]
    assert tuple(rating.level for rating in ratings) == LEVELS
    scores = [rating.score for rating in ratings]
    assert scores == sorted(scores)


def test_an_unsolvable_hand_has_no_rating():
    assert difficulty([1, 1, 1, 1]) == Rating(None, None)
    assert difficulty([3, 3, 8, 8], rules=Rules(fractions=False)) == Rating(None, None)
    assert rate([], 0, [1, 1, 1, 1], 24) == Rating(None, None)


def test_a_bad_hand_raises():
    with pytest.raises(InputError):
        difficulty("3 3 eight")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3*8*(11-10)", {"cards": 2, "mixed_leftover": 1}),
        ("8*(11-7)-8", {"common_factor": 1, "overshoots": 1, "repeats": 1, "stray_steps": 1}),
        ("3*(3*5-7)", {"nested_products": 1, "inner_sums": math.log(8), "strides": math.log(7)}),
        ("8*(2+13/13)", {"nested_products": 0, "divisions": 0, "leads": 2, "mean_card": 9}),
        ("8*(5+13)/6", {"split_divisor": 0, "divisions": 1, "fractions": 0}),
        ("7*8*18/3/14", {"split_divisor": 1, "divisions": 2}),
        ("9*(7+9)/6", {"split_divisor": 1}),
        ("5*(5-1/5)", {"fractions": 1, "ones": 1, "repeats": 2}),
    ],
)
def test_features(text, expected):
    solution = parse_expression(text)
    (row,) = extract_features([solution], solution.cards(), solution.value)
    found = dict(zip(FEATURE_NAMES, row, strict=True))
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_every_feature_has_a_weight():
    assert list(WEIGHTS) == FEATURE_NAMES


def test_equivalent_expressions_have_the_same_rating():
    spellings = ["4*6+5-5", "6*5*4/5", "(5+4-5)*6", "4/(5/5/6)"]
    assert {rate([text], 1, [6, 5, 5, 4], 24) for text in spellings} == {difficulty([4, 5, 5, 6])}


def test_each_further_solution_makes_a_hand_easier():
    texts = ["(1+3)*(2+4)", "(1+2+3)*4", "2*3*4*1"]
    scores = [rate(texts[:count], count, [1, 2, 3, 4], 24).score for count in (1, 2, 3)]
    scores.append(rate(texts, 30, [1, 2, 3, 4], 24).score)
    assert scores[0] > scores[1] > scores[2] > scores[3] > MIN_SECONDS


@pytest.mark.parametrize(
    ("size", "max_card", "target", "rules"),
    [
        (4, 13, 24, Rules()),
        (5, 13, 24, Rules()),
        (4, 6, 0, Rules()),
        (5, 25, 100, Rules(fractions=False, use_all=False)),
    ],
)
def test_rate_agrees_with_difficulty_in_any_order(size, max_card, target, rules):
    for hand in random_hands(20, size, max_card):
        result = solve(hand, target, rules)
        texts = [str(solution) for solution in result.first_solutions(RATED_SOLUTIONS)]
        rating = difficulty(hand, target, rules)
        assert (rating.level is not None) == result.solvable
        assert rate(texts, result.n_distinct, hand, target) == rating
        assert rate(texts[::-1], result.n_distinct, hand[::-1], target) == rating


@pytest.mark.parametrize(
    ("cards", "target"),
    [("24", 24), ("0 0 5", 0), ("-3 -8 1/2 2", 24), ("0.5 3", "1/6"), ("999999 1000000 1000000", 999_999)],
)
def test_hands_outside_the_calibration_are_still_rated(cards, target):
    rating = difficulty(cards, target)
    assert MIN_SECONDS < rating.score < math.inf
    assert rating.level in LEVELS


def test_rate_does_not_load_the_compiler():
    script = "import sys, pipeline.rating as r; r.rate([], 0, [4, 6], 24); print('numba' in sys.modules)"
    assert (
        subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parents[2]).strip()
        == b"False"
    )


def test_the_fit_recovers_times_generated_by_the_model(tmp_path):
    times = {" ".join(map(str, hand)): difficulty(hand).score for hand in random_hands(200, 4)}
    path = tmp_path / "times.csv"
    path.write_text("Puzzles,AMT (s)\n" + "".join(f"{hand},{time}\n" for hand, time in times.items() if time))
    sample = fit_difficulty.load(path)
    shipped, _ = sample.predict(np.array(list(WEIGHTS.values())))
    assert MIN_SECONDS + np.exp(shipped) == pytest.approx(sample.seconds, abs=0.001)
    assert fit_difficulty.cross_validate(sample, seed=0) > 0.98
