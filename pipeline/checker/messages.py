"""What can be wrong with an answer, and how each language says so."""

from typing import NamedTuple

from pipeline.checker.spelling import MAX_QUOTED

LANGUAGES = ("en", "zh")


class Finding(NamedTuple):
    """A reason, and its message in each language. `{0}` and `{1}` stand for details."""

    reason: str
    en: str
    zh: str


FINDINGS = {
    "ok": Finding("ok", "Correct: that makes {0}.", "正确：结果是 {0}。"),
    "too_long": Finding(
        "too_long",
        "The text is too long: keep it to {0} characters.",
        "内容太长：请不要超过 {0} 个字符。",
    ),
    "empty": Finding(
        "syntax",
        "There is no expression: write one with the cards and the operators.",
        "没有算式：请用牌和运算符写一个算式。",
    ),
    "unknown": Finding(
        "syntax",
        '"{0}" is not part of an expression: write only numbers, operators and brackets.',
        "算式里不能有“{0}”：请只写数字、运算符和括号。",
    ),
    "no_number": Finding(
        "syntax",
        'A number is missing before "{0}": add one.',
        "“{0}”前面缺少数字：请补上。",
    ),
    "no_operator": Finding(
        "syntax",
        'An operator is missing before "{0}": add one.',
        "“{0}”前面缺少运算符：请补上。",
    ),
    "unfinished": Finding(
        "syntax",
        "The expression stops short: end it with a number or a closing bracket.",
        "算式没有写完：请以数字或右括号结尾。",
    ),
    "brackets": Finding(
        "syntax",
        "The brackets do not match: close each one with a bracket of its own kind.",
        "括号不配对：每个左括号都要有一个同类的右括号。",
    ),
    "bad_fraction": Finding(
        "syntax",
        r"A fraction is incomplete: write it as \frac{a}{b}.",
        r"分数不完整：请写成 \frac{a}{b}。",
    ),
    "operator": Finding(
        "operator_not_allowed",
        '"{0}" is not allowed: use only {1}',
        "不能使用“{0}”：只能用 {1}",
    ),
    "sign": Finding(
        "operator_not_allowed",
        '"{0}" cannot be a sign: put it between two numbers.',
        "“{0}”不能用作正负号：请把它放在两个数之间。",
    ),
    "not_a_card": Finding(
        "wrong_cards",
        "{0} is not one of the cards: use {1}.",
        "{0} 不是手里的牌：请用 {1}。",
    ),
    "overused": Finding(
        "wrong_cards",
        "{0} is used too often: the cards are {1}.",
        "{0} 用的次数太多：手里的牌是 {1}。",
    ),
    "unused": Finding(
        "wrong_cards",
        "Use every card: the answer leaves out {0}.",
        "每张牌都要用上：还没有用到 {0}。",
    ),
    "division_by_zero": Finding(
        "division_by_zero",
        "A step divides by zero: divide by something else.",
        "有一步除以了零：请换一个除数。",
    ),
    "fraction": Finding(
        "fraction_not_allowed",
        "A step makes {0}: every step must be a whole number.",
        "有一步得到 {0}：每一步都必须是整数。",
    ),
    "negative": Finding(
        "negative_not_allowed",
        "A step makes {0}: no step may be below zero.",
        "有一步得到 {0}：每一步都不能小于零。",
    ),
    "wrong_value": Finding(
        "wrong_value",
        "That makes {0}: it must make {1}.",
        "结果是 {0}：应该得到 {1}。",
    ),
    "wrong_claim": Finding(
        "wrong_claim",
        'The expression makes {0}, but another side of "=" does not: correct that side or remove it.',
        "算式的结果是 {0}，但等号另一边不是：请改正或删掉那一边。",
    ),
}

REASONS = tuple(dict.fromkeys(finding.reason for finding in FINDINGS.values()))


class Fault(Exception):
    """Ends the reading or judging of an answer. It never leaves `check`."""

    def __init__(self, finding: str, *details: object) -> None:
        self.finding = finding
        self.details = details


def clipped(piece: str) -> str:
    """A piece of an answer, short enough for a message."""
    return piece if len(piece) <= MAX_QUOTED else piece[:MAX_QUOTED] + "..."


def message(finding: str, lang: str, *details: object) -> str:
    text: str = getattr(FINDINGS[finding], lang)
    for place, detail in enumerate(details):
        text = text.replace(f"{{{place}}}", str(detail))
    return text
