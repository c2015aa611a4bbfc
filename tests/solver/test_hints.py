import json
import random
from fractions import Fraction

import pytest

from pipeline import InputError, Rules, TimeLimitError, check, hint
from pipeline.game import reference
from tests.commands import command

GAMES = [Rules(), Rules(fractions=False, negatives=False, use_all=False), Rules("+-"), Rules(use_all=False)]


def followed(hand, target, rules, steps=()):
    steps = list(steps)
    while (found := hint(hand, target, rules, steps)).step:
        steps.append(found.step)
        assert len(steps) <= len(hand) + 1
    return found.possible, "\n".join(steps)


@pytest.mark.parametrize("rules", GAMES, ids=str)
def test_hints_end_in_a_right_answer_just_when_there_is_one(rules):
    rng, solvable = random.Random(1), 0
    for _ in range(60):
        hand, target = rng.choices(range(9), k=rng.randint(1, 4)), rng.randint(0, 12)
        possible, answer = followed(hand, target, rules)
        assert (
            possible
            == reference.solvable(sorted(hand), target, rules)
            == check(answer, hand, target, rules).ok
        )
        solvable += possible
    assert solvable > 5


@pytest.mark.parametrize(
    ("hand", "target", "steps"),
    [
        ([3, 3, 8, 8], 24, []),
        ([1, 4, 7, 8], 24, ["1-7 = -6"]),
        ([1, 1, 2, 2, 6], 24, ["1/2 = 0.5"]),
        (["0.5", "-1/3", -4], 24, []),
        ([999_999, 999_998, 999_997, 999_997, 999_998], 999_999, ["999998*999997 = 999995000006"]),
        (range(1, 13), 24, ["12*11 = 132"]),
    ],
    ids=str,
)
def test_hints_go_on_from_any_legal_steps(hand, target, steps):
    possible, answer = followed(hand, target, Rules(), steps)
    assert possible and check(answer, hand, target)


def test_what_is_left_and_whether_it_can_succeed():
    found = hint([3, 3, 8, 8], steps="8/3 = 8/3")
    assert (found.possible, found.step, found.left) == (True, "3 - 8/3 = 1/3", (Fraction(8, 3), 3, 8))
    stuck = hint([3, 3, 8, 8], steps="8+3 = 11")
    assert not stuck and (stuck.step, stuck.left) == (None, (3, 8, 11))
    assert hint([1, 2, 3, 4], steps="3*4=12, 12+2=14\nAnswer:").left == (1, 14)
    done = hint([3, 3, 8, 8], steps="8/(3-8/3)")
    assert done and (done.step, done.left) == (None, (24,))


def test_hints_follow_an_easy_solution():
    assert hint([4, 5, 5, 6]).step == "4 * 6 = 24"
    assert "/" not in followed([1, 2, 4, 12], 24, Rules())[1]  # although it also has 12/(1-2/4)


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_an_illegal_step_gets_the_checkers_message(lang):
    steps = "1+3=4, 4*6=24"
    with pytest.raises(InputError) as raised:
        hint([1, 2, 3, 4], steps=steps, lang=lang)
    assert (str(raised.value), raised.value.field) == (
        check(steps, [1, 2, 3, 4], lang=lang).message,
        "steps",
    )


@pytest.mark.parametrize(
    "steps", ["hello", "无解", "1+3", "1+3=4," * 200, 7, [1]], ids=lambda steps: ascii(steps)[:9]
)
def test_what_is_not_steps_is_refused(steps):
    with pytest.raises(InputError):
        hint([1, 2, 3, 4], steps=steps)


def test_a_slow_hint_is_stopped():
    with pytest.raises(TimeLimitError):
        hint([-101, 103, 107, 109, 113, 127, 131], 999_983, timeout=0.05)


def test_the_command():
    completed = command("hint", 3, 3, 8, 8, "--steps", "8/3 = 8/3", "--json")
    assert json.loads(completed.out) == {"possible": True, "step": "3 - 8/3 = 1/3", "left": ["8/3", 3, 8]}
    assert command("hint", "4,6")[:2] == (0, "On the table: 4 6. Next: 4 * 6 = 24\n")
    assert command("hint", 3, 3, 8, 8, "--steps", "8+3=11")[:2] == (
        1,
        "3 8 11 cannot make 24: take back a step.\n",
    )
    assert command("hint", 3, 3, 8, 8, "--steps", "8+3=12").status == 2
