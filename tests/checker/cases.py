"""Answers to judge, shared by the tests of the Python, Lua and JavaScript checkers.

`examples()` are model-labelled. `random_answers()` are labelled by construction, without the checker.
`mutated_answers()` have no label: the checkers only have to agree on them.
"""

import os
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache

from pipeline.checker.parser import PRECEDENCE
from pipeline.checker.spelling import LABELS, MAX_ANSWER, MAX_TEXT, TOKENS
from pipeline.game.expression import Expression
from pipeline.game.rules import Rules
from tests.checker import house_rule_cases, reply_cases, step_cases

CLASSIC = Rules()
MILLION = 1_000_000

FUZZ = int(os.environ.get("FUZZ", "1"))
"""Set this environment variable to multiply the number of random texts that the ports are compared on."""


@dataclass(frozen=True)
class Case:
    text: str | list | dict
    cards: tuple[int, ...]
    target: int = 24
    rules: Rules = CLASSIC
    lang: str = "en"
    reason: str | None = None
    solvable: bool | None = None

    def arguments(self) -> list:
        """Return the arguments of `check` as data that can be serialised as JSON."""
        return [self.text, list(self.cards), self.target, self.rules.to_config(), self.lang, self.solvable]


# For the hand 1 2 4 12 and the target 24.
CLASSIC_EXAMPLES = {
    "ok": [
        "(4-2)*12*1",
        "12/(1-2/4)",
        " ( 4 - 2 )\t*\n12\u00a0*\u200b1\r\n",
        "(4−2)×12÷1",
        "(4–2)·12∕1",
        "(4-2)X12:1",
        "（４－２）＊１２／１＝２４",
        "{[4-2]*12}*【1】",
        "〔4-2〕*12*1",
        "(4-2)xQxa",
        "(4-2)×Ｑ×Ａ",
        "12(4-2)1",
        "(12)(4-2)(1)",
        "12/2(4)/1",
        "(4.0-2.00)*012*1",
        "(" * 400 + "4-2" + ")" * 400 + "*12*1",
        "(4-2)*12*1 == 24",
        "(4-2)*12*1 =",
        "24=(4-2)*12*1",
        "= (4-2)*12*1",
        "Answer: ＝(4-2)*12*1 = 24",
        "24 = 2*12 = (4-2)*12*1",
        "12/(1-2/4) = 12/(4/4-2/4) = 12/0.5 = -12/-.5 = +24.0",
        "ANSWER: (4-2)*12*1.",
        "**Answer:** (4-2)*12*1 = **24**",
        "**Final answer**: `(4-2)*12*1`",
        "**(4-2)*12*1** = 24 ✅",
        "4 - 2 = 2 (left: 1 2 12)\nAnswer: 1+1\nNo, wait. The answer is (4-2)*12*1",
        "答案：（4－2）×12×1＝24。",
        "```python\n(4-2)*12*1\n```",
        "<think>I will use <answer> tags.</think> <ANSWER> (4-2)*12*1 </ANSWER> Done!",
        "<answer>1+2</answer> or rather <answer>Answer: (4-2)*12*1",
        "<think>" + "Hmm. " * 5000 + "</think>(4-2)*12*1",
        r"\[ \dfrac{12}{1-\tfrac{2}{4}} = 24 \]",
        r"\( \left\{ 4-2 \right\} \cdot 12 \, \div 1 \)",
        r"\text{Answer: } 12\frac{4-2}{1}",
        r"$(4-2)\times12\times1 = \boxed{24}$",
        r"Not \boxed{1+2}, but $\boxed{\frac{12}{1}(4-2)}$. That solution is neat!",
        "Hmm. " * 500 + r"\boxed{(4-2)*12*1}",
    ],
    "syntax": [
        "",
        " \n",
        "!",
        "Impossible!",
        "Hmm. " * 400 + "Next, add 4 to",
        "<answer></answer> (4-2)*12*1",
        "(4-2*12*1",
        "4-2)*12*1",
        "(4-2]*12*1",
        "(4-2)*12 1",
        "(4-2)*1 2*1",
        "(4-2)*1\u200b2*1",
        "(4-2)*1$2*1",
        "(4-2)*Q1",
        "(4-2)*12*1*",
        "(4-2)*12* *1",
        "(4-2)*12*1()",
        "= = (4-2)*12*1",
        "(4-2)*12*1 = = 24",
        "(4-2)*12*1 < 25",
        "(4-2)*12*1 or 1+2+4+12",
        "(4-2)*12*1 # 24",
        "(4-2)*12*1\x00",
        "(4-2)*12*1\ud800",
        "(4-2)*12*①",
        "(4-2)*12*١",
        "(4-2)*12*1🙂",
        "(4-2).*12*1",
        "2.4e1",
        "1_2*(4-2)*1",
        "constructor",
        "print((4-2)*12*1)",
        r"\frac{12}*(4-2)*1",
        r"(4-2)*1*\frac{12}",
        r"So \boxed{(4-2)*12*1",
    ],
    "operator_not_allowed": [
        "(4-2)*12**1",
        "(4-2)*12^1",
        "(4-2)*12¹",
        "2⁴",
        "(4-2)*12//1",
        "4!+12%2*1",
        "(12<<1)|4&2",
        "sqrt(4)*12*(2-1)",
        r"\sqrt{4}*12*(2-1)",
        "√4*12*(2-1)",
        "⌊4-2⌋*12*1",
        "-(2-4)*12*1",
        "(2-4)*12*-1",
        "+(4-2)*12*1",
    ],
    "wrong_cards": [
        "24",
        "24 = 24",
        "2*12",
        "12+12",
        "(4-2)*12*1*1",
        "(4-2)*12*1+0",
        "(4-2)*1.2/.1",
        "(4-2)*K*1",
        "2*12 = 4*6*1 = 24",
        "9" * MAX_ANSWER,
        r"\boxed{(4-2)*12*1} + 1",
        "<answer>(4-2)*12*1</answer><answer>24</answer>",
    ],
    "wrong_value": ["1+2+4+12", "1+2+4+12 = 24", "12/(1+2/4)", "1+2+4+12 = (4-2)*12*1"],
    "wrong_claim": [
        "(4-2)*12*1 = 25",
        "-24 = (4-2)*12*1",
        "(4-2)*12*1 = 2*13 = 24",
        "(4-2)*12*1 = 24/0",
        "(4-2)*12*1 = 24." + "0" * 900 + "1",
    ],
    "too_long": [
        "1+" * MAX_ANSWER + "1",
        "(" * 100_000,
        "1" * (MAX_ANSWER + 1),
        r"So \boxed{" + "(" * MAX_ANSWER + "}",
        "<answer>(4-2)*12*1</answer>" + " " * MAX_TEXT,
    ],
}

_SOME_CARDS = Rules(use_all=False)
_MILLIONS = "*".join([str(MILLION)] * 5)
OTHER_EXAMPLES = [
    Case("8/(3-3)*8", (3, 3, 8, 8), reason="division_by_zero"),
    Case("0/0+24", (0, 0, 24), reason="division_by_zero"),
    Case("0*7", (0, 7), 0, reason="ok"),
    Case("24", (24,), reason="ok"),
    Case("(1-7)*(4-8)", (1, 4, 7, 8), reason="ok"),
    Case("(1-7)*(4-8)", (1, 4, 7, 8), rules=Rules(negatives=False), reason="negative_not_allowed"),
    Case("6/4*16", (4, 6, 16), rules=Rules(fractions=False), reason="fraction_not_allowed"),
    Case("6*16/4 = 1.5*16", (4, 6, 16), rules=Rules(fractions=False), reason="ok"),
    Case("25-1", (1, 25), rules=Rules("+*"), reason="operator_not_allowed"),
    Case("4(6)", (4, 6), rules=Rules("+-"), reason="operator_not_allowed"),
    Case(r"\frac{48}{2}", (2, 48), rules=Rules("+-*"), reason="operator_not_allowed"),
    Case("25*4", (3, 4, 25), 100, _SOME_CARDS, reason="ok"),
    Case("100", (3, 100), 100, _SOME_CARDS, reason="ok"),
    Case("50*2 = 100", (3, 100), 100, _SOME_CARDS, reason="wrong_cards"),
    Case("5*5*4", (4, 5), 100, _SOME_CARDS, reason="wrong_cards"),
    Case(f"{_MILLIONS}+24-{_MILLIONS}", (24, *[MILLION] * 10), reason="ok"),
    Case(f"24+1/({_MILLIONS})", (1, 24, *[MILLION] * 5), reason="wrong_value"),
]


def examples() -> list[Case]:
    return OTHER_EXAMPLES + [
        Case(text, (1, 2, 4, 12), reason=reason)
        for reason, texts in CLASSIC_EXAMPLES.items()
        for text in texts
    ]


_SPELLINGS = {
    "+": ["+", " + ", "＋"],
    "-": ["-", " − ", "－"],
    "*": ["*", " × ", " x ", r"\times ", r"\cdot "],
    "/": ["/", " ÷ ", r"\div "],
}
_BRACKETS = ["(%s)", "[%s]", "{%s}", "（%s）", r"\left(%s\right)"]
_TEMPLATES = [
    "%s",
    "%s = T",
    "T=%s",
    "Answer: %s = T.",
    "Hmm. <answer>%s</answer>",
    r"So $\boxed{%s}$!",
    "**%s**",
]
_LETTERS = {1: "A", 11: "j", 12: "Q", 13: "k"}


def _random_expression(rng: random.Random) -> Expression:
    max_card = rng.choice([3, 13, 13, 100, MILLION])
    pool = [
        Expression(Fraction(rng.randint(0, max_card))) for _ in range(rng.choice([1, 2, 3, 4, 4, 4, 6, 12]))
    ]
    while len(pool) > 1:
        left, right = pool.pop(rng.randrange(len(pool))), pool.pop(rng.randrange(len(pool)))
        pool.append(Expression.of(rng.choice("+-*/" if right.value else "+-*"), left, right))
    return pool[0]


def _format_randomly(expression: Expression, rng: random.Random, min_precedence: int = 0) -> str:
    """Format an expression with a random mix of spellings."""
    if not expression.operator:
        card = int(expression.value)
        return rng.choice([str(card), _LETTERS.get(card, str(card))])
    left, right = expression.operands
    if expression.operator == "/" and rng.random() < 0.3:
        return rf"\frac{{{_format_randomly(left, rng)}}}{{{_format_randomly(right, rng)}}}"
    precedence = PRECEDENCE[expression.operator]
    text = (
        _format_randomly(left, rng, precedence)
        + rng.choice(_SPELLINGS[expression.operator])
        + _format_randomly(right, rng, precedence + 1)
    )
    return rng.choice(_BRACKETS) % text if precedence < min_precedence or rng.random() < 0.1 else text


def _expected_reason(expression: Expression, target: int, rules: Rules) -> str:
    steps = [step for step in expression.walk() if step.operator]
    if any(step.operator not in rules.operators for step in steps):
        return "operator_not_allowed"
    if not rules.fractions and any(step.value.denominator != 1 for step in steps):
        return "fraction_not_allowed"
    if not rules.negatives and any(step.value < 0 for step in steps):
        return "negative_not_allowed"
    return "ok" if expression.value == target else "wrong_value"


def random_answers(count: int, seed: int = 1) -> Iterator[Case]:
    """Yield random expressions of the right cards under random rules. If possible, each makes its target."""
    rng = random.Random(seed)
    for _ in range(count):
        expression = _random_expression(rng)
        target = min(abs(int(expression.value)), MILLION)
        operators = rng.choice(["+-*/"] * 8 + ["+-*", "+*/", "-*/", "+-/"])
        rules = Rules(operators, *(rng.random() < 0.7 for _ in range(3)))
        text = rng.choice(_TEMPLATES).replace("T", str(target)) % _format_randomly(expression, rng)
        cards = tuple(int(card) for card in reversed(expression.cards()))
        yield Case(
            text, cards, target, rules, rng.choice(["en", "zh"]), _expected_reason(expression, target, rules)
        )


def mutated_answers(count: int, seed: int = 2) -> Iterator[Case]:
    """Yield random answers with characters deleted and unusual text inserted."""
    return mutate(random_answers(count, seed), random.Random(seed))


def mutate(cases: Iterable[Case], rng: random.Random) -> Iterator[Case]:
    common = [*"()[]{}+-*/=.0123456789 ,^!√\n", "**", r"\frac", r"\boxed{", "<answer>", "</answer>"]
    unusual = [*TOKENS, *LABELS, *"\\\x00\x7f\x85é\u2028\udc80🙂<>,'_#", "{0}", "%1", "$&", "z" * 40]
    for case in cases:
        text = case.text
        for _ in range(rng.choice([1, 1, 2, 5])):
            position = rng.randint(0, len(text))
            text = (
                text[:position]
                + rng.choice(rng.choice([common, unusual, [""]]))
                + text[position + rng.randint(0, 2) :]
            )
        yield replace(case, text=text, reason=None)


@cache
def shared_cases() -> list[Case]:
    """Return the cases on which a port must give the same reason and message as the Python checker."""
    in_chinese = [replace(case, lang="zh") for case in examples() if len(case.text) <= MAX_ANSWER]
    texts = [
        template % answer
        for template in reply_cases.TEMPLATES
        for answer in (reply_cases.RIGHT, reply_cases.WRONG)
    ]
    texts += [
        *reply_cases.REJECTED,
        *(chat for chat, _ in reply_cases.CHATS),
        *reply_cases.random_replies(1500 * FUZZ, FUZZ),
    ]
    whole_replies = [Case(text, (1, 2, 3, 4), solvable=index % 2 == 0) for index, text in enumerate(texts)]
    whole_replies += [
        Case(text, (1, 1), solvable=known)
        for text in (*step_cases.NO_SOLUTION_CLAIMS, *step_cases.OTHER_REPLIES)
        for known in (None, False)
    ]
    in_steps = [Case(text, hand, 24, rules) for text, hand, rules, _, _ in step_cases.EXAMPLES]
    in_steps += [
        Case(text, hand, target) for text, hand, target, _ in step_cases.random_steps(100 * FUZZ, FUZZ)
    ]
    in_steps += [
        Case(text, hand, target, rules) for text, hand, target, rules, _ in house_rule_cases.EXAMPLES
    ]
    for expression, hand in house_rule_cases.random_expressions(60 * FUZZ, FUZZ):
        texts = [str(expression), ", ".join(expression.steps())]
        in_steps += [Case(text, hand, int(expression.value), house_rule_cases.ALL) for text in texts]
    whole_replies += [*in_steps, *mutate(in_steps * 3, random.Random(FUZZ))]
    return [*examples(), *in_chinese, *random_answers(600), *mutated_answers(1500 * FUZZ), *whole_replies]
