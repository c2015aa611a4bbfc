"""Runs the Lua and JavaScript solvers in real interpreters, and compares them with Python."""

import os
import random
import re
from dataclasses import asdict, replace
from fractions import Fraction
from functools import cache

import pytest

from pipeline import InputError, check, hint, solve
from pipeline.checker.ports import js_source, lua_source
from pipeline.game.expression import parse_expression
from pipeline.game.rules import Rules
from pipeline.solver import solver_source
from tests.interpreters import LUAS, Raised, lua_calls, node_calls
from tests.oracle import ANY_OPERATOR_SETS, random_rules

FUZZ = int(os.environ.get("FUZZ", 1))
COUNTDOWN = Rules(fractions=False, negatives=False, use_all=False)
MILLION = 1_000_000

# `finish` runs a search to its end, `steps` at a time, and returns the result and the number of pauses.
JS_FINISH = """
const functions = {
  finish(steps, ...args) {
    const advance = search(...args);
    if (!advance) return [null, 0];
    let pauses = 0;
    while (!advance(steps)) pauses += 1;
    return [advance(0), pauses];
  },
};
"""
LUA_FINISH = """
return { finish = function(steps, ...)
  local advance, message, reason = search(...)
  if reason == "cannot_tell" then return nil, 0 end
  assert(advance, message)
  local pauses = 0
  while not advance(steps) do pauses = pauses + 1 end
  return advance(0), pauses
end }
"""


class Port:
    def __init__(self, call):
        self.call = call

    def search(self, cards, target=24, rules=Rules(), steps="", lang="en"):
        found, _ = self.call("finish", None, cards, target, asdict(rules), steps, lang)
        return found and {"step": None, "solution": None} | found


@pytest.fixture(scope="module")
def node():
    with node_calls(js_source() + solver_source("js") + JS_FINISH) as call:
        yield Port(call)


@pytest.fixture(scope="module", params=["node", *LUAS])
def port(request):
    if request.param == "node":
        return request.getfixturevalue("node")
    return Port(lua_calls(request.param, lua_source() + solver_source("lua") + LUA_FINISH))


@cache
def seeded_puzzles():
    """Return random puzzles as (cards, target, rules, Python's result)."""
    rng = random.Random(12)
    puzzles = [
        ([3, 3, 8, 8], 24, Rules()),
        ([3, 3, 8, 8], 24, Rules(fractions=False)),
        ([0, 7, 11, 13], 0, Rules("*/")),
        ([0, 0, 0], 1, Rules()),
        ([0, 0, 7, 11, 13], 0, Rules("+/")),
        ([0, 11], 0, Rules("/")),
        ([1, 3, 9, 11], 22, Rules("-")),
        ([24], 24, Rules()),
        ([1, 1, 2, 2, 3, 3], 997, COUNTDOWN),
        ([3, 6, 25, 50, 75, 100], 952, COUNTDOWN),
        ([1, 1, 1, 2, 2, 13], 89, Rules()),
        # These make numbers that are too large for doubles.
        ([999_997, 999_997, 999_998, 999_999, 999_999], 999_998, Rules("*/")),
        ([1, MILLION, MILLION, MILLION, MILLION], 2, Rules()),
        ([999_983, 999_979, 999_961, 999_959], 24, Rules()),
        ([2, MILLION, MILLION, MILLION, MILLION], 0, Rules("*/")),
    ]
    for size in ([1, 2] * 5 + [3] * 30 + [4] * 60 + [5] * 8 + [6]) * FUZZ:
        cards = rng.choices(range(rng.choice([4, 14, 14, 30])), k=size)
        puzzles.append(
            (cards, rng.choice([0, 1, 24, rng.randrange(4**size)]), random_rules(rng, ANY_OPERATOR_SETS))
        )
    return [(*puzzle, solve(*puzzle)) for puzzle in puzzles]


def test_the_seeded_puzzles_are_of_every_kind():
    kinds = {(result.solvable, result.needs_fractions) for *_, result in seeded_puzzles()}
    assert kinds == {(False, False), (True, False), (True, True)}


def test_verdicts_match_python_and_solutions_are_correct(port):
    for cards, target, rules, result in seeded_puzzles():
        found = port.search(cards, target, rules)
        assert found["possible"] == result.solvable, (cards, target, rules)
        if result.solvable:
            negatives = rules.negatives and rules.can_need_negatives(signed=False)
            strictest = Rules(rules.operators, result.needs_fractions, negatives, rules.use_all)
            assert check(found["solution"], cards, target, strictest).ok, (cards, target, rules)


def test_both_languages_find_the_same_solutions(port, node):
    for cards, target, rules, _ in seeded_puzzles()[:60]:
        assert port.search(cards, target, rules) == node.search(cards, target, rules)


def test_every_hand_of_the_classic_game(node, classic, rows):
    for row in rows(classic):
        solution = node.search(row["cards"])["solution"]
        assert bool(solution) == row["solvable"]
        assert not solution or parse_expression(solution).is_whole() != row["needs_fractions"]


def random_step(rng, left, rules):
    """Return a step on two of the remaining numbers. It may break a rule."""
    x, y = rng.sample(left, 2)
    symbol = rng.choice(rules.operators)
    value = {"+": x + y, "-": x - y, "*": x * y, "/": x / (y or 1)}[symbol]
    return f"({x}) {symbol} ({y}) = {value}"


@cache
def seeded_attempts():
    """Return random attempts as (cards, target, rules, steps, Python's hint or error message)."""
    rng, attempts = random.Random(13), []
    for size in ([3] * 10 + [4] * 40 + [5] * 30) * FUZZ:
        cards, target, rules = (
            rng.choices(range(10), k=size),
            rng.randrange(12),
            random_rules(rng, ANY_OPERATOR_SETS),
        )
        steps, left = [], list(map(Fraction, cards))
        try:
            for _ in range(rng.randint(1, 2)):
                steps.append(random_step(rng, left, rules))
                expected = hint(cards, target, rules, steps)
                left = list(expected.left)
        except InputError as error:
            expected = str(error)
        attempts.append((cards, target, rules, steps, expected))
    return attempts


def test_hints_agree_with_python_and_lead_to_a_correct_answer(port):
    followed = 0
    for cards, target, rules, steps, expected in seeded_attempts():
        if isinstance(expected, str):
            with pytest.raises(Raised, match=re.escape(expected)):
                port.search(cards, target, rules, steps)
            continue
        found = port.search(cards, target, rules, steps)
        assert found["possible"] == expected.possible, (cards, target, rules, steps)
        assert tuple(map(Fraction, found["left"])) == expected.left
        while found["step"]:
            steps = [*steps, found["step"]]
            assert len(steps) <= len(cards)
            found = port.search(cards, target, rules, steps)
        assert check("\n".join(steps), cards, target, rules).ok == expected.possible == found["possible"]
        followed += expected.possible
    assert followed >= 10


@pytest.mark.parametrize(
    ("cards", "rules", "steps", "step", "left"),
    [
        ([8, 3, 8, 3], Rules(), "8/3 = 8/3", "3 - 8/3 = 1/3", ["8/3", 3, 8]),
        ([3, 3, 8, 8], Rules(), "8/3 = 8/3, 3 - 8/3 = 1/3", "8 / (1/3) = 24", ["1/3", 8]),
        ([1, 2, 5, 9], Rules(), "2-5=-3; 1-9=-8", "(-3) * (-8) = 24", [-8, -3]),
        ([1, 4, 6, 24], COUNTDOWN, "1+4=5", "24 = 24", [5, 6, 24]),
        ([3, 3, 8, 8], Rules(), "8/(3-8/3)", None, [24]),
    ],
)
def test_a_hint_gives_the_next_step(port, cards, rules, steps, step, left):
    found = port.search(cards, 24, rules, steps)
    assert (found["possible"], found["step"], found["left"]) == (True, step, left)


@pytest.mark.parametrize(
    ("cards", "core"), [([4, 5, 5, 6], "6*4"), ([1, 1, 3, 8], "8*3"), ([7, 7, 9, 11, 13, 9], "13+11")]
)
def test_a_small_core_is_preferred(port, cards, core):
    assert core in port.search(cards)["solution"]


@pytest.mark.parametrize(("target", "possible"), [(0, False), (1, True), (2, False)])
def test_numbers_that_round_to_the_same_double_stay_distinct(port, target, possible):
    cube = f"{MILLION} * {MILLION} * {MILLION}"
    steps = [f"{cube} = {10**18}", f"{cube} + 1 = {10**18 + 1}"]
    found = port.search([1, *[MILLION] * 6], target, Rules(), steps)
    assert (found["possible"], found["left"]) == (possible, [str(10**18), str(10**18 + 1)])


def test_pausing_a_search_does_not_change_its_result(port):
    found, pauses = port.call("finish", None, [2, 3, 5, 7, 11], 97)
    assert pauses == 0
    one_by_one, steps = port.call("finish", 1, [2, 3, 5, 7, 11], 97)
    by_hundreds, pauses = port.call("finish", 100, [2, 3, 5, 7, 11], 97)
    assert found == one_by_one == by_hundreds
    assert pauses == steps // 100 > 3


def test_more_than_six_numbers_are_declined_until_steps_leave_six(port):
    assert port.search([1, 1, 1, 1, 1, 4, 6]) is None
    assert port.search([1, 1, 1, 1, 1, 4, 6], steps="4*6=24")["possible"]


@cache
def signed_puzzles():
    """Return puzzles whose cards and targets may be negative, each with Python's verdict."""
    rng, puzzles = random.Random(14), [([3, 8], -5, Rules(negatives=False)), ([3, 8], -5, Rules())]
    for size in [1, 2, 2, 3, 3, 3, 4, 4] * 10 * FUZZ:
        cards, rules = rng.choices(range(-6, 9), k=size), random_rules(rng, ANY_OPERATOR_SETS)
        puzzles.append((cards, rng.randint(-8, 8), replace(rules, negatives=True)))
    return [(*puzzle, solve(*puzzle).solvable) for puzzle in puzzles]


def test_negative_cards_and_targets(port):
    for cards, target, rules, solvable in signed_puzzles():
        found = port.search(cards, target, rules)
        assert found["possible"] == solvable, (cards, target, rules)
        assert not solvable or check(found["solution"], cards, target, rules).ok, (cards, target, rules)
    assert 20 < sum(solvable for *_, solvable in signed_puzzles()) < len(signed_puzzles()) - 20


@pytest.mark.parametrize(
    ("cards", "target", "rule", "steps"),
    [
        ([2, 5], 25, "powers", ""),
        ([1, 4], 24, "factorials", ""),
        ([8, 9], 24, "roots", ""),
        ([2, 4], 24, "joins", ""),
        ([4, 6], -24, "signs", ""),
        ([-4, 6], 24, "signs", ""),
        ([1, 5, 6], 24, "signs", "1-5=-4"),
    ],
)
def test_a_puzzle_that_only_a_house_rule_solves_is_declined(port, cards, target, rule, steps):
    assert hint(cards, target, Rules(**{rule: True}), steps).possible
    assert not port.search(cards, target, Rules(), steps)["possible"]
    assert port.search(cards, target, Rules(**{rule: True}), steps) is None


def test_signs_are_declined_without_a_plus(port):
    assert (
        solve([11, 13], 24, Rules("-", signs=True)) and not port.search([11, 13], 24, Rules("-"))["possible"]
    )
    assert port.search([11, 13], 24, Rules("-", signs=True)) is None


def test_house_rules_that_cannot_affect_the_result_are_not_declined(port):
    assert port.search([1, 1], 24, Rules(signs=True, faces=10))["possible"] is False
    assert port.search([4], 24, Rules(factorials=True), "4! = 24")["possible"]


def test_an_illegal_step_is_refused_in_the_language_asked_for(port):
    with pytest.raises(Raised, match=check("1+3=5, 2+4=6", [1, 2, 3, 4], lang="zh").message):
        port.search([1, 2, 3, 4], steps="1+3=5", lang="zh")


@pytest.mark.parametrize(
    "args",
    [(None, [4, 0.5]), (None, [4, 6], 0.5), (None, [4, 6], 24, None, 5), (-1, [4, 6]), ("a", [4, 6])],
)
def test_bad_arguments_are_refused(port, args):
    with pytest.raises(Raised, match=r"is not a|must be text"):
        port.call("finish", *args)


def test_javascript_is_safe_in_a_script_element():
    assert solver_source("js").isascii()
    assert not re.search("</|<!--", solver_source("js"))
