"""From a reply to arithmetic: find the answer, split it into tokens, and put those in postfix order.

>>> read("Answer: 4(1+2+3) = 24.", "+ - * /")
[['4', '1', '2', '+', '3', '+', '*'], ['24']]

Nothing here recurses, so brackets may be as deep as the length limit allows.
"""

import re
from collections.abc import Iterator

from pipeline.checker import spelling
from pipeline.checker.messages import Fault, clipped
from pipeline.checker.spelling import FORBIDDEN, FRACTION, SPACE, STARS, STOP, TOKENS
from pipeline.game import expression

Side = list[str]
"""One side of "=" in postfix order: numbers in their shortest form, operators and signs."""

SIGNS = {"+": "plus", "-": "minus"}
BINDING = expression.BINDING | {"plus": 3, "minus": 3}
CLOSERS = {"(": ")", "[": "]", "{": "}", "numerator": "}", "denominator": "}"}

_WORD = r"\\?[a-z]+"
SYMBOLS = sorted((s for s in TOKENS if len(s) > 1 and not re.fullmatch(_WORD, s)), key=len, reverse=True)
"""The spellings of several characters that are not words, longest first."""

_PIECE = re.compile(rf"([0-9]*\.[0-9]+|[0-9]+)|({_WORD}|{'|'.join(map(re.escape, SYMBOLS))}|.)")
_FOLDS = str.maketrans(spelling.FOLDS) | dict.fromkeys(range(0xD800, 0xE000), spelling.UNPRINTABLE)


def read(text: str, allowed: str) -> list[Side]:
    """The sides of the answer in a reply. `allowed` names the operators, for a message."""
    if len(text) > spelling.MAX_TEXT:
        raise Fault("too_long", spelling.MAX_TEXT)
    reply = text.translate(_FOLDS)
    if spelling.OPEN_TAG in reply:
        reply = reply.rpartition(spelling.OPEN_TAG)[2].partition(spelling.CLOSE_TAG)[0]
    try:
        tokens = _tokens(_after_label(reply), allowed)
    except Fault as fault:
        if fault.finding not in ("unknown", "too_long") or spelling.BOX not in reply:
            raise
        tokens = _tokens(_last_box(reply), allowed)
    sides: list[list[str]] = [[]]
    for token in tokens[1:] if tokens[0] == "=" else tokens:  # a spreadsheet's formula starts with "="
        if token == "=":
            sides.append([])
        else:
            sides[-1].append(token)
    return [_postfix(side) for side in sides]


def is_number(token: str) -> bool:
    return token[-1].isdigit()


def _after_label(reply: str) -> str:
    ends = [reply.rfind(label) + len(label) for label in spelling.LABELS if label in reply]
    return reply[max(ends, default=0) :]


def _last_box(reply: str) -> str:
    """From the opening brace of the last box to its partner. The search stops just past the length limit."""
    rest = "{" + reply.rpartition(spelling.BOX)[2][: spelling.MAX_ANSWER]
    depth = 0
    for end, character in enumerate(rest, 1):
        depth += (character == "{") - (character == "}")
        if depth == 0:
            return rest[:end]
    return rest


def _pieces(answer: str) -> Iterator[tuple[str, str]]:
    """Each token, with its spelling."""
    for number, piece in _PIECE.findall(answer):
        if number:
            whole, _, decimals = number.partition(".")
            yield f"{whole.lstrip('0') or 0}.{decimals.rstrip('0')}".rstrip("."), number
        elif piece in TOKENS:
            yield TOKENS[piece], piece
        elif not piece.strip(spelling.JOINED_LETTERS):
            yield from ((TOKENS[letter], letter) for letter in piece)
        else:
            raise Fault("unknown", clipped(piece))


def _tokens(answer: str, allowed: str) -> list[str]:
    """The tokens of an answer, without its spaces, its Markdown bold and its full stop."""
    if len(answer) > spelling.MAX_ANSWER:
        raise Fault("too_long", spelling.MAX_ANSWER)
    pieces = [piece for piece in _pieces(answer) if piece[0] != SPACE]
    while pieces and pieces[-1][0] in (STOP, STARS):
        pieces.pop()
    if not any(is_number(token) for token, _ in pieces):
        raise Fault("empty")
    tokens: list[str] = []
    for place, (token, written) in enumerate(pieces):
        if token == STOP:
            raise Fault("unknown", written)
        if token == STARS and (not tokens or "=" in (tokens[-1], pieces[place + 1][0])):
            continue
        if token in (STARS, FORBIDDEN):
            raise Fault("operator", written, allowed)
        tokens.append(token)
    return tokens


def _postfix(tokens: list[str]) -> Side:
    """The shunting-yard algorithm. `waiting` holds operators and open brackets."""
    side: Side = []
    waiting: list[str] = []
    expected = "operand"

    def settle(binding: int) -> None:
        while waiting and BINDING.get(waiting[-1], 0) >= binding:
            side.append(waiting.pop())

    def close(bracket: str) -> str:
        settle(1)
        opener = waiting.pop() if waiting else ""
        if CLOSERS.get(opener) != bracket:
            raise Fault("brackets")
        if opener == "denominator":
            side.append("/")
        return "denominator" if opener == "numerator" else "operator"

    previous = ""
    for token in tokens:
        if expected == "operator" and token not in BINDING and token not in ")]}":
            if is_number(token) and is_number(previous):
                raise Fault("no_operator", clipped(token))
            settle(BINDING["*"])  # implicit multiplication
            waiting.append("*")
            expected = "operand"
        previous = token

        if expected in ("numerator", "denominator"):
            if token != "{":
                raise Fault("bad_fraction")
            waiting.append(expected)
            expected = "operand"
        elif expected == "operator" and token in BINDING:
            settle(BINDING[token])
            waiting.append(token)
            expected = "operand"
        elif expected == "operator":
            expected = close(token)
        elif is_number(token):
            side.append(token)
            expected = "operator"
        elif token == FRACTION:
            expected = "numerator"
        elif token in SIGNS or token in CLOSERS:
            waiting.append(SIGNS.get(token, token))
        else:
            raise Fault("no_number", token)

    if expected != "operator":
        raise Fault("unfinished" if expected == "operand" else "bad_fraction")
    settle(1)
    if waiting:
        raise Fault("brackets")
    return side
