"""Compares the all-targets pass with a search for each target, and with the reference solver."""

import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from pipeline.engine.tables.value_tables import TableDepth
from pipeline.game import reference
from pipeline.game.columns import ColumnSelection
from pipeline.game.expression import parse_expression
from pipeline.game.rules import Rules
from pipeline.solver import make_plan
from pipeline.solver.columns.rows import RowBuilder
from pipeline.solver.deck_tables import DeckTables
from pipeline.solver.methods.all_targets import AllTargetsSolver
from pipeline.solver.methods.per_hand import PerHandSolver
from pipeline.solver.request import Request
from tests.oracle import OPERATOR_SETS, assert_legal, backend_for, random_rules, rows_from

TARGETS = list(range(40))
SELECTIONS = ColumnSelection.of(), ColumnSelection(1), ColumnSelection(0)


def tables_for(deck, rules, table_depth, compiled=True):
    return DeckTables.build(backend_for(compiled), deck, [12] * len(deck), rules, table_depth)


def dealt(rng, deck, size, count):
    return np.sort([rng.choices(deck, k=size) for _ in range(count)])


def columns_from(solver, hands, targets, wanted):
    return RowBuilder(solver, Request(hands, targets, solver.tables.rules), wanted).to_arrow()


def assert_same_as_per_hand(tables, hands, targets, selections=SELECTIONS):
    solver = AllTargetsSolver(tables)
    for wanted in selections:
        plain = columns_from(PerHandSolver(tables), hands, targets, wanted)
        assert columns_from(solver, hands, targets, wanted) == plain, (tables.rules, wanted)


@pytest.mark.parametrize("compiled", [True, False], ids=["jit", "no-jit"])
def test_rows_agree_with_the_reference(compiled):
    rng = random.Random(compiled)
    for size in (1, 2, 3, 3, 4, 4, 4, 4):
        rules, hand = random_rules(rng), sorted(rng.choices(range(10), k=size))
        depth = max(size - 1, 1)
        tables = tables_for(sorted(set(hand)), rules, TableDepth(depth, depth), compiled)
        rows = rows_from(AllTargetsSolver(tables), [hand], TARGETS, rules, ColumnSelection.of())
        for target in TARGETS:
            row, puzzle = rows[target], (hand, target, rules)
            assert row["n_distinct"] == len(reference.distinct_solutions(*puzzle)), puzzle
            assert row["solvable"] == reference.solvable(*puzzle) == len(row["solutions"]), puzzle
            assert row["needs_fractions"] == reference.needs_fractions(*puzzle), puzzle
            for text in row["solutions"]:
                assert_legal(parse_expression(text), *puzzle)


@pytest.mark.parametrize("use_all", [True, False])
@pytest.mark.parametrize("fractions", [True, False])
@pytest.mark.parametrize("operators", sorted(set(OPERATOR_SETS)))
def test_rows_are_those_of_a_search_for_each_target(operators, fractions, use_all):
    rng, rules = random.Random(operators), Rules(operators, fractions=fractions, use_all=use_all)
    deck = [0, 1, 2, 3, 7, 12]
    tables = tables_for(deck, rules, TableDepth(4, 4))
    for size, count in ((2, 10), (4, 30), (5, 30)):
        assert_same_as_per_hand(tables, dealt(rng, deck, size, count), [*range(60), *range(60, 400, 7)])
    assert_same_as_per_hand(tables, dealt(rng, deck, 7, 4), TARGETS, [ColumnSelection(1)])


@pytest.mark.parametrize("rules", [Rules(), Rules(fractions=False, use_all=False)], ids=["24", "countdown"])
def test_six_cards_and_high_targets(rules):
    deck = [1, 2, 3, 6, 25, 75]
    assert_same_as_per_hand(
        tables_for(deck, rules, TableDepth(5, 5)), dealt(random.Random(6), deck, 6, 20), range(500, 900)
    )


def test_hands_that_the_tables_cannot_solve_get_their_own_tables():
    deck = [1, 2, 12, 999_999, 10**6]
    assert_same_as_per_hand(
        tables_for(deck, Rules(), TableDepth(3, 3)), dealt(random.Random(2), deck, 4, 12), TARGETS
    )
    shallow = tables_for([1, 2], Rules(), TableDepth(2, 2))
    assert_same_as_per_hand(
        shallow, np.array([[1] * 7, [1] * 6 + [2], [2] * 7]), TARGETS, [ColumnSelection(1)]
    )


def test_several_solutions_and_ratings_match_the_per_hand_search():
    deck = [1, 3, 4, 8]
    selections = [
        ColumnSelection.of(0),
        ColumnSelection.of(3),
        ColumnSelection("all"),
        ColumnSelection.of(difficulty=True),
    ]
    assert_same_as_per_hand(
        tables_for(deck, Rules(), TableDepth(3, 3)), dealt(random.Random(3), deck, 4, 4), TARGETS, selections
    )


def test_threads_can_share_a_jobs_solver(make_job):
    spec = make_job(cards="1-6", sizes=5, targets="1-200").spec
    solver, rng = make_plan(spec).build_solver().solver, random.Random(4)
    assert isinstance(solver, AllTargetsSolver)
    batches = [dealt(rng, range(1, 7), 5, 40) for _ in range(6)]
    with ThreadPoolExecutor(3) as pool:
        found = list(
            pool.map(lambda hands: columns_from(solver, hands, spec.targets, ColumnSelection.of()), batches)
        )
    assert found == [
        columns_from(PerHandSolver(solver.tables), each, spec.targets, ColumnSelection.of())
        for each in batches
    ]
