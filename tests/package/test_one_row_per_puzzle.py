"""A row depends only on its hand, target and rules, whichever job, backend or command computes it."""

import random
from dataclasses import replace
from itertools import combinations_with_replacement, product

import numpy as np
import pandas as pd
import pytest

import pipeline
from pipeline import Rules, difficulty, solve
from pipeline.batch import sharding
from pipeline.engine.runtime.backend import Backend
from pipeline.game.columns import ColumnSelection
from pipeline.game.puzzle import Puzzle
from pipeline.solver import SolverOptions, compute_row
from pipeline.solver.general import retries
from pipeline.solver.general.solver import GeneralSolver
from pipeline.solver.request import Request
from tests.commands import rows_of
from tests.oracle import backward_search_forced

COLUMNS = ("solvable", "needs_fractions", "solution", "difficulty", "level", "nearest", "first_miss")
COMPILED, INTERPRETED = (
    SolverOptions(backend=Backend.NATIVE),
    SolverOptions(backend=Backend.INTERPRETED),
)

GAMES = {
    "powers": (Rules(powers=True), 4),
    "negative numbers": (Rules(), 4),
    "signs and joins": (Rules(signs=True, joins=True), 3),
    "any part, with roots and factorials": (Rules(use_all=False, roots=True, factorials=True), 3),
    "whole numbers and any part": (Rules(fractions=False, use_all=False), 4),
}


class RowCollector:
    """Collects rows from many sources, and requires every source to agree with the earlier ones."""

    def __init__(self):
        self.values = {}

    def add(self, source, hand, target, row):
        for name in row.keys() & COLUMNS:
            value = None if pd.isna(row[name]) else row[name]
            first = self.values.setdefault((tuple(hand), target, name), (value, source))
            assert value == first[0], f"{name} of {hand} for {target}: {source} differs from {first[1]}"


@pytest.mark.parametrize("game", GAMES)
def test_every_job_and_command_gives_the_same_values(game, make_run, monkeypatch):
    (rules, size), rng, rows = GAMES[game], random.Random(game), RowCollector()
    cards, targets = sorted(rng.sample(range(1, 8), 2)), sorted([0, *rng.sample(range(1, 30), 3)])
    more_cards, more_targets = [-rng.randint(1, 4), *cards], [-rng.randint(1, 9), *targets, 31, 32]
    jobs = {
        "the widest job": (COMPILED, more_cards, more_targets, {"nearest": True, "first_miss": True}),
        "no negative number": (COMPILED, cards, targets, {}),
        "a negative card": (INTERPRETED, more_cards, targets[-1:], {"nearest": True}),
        "a negative target": (INTERPRETED, cards, more_targets[:2], {"solutions": 0}),
        "no rating": (SolverOptions("all_targets"), more_cards, targets, {"difficulty": False}),
        "one row per shard": (COMPILED, more_cards[:2], more_targets[::3], {}),
    }
    for source, (options, deck, job_targets, columns) in jobs.items():
        if source == "one row per shard":
            monkeypatch.setattr(sharding, "MAX_ROWS", 1)
        settings = {"cards": deck, "sizes": size, "targets": job_targets, "rules": rules, "difficulty": True}
        for row in rows_of(make_run(source, options, **settings | columns).output).to_pylist():
            rows.add(source, row["cards"], row["target"], row)

    puzzles = list(product(combinations_with_replacement(more_cards, size), more_targets))
    frame = pd.DataFrame(rng.sample(puzzles, 40), columns=["nums", "target"])
    for row in pipeline.annotate(frame, rules=rules, difficulty=True, nearest=True).to_dict("records"):
        rows.add("annotate", row["nums"], row["target"], row)
    game = {"cards": more_cards, "sizes": size, "targets": more_targets, "rules": rules}
    for row in pipeline.deal(**game, count=10, seed=1, difficulty=True).to_dict("records"):
        rows.add("deal", row["nums"], row["target"], row)
    for hand, target in rng.sample(puzzles, 20):
        result, rating = solve(hand, target, rules), difficulty(hand, target, rules)
        row = {
            "solution": result.solution and str(result.solution),
            "needs_fractions": result.needs_fractions,
        }
        rows.add("solve", hand, target, row | {"difficulty": rating.score, "level": rating.level})
    assert len(rows.values) == len(puzzles) * len(COLUMNS)


@pytest.mark.parametrize("house_rules", [{"powers": True}, {"signs": True}, {"signs": True, "joins": True}])
def test_a_house_rule_does_not_change_a_puzzle_that_was_solvable_without_it(make_run, house_rules):
    job = {"cards": "-2, 1, 3-6", "targets": "-7, 24", "difficulty": True}
    basic, house = (
        rows_of(make_run(name, rules=rules, **job).output).to_pandas()
        for name, rules in [("basic", {}), ("house", house_rules)]
    )
    kept = ["solution", "difficulty", "level"]
    assert house[basic.solvable][kept].equals(basic[basic.solvable][kept])
    assert house.solvable.sum() > basic.solvable.sum() > 100


def test_a_negative_number_does_not_change_the_puzzles_that_have_none(make_run):
    classic, signed = (
        rows_of(make_run(name, cards=cards, targets=targets, difficulty=True).output).to_pandas()
        for name, cards, targets in [("classic", "1-4", "0, 24"), ("signed", "-1, 1-4", "-1, 0, 24")]
    )
    shared = signed[~signed.hand.str.contains("-") & (signed.target >= 0)].reset_index(drop=True)
    assert shared.equals(classic.drop(columns="n_distinct"))


def test_a_backward_search_does_not_depend_on_the_backend_or_on_the_other_targets(monkeypatch):
    """Large cards and factorials overflow 64 bits, and 0 and 1 make powers that need deeper tables."""
    rng, retry, retried = random.Random(6), retries.Attempt.retry, set()
    monkeypatch.setattr(retries.Attempt, "retry", lambda *given: retried.add(given[1]) or retry(*given))
    games = [(Rules(factorials=True), [8, 9, 9, 3]), (Rules(powers=True), [-1, 1, 2, 2, 3])]
    games += [
        (Rules(), [-999_983, 99_991, 99_991, 999_979, 999_979]),
        (Rules("+", powers=True), [-1, 2, 2, 2]),
    ]
    for rules, cards in games:
        targets = sorted({-1, 0, 1, *rng.sample(range(2, 100), 5)})
        request = Request(np.array([sorted(cards)]), targets, rules)
        with backward_search_forced():
            together = GeneralSolver(COMPILED).solve(request, 1)
            for options, (row, target) in product([COMPILED, INTERPRETED], enumerate(targets)):
                alone = GeneralSolver(options).solve(replace(request, targets=[target]), 1)
                assert (alone.verdicts[0], alone.tokens_of(0)) == (
                    together.verdicts[row],
                    together.tokens_of(row),
                )
    assert retried == {retries.OVERFLOW, retries.TOO_SHALLOW}


@pytest.mark.slow
@pytest.mark.parametrize("target", [83, 977])
def test_one_of_the_largest_hands_has_the_same_rating_on_both_backends(target):
    puzzle, wanted = (
        Puzzle.read("2 2 3 4 4 9", target, Rules(factorials=True)),
        ColumnSelection.of(difficulty=True),
    )
    assert compute_row(puzzle, wanted, COMPILED) == compute_row(puzzle, wanted, INTERPRETED)
