import random
import threading
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

from pipeline import PipelineError, Rules, solve
from pipeline.game import reference
from pipeline.game.columns import ColumnSelection
from pipeline.game.puzzle import Puzzle
from pipeline.solver import compute_row, standalone, warm_up
from pipeline.solver.deck_tables import DeckTables
from tests.commands import HANG_SECONDS
from tests.oracle import assert_legal, is_whole, random_rules


@pytest.mark.parametrize(
    ("hand", "target", "solutions"),
    [
        ("4 5 5 6", 24, ["4*6+5-5"]),
        ("1 2 3 4", 24, ["2*3*4*1", "4*(1+2+3)", "(1+3)*(2+4)"]),
        ("1 1 5 5", 24, ["(5*5-1)*1", "(5-1)*(1+5)"]),
        ("1 5 5 5", 24, ["5*(5-1/5)"]),
        ("a,A,1,j,K", 24, ["11+13+(1-1)*1"]),
        ("4 4 4 4", 1, ["4/4+4-4", "(4+4)/(4+4)"]),
        ("1 1 1 1", 24, []),
        ("24", 24, ["24"]),
        ("0.5 12", 24, ["12/0.5"]),
        ("1/3 8", 24, ["8/(1/3)"]),
        ("-3 -8", 24, ["(-3)*(-8)"]),
        ("-1 5 20", 24, ["(-1)+20+5"]),
    ],
)
def test_solutions(hand, target, solutions):
    assert [str(solution) for solution in solve(hand, target).solutions] == solutions


def test_signed_and_fractional_numbers_agree_with_the_reference():
    rng = random.Random(1)
    for _ in range(250):
        rules = random_rules(rng)
        cards = (
            [0, 1, 2, 3, 6]
            + [-1, -2, -4] * rules.negatives
            + [Fraction(1, 2), Fraction(5, 3)] * rules.fractions
        )
        hand = rng.choices(cards, k=rng.randint(1, 4))
        target = rng.choice([-6, -1, 0, 1, 2, 6, Fraction(1, 2), Fraction(10, 3)])
        result = solve(hand, target, rules)
        assert result.solvable == reference.solvable(hand, target, rules), result
        signed = min(*hand, target) < 0
        assert result.n_distinct == (
            None if signed else len(reference.distinct_solutions(hand, target, rules))
        )
        assert signed or len(result.solutions) == result.n_distinct
        for solution in result.solutions:
            assert_legal(solution, hand, target, rules)
        assert result.needs_fractions == (result.solvable and not any(map(is_whole, result.solutions))), (
            result
        )


@pytest.mark.parametrize("hand", [range(1, 13), range(2, 14), [13] * 12, [7] * 10, range(990, 1002)])
def test_large_hands_get_a_solution_and_no_count(hand):
    result = solve(hand)
    assert_legal(result.solution, list(hand), 24, Rules())
    assert (result.n_distinct, result.n_paths, result.solutions) == (None, None, [result.solution])


def test_the_seven_card_hand_with_the_most_solutions():
    assert solve([2, 3, 4, 6, 8, 10, 12]).n_distinct == 26_175


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([],), "empty"),
        (([1] * 101,), "at most 100 cards"),
        (([1, 10**6 + 1],), "at most 1,000,000"),
        (([1, "x"],), "'x' is not a number"),
        (([1, 2], float("nan")), "nan is not a number"),
        (([-1, 2], 1, Rules(negatives=False)), "allow negatives"),
        (([0.5, 2], 1, Rules(fractions=False)), "allow fractions"),
        (([1, 2], 1, {"fractions": False}), "give a Rules"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(PipelineError, match=message):
        solve(*arguments)


def test_a_result_is_true_if_the_hand_is_solvable():
    assert solve([4, 6])
    assert not solve([1, 1, 1, 1])


@pytest.fixture
def builds(monkeypatch):
    """The depth of each set of tables that is built, in a process that has loaded Numba."""
    warm_up()
    depths, build = [], DeckTables.build

    def recording(backend, deck, copies, rules, depth, **keywords):
        depths.append(depth.depth)
        return build(backend, deck, copies, rules, depth, **keywords)

    monkeypatch.setattr(DeckTables, "build", recording)
    standalone._cache_entry.cache_clear()
    return depths


@pytest.mark.parametrize("hand", ["3 3 8 8", "2 3 4 6 12", "1 2 5 7 9 13", "2 3 4 6 8 10 12"])
@pytest.mark.parametrize("order", ["solution n_distinct solutions nearest", "n_distinct solutions solution"])
@pytest.mark.slow
def test_tables_are_built_once_for_a_result(builds, hand, order):
    result = solve(hand)
    assert all(getattr(result, name) for name in order.split())
    assert builds == [len(result.cards) // 2]


def test_a_slow_solve_blocks_no_other_thread(monkeypatch):
    stuck, freed, build = threading.Event(), threading.Event(), DeckTables.build

    def stalling(backend, deck, *others, **keywords):
        if 997 in deck:
            stuck.set()
            assert freed.wait(HANG_SECONDS)
        return build(backend, deck, *others, **keywords)

    monkeypatch.setattr(DeckTables, "build", stalling)
    with ThreadPoolExecutor(2) as pool:
        slow = pool.submit(lambda: solve([997, 973]).n_distinct)
        try:
            assert stuck.wait(HANG_SECONDS)
            assert pool.submit(lambda: solve([1, 2, 3, 4]).n_distinct).result(HANG_SECONDS) == 3
            assert not slow.done()
        finally:
            freed.set()
        assert slow.result() == 1


def test_a_row_of_more_than_nine_cards_has_no_count_and_one_solution():
    row = compute_row(Puzzle.read(range(1, 11)), ColumnSelection.of(3, difficulty=True))
    assert row["n_distinct"] is None and len(row["solutions"]) == 1 and row["level"]
