"""The general solver, against the reference solver and against totals that were found by brute force."""

import random
from contextlib import nullcontext
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np
import pytest

from pipeline import InputError, Rules, TimeLimitError, check, difficulty, hint, solve
from pipeline.clock import time_limit
from pipeline.engine.runtime.backend import Backend
from pipeline.errors import UndecidedError
from pipeline.game import reference
from pipeline.game.columns import ColumnSelection
from pipeline.game.operations import OPERATIONS
from pipeline.game.puzzle import Puzzle
from pipeline.game.reference import house_results, joined_numbers, unary_results
from pipeline.game.rules import HOUSE_OPERATIONS
from pipeline.solver import SolverOptions, compute_row
from pipeline.solver.columns.nearest import nearest_solution
from pipeline.solver.general.solver import GeneralSolver
from pipeline.solver.request import Request
from tests.oracle import ANY_OPERATOR_SETS, backward_search_forced, random_rules, rows_from


@pytest.fixture(params=[Backend.NATIVE, Backend.INTERPRETED], ids=["compiled", "interpreted"])
def search_mode(request):
    return SolverOptions(backend=request.param)


def random_games(seed, count):
    rng = random.Random(seed)
    for _ in range(count):
        rules = random_rules(rng, ANY_OPERATOR_SETS)
        rules = replace(rules, **{name: rng.random() < 0.4 for name in HOUSE_OPERATIONS})
        rules = replace(rules, signs=rules.negatives and "-" in rules.operators and rng.random() < 0.3)
        cards = [*range(-4 * rules.negatives, 11), *[Fraction(1, 4)] * rules.fractions]
        size = rng.choice([1, 2, 3, 3] if rules.house_operations else [2, 3, 4])
        yield sorted(rng.choices(cards, k=size)), rules


@pytest.mark.parametrize("uses_backward_search", [False, True], ids=["top table", "needs"])
def test_rows_agree_with_the_reference(search_mode, uses_backward_search):
    targets = [-6, -1, 0, 1, 2, 5, 9, 24, 64, 720]
    for hand, rules in random_games(1, 70):
        with backward_search_forced() if uses_backward_search else nullcontext():
            rows = rows_from(
                GeneralSolver(search_mode), [hand], targets, rules, ColumnSelection.of(nearest=True)
            )
        for place, target in enumerate(targets):
            row, puzzle = rows[place], (hand, target, rules)
            assert row["solvable"] == reference.solvable(*puzzle), puzzle
            assert row["needs_fractions"] == reference.needs_fractions(*puzzle), puzzle
            assert row["nearest"] == reference.nearest(*puzzle), puzzle
            assert [check(text, *puzzle).ok for text in row["solutions"]] == [True] * row["solvable"], puzzle


@cache
def fewest_house_operations(hand, rules):
    """Map each value of exactly these cards to its fewest house operations, like the reference solver."""
    candidates = (
        [(hand[0], 0)]
        if len(hand) == 1
        else [(n, len(hand) - 1) for n in joined_numbers(hand) if rules.joins]
    )
    for left, right in reference.subsets(hand):
        sides = (fewest_house_operations(side, rules).items() for side in (left, right))
        for (a, i), (b, k) in product(*sides) if right else ():
            candidates += [(value, i + k) for value in reference.results(a, b, rules)]
            candidates += [(value, i + k + 1) for value in house_results(a, b, rules)]
    fewest = {}
    for value, count in candidates:
        if reference.is_legal(value, rules) and count < fewest.get(value, count + 1):
            fewest[value] = count
            candidates += [
                (result, count + 1) for result in unary_results(value, replace(rules, signs=False))
            ]
            candidates += [(-value, count)] * rules.signs
    return fewest


def test_a_solution_has_as_few_house_operations_as_any():
    rng = random.Random(2)
    for hand, rules in random_games(2, 40):
        rules = replace(rules, use_all=True, roots=True)
        fewest = fewest_house_operations(reference.as_hand(hand[:3]), rules)
        fitting = sorted(value for value in fewest if max(map(abs, value.as_integer_ratio())) <= 10**6)
        for target in rng.sample(fitting, min(len(fitting), 4)):
            assert house_operations_in(solve(hand[:3], target, rules).solution) == fewest[target]


def house_operations_in(solution):
    """A lone minus sign is not a house operation."""
    steps = [OPERATIONS[node.operator] for node in solution.walk() if node.operator]
    return sum(step.house_rule in HOUSE_OPERATIONS for step in steps)


def assert_backward_search_agrees_with_forward(seed, games, options):
    """Cards near 0 are frequent, as they make the powers that infinitely many operands satisfy."""
    rng = random.Random(seed)
    for _, rules in random_games(seed, games):
        cards = [*range(-2 * rules.negatives, 5), 0, 1, 1, 8, 9, 27, *[Fraction(1, 2)] * rules.fractions]
        size = rng.randint(4, 6 - min(len(rules.house_operations), 2))
        hand = sorted(rng.choices(cards, k=size))
        targets = sorted({-8, -1, 0, 1, 2, 3, 720, 40320, 2**18, *rng.sample(range(-50, 1500), 20)})
        request = Request(np.array([hand]), targets, rules)
        expected_row = GeneralSolver(options).solve(request, 1)
        with backward_search_forced():
            found = GeneralSolver(options).solve(request, 1)
        assert found.verdicts.tolist() == expected_row.verdicts.tolist(), (hand, rules)
        for row in np.flatnonzero(expected_row.solvable):
            [best], [solution] = expected_row.expressions(row, hand), found.expressions(row, hand)
            assert check(str(solution), hand, targets[row], rules).ok, (hand, rules, str(solution))
            assert house_operations_in(solution) == house_operations_in(best), (hand, rules, str(best))
            assert solution.is_whole() == best.is_whole(), (hand, rules, str(best))


def test_the_backward_search_finds_solutions_as_simple_as_the_forward_search():
    assert_backward_search_agrees_with_forward(4, 150, SolverOptions(backend=Backend.NATIVE))


@pytest.mark.parametrize(
    ("hand", "target", "rules", "house_operations"),
    [
        ("-1 2 3 5 7 11 13 17", 9973, Rules(), 0),
        ("1 999983 99991 9973 997 7919 104729", 1, Rules("+", powers=True), 1),
        ("-1 2 2 2 2 2 2", -1, Rules("+", powers=True), None),
        ("1 2 3 4 5 6 7", 765_432, Rules("+-", joins=True, use_all=False), 5),
        ("9 9 9 9 9 9 9", 21, Rules("+", roots=True), 3),
        ("0 0 0 0 0 0 1", 0, Rules("/", joins=True), 5),
        ("1 2 3 5 7 11 13 17", 9973, Rules("-*/"), 0),
        ("3 3 3 3 3 3", 4320, Rules("+", factorials=True), 12),
    ],
)
def test_the_largest_hands(hand, target, rules, house_operations):
    solution = solve(hand, target, rules).solution
    assert (solution and house_operations_in(solution)) == house_operations
    assert solution is None or check(str(solution), hand, target, rules).ok


def test_a_fraction_is_shown_if_it_saves_a_house_operation_but_is_not_needed():
    result = solve([1, 3, 4, 6], rules=Rules(factorials=True))
    assert (str(result.solution), result.needs_fractions, result.n_distinct) == ("6/(1-3/4)", False, None)


def test_numbers_past_64_bits_are_exact(search_mode):
    hand, rules = [999_983] * 4, Rules("*", roots=True)
    rows = rows_from(GeneralSolver(search_mode), [hand], [999_983, 999_984], rules, ColumnSelection())
    assert [row["solution"] for row in rows] == ["√√(999983*999983*999983*999983)", None]
    assert nearest_solution(Puzzle.read(hand, 24, Rules("*")), search_mode).value == 999_983**4


def test_a_store_that_fills_up_changes_nothing(search_mode):
    request = Request(np.array([[1, 2, k] for k in range(2, 12)]), range(90, 100), Rules(factorials=True))
    tiny_store = replace(search_mode, initial_store_capacity=2)
    assert GeneralSolver(tiny_store).nearest(request) == GeneralSolver(search_mode).nearest(request)


def test_hints_end_in_a_right_answer():
    rng, solved = random.Random(3), 0
    for hand, rules in random_games(3, 150):
        target, steps = rng.choice([0, 1, 2, 6, 12, 24, -2]), []
        while (found := hint(hand, target, rules, steps)).step:
            steps.append(found.step)
            assert len(steps) < 20
        assert (
            found.possible
            == solve(hand, target, rules).solvable
            == check("\n".join(steps), hand, target, rules).ok
        )
        solved += found.possible
    assert solved > 30


def test_a_hint_does_not_join_a_result():
    assert hint([1, 1, 4], rules=Rules(joins=True), steps="1+1 = 2").possible is False


def test_house_operations_make_a_hand_harder():
    assert difficulty([4, 6]).score < difficulty([3, 16], 24, Rules(roots=True, factorials=True)).score


def test_letters_are_worth_what_the_rule_says_and_numerals_are_not():
    assert solve("J K 13 A", "Q", Rules(faces=10)).cards == (1, 10, 10, 13)
    assert solve("J K", 2, Rules(faces=1)).n_distinct == 1


@pytest.mark.parametrize(
    ("rules", "size"),
    [(Rules(factorials=True), 7), (Rules(joins=True), 8), (Rules(powers=True, roots=True), 6)],
    ids=str,
)
def test_a_hand_past_the_limit_of_a_rule_is_not_searched_exhaustively(rules, size):
    with pytest.raises(InputError, match=f"{rules.house_operations[0]}.* is {size - 1} cards"):
        difficulty([2] * size, rules=rules)
    with pytest.raises(UndecidedError):
        bool(solve([1] * size, 24, rules))


@pytest.mark.parametrize(
    "keywords", [{"faces": 11}, {"faces": True}, {"powers": 1}, {"signs": True, "negatives": False}]
)
def test_bad_rules_are_refused(keywords):
    with pytest.raises(InputError) as raised:
        Rules(**keywords)
    assert raised.value.field == next(iter(keywords))


def test_a_time_limit_stops_the_general_solver(search_mode):
    with pytest.raises(TimeLimitError), time_limit(0.01):
        compute_row(
            Puzzle.read([3, 4, 5, 6, 7, 9], 999_983, Rules(powers=True)), ColumnSelection(), search_mode
        )


@pytest.mark.parametrize(("hand", "target"), [([-1, 2, 3, 4], 24), ([2, 10, 6, 10], -3)])
def test_the_list_of_solutions_starts_with_the_one_that_is_shown(hand, target):
    result = solve(hand, target)
    texts = list(map(str, result.solutions))
    assert texts[0] == str(result.solution) and len(set(texts)) == len(texts) > 1
    assert result.first_solutions(2) == result.solutions[:2]
