"""How answers are written. The Lua and JavaScript checkers get these same tables."""

import string

from pipeline.game import cards, operations

MAX_TEXT = 1_000_000
"""Characters in a whole reply, reasoning included."""

MAX_ANSWER = 1_000
"""Characters in the answer that is found in a reply."""

MOST_READINGS = 256
"""The ways that are tried to read one side of an equation, or one step. Eight negative cards have no more."""

MAX_QUOTED = 24
"""Characters of an answer that a message repeats."""

UNPRINTABLE = "\ufffd"

# Unicode's own folding (NFKC) would read 2⁴ as 24, and ① as 1.
_FULL_WIDTH = 0xFEE0
FOLDS = {
    **{chr(code): UNPRINTABLE for code in [*range(0x20), *range(0x7F, 0xA0)]},
    **{chr(code + _FULL_WIDTH): chr(code).lower() for code in range(0x21, 0x7F)},
    **dict(zip(string.ascii_uppercase, string.ascii_lowercase, strict=True)),
    **dict.fromkeys("\n\v\f\r\x85\u2028\u2029", "\n"),
    **dict.fromkeys("\t\xa0\u1680\u202f\u205f\u2060\u3000\ufe0f\ufeff", " "),
    **dict.fromkeys(map(chr, range(0x2000, 0x2010)), " "),
}
"""The character that another stands for. Nothing is dropped, so two numbers never run together."""

OPEN_TAG, CLOSE_TAG, END_OF_THOUGHT, BOX = "<answer>", "</answer>", "</think>", r"\boxed{"

TURN_STARTS = [
    "<|im_start|>assistant",
    "<|start_header_id|>assistant<|end_header_id|>",
    "<|assistant|>",
    "<|channel|>final<|message|>",
    "<start_of_turn>model",
    "[/inst]",
]
"""What comes before a model's turn in the common chat templates."""

END_MARKERS = [
    *("</s>", "<s>", "<eos>", "<pad>", "<end_of_turn>", CLOSE_TAG),
    *(
        rf"\{end}{{{name}}}"
        for end in ("begin", "end")
        for name in ("align", "align*", "aligned", "equation", "equation*")
    ),
]
"""These are ignored, and so is any special token of the form <|name|>."""

_NOUNS = ("answer", "solution", "expression", "equation")
FIRM_LABELS = [
    *(noun + mark for noun in _NOUNS for mark in (":", " :", "**:", ":}", ": }", " is:")),
    *(noun + mark for noun in ("答案", "算式") for mark in (":", "**:", "是", "是:", "为", "为:")),
    *("answer is", "答:", END_OF_THOUGHT),
]
LABELS = [*FIRM_LABELS, "solution is", "expression is", "equation is", ": ['", ': ["']
"""What comes before the answer in a longer reply. Those that are not firm may also start a remark on it.

The last two start a list of steps, as a program prints it."""

NO_SOLUTION = [
    *("no solution", "no answer", "no valid", "none", "impossible", "unsolvable"),
    *("not possible", "not solvable", "no way", "cannot be", "can't be", "cannot make", "can't make"),
    *("无解", "無解", "没有解", "没有答案", "不可能", "算不出", "无法", "不能得到", "得不到"),
]
"""A last line with one of these, and with no calculation, says that the hand has no solution."""

DOUBTS = ["not impossible", "not unsolvable", "?", " but ", "<think>", "并非", "不是", "但"]
"""One of these in the same line takes that back."""

OPERATIONS_IN_WORDS = [
    *("of", "twice", "double", "half", "negative", "minus", "plus", "times", "by", "over", "from", "than"),
    *("not", "root", "sin", "cos", "tan", "负", "倍", "除", "的"),
]
"""A calculation that follows one of these is part of a larger one."""

STEP_ENDS = ["\n", ",", ";", "、", "\\\\", *"①②③④⑤⑥⑦⑧⑨"]
BULLETS = ["- ", "* ", "n)", "(n) n"]
"""How a step may start, where n is a number. A last n is not part of the bullet, but must follow it."""

NOTE_STARTS = ["left", "remaining", "剩"]

OPENERS, CLOSING = ["(", "[", "{"], [")", "]", "}"]
AMONG_NUMBERS = [" ", ",", "、", "-", "−", "/"]
"""What a note that just lists the numbers on the table may have between them, as in {4, -6, 8/3}."""

# Tokens other than numbers, brackets, operators and "=".
SPACE, FRACTION, STOP, STARS, FORBIDDEN, WORD = "space", "fraction", "stop", "stars", "forbidden", "word"

ROOT_OF = "root_of"
"""A root that is written like a function. It ends with its bracket, so sqrt(9)! is the factorial of 3."""

CALCULATING = ["+", "-", "*", "/", "^", "(", FRACTION]
"""Numbers with one of these tokens among them are a calculation, and not just a list."""

UNFINISHED = ["+", "-", "*", "/", "=", "(", "[", "{"]
CONTINUING = ["+", "-", "*", "/", "=", ")", "]", "}"]
"""A calculation runs on after a line with an unfinished end, and into a line with a continuing start."""

_WRITTEN = {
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
    ROOT_OF: r"sqrt \sqrt",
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
    spelling: token for token, spellings in _WRITTEN.items() for spelling in spellings.split()
}
TOKENS |= {each.symbol: each.name for each in operations.OWN_SYMBOLS}
"""The token that each folded spelling stands for."""

FACE_LETTERS = ["j", "q", "k"]
"""The letters whose worth the rule `faces` changes."""

JOINED_LETTERS = "".join(spelling for spelling in TOKENS if spelling in set(string.ascii_lowercase))
"""Letters that are tokens even with no space between them, as in `qxa`."""
