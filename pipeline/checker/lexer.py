"""Splits text into lexemes: numbers, operators, brackets, spaces and unrecognised words."""

import re
from typing import NamedTuple

from pipeline.checker import spelling
from pipeline.checker.spelling import TOKENS, WORD


class Lexeme(NamedTuple):
    token: str  # the canonical form, such as "*" for "×". A number has no redundant zeros
    raw: str  # the text that was matched


_LETTERS = r"\\?[a-z]+"
SYMBOLS = sorted((s for s in TOKENS if len(s) > 1 and not re.fullmatch(_LETTERS, s)), key=len, reverse=True)
"""The multi-character spellings that are not words, longest first."""

_LEXEME = re.compile(rf"[0-9]*\.[0-9]+|[0-9]+|{_LETTERS}|{'|'.join(map(re.escape, SYMBOLS))}|.", re.DOTALL)
_SURROGATES = range(0xD800, 0xE000)
_TRANSLATION = str.maketrans(spelling.NORMAL_FORMS) | dict.fromkeys(_SURROGATES, spelling.UNPRINTABLE)
_KNOWN_LEXEMES = {raw: Lexeme(token, raw) for raw, token in TOKENS.items()}
_KNOWN_LEXEMES |= {number: Lexeme(number, number) for number in map(str, range(1000))}


def normalize(text: str) -> str:
    """Convert ASCII letters to lower case, and wide characters, spaces and line breaks to ASCII."""
    return text.translate(_TRANSLATION)


def tokenize(text: str) -> list[Lexeme]:
    """Split normalized text into lexemes.

    >>> [lexeme.token for lexeme in tokenize("so 04×q")]
    ['word', 'space', '4', '*', '12']
    """
    lexemes = []
    for raw in _LEXEME.findall(text):
        if raw in _KNOWN_LEXEMES:
            lexemes.append(_KNOWN_LEXEMES[raw])
        elif is_number(raw):
            whole, _, decimals = raw.partition(".")
            lexemes.append(Lexeme(f"{whole.lstrip('0') or 0}.{decimals.rstrip('0')}".rstrip("."), raw))
        elif not raw.strip(spelling.JOINED_LETTERS):
            lexemes += [_KNOWN_LEXEMES[letter] for letter in raw]
        else:
            lexemes.append(Lexeme(WORD, raw))
    return lexemes


def is_number(token: str) -> bool:
    return "0" <= token[-1] <= "9"
