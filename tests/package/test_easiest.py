"""Every feature that shows the easiest solution shows the same one, and the others keep the stored order."""

import json
import re

import pytest

from pipeline import Library, Rules, deal, hint, read_run, solve
from pipeline.game.columns import RATED_SOLUTIONS
from pipeline.rating import rate
from pipeline.report.words import format_solution
from tests.commands import command

HAND, FIRST, EASIEST = [1, 3, 9, 11], "(3*11-9)*1", "1+3+9+11"


def test_solve_prints_it_first_but_keeps_the_stored_order_elsewhere():
    result = solve(HAND)
    assert (str(result.solution), str(result.solutions[0]), str(result.easiest)) == (FIRST, FIRST, EASIEST)
    lines = command("solve", *HAND, "--all").out.splitlines()
    assert lines[:2] == [f"{EASIEST} = 24", f"{FIRST} = 24"] and len(lines) == result.n_distinct + 1
    assert json.loads(command("solve", *HAND, "--json").out)["solution"] == FIRST
    assert hint(HAND).step in result.easiest.steps()
    assert solve([1, 1, 1, 1]).easiest is None


@pytest.mark.parametrize("hand", [[2, 3, 4, 6, 12], [1, 2, 3, 4, 5, 6], [4, 4, 8, 12], [-3, 1, 9, 11]])
def test_it_has_the_lowest_rating_among_the_solutions_that_are_examined(hand):
    result = solve(hand)
    examined = result.first_solutions(RATED_SOLUTIONS)
    assert result.easiest == min(examined, key=lambda each: rate([each], 1, hand, 24).score)


def test_a_house_rule_or_a_large_hand_leaves_it_alone():
    assert str(solve(HAND, rules=Rules(powers=True, signs=True)).easiest) == EASIEST
    assert str(solve([4], rules=Rules(factorials=True)).easiest) == "4!"
    seven = solve([*HAND, 13, 13, 13])
    assert seven.easiest == seven.solution


@pytest.mark.parametrize(
    "settings",
    [
        {"solutions": 0},
        {"solutions": 1},
        {"solutions": 2},
        {"solutions": "all", "sizes": 5},
        {"rules": {"factorials": True}},
        {"rules": {"operators": "-*/"}},
        {"cards": [-3, 1, 9], "rules": {"use_all": False}, "targets": [-3, 24]},
    ],
    ids=str,
)
def test_an_export_puts_it_first_whatever_the_run_stored(make_run, tmp_path, settings):
    run = make_run(**{"cards": HAND} | settings)
    for name, flags in {"plain.db": [], "easy.db": ["--easiest-first"]}.items():
        assert command("export", run.output, "--to", tmp_path / name, *flags).status == 0
    plain, easy = Library.open(tmp_path / "plain.db"), Library.open(tmp_path / "easy.db")
    changed = 0
    for hand, target in read_run(run)[["cards", "target"]].values.tolist():
        before, after = (library.lookup(list(hand), target).solutions for library in (plain, easy))
        easiest = solve(list(hand), target, Rules(**settings.get("rules", {}))).easiest
        assert after[:1] == ([str(easiest)] if easiest else []) and len(set(after)) == len(before)
        assert settings.get("solutions") != "all" or set(after) == set(before)
        changed += after != before
    assert changed


def test_a_worksheet_has_it_in_the_key_and_the_table_does_not(tmp_path):
    cards = dict.fromkeys(HAND, 1)
    dealt = deal(cards=cards, count=1, shuffle=True, to=tmp_path / "sheet.html")
    assert dealt.solution.tolist() == [FIRST]
    assert f"{format_solution(EASIEST)} = 24" in (tmp_path / "sheet.html").read_text()


@pytest.mark.parametrize(("solutions", "shown"), [(1, FIRST), (2, EASIEST), ("all", EASIEST)])
def test_the_page_has_it_first_if_the_run_stored_it(make_run, solutions, shown):
    run = make_run(cards=dict.fromkeys(HAND, 1), solutions=solutions, difficulty=True)
    page = (run.reports / "index.html").read_text()
    assert re.search(r'"texts": ?\["([^" ]*)', page)[1] == shown
    assert f'<span class="sum">{format_solution(shown)}</span>' in page
    assert read_run(run).solution.tolist() == [FIRST]
