"""Parses and formats cards, hands and ranges of numbers."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import TypeGuard

from pipeline.errors import InputError, quoted
from pipeline.limits import MAX_READ_SIZE, MAX_VALUE

Number = int | float | Fraction | Decimal | str
"""A card or a target, as a user may give it."""

Value = int | Fraction
"""A number that is held exactly."""

Hand = tuple[Value, ...]
"""Cards in ascending order."""

FACES = {"A": 1, "J": 11, "Q": 12, "K": 13}

_NUMBER = re.compile(
    r"[-+]?(\d{1,20}(/\d{1,20})?|\d{0,20}\.\d{1,20}(E[-+]?\d\d?)?|\d{1,20}E[-+]?\d\d?)", re.ASCII
)
_WHOLE = r"(?:0|[1-9][0-9]{0,5})"
_PLAIN_NUMBER = re.compile(_WHOLE)
_PLAIN_HAND = re.compile(rf"\[?{_WHOLE}(?:[, ] ?{_WHOLE})*\]?")
_RANGE_MARK = re.compile(r"(?<=\w)\s*(?:-|\.\.\.?|~|—)\s*(?=\w)|(?<=\w)\s*(?:\.\.\.?|~|—)\s*(?=-\w)")
_SEPARATOR = re.compile(r"[\s,;、]+")
_THOUSANDS = re.compile(r"(?<![\d,])[1-9]\d{0,2}(,\d{3})+(?![\d,])")
_RANGE_WITH_THOUSANDS = re.compile(r"(-?\d+)(?:\.\.|-(?=-))(-?[1-9]\d{0,2}),([1-9]\d\d)")
"""A group of digits that starts with 0 is not ambiguous, and `_split_words` refuses it."""


def _normalize(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-").strip().upper()


def _split_words(text: str, field: str | None = None) -> list[str]:
    """Split a list that is written on one line into its items."""
    if re.search(r",0\d\d", text) and (number := _THOUSANDS.search(text)):
        message = f"{quoted(number[0])} has a comma in it: write {number[0].replace(',', '')}"
        raise InputError(message, "ambiguous", field)
    words = (word.strip("'\"{}") for word in _SEPARATOR.split(text.strip("[](){}'\"")))
    return [word for word in words if word]


def parse_number(value: object, field: str | None = None, faces: int | None = None) -> Value:
    """Parse a card or a target exactly. A float stands for the decimal that it prints as.

    `faces` is the value of J, Q and K under the rule of that name, or None.

    >>> [str(parse_number(value)) for value in ("q", "-3", 0.1, "2/6")]
    ['12', '-3', '1/10', '1/3']
    """
    if type(value) is int and abs(value) <= MAX_VALUE:
        return value
    if isinstance(value, str) and _PLAIN_NUMBER.fullmatch(value):
        return int(value)
    if isinstance(value, int) and abs(value) > MAX_VALUE:
        raise _too_large(value, field)
    text = _normalize(str(value))
    if (letter := text.removeprefix("-")) in FACES:
        return (1 if letter == text else -1) * (faces if faces and letter != "A" else FACES[letter])
    if not _NUMBER.fullmatch(text):
        if text.isascii() and text.isdigit():
            raise _too_large(value, field)
        message = f"{quoted(value)} is not a number: write one such as 8, or A, J, Q or K"
        raise InputError(message, "not_a_number", field)
    try:
        number = Fraction(text)
    except ZeroDivisionError:
        message = f"{quoted(value)} divides by zero: give another number"
        raise InputError(message, "not_a_number", field) from None
    if max(abs(number.numerator), number.denominator) > MAX_VALUE:
        raise _too_large(value, field)
    return int_if_whole(number)


def int_if_whole(number: Value) -> Value:
    """Convert a whole number to an int, which is far quicker to compute with than a Fraction."""
    return number.numerator if number.denominator == 1 else number


def _too_large(value: object, field: str | None) -> InputError:
    limit = f"a number, and each half of a fraction, can be at most {MAX_VALUE:,}"
    return InputError(f"{quoted(value)} is past the limit: {limit}", "past_limit", field)


def parse_hand(value: object, faces: int | None = None) -> Hand:
    """Parse a hand from a list or from text, which may be a printed list. The result is ascending.

    >>> hand_text(parse_hand("k, 3 A")), hand_text(parse_hand("['8', '0.5']"))
    ('1 3 13', '0.5 8')
    """
    if isinstance(value, str):
        if len(value) < MAX_READ_SIZE and _PLAIN_HAND.fullmatch(value):  # a shortcut for the usual case
            return tuple(sorted(map(int, value.strip("[]").replace(",", " ").split())))
        value = _split_words(_normalize(value), "cards")
    elif not is_list(value):
        message = f"{quoted(value)} is not a hand: give a list of cards, such as [3, 3, 8, 8]"
        raise InputError(message, field="cards")
    cards = sorted([parse_number(card, "cards", faces) for card in islice(value, MAX_READ_SIZE + 1)])
    if not cards:
        raise InputError("the hand is empty: give its cards, such as 3 3 8 8", "missing", "cards")
    if len(cards) > MAX_READ_SIZE:
        raise InputError(f"the hand is past the limit of {MAX_READ_SIZE} cards", "past_limit", "cards")
    return tuple(cards)


def is_list(value: object) -> TypeGuard[Iterable[object]]:
    """Return whether iterating over a value gives its items. A mapping would give keys, and bytes codes."""
    if type(value) in (list, tuple):
        return True
    has_items = isinstance(value, Iterable) and getattr(value, "ndim", 1) == 1  # ndim is NumPy's
    return has_items and not isinstance(value, str | Mapping | bytes | bytearray | memoryview)


def parse_whole(value: object) -> int:
    """Parse a number in a job, which must be whole."""
    number = parse_number(value)
    if number.denominator != 1:
        reason = "jobs, ranges and lists take only those (`solve` takes any one number)"
        raise InputError(f"{quoted(value)} is not a whole number: {reason}")
    return int(number)


def parse_ranges(value: object, faces: int | None = None) -> list[range]:
    """Parse a number, a range, or a list of those. Under the rule `faces`, each letter is its own range.

    >>> parse_ranges("A..10, k"), parse_ranges("-13..-1"), parse_ranges("9-Q", faces=10)
    ([range(1, 11), range(13, 14)], [range(-13, 0)], [range(9, 11), range(10, 11), range(10, 11)])
    """
    ranges = []
    value = [] if value is None else value
    for item in value if is_list(value) else [value]:
        if not isinstance(item, str):
            number = parse_whole(item)
            ranges.append(range(number, number + 1))
            continue
        refuse_ambiguous_range(item)
        for word in _split_words(_RANGE_MARK.sub("..", _normalize(item))):
            span = _parse_range(word)
            ranks = FACES.values() if re.search("[JQK]", word) else ()
            letters = [rank for rank in ranks if rank > 10 and rank in span]
            if faces and letters:
                parts = range(span.start, letters[0]), range(letters[-1] + 1, span.stop)
                ranges += [*filter(None, parts), *[range(faces, faces + 1)] * len(letters)]
            else:
                ranges.append(span)
    if not ranges:
        raise InputError("give a number, a range such as 1-13, or a list", "missing")
    return ranges


def refuse_ambiguous_range(text: str) -> None:
    """1-2,500 could be one range with a thousands separator, or a range and a number."""
    if match := _RANGE_WITH_THOUSANDS.fullmatch(_RANGE_MARK.sub("..", _normalize(text)).strip("[](){}'\" ")):
        first, last, digits = match.groups()
        as_range, as_list = _range_text(first, last + digits), f"{_range_text(first, last)}, {digits}"
        fix = f"write {as_range} for one range, or {as_list!r} with a space for a list"
        raise InputError(f"the comma in {quoted(text)} is ambiguous: {fix}", "ambiguous")


def parse_numbers(value: object, faces: int | None = None) -> tuple[int, ...]:
    """Return the distinct numbers in a range or a list, ascending."""
    numbers: list[int] = []
    for span in sorted(parse_ranges(value, faces), key=lambda span: span.start):
        numbers += range(max(span.start, numbers[-1] + 1 if numbers else span.start), span.stop)
    return tuple(numbers)


def _parse_range(word: str) -> range:
    ends = word.replace("--", "..-").split("..")
    if len(ends) > 2 or not all(ends):
        raise InputError(f"{quoted(word)} is not a range: write both ends, as in 1-13 or -13..13")
    first, last = parse_whole(ends[0]), parse_whole(ends[-1])
    if first > last:
        raise InputError(f"the range is reversed: write {_range_text(ends[1], ends[0])}")
    return range(first, last + 1)


def _range_text(first: object, last: object) -> str:
    return f"{first}..{last}" if str(first).startswith("-") else f"{first}-{last}"


def ranges_text(numbers: Iterable[int]) -> str:
    """Format ascending numbers in the short form that `parse_ranges` reads.

    >>> ranges_text([-3, -2, 1, 2, 3, 25])
    '-3..-2, 1-3, 25'
    """
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return ", ".join(str(first) if first == last else _range_text(first, last) for first, last in runs)


def card_text(card: Fraction | int) -> str:
    """Format a card, as a decimal if that is exact: 1/2 could be mistaken for the cards 1 and 2."""
    if card.denominator == 1:
        return str(card)
    decimal = Decimal(card.numerator) / card.denominator
    return format(decimal, "f") if decimal == card else str(card)


def hand_text(cards: Iterable[Fraction | int]) -> str:
    return " ".join(map(card_text, cards))


def as_json(number: Value) -> int | str:
    """Return a form that JSON holds exactly: an integer if the number is whole, and otherwise text."""
    return int(number) if number.denominator == 1 else card_text(number)
