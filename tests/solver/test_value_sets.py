"""Compares the verdicts from value sets with those from a search for each target."""

import random
from dataclasses import replace

import numpy as np
import pytest

from pipeline import Rules
from pipeline.engine.runtime.backend import Backend
from pipeline.solver import SolverOptions, make_plan
from pipeline.solver.general.solver import GeneralSolver
from pipeline.solver.request import Request
from pipeline.solver.standalone import StandaloneSolver
from tests.commands import rows_of
from tests.oracle import random_rules

NATIVE = SolverOptions(backend=Backend.NATIVE)


@pytest.mark.parametrize("backend", [Backend.NATIVE, Backend.INTERPRETED])
@pytest.mark.parametrize("targets", [3, 600], ids=["worked back", "swept"])
def test_verdicts_are_those_that_come_with_solutions(backend, targets):
    rng, largest = random.Random(targets), 6 if backend is Backend.NATIVE else 4
    for _ in range(40):
        rules, size = random_rules(rng), rng.randint(2, largest)
        lowest = -5 if rules.negatives and size < 6 and rng.random() < 0.5 else 0
        hands = np.sort([rng.choices([*range(lowest, 10), 100], k=size) for _ in range(3)])
        request = Request(hands, sorted(rng.sample(range(20 * lowest, targets + 30), targets)), rules)
        other = GeneralSolver(NATIVE) if request.signed else StandaloneSolver(NATIVE)
        found = GeneralSolver(SolverOptions(backend=backend, initial_store_capacity=16)).solve(request, 0)
        assert found.verdicts.tolist() == other.solve(request, 1).verdicts.tolist(), (hands, rules)


@pytest.mark.parametrize("options", [NATIVE, SolverOptions(backend=Backend.INTERPRETED)])
def test_a_forward_pass_prunes_nothing_that_reaches_a_narrow_range_of_targets(options, monkeypatch):
    monkeypatch.setattr("pipeline.solver.general.costs.has_many_targets", lambda size, targets: True)
    rng = random.Random(1)
    for _ in range(150):
        rules = replace(random_rules(rng), fractions=False, negatives=False)
        size, low = rng.randint(2, 4), rng.choice([0, 1, 2, 7, 25, 100])
        hands = np.sort([rng.choices([0, 1, 1, 2, 3, 7, 25, 100, 101], k=size) for _ in range(3)])
        request = Request(hands, range(low, low + rng.choice([1, 2, 30])), rules)
        found = GeneralSolver(options).solve(request, 0)
        assert found.verdicts.tolist() == StandaloneSolver(NATIVE).solve(request, 0).verdicts.tolist(), (
            request
        )


def test_large_hands_and_large_numbers():
    rng = random.Random(0)
    for hand in ([1, 2, 3, 4, 5, 6, 7], [2, 2, 3, 7, 7, 9, 9, 13], [1, 2, 999_983, 999_999, 10**6]):
        for rules in (Rules(), Rules(fractions=False, use_all=False)):
            targets = sorted({0, *rng.sample(range(3000), 150), 999_967, 999_985, 10**6})
            request = Request(np.array([hand]), targets, rules)
            found, expected_row = (
                each(NATIVE).solve(request, 0) for each in (GeneralSolver, StandaloneSolver)
            )
            assert found.verdicts.tolist() == expected_row.verdicts.tolist(), (hand, rules)


@pytest.mark.parametrize(
    ("settings", "uses_sets"),
    [
        ({"sizes": 6, "targets": "1-1000"}, True),
        ({"cards": {"1-9": 1}, "sizes": 9, "targets": "1-40000"}, True),
        ({"sizes": 8, "targets": "1-100"}, False),
        ({"targets": "1-100", "solutions": 1}, False),
        ({"cards": "1-100", "sizes": 5, "targets": "1-10"}, False),
    ],
    ids=str,
)
def test_a_job_uses_value_sets_for_only_verdicts_and_many_targets(make_job, settings, uses_sets):
    spec = make_job(**{"count_distinct": False, "solutions": 0, **settings}).spec
    assert (make_plan(spec).method.name == "value_sets") == uses_sets


def test_workers_share_the_value_sets_of_a_deck(make_run):
    job = {
        "cards": {"1-4": 2, 25: 1},
        "sizes": "1-5",
        "targets": "0-300",
        "count_distinct": False,
        "solutions": 0,
    }
    counts_per_hand = make_run("by-hand", SolverOptions("per_hand"), **job, nearest=True)
    by_sets = make_run("sets", SolverOptions("value_sets", Backend.NATIVE), **job, nearest=True, workers=2)
    assert rows_of(by_sets.output) == rows_of(counts_per_hand.output)


@pytest.mark.parametrize("size", [2, 3, 7])
def test_no_hand_makes_a_negative_target_where_negatives_are_forbidden(size):
    request = Request(np.array([range(1, size + 1)]), range(-9, 2), Rules(negatives=False))
    assert GeneralSolver(NATIVE).solve(request, 0).solvable.tolist() == [False] * 9 + [size > 2, True]
