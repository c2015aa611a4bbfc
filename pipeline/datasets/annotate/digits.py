"""Hands that are written without separators, such as 3388 for 3 3 8 8."""

import logging
import re
import unicodedata
from contextlib import suppress
from typing import Any

from pipeline.errors import InputError, quoted, setting
from pipeline.game.cards import is_list, parse_hand

log = logging.getLogger(__name__)

_WORD = re.compile(r"""[^\s,;、'"\[\](){}]+""")

_CARDS = re.compile(r"([0-9]+|[1-9AJQK]+)(?:\.0+)?", re.IGNORECASE)
"""Cards of one character each. pandas writes 3388 as 3388.0, and the 0 of 10JQK is not a card."""


def hand_words(hand: object) -> list[Any]:
    """Return the unparsed numbers of a hand, in their written order."""
    if isinstance(hand, str):
        return _WORD.findall(unicodedata.normalize("NFKC", hand))
    return list(hand) if is_list(hand) else [hand]


def split_digits(hand: object) -> list[str]:
    """Return each digit or letter of a hand as a card.

    >>> split_digits("0046"), split_digits(3388.0), split_digits("A 5 5 5")
    (['0', '0', '4', '6'], ['3', '3', '8', '8'], ['A', '5', '5', '5'])
    """
    words = hand_words(hand)
    cards: list[str] = []
    for word in words:
        match = _CARDS.fullmatch(str(word).strip())
        if not match or (len(words) > 1 and len(match[1]) > 1):
            problem = f"with {setting('digits', True)}, each card is one digit or letter"
            message = f"{quoted(hand)} is ambiguous: {problem}, as in 3388 or 3 3 8 8"
            raise InputError(message, "ambiguous", "cards")
        cards += match[1]
    return cards


class UnsplitHands:
    """Notices hands such as 3388 in a table that is read without `digits`. A list such as [100] is clear."""

    def __init__(self) -> None:
        self._example: str | None = None
        self._has_other_hands = self._warned = False

    def add(self, hand: object) -> None:
        text = "" if is_list(hand) else unicodedata.normalize("NFKC", str(hand))
        match = _CARDS.fullmatch(text.strip())
        if match and len(match[1]) >= 3:
            self._example = self._example or match[1]
        elif not self._has_other_hands:
            with suppress(InputError):
                self._has_other_hands = bool(parse_hand(hand))

    def report(self, is_last_batch: bool) -> None:
        """Refuse a table that has only such hands. Warn once about a table that has others too."""
        if self._example is None or self._warned:
            return
        fix = f"give {setting('digits', True)} if each digit is a card"
        if self._has_other_hands:
            log.warning("A hand such as %s is read as one card: %s.", quoted(self._example), fix)
            self._warned = True
        elif is_last_batch:
            problem = f"every hand is one number, such as {quoted(self._example)}"
            raise InputError(f"{problem}: {fix}, or write a single card as [100]", "ambiguous", "digits")
