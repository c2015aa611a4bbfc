import ast
import json
import operator
import random
import re
from dataclasses import FrozenInstanceError
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.checker import REASONS, check
from pipeline.errors import InputError
from pipeline.game.expression import Expression
from pipeline.game.rules import Rules
from tests.checker.cases import Case, examples, mutated_answers, random_answers
from tests.commands import subprocess_command


def check_case(case: Case):
    return check(case.text, case.cards, case.target, case.rules, case.lang)


@pytest.mark.parametrize("case", examples(), ids=lambda case: ascii(case.text[:40]))
def test_example(case):
    verdict = check_case(case)
    assert verdict.reason == case.reason
    assert verdict.ok is bool(verdict) is (case.reason == "ok")


def test_the_examples_cover_every_reason():
    assert {case.reason for case in examples()} == set(REASONS)
    assert len(REASONS) == 10


def test_random_expressions_in_random_spellings():
    for case in random_answers(3000, seed=3):
        assert check_case(case).reason == case.reason, case


def test_mutated_answers_get_a_printable_verdict():
    for case in mutated_answers(5000, seed=4):
        verdict = check_case(case)
        assert verdict.reason in REASONS
        assert verdict.message.isprintable(), case


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.text(st.characters()))
def test_no_text_solves_an_unsolvable_hand(text):
    assert not check(text, [1, 1, 1, 1])
    assert not check(text + "24", [1, 1, 1, 1])


def evaluate_with_python(text: str) -> tuple[Fraction, list[int]] | None:
    """Return the value and the numbers of a text according to Python's parser, if it is plain arithmetic."""
    apply = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
    numbers = []

    def value(node):
        if isinstance(node, ast.Constant):
            numbers.append(node.value)
            return Fraction(node.value)
        return apply[type(node.op)](value(node.left), value(node.right))

    try:
        return value(ast.parse(text, mode="eval").body), numbers
    except (SyntaxError, AttributeError, KeyError, ZeroDivisionError):
        return None


def test_shuffled_symbols_get_the_same_verdict_as_from_pythons_parser():
    rng = random.Random(5)
    accepted = 0
    for _ in range(20_000):
        symbols = [*"123", *rng.choices("+-*/", k=rng.choice([2, 2, 3])), *rng.choice(["", "()"])]
        rng.shuffle(symbols)
        text = "".join(symbols)
        if re.search(r"[123)]\(|\)[123]|^\*\*|\*\*$", text):
            continue  # implicit multiplication and Markdown bold are not Python
        parsed = evaluate_with_python(text)
        right = parsed is not None and parsed[0] == 6 and sorted(parsed[1]) == [1, 2, 3]
        assert check(text, [1, 2, 3], 6).ok == right, text
        accepted += right
    assert accepted > 50


@pytest.mark.parametrize(
    ("text", "cards", "target", "reason"),
    [
        ("-3*-8", "-3 -8", 24, "ok"),
        ("1-5 = -4", "1 5", -4, "ok"),
        ("3*8", "-3 -8", 24, "wrong_cards"),
        ("-3*-8", "-3 8", 24, "operator_not_allowed"),
        ("21-3", "21 -3", 24, "wrong_value"),
        ("12/.50", "0.5 12", 24, "ok"),
        ("12/(1/2)", "0.5 12", 24, "ok"),
        (r"8/\frac{1}{3}", "1/3 8", 24, "ok"),
        ("8/(2/6)", "1/3 8", 24, "wrong_cards"),
        ("1/2+0.5", "0.5 1 2", 1, "ok"),
        ("(-1/3)*(-1) = 1/3", "-1 -1/3", "1/3", "ok"),
        ("-(1/3)*3", "-1/3 3", -1, "ok"),
    ],
)
def test_negative_and_fractional_cards(text, cards, target, reason):
    assert check(text, cards, target).reason == reason


def test_printed_expressions_of_any_cards_are_accepted():
    rng = random.Random(6)
    for _ in range(1000):
        cards = [Fraction(rng.choice([-3, -2, -1, 1, 2, 3]), rng.randint(1, 3)) for _ in range(4)]
        expression = Expression(cards[0])
        for card in cards[1:]:
            expression = Expression.of(rng.choice("+-*/"), expression, Expression(card))
        assert check(str(expression), cards, expression.value), (expression, cards)


@pytest.mark.parametrize(
    ("text", "rules", "lang", "message"),
    [
        ("8*3", Rules(), "zh", "每张牌都要用上：还没有用到 3 8。"),
        ("8*3+3-3", Rules(), "en", "3 is used too often: the cards are 3 3 8 8."),
        ("3/8-3-8", Rules(), "en", "That makes -85/8: it must make 24."),
        ("8/(3-8/3)", Rules(fractions=False), "en", "A step makes 8/3: every step must be a whole number."),
        ("8/(3-8/3)", Rules("+*/"), "en", '"-" is not allowed: use only + * /'),
    ],
)
def test_messages_describe_the_error(text, rules, lang, message):
    assert check(text, [8, 3, 8, 3], rules=rules, lang=lang).message == message


@pytest.mark.parametrize("text", [None, float("nan"), b"4*6"])
def test_a_non_string_is_a_syntax_error(text):
    assert check(text, [4, 6]).reason == "syntax"


@pytest.mark.parametrize(
    "arguments",
    [
        {"cards": []},
        {"cards": [1] * 501},
        {"cards": [10**7]},
        {"cards": [True]},
        {"target": "many"},
        {"rules": "+-"},
        {"lang": "fr"},
    ],
)
def test_bad_arguments_raise(arguments):
    with pytest.raises(InputError):
        check(**{"text": "4*6", "cards": [4, 6], **arguments})


def test_a_verdict_is_frozen():
    with pytest.raises(FrozenInstanceError):
        check("4+6", [4, 6]).ok = True


def test_the_checker_loads_no_numeric_library():
    loaded = subprocess_command(
        "-c", "import sys, pipeline.checker; print(*sys.modules)", module=None
    ).out.split()
    assert "pipeline.checker" in loaded
    assert not {"numpy", "numba"} & set(loaded)


def test_the_check_command():
    def command(*words):
        return subprocess_command("check", *words)

    right = command("25*4", "--cards", "3 4 25", "--target", "100", "--no-use-all")
    assert (right.status, right.out) == (0, "ok: Correct: that makes 100.\n")

    wrong = command("-1+25", "--cards", "1,25", "--json", "--lang", "ZH")
    assert wrong.status == 1
    assert json.loads(wrong.out) == {
        "ok": False,
        "reason": "operator_not_allowed",
        "message": "“-”不能用作正负号：请把它放在两个数之间。",
    }

    refused = command("4*6", "--cards", "4 six")
    assert (refused.status, refused.out) == (2, "")
    assert "is not a number" in refused.err
