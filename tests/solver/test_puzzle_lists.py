"""A list of puzzles gets the rows that each would get alone, however it is divided into batches."""

import random

import numpy as np
import pytest

from pipeline import Rules
from pipeline.engine.runtime.backend import Backend
from pipeline.game.columns import ColumnSelection
from pipeline.game.puzzle import Puzzle
from pipeline.solver import SolverOptions, compute_paired_rows, compute_rows
from pipeline.solver.request import Request

UNSHARED = SolverOptions(backend=Backend.NATIVE, max_shared_entries=0)
SHARED = SolverOptions(backend=Backend.NATIVE)


def assert_same_as_standalone(hands, targets, wanted, options=SHARED):
    request = Request(hands, targets.tolist(), Rules(), paired=True)
    expected = compute_rows(
        list(map(request.puzzle, range(request.rows))), wanted, options=UNSHARED
    ).to_pylist()
    assert compute_paired_rows(hands, targets, Rules(), wanted, options).to_pylist() == expected
    return expected


@pytest.mark.parametrize(("size", "targets"), [(4, [0, 24, 31]), (6, [0, 719, 997])])
@pytest.mark.slow
def test_hands_that_each_have_a_target_of_their_own(size, targets):
    rng = np.random.default_rng(1)
    rows = assert_same_as_standalone(
        np.sort(rng.integers(0, 14, (600, size))), rng.choice(targets, 600), ColumnSelection()
    )
    assert len({(row["solvable"], row["needs_fractions"]) for row in rows}) == 3


@pytest.mark.parametrize("wanted", [ColumnSelection.of(), ColumnSelection.of(difficulty=True)])
def test_cards_that_are_too_high_for_the_tables_are_answered_too(wanted):
    hands = np.array([[2, 3, 4, 5]] * 41 + [[999_997, 999_998, 999_999, 1_000_000]] * 3)
    assert assert_same_as_standalone(hands, np.arange(44) % 41, wanted)[-1]["solvable"]


@pytest.mark.parametrize("rules", [Rules(), Rules("+-*"), Rules(fractions=False, use_all=False)])
def test_tables_of_pairs_give_the_solutions_that_a_hands_own_tables_do(rules):
    rng = random.Random(2)
    puzzles = [
        Puzzle.read(rng.choices(range(101), k=size), rng.choice([0, 24, rng.randint(1, 1000)]), rules)
        for size in [9, 10, 11, 12] * 8
    ]
    assert compute_rows(puzzles, ColumnSelection(), options=SHARED) == compute_rows(
        puzzles, ColumnSelection(), options=UNSHARED
    )


@pytest.mark.parametrize(
    "fields",
    [
        {"counts": np.zeros(3, np.int64)},
        {"counts": np.zeros((2, 2), np.int64)},
        {"targets": [2, 1]},
        {"targets": [1, 2, 3], "paired": True},
        {"hands": np.array([4, 6])},
    ],
    ids=str,
)
def test_a_request_whose_shapes_do_not_fit_is_refused(fields):
    with pytest.raises(ValueError, match=r"counts|targets"):
        Request(**{"hands": np.array([[4, 6], [3, 8]]), "targets": [1, 2], "rules": Rules()} | fields)
