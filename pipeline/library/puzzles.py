"""A hand with its target, read quickly in the usual case of plain whole numbers."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from pipeline.errors import InputError, quoted
from pipeline.game.cards import Value, parse_hand, parse_number
from pipeline.limits import MAX_SIZE, MAX_VALUE

CLASSIC_TARGET = 24

_WHOLE = r"(?:0|[1-9][0-9]{0,5})"
_PLAIN_NUMBER = re.compile(_WHOLE)
_PLAIN_HAND = re.compile(rf"\[?{_WHOLE}(?:(?:, ?{_WHOLE})*|(?: {_WHOLE})*)\]?")
_DECORATION = str.maketrans("", "", "'\"{}")
_DECIMAL_COMMA = re.compile(r"\d,\d+[\s;]+\d|\d[\s;]+\d+,\d")


class Puzzle(NamedTuple):
    """An ascending hand and a target. A number is a `Fraction` only if it is not whole."""

    hand: tuple[Value, ...]
    target: Value

    @property
    def fits_a_job(self) -> bool:
        return all(type(number) is int and number >= 0 for number in (*self.hand, self.target))


def read_number(written: object) -> Value:
    if type(written) is int and abs(written) <= MAX_VALUE:
        return written
    if isinstance(written, str) and _PLAIN_NUMBER.fullmatch(written):
        return int(written)
    number = parse_number(written)
    return int(number) if number.denominator == 1 else number


def read_hand(written: Any) -> tuple[Value, ...]:
    """Cards as a list, or as text, which may be a printed list.

    >>> read_hand("[8, 3]"), read_hand("['k', '0.5']")
    ((3, 8), (Fraction(1, 2), 13))
    """
    if isinstance(written, str):
        if _PLAIN_HAND.fullmatch(written):
            written = written.strip("[]").replace(",", " ").split()
        elif _DECIMAL_COMMA.search(written):
            raise InputError(
                f"in {quoted(written)}, a comma may be part of a number: "
                "separate all cards alike, and write numbers as 1.5 or 1000"
            )
        else:
            written = written.translate(_DECORATION)
    elif isinstance(written, Mapping | bytes) or not isinstance(written, Iterable):
        raise InputError(f"{quoted(written)} is not a hand: give a list of cards, such as [3, 3, 8, 8]")
    is_plain = isinstance(written, list | tuple) and 0 < len(written) <= MAX_SIZE
    return tuple(sorted(map(read_number, written if is_plain else parse_hand(written))))
