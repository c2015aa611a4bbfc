"""Whole replies, for the hand 1 2 3 4 and the target 24. They are made up, and model-labelled."""

import random
from collections.abc import Iterator

from pipeline.checker import spelling

RIGHT, WRONG = "1*2*3*4", "1+2+3+4"

TEMPLATES = [
    "%s",
    # A claim, in brackets or in other words
    r"\boxed{%s = 24}",
    "(%s = 24)",
    r"$\boxed{%s = 24}$",
    r"\[ \boxed{ (%s = 24.) } \]",
    "<answer>(%s = 24)</answer>",
    r"So we have $\boxed{%s = 24}$, and we are done.",
    "So we have (%s = 24), as was wanted.",
    "【%s＝24】",
    "%s等于24",
    "%s=24点",
    "%s=",
    "%s = ?",
    "%s equals 24",
    "%s = 24!",
    # End markers and turns
    "Answer: %s<|im_end|>",
    "%s</answer>",
    "<answer>%s</answer>\nI put it in <answer> tags.",
    "<answer>%s</answer>\nUser: next\nAssistant: <think>",
    "<think><answer>(1+3)*(2+4)</answer></think>\\boxed{%s}",
    "The answer is %s, which equals 24.",
    "%s</answer> I hope that helps.",
    "<s>%s</s><pad><pad>",
    "%s<｜end▁of▁sentence｜>",
    "%s" + "<|endoftext|>" * 200,
    "<|im_start|>user\nSuch as <answer>(1+2)/3</answer><|im_end|>\n<|im_start|>assistant\n%s<|im_end|>",
    "<think>I must use <answer> </answer> tags.</think>%s",
    "Then:\n\\begin{align*}\n%s &= 24\n\\end{align*}",
    # The last line
    "Let me see.\n%s",
    "Let me see.\r\n\r\n**%s = 24**\r\n",
    "Hmm. " * 400 + "\n%s",
    "Here it is:\n```\n%s\n```\nHave fun!",
    "First 2*3 = 6.\n6*4 = 24\n%s",
    "2*3 = 6\n6*4 = 24\n(%s)",
    "So:\n\\[\n%s\n= 24\n\\]",
    # A sentence
    "Using 1, 2, 3 and 4, we get %s = 24.",
    "Hmm. " * 400 + "So try this: %s",
    r"Thus \( %s = 24 \), which works.",
    r"Thus $%s = \boxed{24}$.",
    "We found that %s = 24\nThis solution is neat.",
    "所以可以用%s=24来算。",
    # A label, with more text after the answer
    "Answer: %s\nIt has 4 cards.",
    "Final answer:\n%s\nTo check:\n6*4 = 24",
    "Answer: %s\nOr was it\n(1+3)+(2+4)",
    "Solution:\n2*3 = 6\nThen times 4.\n%s",
    # A JSON object
    '{"answer": "%s"}',
    '<answer>{"answer":"%s=24"}</answer>',
    'Here:\n```json\n{\n  "Final_Answer":\n    "%s"\n}\n```\nHave fun!',
    "[{'answer': '%s'}]",
    '{"why": "the answer is not 1+2", "answer": "%s", "steps": ["6*4=24"], "n": {"cards": 4}}',
    '{"expression": "%s", "answer": "24", "result": "yes"}',
    '{"reply": {"答案": "%s"}, "tokens": 12}',
    '{"output": "%s"}',
    '{"answer": ["%s"]}',
    r'{"answer": "The \"best\" one:\n\\boxed{%s}"}',
    r'{"answer": "\uff08%s\u0029 \u7b49\u4e8e 6 \u00d7 4 = 8 \times 3"}',
    'I must write {"answer": "1+2"}.\nAnswer: %s',
    '{"answer": "1+2"} No: {"answer": "%s"}',
    # A remark in brackets
    "%s (Pat)",
    "%s = 24 [by Mary-Jane].",
    "%s（小明）",
    "Answer: %s = 24 (if not, it is impossible)",
    "( Pat, class 7B ) %s",
    "So I get %s (a guess)",
    r"\boxed{%s (left: 24)}",
]
"""Replies in which the text at %s must be extracted as the answer."""

# Replies that contain a correct expression which is not their answer.
REJECTED = [
    f"{RIGHT}\n{WRONG}",
    f"{WRONG} or {RIGHT}",
    f"I tried {RIGHT} = 24, and then {WRONG} = 24.",
    f"{RIGHT}\nAnswer: impossible",
    f"{RIGHT}\nThe answer is that there is none.",
    f"<think>{RIGHT}</think>",
    f"<think>{RIGHT} = 24</think> So it is 24.",
    f"{RIGHT} squared",
    *(f"{RIGHT} ({words})" for words in ("n+1", "plus 1", "impossible", f"or {WRONG}")),
    f"{WRONG} (or {RIGHT})",
    "(1+3) (plus) (2+4)",
    f'{{"answer": "{WRONG}", "other_answer": "{RIGHT}", "solution": "{RIGHT}"}}',
    f'{{"answer": ["{WRONG}", "{RIGHT}"]}}',
    f'{{"first": "{WRONG}", "second": "{RIGHT}"}}',
    f'{{"expression": "{RIGHT}", "answer": "no"}}',
    f'<think>{{"answer": "{RIGHT}"}}</think>',
    f"abs({RIGHT})",
    *(words + RIGHT for words in ("half of ", "negative ", "100减", "根号", "负")),
    f"twice({RIGHT})",
    f"Note that 25 > {RIGHT}",
    f"So 25 ≠ {RIGHT}",
    f"So it is 5 +\n{RIGHT}",
    f"So it is {RIGHT}\n+ 5",
    f"{RIGHT}!",
    f"({RIGHT} = 25)",
    f"({RIGHT} = 24]",
    f"({RIGHT} = 4)*(6)",
    "1*2*3<|x|>4*4",
    f"{RIGHT}<|a</answer>|>",
    f"Hmm 9{' ' * 992}*{RIGHT}",
    f"<|im_start|>user\n<answer>{RIGHT}</answer><|im_end|><|im_start|>assistant\nI give up.",
]

CHATS = [
    ([{"role": "assistant", "content": f"<answer>{RIGHT}</answer>"}], "ok"),
    ({"role": "assistant", "content": RIGHT}, "ok"),
    ([{"role": "assistant", "content": RIGHT}, {"role": "user", "content": WRONG}], "ok"),
    ([{"role": "assistant", "content": RIGHT}, {"role": "assistant", "content": WRONG}], "wrong_value"),
    ([{"role": "assistant", "content": [{"type": "image"}, {"type": "text", "text": RIGHT}]}], "ok"),
    ([{"role": "user", "content": RIGHT}], "syntax"),
    ([{"role": "assistant", "content": RIGHT}, {"role": "assistant", "tool_calls": []}], "syntax"),
    ([RIGHT], "syntax"),
    ([], "syntax"),
]

_PARTS = [
    [
        RIGHT,
        WRONG,
        f"({RIGHT})",
        f"{RIGHT} = 24",
        "(1+3)(2+4)",
        "6*4 = 24",
        "24",
        "(a+3)*(2+4)",
        "q x j",
        "2*3",
    ],
    ["\n", "\n", "\n\n", "\r\n", " ", " ", ", ", ". ", ": ", "。"],
    [
        "So",
        "we get",
        "or",
        "a",
        "所以",
        "no solution",
        "no",
        "不能",
        "(Pat)",
        "[7b]",
        "of",
        "(1) ",
        "left",
        "Hmm. " * 199,
        "🙂" * 501,
        " " * 990,
        "≠",
        "<|im_end|>",
        "<|",
        "|>",
    ],
    [
        *"()[]{}+-*=!?$",
        "**",
        r"\boxed{",
        r"\boxed{24}",
        r"\frac{",
        "```",
        "<answer>",
        "</answer>",
        "</think>",
    ],
    [*spelling.LABELS, *spelling.TURN_STARTS, *spelling.END_MARKERS],
    list(spelling.TOKENS),
    ['{"answer": "', "{'result':'", '", "solution": "', '"}', "'}", '"', "\\", r"\n", r"\u00d7", r"\ud83d"],
]


def random_replies(count: int, seed: int) -> Iterator[str]:
    """Yield random mixtures of everything that extraction looks for. Half are wrapped in a template."""
    rng = random.Random(seed)
    for _ in range(count):
        kinds = rng.choices(_PARTS, [8, 10, 3, 4, 2, 1, 3], k=rng.randint(1, 12))
        mixture = "".join(map(rng.choice, kinds))
        yield rng.choice(TEMPLATES) % mixture if rng.random() < 0.5 else mixture
