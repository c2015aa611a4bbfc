"""Compares counting by value with the reference solver, and with counting per hand."""

import random
from dataclasses import replace
from itertools import product
from math import comb, prod

import numpy as np
import pytest

from pipeline.engine.by_value.counter import ValueCounter
from pipeline.engine.by_value.index_builder import build_inverted_index
from pipeline.engine.by_value.unions import make_union_table, row_of
from pipeline.engine.by_value.work_units import pivot_is_operand, work_units_of
from pipeline.engine.runtime.backend import Backend
from pipeline.engine.tables.multisets import Hands, count_below, multisets_from_ids
from pipeline.engine.tables.value_tables import MAX_CORES
from pipeline.game import reference
from pipeline.game.columns import ColumnSelection
from pipeline.game.deck import Deck
from pipeline.game.rules import Rules
from pipeline.game.spec import Spec
from pipeline.limits import MAX_JOB_COUNTED_SIZE
from pipeline.solver import SolverOptions
from pipeline.solver.backend_choice import default_backend
from pipeline.solver.methods.base import BuildContext
from pipeline.solver.methods.by_value import ByValue, CountingTaskRunner, CountingWork
from pipeline.solver.methods.per_hand import PerHand
from pipeline.solver.request import Request
from tests.oracle import backend_for, random_rules

SLOW = pytest.mark.slow


def spec_of(deck, sizes, targets, rules=Rules()):
    return Spec(Deck.parse(deck), tuple(sizes), tuple(targets), rules, ColumnSelection.of())


def counts_by_value(spec, options=SolverOptions()):
    return ByValue(spec, options).count_all(default_backend(options))


def hands_of(deck, size):
    hands = Hands(deck.copies_up_to(size), size)
    return np.array(deck.cards)[hands.at(np.arange(len(hands)))]


def counts_per_hand(spec):
    solver = PerHand(spec).build(
        BuildContext(default_backend(SolverOptions()), SolverOptions(backend=Backend.NATIVE))
    )
    requests = (Request(hands_of(spec.deck, size), spec.targets, spec.rules) for size in spec.sizes)
    return np.concatenate([solver.solve(request, 0, with_counts=True).counts for request in requests])


def random_deck(rng, cards, different, size):
    chosen = rng.sample(cards, different)
    return chosen if rng.random() < 0.5 else {card: rng.randint(-(-size // different), 3) for card in chosen}


@pytest.mark.parametrize("copies", [[4, 4, 4], [1, 2, 1, 3], [1, 1, 1, 1, 1]], ids=str)
def test_unions_are_those_of_the_multisets(copies):
    unions, below = make_union_table(Backend.INTERPRETED, copies, 4), count_below(copies, 4)
    listed = [multisets_from_ids(below, size, np.arange(below[size, -1])).tolist() for size in range(5)]
    for a, b in (sizes for sizes in np.ndindex(5, 5) if sum(sizes) <= 4):
        for x, y in np.ndindex(len(listed[a]), len(listed[b])):
            union = sorted(listed[a][x] + listed[b][y])
            assert unions.ids[row_of(unions, a, x, b) + y] == [*listed[a + b], union].index(union)


@pytest.mark.parametrize("compiled", [True, False], ids=["jit", "no-jit"])
def test_small_hands_agree_with_the_reference(compiled):
    rng = random.Random(compiled)
    for _ in range(25):
        deck, rules = Deck.parse(random_deck(rng, range(7), 3, 4)), random_rules(rng)
        backend, copies = backend_for(compiled), deck.copies_up_to(4)
        depth, below, targets = rng.choice([2, 3]), count_below(copies, 4), (0, 1, rng.randint(2, 12))
        index = build_inverted_index(backend, deck.cards, copies, rules, depth, threads=1)
        counter = ValueCounter(backend, deck.cards, rules, index, make_union_table(backend, copies, 4))
        expected = {}
        for size, target in product(range(1, 5), targets):
            hands = np.array(deck.cards)[multisets_from_ids(below, size, np.arange(below[size, -1]))].tolist()
            expected[size, target] = [
                len(reference.distinct_solutions(hand, target, rules)) for hand in hands
            ]
        for block in (targets, *zip(targets)):
            units = [unit for size in range(1, 5) for unit in work_units_of(size, len(block), depth)]
            for size, counts in counter.counts(block, units, range(1, 5)).items():
                assert counts.tolist() == [expected[size, target] for target in block], (deck, rules, block)


@pytest.mark.parametrize(
    ("size", "different", "tries"),
    [
        (5, 5, 8),
        (6, 5, 6),
        pytest.param(7, 4, 4, marks=SLOW),
        pytest.param(8, 3, 6, marks=SLOW),
        pytest.param(9, 3, 3, marks=SLOW),
    ],
)
def test_large_hands_agree_with_the_per_hand_count(size, different, tries):
    rng = random.Random(size)
    for _ in range(tries):
        deck, targets = (
            random_deck(rng, range(9), different, size),
            sorted({0, 1, rng.choice([2, 6, 24, 97])}),
        )
        spec = spec_of(deck, [size - 2, size], targets, random_rules(rng))
        expected = counts_per_hand(spec).tolist()
        for options in (SolverOptions(), SolverOptions(max_block_targets=1)):
            assert counts_by_value(spec, options).tolist() == expected, spec


@pytest.mark.parametrize(("size", "depth"), [(5, 2), (5, 4), (6, 3), (6, 4), (7, 3), (7, 4), (8, 4)])
def test_every_depth_of_the_index_gives_the_same_counts_for_a_block(size, depth):
    spec = spec_of({1: 3, 2: 3, 3: 2, 7: 1}, [size], [0, 1, 2, 3, 8, 9, 24, 97])
    method, context = ByValue(spec), BuildContext(Backend.NATIVE)
    work = CountingWork(spec, tuple(replace(method.costs, depth=depth).work_unit_seconds(spec)), 0)
    counts = CountingTaskRunner(spec, spec.sizes, depth, context).count(work)
    assert counts.ravel().tolist() == counts_per_hand(spec).tolist()


@SLOW
@pytest.mark.parametrize(("size", "targets"), [(10, [24]), (11, [24]), (10, [12, 24])], ids=str)
def test_the_largest_hands_agree_with_the_per_hand_count(size, targets):
    spec = spec_of({1: 4, 2: 4, 3: 3, 5: 1}, [size], targets)
    assert counts_by_value(spec).tolist() == counts_per_hand(spec).tolist()


@pytest.mark.slow
@pytest.mark.parametrize("targets", [[24], [6, 23, 24]], ids=str)
def test_the_counts_do_not_depend_on_how_the_work_is_divided(targets):
    spec = spec_of("1-6", [7], targets)
    whole = counts_by_value(spec)
    options = SolverOptions(counting_task_seconds=(0, 9e-5))
    assert (
        max(unit.partition.total for work in ByValue(spec, options).split_work() for unit in work.units) > 30
    )
    assert counts_by_value(spec, options).tolist() == whole.tolist() == counts_per_hand(spec).tolist()


@pytest.mark.parametrize("targets", [[24], pytest.param([24, 25], marks=SLOW)], ids=str)
def test_seven_cards_are_counted_without_the_compiler(monkeypatch, targets):
    spec = spec_of({1: 2, 2: 3, 3: 2, 4: 1}, [7], targets)
    expected = counts_per_hand(spec).tolist()
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    assert not default_backend(SolverOptions()).compiled
    assert counts_by_value(spec).tolist() == expected


@pytest.mark.parametrize(
    ("deck", "size", "target", "compiled"),
    [
        (
            {1: 1, 24: 1, 999_998: 1, 999_999: 1, 10**6: 1},
            5,
            24,
            False,
        ),  # 24 + 1/(their product) rounds to 24
        ({1: 1, 2: 2, 11_000: 1, 11_401: 1}, 5, 401, True),
        ({1: 2, 2: 2, 3: 1, 480: 1, 499: 1, 505: 1}, 7, 505, True),
        ([1, 2, 7, 12], 7, 999_936, True),
    ],
)
def test_large_numbers_are_exact(deck, size, target, compiled):
    spec = spec_of(deck, [size], [target])
    assert ByValue(spec).costs.fits_doubles == compiled
    assert counts_by_value(spec).tolist() == counts_per_hand(spec).tolist()


def test_no_count_of_the_largest_hand_can_round_in_a_double():
    """The bound is the one that the docstring of `engine.by_value` derives."""

    def max_cores(cards):
        return prod(range(1, 2 * cards - 2, 2)) * 5 ** (cards - 1)

    assert all(MAX_CORES[cards] <= max_cores(cards) for cards in range(1, len(MAX_CORES)))
    size = MAX_JOB_COUNTED_SIZE
    assert sum(comb(size, cards) * max_cores(cards) for cards in range(1, size + 1)) < 2**53


@pytest.mark.parametrize("targets", [[24], [23, 24]], ids=str)
def test_compiled_and_interpreted_workers_can_share_a_count(targets):
    spec = spec_of("1-4", [5], targets)
    method = ByValue(spec, SolverOptions(counting_task_seconds=(0, 1e-3)))
    counters = [method.build_counter(BuildContext(each)) for each in (Backend.NATIVE, Backend.INTERPRETED)]
    tasks = method.split_work()
    assert any(
        not pivot_is_operand(unit) and unit.partition.total > 2 for work in tasks for unit in work.units
    )
    for work in tasks:
        assert counters[0].count(work).tolist() == counters[1].count(work).tolist()
