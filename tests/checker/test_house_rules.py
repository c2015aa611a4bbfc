import json
import pickle
from dataclasses import asdict
from fractions import Fraction

import pytest

from pipeline import check
from tests.checker.house_rule_cases import ALL, EXAMPLES, random_expressions


@pytest.mark.parametrize(
    ("text", "hand", "target", "rules", "reason"), EXAMPLES, ids=lambda each: ascii(each)[:24]
)
def test_example(text, hand, target, rules, reason):
    assert check(text, hand, target, rules).reason == reason


def test_printed_expressions_and_their_steps_are_accepted():
    for expression, cards in random_expressions(1500, seed=1):
        verdict = check(str(expression), cards, expression.value, ALL)
        assert verdict and verdict.value == expression.value, (expression, cards)
        if steps := expression.steps():
            assert check(", ".join(steps), cards, expression.value, ALL), (steps, cards)


@pytest.mark.parametrize(
    ("text", "expression", "value"),
    [
        (r"So \boxed{((1+2+3)) \times 4 = 24}", "(1+2+3)*4", 24),
        ("24 = 4(A÷3+2)", "4*(1/3+2)", Fraction(28, 3)),
        ("4*6", "4*6", 24),
        ("-1+2", "(-1)+2", 1),
        ("4/(3-2-1)", "4/(3-2-1)", None),
        ("1+3=4, 2+4=6, 4*6=24", "1+3, 2+4, 4*6", 24),
        ("1+3=4, 2+4=7, 4*7=24", "1+3, 2+4", 6),
        ("Hmm.", None, None),
        ("1+2+", None, None),
    ],
)
def test_a_verdict_has_the_expression_and_its_value(text, expression, value):
    verdict = pickle.loads(pickle.dumps(check(text, [1, 2, 3, 4])))
    assert (verdict.expression, verdict.value) == (expression, value)
    assert list(json.loads(json.dumps(asdict(verdict)))) == ["ok", "reason", "message"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Hmm. <answer>4*6</answer> Done.", "ok"),
        (r"Hmm. \boxed{4*6} Answer: 4+6", "ok"),
        (r"<answer>\boxed{4*6 = 24}</answer>", "ok"),
        (r"<answer>4+6</answer> \boxed{4*6}", "wrong_value"),
        (r"4*6 = \boxed{24}", "wrong_cards"),
        ("4*6", "syntax"),
        ("Answer: 4*6", "syntax"),
        ("<answer>4*6", "syntax"),
        ("Like <answer>4*6</answer><|im_start|>assistant\n4*6", "syntax"),
    ],
)
def test_strict_mode_requires_a_tag_or_a_box(text, reason):
    assert check(text, [4, 6], strict=True).reason == reason
