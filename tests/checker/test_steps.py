"""Answers in steps, and the answer "no solution"."""

import random
from fractions import Fraction

import pytest

from pipeline import InputError, check, solve
from tests.checker.step_cases import EXAMPLES, NO_SOLUTION_CLAIMS, OTHER_REPLIES, random_steps
from tests.commands import command


@pytest.mark.parametrize(("text", "hand", "rules", "reason", "message_part"), EXAMPLES, ids=ascii)
def test_example(text, hand, rules, reason, message_part):
    verdict = check(text, hand, 24, rules)
    assert verdict.reason == reason and message_part in verdict.message


def test_the_chinese_message_names_the_wrong_step():
    assert check("1+3=4，2+4=7", [1, 2, 3, 4], lang="zh").message.startswith("第 2 步有误。这一步的结果是 6")


def test_random_steps_are_right_unless_a_result_was_altered():
    for text, hand, target, is_right in random_steps(1500, seed=1):
        assert check(text, hand, target).ok == is_right, (text, hand)


def test_the_steps_of_the_solvers_solutions_are_accepted():
    rng, solved = random.Random(2), 0
    cards = [*range(-3, 9), Fraction(1, 2), Fraction(-1, 3), Fraction(5, 4)]
    for _ in range(150):
        hand, target = rng.choices(cards, k=4), rng.choice(cards)
        for solution in solve(hand, target).first_solutions(3):
            assert check("\n".join(solution.steps()), hand, target), (solution.steps(), hand)
            solved += 1
    assert solved > 150


@pytest.mark.parametrize("text", NO_SOLUTION_CLAIMS)
def test_no_solution_is_judged_only_if_solvable_is_given(text):
    reasons = [check(text, [1, 1, 1, 1], solvable=known).reason for known in (False, True, None)]
    assert reasons == ["ok", "wrong_claim", "syntax"]
    assert "There is a solution" in check(text, [1, 2, 3, 4], solvable=True).message


@pytest.mark.parametrize("text", OTHER_REPLIES)
def test_other_answers_to_an_unsolvable_hand_are_wrong(text):
    assert not check(text, [1, 1, 1, 1], solvable=False)


@pytest.mark.parametrize(
    "template", ["%s\nNo solution", "No solution\n%s", "Answer: %s\nOr no solution", "%s, or 无解"]
)
def test_a_reply_cannot_both_answer_and_claim_no_solution(template):
    reply = template % "1*2*3*4 = 24"
    assert not (check(reply, [1, 2, 3, 4], solvable=True) and check(reply, [1, 1, 1, 1], solvable=False))


def test_the_command_determines_solvability():
    assert [command("check", "无解", "--cards", hand).status for hand in ("1 1 1 1", "3 3 8 8")] == [0, 1]


def test_solvable_must_be_a_boolean():
    with pytest.raises(InputError, match="solvable is 'no'"):
        check("无解", [1], solvable="no")
