"""The spellings, markers and limits that define the answer syntax.

ports.py passes every public constant here to the Lua and JavaScript checkers.
"""

import string

from pipeline.game import cards, operations

MAX_TEXT = 1_000_000
"""The maximum length of a whole reply in characters, reasoning included."""

MAX_ANSWER = 1_000
"""The maximum length of the answer that is extracted from a reply."""

MAX_INTERPRETATIONS = 256
"""The limit on interpretations of one side of an equation, or of one step. Eight negative cards fit in it."""

MAX_QUOTED = 24
"""The maximum number of characters of an answer that a message quotes."""

UNPRINTABLE = "\ufffd"

# Unicode's NFKC normalization is not used, as it would read 2⁴ as 24, and ① as 1.
_FULL_WIDTH = 0xFEE0
NORMAL_FORMS = {
    **{chr(code): UNPRINTABLE for code in [*range(0x20), *range(0x7F, 0xA0)]},
    **{chr(code + _FULL_WIDTH): chr(code).lower() for code in range(0x21, 0x7F)},
    **dict(zip(string.ascii_uppercase, string.ascii_lowercase, strict=True)),
    **dict.fromkeys("\n\v\f\r\x85\u2028\u2029", "\n"),
    **dict.fromkeys("\t\xa0\u1680\u202f\u205f\u2060\u3000\ufe0f\ufeff", " "),
    **dict.fromkeys(map(chr, range(0x2000, 0x2010)), " "),
}
"""Maps a character to its normalized form. No character is deleted, so two numbers can never merge."""

OPEN_TAG, CLOSE_TAG, THINK_CLOSE_TAG, BOX = "<answer>", "</answer>", "</think>", r"\boxed{"

TURN_STARTS = [
    "<|im_start|>assistant",
    "<|start_header_id|>assistant<|end_header_id|>",
    "<|assistant|>",
    "<|channel|>final<|message|>",
    "<start_of_turn>model",
    "[/inst]",
]
"""The markers that start a model's turn in the common chat templates."""

END_MARKERS = [
    *("</s>", "<s>", "<eos>", "<pad>", "<end_of_turn>", CLOSE_TAG),
    *(
        rf"\{end}{{{name}}}"
        for end in ("begin", "end")
        for name in ("align", "align*", "aligned", "equation", "equation*")
    ),
]
"""Markers that are ignored, as is any special token of the form <|name|>."""

_NOUNS = ("answer", "solution", "expression", "equation")
STRONG_LABELS = [
    *(noun + mark for noun in _NOUNS for mark in (":", " :", "**:", ":}", ": }", " is:")),
    *(noun + mark for noun in ("答案", "算式") for mark in (":", "**:", "是", "是:", "为", "为:")),
    *("answer is", "答:", THINK_CLOSE_TAG),
]
LABELS = [*STRONG_LABELS, "solution is", "expression is", "equation is", ": ['", ': ["']
"""Phrases that introduce the answer in a longer reply.

Those that are not in STRONG_LABELS may also start a remark, as in "This solution is neat". The last two
start a list of steps, as a program prints it."""

ANSWER_KEYS = [
    *("final_answer", "final answer", "finalanswer", "answer", "答案"),
    *("expression", "equation", "算式", "solution", "result"),
]
"""The keys of a JSON object that may hold the answer, in order of preference."""

JSON_ESCAPES = {"\\": "\\", "/": "/", "n": "\n", '"': " ", "'": " "}
"""What a backslash and a character stand for in JSON. Other pairs are kept, because they may start LaTeX."""

_VERBS = ("be", "make", "obtain", "reach", "form", "get")
NO_SOLUTION = [
    *("no solution", "no answer", "no valid", "none", "impossible", "unsolvable"),
    *("not possible", "not solvable", "no way", "no possible", "no combination", "no_solution"),
    *(f"{cannot} {verb}" for cannot in ("cannot", "can't", "can’t", "unable to") for verb in _VERBS),
    *("无解", "無解", "没有解", "没有答案", "不可能", "算不出", "无法", "不能得到", "得不到"),
    *("不能算出", "不能组成", "不能凑", "凑不出"),
]
"""A last line with one of these phrases and no calculation claims that the hand has no solution."""

NO_WORDS = ["no", "nope", "不能", "不行", "不可以", "不存在", "没有", "沒有", "否", "无", "無"]
"""These words make the same claim, but only if they are alone on their line."""

HEDGES = ["not impossible", "not unsolvable", "?", " but ", "<think>", "并非", "不是", "但"]
"""One of these phrases on the same line cancels a claim of no solution."""

OPERATOR_WORDS = [
    *("of", "twice", "double", "half", "negative", "minus", "plus", "times", "by", "over", "from", "than"),
    *("not", "root", "sin", "cos", "tan", "负", "倍", "除", "的"),
]
"""A calculation that follows one of these words is only part of a larger one."""

STEP_SEPARATORS = ["\n", ",", ";", "、", "\\\\", *"①②③④⑤⑥⑦⑧⑨"]
BULLETS = ["- ", "* ", "n)", "(n) n"]
"""The patterns of a step's bullet, where n is a number. A final n must follow the bullet, and is kept."""

NOTE_STARTS = ["left", "remaining", "剩"]
"""Words that start a note after a step, as in "1+3=4, left: 2 4 4"."""

OPEN_BRACKETS, CLOSE_BRACKETS = ["(", "[", "{"], [")", "]", "}"]
NOTE_PUNCTUATION = [" ", ",", "、", "-", "−", "/"]
"""The characters allowed between the numbers of a note that lists the table, as in {4, -6, 8/3}."""

# Tokens other than numbers, brackets, operators and "=". STOP is a full stop or other final punctuation.
SPACE, FRACTION, STOP, STARS, FORBIDDEN, WORD = "space", "fraction", "stop", "stars", "forbidden", "word"

DECORATION_TOKENS = [SPACE, STOP, STARS, "!", "*", *OPEN_BRACKETS, *CLOSE_BRACKETS]
"""The tokens that may surround one of NO_WORDS."""

SQRT_CALL = "root_of"
"""The token of a root written as a function call. It ends at its closing bracket, so sqrt(9)! is 3!."""

ROOT_TOKENS = ["√", SQRT_CALL]

CALCULATION_TOKENS = ["+", "-", "*", "/", "^", "(", FRACTION]
"""Numbers with one of these tokens among them are a calculation, and not just a list."""

TRAILING_CONTINUATIONS = ["+", "-", "*", "/", "=", "(", "[", "{"]
LEADING_CONTINUATIONS = ["+", "-", "*", "/", "=", ")", "]", "}"]
"""A calculation continues over a line break that follows a trailing token or precedes a leading one."""

_SPELLINGS = {
    "+": "+ ➕ ﹢ 加 加上",
    "-": "- − – — ‐ ‑ ‒ ﹣ ➖ 减 减去 減",
    "*": r"* x × ✕ ✖ ⨯ · ⋅ ∙ • ・ ∗ ﹡ \* \times \cdot \ast 乘 乘以",
    "/": r"/ ÷ ∕ ⁄ ➗ : ∶ \div 除以",
    "=": "= == ﹦ &= equals 等于 等於",
    "(": r"( ﹙ ❨ ⟮ 〈 《 ⟨ \lparen \langle",
    ")": r") ﹚ ❩ ⟯ 〉 》 ⟩ \rparen \rangle",
    "[": r"[ 【 〔 〖 ﹝ ⟦ 「 『 \lbrack",
    "]": r"] 】 〕 〗 ﹞ ⟧ 」 』 \rbrack",
    "{": r"{ ﹛ \{ \lbrace",
    "}": r"} ﹜ \} \rbrace",
    FRACTION: r"\frac \dfrac \tfrac \cfrac",
    STOP: ". 。 ? ✓ ✔ ✅ 点 點",
    STARS: "**",  # a power, or Markdown bold
    "√": "根号",
    SQRT_CALL: r"sqrt \sqrt",
    FORBIDDEN: r"""
        // % & | ~ << >> ∛ ⌊ ⌋ ⌈ ⌉ ⁰ ¹ ² ³ ⁴ ⁵ ⁶ ⁷ ⁸ ⁹
        abs ceil exp factorial floor int ln log mod pow round
        \binom \bmod \exp \lceil \lfloor \ln \log \mod \rceil \rfloor \%
    """,
    SPACE: r"""
        $ " “ ” ' ‘ ’ [' '] [" "] ` ```latex ```math ```plaintext ```python ```text
        \( \) \[ \] \, \; \: \! \\ \quad \qquad \displaystyle \boxed \text \textbf \mathrm \mathbf
        \left \right \big \bigl \bigr \bigg \biggl \biggr
    """,
    **{str(value): letter.lower() for letter, value in cards.FACES.items()},
}
TOKENS = dict.fromkeys([" ", "\n", "\\ ", "\\\n"], SPACE) | {
    spelling: token for token, spellings in _SPELLINGS.items() for spelling in spellings.split()
}
TOKENS |= {each.symbol: each.name for each in operations.HOUSE_SYMBOL_OPERATIONS}
"""Maps each normalized spelling to its token."""

FACE_LETTERS = ["j", "q", "k"]
"""The letters whose value depends on the rule `faces`."""

JOINED_LETTERS = "".join(spelling for spelling in TOKENS if spelling in set(string.ascii_lowercase))
"""Letters that are separate tokens even without spaces between them, as in `qxa`."""
