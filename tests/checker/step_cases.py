"""Answers in steps. The examples are model-labelled, and the random ones are labelled by construction."""

import random
from collections.abc import Iterator
from fractions import Fraction

from pipeline.game.expression import Expression
from pipeline.game.rules import Rules

CLASSIC, SOME_CARDS = Rules(), Rules(use_all=False)
HAND, EIGHTS = (1, 2, 3, 4), (3, 3, 8, 8)

TRACE = "State: 24:[5, 6, 9], Operations: []\nTrying: 5+6=11, left: [9, 11]\nBack to ['5+6=11']\n"

# The text, the hand, the rules, the reason, and a part of the message. The target is 24.
EXAMPLES = [
    *(
        (text, (5, 6, 9), CLASSIC, "ok", "Correct")
        for text in [
            TRACE + "OPERATIONS: ['9-5=4', '4*6=24']\nRESULT: 24",
            30 * TRACE + 'Steps: ["9-5=4", "4*6=24"]',
            "['9-5=4', '4*6=24']",
            '<answer>[\n  "9-5=4",\n  "4*6=24"\n]</answer>',
            "Steps: [9-5=4, 4*6=24]",
            "9-5=4 {4,6}\n4*6=24 {24}",
            "9-5=4 [4, 6], 4*6=24 [24]",
            "5-9=-4 (-4 6) 6/-4=-3/2 (-3/2)\nAnswer: 9-5=4(4,6); 4*6=24(24)",
            "(9-5)*6=24 {24}",
            "9-5=4, 4 (6)=24",
        ]
    ),
    ("OPERATIONS: ['9+5=14', '9-5=4', '4*6=24']", (5, 6, 9), CLASSIC, "wrong_cards", "Step 2"),
    ("Answers: ['(9-5)*6', '9+5+6']", (5, 6, 9), CLASSIC, "syntax", ""),
    ("9-5=3 {4,6}\n4*6=24 {24}", (5, 6, 9), CLASSIC, "wrong_claim", "Step 1"),
    ("[4*6=24", (4, 6), CLASSIC, "syntax", "brackets"),
    *(
        (text, HAND, CLASSIC, "ok", "Correct")
        for text in [
            "1+3=4, 2+4=6, 4×6=24",
            "1+3=4；2+4=6；4×6=24。",
            "1+3=4\n\n2+4=6\r\n4*6=24\n",
            "1+2+3 = 6. 6*4 = 24.",
            "4 = 1+3, 6 = 2+4, 24 = 4*6",
            "Steps:\n1 + 3 = 4 (left: 2 4 4)\n2 + 4 = 6 (left: 4, 6)\n4 * 6 = 24 (left: 24)",
            "1+3=4, left: 2, 4, 4\n2+4=6（剩下 4、6）\n4*6=24",
            "1. 1+3=4\n2. 2+4=6\n3. 4*6=24",
            "1+3=4 2+4=6\t4×6=24",
            "(1) 1+3=4\n(2) 2+4=6\n(3) 4*6=24",
            "①1加3等于4 ②2+4=6 ③4乘以6=24",
            "(1) 1*2*3*4 = 24",
            "1+3=4  2+4=6 \u3000 4×6=24",
            "1+3=4 (2+4)×4=24",
            "1+3=4, 4*(2+4) = 4 (6) = 24",
            "（1）A+3=4 （2）2+4=6 （3）4×6=24",
            "（1）1+3=4\n（2）（2+4）×4=24",
            "(1)2*3=6, 6*4=24",  # here (1) is the card
            "1) 1+3=4\n2) 2+4=6\n3) 4*6=24",
            "- 1+3=4\n- 2+4=6\n- **4*6=24**",
            "**Step 1:** 1+3=4\nStep 2: 2+4=6\nStep 3: 4*6=24",
            "First 1+3=4, then 2+4=6, and so 4*6=24!",
            "先算1+3=4，再算2+4=6，最后4×6=24",
            "Hmm, 1+1=3. <answer>1+3=4; 2+4=6; 4*6=24</answer>",
            r"So \boxed{1+3=4 \\ 2+4=6 \\ 4 \times 6=24}",
            "1-3 = -2, -2*4 = -8, 2-(-8) = 10\nAnswer: 1*2=2, 2*3=6, 6*4=24",
        ]
    ),
    *(
        (text, EIGHTS, CLASSIC, "ok", "Correct")
        for text in [
            "8 / 3 = 8/3\n3 - 8/3 = 1/3\n8 / (1/3) = 24",
            "8 / 3 = 8/3 (left: 8/3 3 8)\n3 - 8/3 = 1/3\n8 / 1/3 = 24",
            r"8/3 = \frac{8}{3}, 3 - \frac{8}{3} = \frac{1}{3}, 8 \div \frac{1}{3} = 24",
        ]
    ),
    ("K-Q=1 J+1=12 12×2=24", (2, 11, 12, 13), CLASSIC, "ok", "Correct"),
    ("（1）K+J=24", (11, 13), CLASSIC, "ok", "Correct"),
    ("（1）K+J=24", (1, 11, 13), CLASSIC, "ok", "Correct"),
    ("（1）K+J=24（2）2÷2=1（3）24×1=24", (2, 2, 11, 13), CLASSIC, "ok", "Correct"),
    ("1+3=4, 2+4=6, 4*6=24k", HAND, CLASSIC, "syntax", "Step 3 is wrong. An operator is missing"),
    ("（1）K-Q=1 （2）（J+1）×2=24", (2, 11, 12, 13), CLASSIC, "ok", "Correct"),
    ("(2)K+J=24", (11, 13), CLASSIC, "wrong_cards", "2 is not one of the cards"),
    ("3*4=12 √4=2 12*2=24", (3, 4, 4), Rules(roots=True), "ok", "Correct"),
    ("3+3=6, 6*4=24", HAND, CLASSIC, "wrong_cards", "Step 1 is wrong. 3 is used too often"),
    ("1/2 = 0.5, 12/0.5 = 24", (1, 2, 12), CLASSIC, "ok", "Correct"),
    ("1-7 = -6, 4-8 = -4, -6 * -4 = 24", (1, 4, 7, 8), CLASSIC, "ok", "Correct"),
    ("1-7 = -6, 4-8 = -4, (-6)(-4) = 24", (1, 4, 7, 8), CLASSIC, "ok", "Correct"),
    # The second 1/2 must be a division in the first text, and the number on the table in the other.
    ("1/2 = 1/2, 6/(1/2) = 12, 12/(1/2) = 24", (1, 1, 2, 2, 6), CLASSIC, "ok", "Correct"),
    ("1/2 = 1/2, 6/(1/2) = 12, 12*2*1 = 24", (1, 1, 2, 2, 6), CLASSIC, "ok", "Correct"),
    ("2*3=6, 6*4=24", HAND, SOME_CARDS, "ok", "Correct"),
    ("2*3=6, 6*4=24", HAND, CLASSIC, "wrong_cards", "The steps leave 1 24"),
    ("2*3=6, 6*4=24, 24+1=25", HAND, SOME_CARDS, "wrong_value", "That makes 25"),
    ("1+3=4, 4×6=24", HAND, CLASSIC, "wrong_cards", "Step 2 is wrong. There is no 6"),
    ("1+3=4, 3*2=6, 4×6=24", HAND, CLASSIC, "wrong_cards", "Step 2 is wrong. There is no 3"),
    ("1+3=4, 2+4=7, 4×7=24", HAND, CLASSIC, "wrong_claim", "Step 2 is wrong. It makes 6"),
    ("1+3=4\n2+4=7\n4×7=24", HAND, CLASSIC, "wrong_claim", "Step 2 is wrong. It makes 6"),
    ("1+3=4, 2+4=6, 4+6=10", HAND, CLASSIC, "wrong_value", "That makes 10"),
    ("1+3=4, 2+4=6, 4*6", HAND, CLASSIC, "syntax", 'Step 3 is wrong. It has no result: add "= 24"'),
    ("1+3=4, 2+4=6, 4*(6=24", HAND, CLASSIC, "syntax", "Step 3 is wrong. The brackets"),
    ("1+3=4, 4-4=0, 2/0=24", HAND, CLASSIC, "division_by_zero", "Step 3"),
    ("1+3=4, 2+4=6, 4*6=24", HAND, Rules("+-"), "operator_not_allowed", "Step 3"),
    ("2*3=6, -1*4=-4", HAND, CLASSIC, "operator_not_allowed", "Step 2"),
    ("8/3=2.67, 3-2.67=0.33, 8/0.33=24", EIGHTS, CLASSIC, "wrong_claim", "Step 1 is wrong. It makes 8/3"),
    ("8/3=8/3, 3-8/3=1/3, 8/(1/3)=24", EIGHTS, Rules(fractions=False), "fraction_not_allowed", "Step 1"),
    ("1-7=-6, 4-8=-4, -6*-4=24", (1, 4, 7, 8), Rules(negatives=False), "negative_not_allowed", "Step 1"),
    ("13-11=2×12=24×1=24", (1, 11, 12, 13), CLASSIC, "wrong_claim", "start each step afresh"),
    *(
        (text, (3, 3, 7), rules, "wrong_claim", "end the step at 21")
        for text in ["3*7=21+3", "3*7=3+21", "So 3*7=(21+3)", "3*7=3+21=24"]
        for rules in (CLASSIC, SOME_CARDS)
    ),
    ("1+3=4, 2+4=6*4", HAND, CLASSIC, "wrong_claim", 'Step 2 is wrong. The sides of "="'),
    ("3*7=21+4", (3, 3, 7), CLASSIC, "wrong_cards", "leaves out 3"),
    ("3*7+3=21+3", (3, 3, 7), CLASSIC, "ok", "Correct"),
    ("1+3=4, 2+4=6, 4*6=24 [Pat]", HAND, CLASSIC, "ok", "Correct"),
    ('{"steps": ["1+3=4", "2+4=6", "4*6=24"]}', HAND, CLASSIC, "ok", "Correct"),
    ('{"answer": "24"}', HAND, CLASSIC, "wrong_cards", "24 is not one of the cards"),
    ("1*2*3*4 = 24\nOr maybe 1+2+3+4", HAND, CLASSIC, "wrong_value", "That makes 10"),
]

NO_SOLUTION_CLAIMS = [
    "No solution",
    "无解",
    "There is no way to make 24 from 1, 1, 1, 1.",
    "No solution.\nThe closest is 4.",
    "<answer>impossible</answer>",
    r"So \boxed{\text{None}}",
    "1+1+1+1=4\n这手牌无解。",
    "<answer>NO</answer>",
    "不能",
    "答案：不能。",
    "不能算出24",
    "We cannot obtain 24.",
    "I see no possible answer",
    "Hmm. " * 400 + "I can’t reach it.",
    "1+1+1+1=4\n**No!**",
    "Answer: No.\nThe most is 4.",
    r"\boxed{\text{No}}",
    "(no solution)",
    '{"tried": "1+1+1+1", "answer": "NO_SOLUTION"}',
    r'{"answer": "\u65e0\u89e3"}',
]
OTHER_REPLIES = [
    "",
    "not impossible",
    "并非无解",
    "Is it impossible? Let me see",
    "<think>It seems impossible",
    "Hmm.",
    "No?",
    "No idea",
    "No. 4",
    "不能确定",
    "No\n1+1+1+1",
    "It is impossible to beat 1+1+1+1",
    "No solution? Yes:\n1+1+1+1",
]


def random_steps(count: int, seed: int) -> Iterator[tuple[str, tuple[int, ...], int, bool]]:
    """Yield steps with their hand, target and correctness. The cards are small, so many are ambiguous."""
    rng = random.Random(seed)
    while count:
        hand = tuple(rng.choices(range(5), k=rng.randint(3, 7)))
        table, lines = list(map(Fraction, hand)), []
        while len(table) > 1:
            left, right = (table.pop(rng.randrange(len(table))) for _ in range(2))
            symbol = rng.choice("+-*//" if right else "+-*")
            table.append(Expression.of(symbol, Expression(left), Expression(right)).value)
            spelled = [rng.choice(["%s", "(%s)"]) % number for number in (left, right)]
            lines.append([f"{spelled[0]} {symbol} {spelled[1]}", table[-1]])
        if table[0].denominator == 1 and table[0] >= 0:
            is_right, count = rng.random() < 0.7, count - 1
            rng.choice(lines)[1] += 0 if is_right else Fraction(1, 997)
            text = rng.choice([", ", ";"]).join(f"{left} = {value}" for left, value in lines)
            yield text, hand, int(table[0]), is_right
