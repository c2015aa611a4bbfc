import random
from math import prod

import numpy as np
import pytest

from pipeline.engine.runtime.backend import Backend
from pipeline.engine.tables.multisets import Hands
from pipeline.engine.tables.value_tables import MAX_CORES, TableDepth
from pipeline.engine.tables.values import MAX_HEIGHT
from pipeline.game import reference
from pipeline.game.columns import ColumnSelection
from pipeline.game.expression import parse_expression
from pipeline.game.rules import Rules
from pipeline.solver.deck_tables import DeckTables
from pipeline.solver.methods.all_targets import AllTargetsSolver
from pipeline.solver.methods.per_hand import PerHandSolver
from pipeline.solver.standalone import StandaloneSolver
from tests.oracle import (
    OPERATOR_SETS,
    assert_agrees,
    assert_legal,
    backend_for,
    random_puzzles,
    random_rules,
    rows_from,
)

on_both_backends = pytest.mark.parametrize("compiled", [True, False], ids=["jit", "no-jit"])


def answer(hand, targets, rules, compiled=True, depth=None, counted=True, wanted="all"):
    deck = sorted(set(hand))
    depth = depth or max(1, len(hand) // 2)
    tables = DeckTables.build(
        backend_for(compiled), deck, [len(hand)] * len(deck), rules, TableDepth(depth, depth)
    )
    return rows_from(
        AllTargetsSolver(tables),
        [hand],
        targets,
        rules,
        ColumnSelection.of(wanted, count_distinct=counted),
    )


@on_both_backends
@pytest.mark.parametrize("cards", [range(4), range(14)], ids=["0-3", "0-13"])
@pytest.mark.parametrize(("sizes", "count"), [((1, 2, 3, 4, 4), 150), ((5,), 8)], ids=["small", "five"])
def test_kernels_agree_with_the_reference(compiled, cards, sizes, count):
    rng = random.Random(1)
    for hand, target, rules in random_puzzles(compiled, count, sizes, cards):
        depth = rng.randint(max(1, len(hand) // 2), min(len(hand), 4))
        assert_agrees(answer(hand, [target], rules, compiled, depth), 0, hand, target, rules)


@pytest.mark.parametrize(
    ("hand", "target"),
    [([1, 1, 1, 1, 2, 2], 4), ([2, 2, 2, 2, 2, 2], 16), ([2, 2, 2, 2, 2, 2], 0), ([2] * 6, 1)],
)
def test_equal_operands_made_in_several_ways_are_counted_once(hand, target):
    assert_agrees(answer(hand, [target], Rules()), 0, hand, target, Rules())


@on_both_backends
def test_the_forward_path_agrees_with_the_reference(compiled):
    targets = list(range(40))
    for hand, _, rules in random_puzzles(3, 25, (2, 3, 4, 4), range(10)):
        answers = answer(hand, targets, rules, compiled, depth=len(hand) - 1)
        for target in targets:
            assert_agrees(answers, target, hand, target, rules)


def test_large_numbers_are_exact():
    cards = [1, 2, 3, 999, 1000, 11_000, 11_401, 999_983, 999_999, 10**6]
    puzzles = list(random_puzzles(4, 120, (2, 3, 4, 4), cards))
    assert 20 < sum(prod(hand) * (target + 1) > MAX_HEIGHT for hand, target, _ in puzzles) < 100
    for hand, target, rules in puzzles:
        assert_agrees(answer(hand, [target], rules), 0, hand, target, rules)


@pytest.mark.slow
def test_a_search_without_counts_uses_wide_numbers_only_when_it_must():
    cards = [1, 2, 5, 9001, 10_007, 11_003]
    for hand, target, rules in random_puzzles(6, 40, (5,), cards):
        found = answer(hand, [target], rules, counted=False, wanted=2)
        assert found[0]["solutions"] == answer(hand, [target], rules, compiled=False)[0]["solutions"][:2]
    near_miss = [1, 480, 491, 499, 500, 503, 505]  # 505 + 1/(the others' product) rounds to 505 in doubles
    wide = answer(near_miss, [505], Rules("+*/"), compiled=False)[0]["solutions"]
    assert answer(near_miss, [505], Rules("+*/"), counted=False)[0]["solutions"] == wide


def test_a_near_miss_is_not_a_solution():
    hand = [1, 24, 999_998, 999_999, 10**6]  # 24 + 1/999998/999999/1000000 rounds to 24
    assert_agrees(answer(hand, [24], Rules()), 0, hand, 24, Rules())


@pytest.mark.slow
def test_native_and_wide_hands_can_alternate_in_a_batch():
    deck, targets = [1, 2, 12, 999_999, 10**6], [1, 24]
    hands = Hands([4] * 5, 4).at(np.arange(70))
    solver = PerHandSolver(DeckTables.build(Backend.NATIVE, deck, [4] * 5, Rules(), TableDepth(3, 2)))
    answers = rows_from(solver, np.array(deck)[hands], targets, Rules(), ColumnSelection.of("all"))
    for row in range(140):
        assert_agrees(answers, row, [deck[card] for card in hands[row // 2]], targets[row % 2], Rules())


@pytest.mark.parametrize(("size", "depths"), [(6, (3, 4, 5)), (7, (3, 4, 5)), (8, (4, 5))])
@pytest.mark.slow
def test_depth_changes_neither_the_count_nor_the_list(size, depths):
    rng = random.Random(size)
    for _ in range(24 if size < 8 else 4):
        hand, target, rules = (
            sorted(rng.choices(range(11), k=size)),
            rng.choice([0, 1, 24, 60]),
            random_rules(rng),
        )
        first, *others = (answer(hand, [target], rules, depth=depth) for depth in depths)
        texts = first[0]["solutions"]
        assert first[0]["n_distinct"] == len(set(texts)) == len(texts)
        assert all(
            other[0]["n_distinct"] == len(texts) and other[0]["solutions"] == texts for other in others
        )
        for text in rng.sample(texts, min(len(texts), 50)):
            assert_legal(parse_expression(text), hand, target, rules)


def test_the_first_solutions_do_not_depend_on_counting_or_on_how_many_are_wanted():
    for hand, target, rules in random_puzzles(5, 60, (3, 4), range(14)):
        everything = answer(hand, [target], rules)
        for wanted in (0, 1, 2):
            some = answer(hand, [target], rules, counted=False, wanted=wanted)
            assert some[0]["solutions"] == everything[0]["solutions"][:wanted]
            assert all(some[0][key] == everything[0][key] for key in ("solvable", "needs_fractions"))


@pytest.mark.parametrize(("ones", "solvable"), [(8, False), (9, True), (12, True)])
def test_tables_deepen_for_a_hand_with_no_small_core(ones, solvable):
    answers = answer([1] * ones, [24], Rules(), depth=2, counted=False, wanted=1)
    assert answers[0]["solvable"] == solvable
    for text in answers[0]["solutions"]:
        assert_legal(parse_expression(text), [1] * ones, 24, Rules())


@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_unrelated_cards_have_the_published_number_of_cores(size):
    hand = [101, 1009, 10_007, 100_003][:size]
    assert sum(map(len, reference.cores(reference.as_hand(hand), Rules()).values())) == MAX_CORES[size]
    tables = DeckTables.build(Backend.INTERPRETED, hand, [1] * size, Rules(), TableDepth(size, size)).main
    assert sum(tables.cores[tables.offsets[-6] :]) == MAX_CORES[size] + (size == 1)


@pytest.mark.parametrize("operators", sorted(set(OPERATOR_SETS)))
def test_leftovers_are_spent_in_several_pieces(operators):
    rules = Rules(operators)
    for hand, target in (([0, 0, 0, 7], 7), ([1, 1, 1, 7], 7), ([2, 2, 3, 3, 7], 7), ([0, 0, 2, 5], 0)):
        assert_agrees(
            rows_from(StandaloneSolver(), [hand], [target], rules, ColumnSelection.of("all")),
            0,
            hand,
            target,
            rules,
        )
