"""First misses, against published sequences, the reference solver and the other solvers."""

import json
import random
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from benchmarks.prove_first_miss import first_miss_up_to
from pipeline import Rules, TimeLimitError, annotate, read_run, solve
from pipeline.engine.runtime.backend import Backend
from pipeline.errors import MemoryLimitError
from pipeline.game import reference
from pipeline.solver import SolverOptions
from pipeline.solver.columns.first_miss import first_misses
from tests.commands import command, manifest_of
from tests.oracle import ANY_OPERATOR_SETS, random_rules

CLASSIC, ANY_SUBSET = Rules(), Rules(fractions=False, use_all=False)
NATIVE = SolverOptions(backend=Backend.NATIVE)


def first_miss(cards, rules=CLASSIC, options=NATIVE):
    return first_misses(np.array([sorted(cards)]), rules, options)[0]


def test_the_cards_1_to_n_give_oeis_a060315():
    found = [first_miss(range(1, n + 1), ANY_SUBSET) for n in range(1, 11)]
    assert found == [2, 4, 10, 29, 76, 284, 1413, 7187, 38_103, 231_051]


@pytest.mark.slow
def test_eleven_and_twelve_cards_pass_the_limit_on_targets():
    assert [first_miss(range(1, n + 1), ANY_SUBSET) for n in (11, 12)] == [1_765_186, 10_539_427]


def test_n_cards_that_are_all_n_give_oeis_a182002():
    assert [first_miss([n] * n) for n in range(1, 13)] == [2, 2, 1, 10, 13, 22, 38, 91, 195, 443, 634, 1121]


def test_powers_give_oeis_a071794():
    rules = Rules(fractions=False, use_all=False, powers=True)
    assert [first_miss(range(1, n + 1), rules) for n in range(1, 7)] == [2, 4, 11, 34, 178, 926]


@pytest.mark.parametrize("backend", [Backend.NATIVE, Backend.INTERPRETED])
def test_small_hands_agree_with_the_reference(backend):
    rng = random.Random(1)
    for _ in range(150):
        rules = random_rules(rng, ANY_OPERATOR_SETS)
        cards = [0, 1, 1, 2, 2, 3, 4, 5, 7, 10**6]
        cards += [-1, -2, -5] * rules.negatives + [Fraction(1, 2), Fraction(5, 3)] * rules.fractions
        hand = rng.choices(cards, k=rng.randint(1, 5))
        found = first_miss(hand, rules, SolverOptions(backend=backend, initial_store_capacity=16))
        assert found == reference.first_miss(hand, rules), (hand, rules)


def test_larger_hands_agree_with_the_search_for_each_target():
    rng = random.Random(2)
    for _ in range(25):
        rules, hand = random_rules(rng), rng.choices(range(7), k=rng.randint(6, 8))
        miss = first_miss(hand, rules)
        below = {*range(max(miss - 10, 1), miss), *rng.sample(range(1, miss), min(miss - 1, 10))}
        assert all(solve(hand, target, rules) for target in below), (hand, rules)
        assert not solve(hand, miss, rules), (hand, rules)


def test_a_hand_that_overflows_64_bits_is_exact():
    hand = [1, 999_979, 999_983, 999_999, 10**6]
    assert first_miss(hand, Rules(use_all=False)) == reference.first_miss(hand, Rules(use_all=False))


def test_a_job_past_the_limit_on_memory_is_not_tried_again(make_run, caplog):
    options, rules = SolverOptions(backend=Backend.NATIVE, max_hand_bytes=1e6), ANY_SUBSET.to_config()
    with pytest.raises(MemoryLimitError, match=r"give fewer cards, or try `first_miss=False`$"):
        make_run(
            options=options, cards={"1-9": 1}, sizes=9, rules=rules, count_distinct=False, first_miss=True
        )
    assert "retried" not in caplog.text


def test_limits_on_time_and_memory_hold():
    with pytest.raises(MemoryLimitError):
        first_miss(range(1, 10), ANY_SUBSET, SolverOptions(backend=Backend.NATIVE, max_hand_bytes=1e6))
    with pytest.raises(TimeLimitError):
        _ = solve(range(1, 13), rules=ANY_SUBSET, timeout=0.2).first_miss


@pytest.mark.parametrize(
    ("cards", "hands", "total"), [({"1-9": 1}, 126, 2640), ("1-13", 1820, 19_969)], ids=str
)
def test_a_job_has_the_column_on_every_row_and_names_the_best_hand(make_run, cards, hands, total):
    run = make_run(cards=cards, targets="10, 52", first_miss=True)
    rows = read_run(run.output)
    assert rows.groupby("target").first_miss.sum().tolist() == [total, total]
    assert manifest_of(run.output)["format_version"] == 3 and command("verify", run.output).status == 0
    [figures] = json.loads((run.reports / "summary.json").read_text())["first_misses"]
    assert figures["furthest"][0] == {"hand": "1 2 5 8", "first_miss": 52}
    assert sum(figures["distribution"].values()) == hands
    for name in ("summary.md", "index.html"):
        text = (run.reports / name).read_text().replace("\N{NO-BREAK SPACE}", " ")
        assert "The highest first miss is 52, for the hand 1 2 5 8." in text


def test_annotate_and_solve_have_it_too(tmp_path):
    table = pd.DataFrame({"cards": ["8 5 2 1", "4 4 4 4", "5", "-1 2", "0.5 2"]})
    assert annotate(table, first_miss=True).first_miss.tolist() == [52, 10, 1, 2, 2]
    assert command("solve", "1 1 1 1", "--first-miss").out.endswith("that 1 1 1 1 cannot make is 5.\n")
    assert json.loads(command("solve", "1 1 1 1", "--first-miss", "--json").out)["first_miss"] == 5


@pytest.mark.slow
def test_a_search_that_shares_nothing_with_the_engine_finds_the_same():
    assert [first_miss_up_to(cards, 40_000) for cards in (1, 4, 7, 9)] == [2, 29, 1413, 38_103]
    assert first_miss_up_to(7, 1412) is None
