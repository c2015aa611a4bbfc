"""Hands that are too large for an exhaustive search: one checked solution, a proof, or an error."""

import json
import pickle
import random
from fractions import Fraction
from itertools import product

import pandas as pd
import pytest

from pipeline import (
    InputError,
    Library,
    PipelineError,
    Rules,
    TimeLimitError,
    annotate,
    check,
    difficulty,
    hint,
    solve,
)
from pipeline.errors import UndecidedError
from pipeline.game import reference
from pipeline.game.expression import parse_expression
from pipeline.game.puzzle import Puzzle
from pipeline.solver import beam_search, large_hands
from tests.commands import command
from tests.oracle import ANY_OPERATOR_SETS, assert_legal, random_rules

TWENTY = list(range(1, 21))
UNDECIDED = [1] * 13, 997  # they make at most 108


@pytest.fixture
def few_attempts(monkeypatch):
    monkeypatch.setattr(beam_search, "ATTEMPTS", 4)


@pytest.mark.parametrize(("size", "highest"), list(product([13, 20, 100], [2, 13, 100])))
def test_random_hands_get_a_tidy_solution_in_whole_numbers(size, highest):
    rng = random.Random(size * highest)
    for _ in range(3):
        hand = rng.choices(range(1, highest + 1), k=size)
        target = rng.randint(0, 10 * max(hand))
        solution = solve(hand, target).solution
        assert_legal(solution, hand, target, Rules(fractions=False, negatives=False))
        assert check(str(solution), hand, target).ok
        for step in parse_expression(str(solution)).walk():
            assert not (step.operator and step.operands[1].symbols() == step.symbols()), "needless brackets"


@pytest.mark.parametrize(
    ("hand", "target", "rules"),
    [
        ([1] * 13, 24, Rules()),
        ([1] * 50, 100, Rules()),
        ([0] * 30 + [4, 6], 24, Rules()),
        (TWENTY, 24, Rules(use_all=False)),
        (TWENTY, 209, Rules("+", use_all=False)),
        (TWENTY, 210, Rules("+")),
        (TWENTY, 24, Rules("+-", negatives=False)),
        (TWENTY, 24, Rules("-")),
        (TWENTY, 24, Rules("-*/", negatives=False)),
        (TWENTY, 24, Rules("+-/", fractions=False)),
        (TWENTY, -24, Rules()),
        (TWENTY, Fraction(24, 7), Rules()),
        (TWENTY, 24, Rules(powers=True, joins=True, signs=True)),
        ([2, 3, 5, 7, 11, 13] * 4 + [24], 24, Rules("*/")),
        ([1] * 12 + [4, 6], 24, Rules("+*")),
        ([Fraction(1, 3), Fraction(5, 2), *TWENTY], 24, Rules()),
        (range(-50, 50), 7, Rules()),
        (range(-1, 8), 24, Rules()),
    ],
)
def test_every_rule_is_obeyed(hand, target, rules):
    solution = solve(hand, target, rules).solution
    assert_legal(solution, hand, target, rules)
    assert check(str(solution), hand, target, rules).ok


def test_a_house_rule_does_not_change_the_solution():
    for hand in (range(1, 10), TWENTY):
        assert solve(hand, rules=Rules(factorials=True)).solution == solve(hand).solution


def test_no_proof_is_found_for_a_small_puzzle_that_has_a_solution():
    rng, proofs = random.Random(1), 0
    for _ in range(1500):
        rules = random_rules(rng, ANY_OPERATOR_SETS)
        cards = [0, 1, 2, 3, 5] + [-2] * rules.negatives + [Fraction(1, 2)] * rules.fractions
        target = rng.choice([*range(-4, 12), 50, Fraction(3, 2)])
        puzzle = Puzzle.read(rng.choices(cards, k=rng.randint(1, 3)), target, rules)
        if large_hands._is_impossible(puzzle):
            assert not reference.solvable(*puzzle), puzzle
            proofs += 1
    assert proofs > 300


@pytest.mark.parametrize(
    ("target", "rules"),
    [(24, Rules("+")), (24, Rules("*")), (25, Rules("+-")), (212, Rules("-")), (-1, Rules("+*/"))],
)
def test_a_hand_is_unsolvable_only_by_a_proof(target, rules):
    result = solve(TWENTY, target, rules)
    assert (result.solvable, result.solutions, result.easiest, result.nearest) == (False, [], None, None)
    assert hint(TWENTY, target, rules).possible is False


def test_an_undecided_hand_is_an_error_everywhere(few_attempts):
    hand, target = UNDECIDED
    for ask in (lambda: bool(solve(hand, target)), lambda: hint(hand, target)):
        with pytest.raises(PipelineError, match="could not decide"):
            ask()
    for words in (["solve", *hand], ["solve", *hand, "--json"], ["hint", *hand]):
        completed = command(*words, "--target", target)
        assert (completed.status, completed.out) == (3, "") and "could not decide" in completed.err
    assert command("check", "no solution", "--cards", str(hand), "--target", target).status == 3


def test_the_search_ends_by_itself():
    with pytest.raises(UndecidedError):
        solve([1] * 13, 997, Rules(fractions=False)).solution  # noqa: B018


def test_a_wrong_solution_is_never_returned(monkeypatch):
    monkeypatch.setattr(large_hands, "beam_search", lambda puzzle: parse_expression("4*6"))
    assert command("solve", *TWENTY).status == 3


def test_nothing_else_is_claimed():
    result = pickle.loads(pickle.dumps(solve(TWENTY)))
    assert result.solutions == [result.easiest] == [result.nearest] == [result.solution]
    assert (result.n_distinct, result.n_paths, result.needs_fractions) == (None, None, False)
    assert solve(TWENTY, "1/3").needs_fractions is None
    for ask in (lambda: result.first_miss, lambda: difficulty(TWENTY)):
        with pytest.raises(InputError, match="is 12 cards"):
            ask()
    printed = json.loads(command("solve", *TWENTY, "--json").out)
    assert (printed["solution"], printed["n_distinct"]) == (str(result.solution), None)
    assert command("solve", *TWENTY, "--first-miss").out == ""


def test_a_time_limit_stops_the_search():
    with pytest.raises(TimeLimitError):
        solve(range(1, 101), 24, Rules("*/"), timeout=0.01).solution  # noqa: B018


@pytest.mark.parametrize(("hand", "rules"), [(TWENTY, Rules()), (range(1, 15), Rules("-*/"))])
def test_hints_lead_to_a_right_answer(hand, rules):
    steps = []
    while step := hint(hand, 24, rules, steps).step:
        steps.append(step)
    assert len(steps) == len(hand) - 1 and check("\n".join(steps), hand, 24, rules).ok


def test_a_hint_is_exact_for_a_number_just_past_64_bits():
    steps = "1000000*1000000*1000000*10 = 10000000000000000000"
    assert not hint([10**6, 10**6, 10**6, 10, 1], 24, steps=steps)


def test_annotate_solves_large_rows_among_others(few_attempts):
    hands, targets = [[4, 6], TWENTY, UNDECIDED[0], [1, 1]], [24, 24, UNDECIDED[1], 24]
    frame = pd.DataFrame({"nums": hands, "target": targets})
    rows = annotate(frame, difficulty=True, nearest=True, first_miss=True, count_paths=True)
    assert rows.solvable.tolist() == [True, True, pd.NA, False]
    assert (rows.solution[1], rows.nearest[1]) == (str(solve(TWENTY).solution), 24)
    assert rows.loc[1, ["n_distinct", "n_paths", "first_miss", "level", "error"]].isna().all()
    assert "could not decide" in rows.error[2]


def test_a_library_falls_back_on_the_same_search(make_run):
    entry = Library.open(make_run(cards="4-6", sizes=2).output).lookup(TWENTY, fallback=True)
    assert (entry.solvable, entry.solutions, entry.n_distinct) == (True, [str(solve(TWENTY).solution)], None)
