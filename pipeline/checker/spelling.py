"""How answers are written. The Lua and JavaScript checkers get these same tables."""

import string

from pipeline.game.cards import FACES

MAX_TEXT = 1_000_000
"""Characters in a whole reply, reasoning included."""

MAX_ANSWER = 1_000
"""Characters in the answer that is found in a reply."""

MAX_QUOTED = 24
"""Characters of an answer that a message repeats."""

UNPRINTABLE = "\ufffd"

# Unicode's own folding (NFKC) would read 2⁴ as 24, and ① as 1.
_FULL_WIDTH = 0xFEE0
FOLDS = {
    **{chr(code): UNPRINTABLE for code in [*range(0x20), *range(0x7F, 0xA0)]},
    **{chr(code + _FULL_WIDTH): chr(code).lower() for code in range(0x21, 0x7F)},
    **dict(zip(string.ascii_uppercase, string.ascii_lowercase, strict=True)),
    **dict.fromkeys("\t\n\v\f\r\x85\xa0\u2028\u2029\u202f\u205f\u2060\u3000\ufe0f\ufeff", " "),
    **dict.fromkeys(map(chr, range(0x2000, 0x2010)), " "),
}
"""The character that another stands for. Nothing is dropped, so two numbers never run together."""

OPEN_TAG, CLOSE_TAG, BOX = "<answer>", "</answer>", r"\boxed{"

LABELS = [
    *(
        word + mark
        for word in ("answer", "solution", "expression", "equation")
        for mark in (":", " :", "**:", ":}", ": }", " is", " is:")
    ),
    *(word + mark for word in ("答案", "算式") for mark in (":", "**:", "是", "是:", "为", "为:")),
    "答:",
    "</think>",
]
"""What comes before the answer in a longer reply."""

# Tokens other than numbers, brackets, operators and "=".
SPACE, FRACTION, STOP, STARS, FORBIDDEN = "space", "fraction", "stop", "stars", "forbidden"

_WRITTEN = {
    "+": "+ ➕ ﹢",
    "-": "- − – — ‐ ‑ ‒ ﹣ ➖",
    "*": r"* x × ✕ ✖ ⨯ · ⋅ ∙ • ・ ∗ ﹡ \* \times \cdot \ast",
    "/": r"/ ÷ ∕ ⁄ ➗ : ∶ \div",
    "=": "= == ﹦ &=",
    "(": r"( ﹙ ❨ ⟮ 〈 《 ⟨ \lparen \langle",
    ")": r") ﹚ ❩ ⟯ 〉 》 ⟩ \rparen \rangle",
    "[": r"[ 【 〔 〖 ﹝ ⟦ 「 『 \lbrack",
    "]": r"] 】 〕 〗 ﹞ ⟧ 」 』 \rbrack",
    "{": r"{ ﹛ \{ \lbrace",
    "}": r"} ﹜ \} \rbrace",
    FRACTION: r"\frac \dfrac \tfrac \cfrac",
    STOP: ". 。 ✓ ✔ ✅",
    STARS: "**",
    FORBIDDEN: r"""
        // ^ % ! & | ~ << >> √ ∛ ⌊ ⌋ ⌈ ⌉ ⁰ ¹ ² ³ ⁴ ⁵ ⁶ ⁷ ⁸ ⁹
        abs ceil exp factorial floor int ln log mod pow round sqrt
        \binom \bmod \exp \lceil \lfloor \ln \log \mod \rceil \rfloor \sqrt \%
    """,
    SPACE: r"""
        $ " “ ” ` ```latex ```math ```plaintext ```python ```text
        \( \) \[ \] \, \; \: \! \\ \quad \qquad \displaystyle \boxed \text \textbf \mathrm \mathbf
        \left \right \big \bigl \bigr \bigg \biggl \biggr
    """,
    **{str(value): letter.lower() for letter, value in FACES.items()},
}
TOKENS = {" ": SPACE, "\\ ": SPACE} | {
    spelling: token for token, spellings in _WRITTEN.items() for spelling in spellings.split()
}
"""The token that each folded spelling stands for."""

JOINED_LETTERS = "".join(spelling for spelling in TOKENS if spelling in set(string.ascii_lowercase))
"""Letters that are tokens even with no space between them, as in `qxa`."""
