"""The cards that hands are drawn from."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby, pairwise
from math import comb

from pipeline.errors import InputError, quoted
from pipeline.game.cards import FACES, parse_ranges, ranges_text
from pipeline.limits import MAX_COPIES


@dataclass(frozen=True)
class Deck:
    """Distinct cards, ascending, and the copies of each. If `copies` is None, they are unlimited."""

    cards: tuple[int, ...]
    copies: tuple[int, ...] | None = None

    @classmethod
    def parse(cls, value: object, faces: int | None = None) -> "Deck":
        """Parse a range, a list, or a mapping from cards to their copies.

        Under the rule `faces`, J, Q and K become the same card, and their copies add.
        """
        if isinstance(value, Deck):
            return value
        if isinstance(value, Mapping) and not any(value.values()) and ":" in str([*value]):
            value = ",".join(map(str, value))  # YAML reads {1-13:4} as a key with no value
        if isinstance(value, str) and re.search("[:：]", value):
            pairs = _pairs_in(value)
        elif isinstance(value, Mapping):
            pairs = list(value.items())
        else:
            _refuse_repeats(parse_ranges(value))
            return cls(tuple(sorted({card for span in parse_ranges(value, faces) for card in span})))
        named, groups = [], []
        for cards, copies in pairs:
            if type(copies) is not int or not 1 <= copies <= MAX_COPIES:
                fix = f"give 1 to {MAX_COPIES}, as in {{1-13: 4}}"
                raise InputError(f"{quoted(cards)} has {quoted(copies)} copies: {fix}")
            named += parse_ranges(cards)
            groups += [(span, copies) for span in parse_ranges(cards, faces)]
        _refuse_repeats(named)
        held: Counter[int] = Counter()
        for span, copies in groups:
            held.update(dict.fromkeys(span, copies))
        if not held:
            raise InputError("the deck is empty: give cards and their copies, as in {1-13: 4}")
        if max(held.values()) > MAX_COPIES:
            raise InputError(f"the face cards add up to over {MAX_COPIES} copies: give fewer", "past_limit")
        return cls(tuple(sorted(held)), tuple(held[card] for card in sorted(held)))

    def to_config(self) -> str | dict[str, int]:
        """Return the shortest form that `parse` reads back."""
        if self.copies is None:
            return ranges_text(self.cards)
        groups = groupby(zip(self.cards, self.copies, strict=True), key=lambda pair: pair[1])
        texts = ((ranges_text(card for card, _ in pairs), copies) for copies, pairs in groups)
        return {span: copies for text, copies in texts for span in text.split(", ")}

    def __str__(self) -> str:
        return str(self.to_config()).replace("'", "")

    def check_faces(self, faces: int | None) -> None:
        """Refuse 11, 12 and 13 under the rule `faces`. They look like J, Q and K, but it ignores them."""
        if faces and (numerals := [card for card in self.cards if 10 < card <= FACES["K"]]):
            problem = f"faces is {faces}, but the cards include {ranges_text(numerals)}"
            reason = "that rule changes only the letters J, Q and K"
            fix = "write the cards with letters, such as A-K, or leave out faces"
            raise InputError(f"{problem}, and {reason}: {fix}", "conflict", "cards")

    def without_negatives(self) -> "Deck":
        first = bisect_left(self.cards, 0)
        return Deck(self.cards[first:], self.copies and self.copies[first:])

    def copies_up_to(self, size: int) -> list[int]:
        """Return how many of each card a hand of this size can hold."""
        return [size] * len(self.cards) if self.copies is None else [min(n, size) for n in self.copies]

    def highest(self, size: int) -> list[int]:
        """Return the highest hand of a size, or the whole deck if it has fewer cards."""
        held = zip(self.cards[-size:], self.copies_up_to(size)[-size:], strict=True)
        return [card for card, copies in held for _ in range(copies)][-size:]

    def count_hands(self, size: int) -> int:
        """Count the distinct hands of a size."""
        # It is a coefficient of the product, over the cards, of (1 - x^(copies + 1)) / (1 - x).
        top = [1] + [0] * size
        for copies, cards in Counter(self.copies or ()).items():
            step = copies + 1
            top = [
                sum((-1) ** k * comb(cards, k) * top[power - k * step] for k in range(power // step + 1))
                for power in range(size + 1)
            ]
        return sum(top[size - k] * comb(len(self.cards) + k - 1, k) for k in range(size + 1))

    def count_deals(self, size: int) -> int:
        """Count the deals of all hands of a size."""
        return len(self.cards) ** size if self.copies is None else comb(sum(self.copies), size)


def _pairs_in(text: str) -> list[tuple[object, object]]:
    """Parse the cards and copies of a deck that is written on one line, such as "{1-10: 2, 25: 1}"."""
    pairs: list[tuple[object, object]] = []
    for item in filter(str.strip, re.split("[,，;]", text.strip("{} "))):
        cards, _, copies = item.replace("：", ":").partition(":")
        pairs.append((cards.strip(), int(copies) if re.fullmatch(r"\s*\d{1,9}\s*", copies) else copies))
    return pairs


def _refuse_repeats(spans: Iterable[range]) -> None:
    for earlier, span in pairwise(sorted(spans, key=lambda span: span.start)):
        if span.start < earlier.stop:
            fix = f"name each card once, and give copies as a deck, such as {{{span.start}: 2}}"
            raise InputError(f"the card {span.start} is given twice: {fix}")
