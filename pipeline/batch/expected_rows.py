"""Lists the puzzles that a run should hold. It shares no code with the engine, which the audit checks."""

from collections import Counter
from collections.abc import Iterator
from math import comb, factorial, prod
from typing import Any

from pipeline.game.spec import Spec

Hand = tuple[int, ...]
Row = dict[str, Any]


class ExpectedRows:
    def __init__(self, spec: Spec) -> None:
        self._spec, self._cards, largest = spec, spec.deck.cards, spec.sizes[-1]
        self._copies = spec.deck.copies or (largest,) * len(self._cards)
        self._deck_copies = dict(zip(self._cards, spec.deck.copies or (), strict=False))
        # `_hand_counts[s][i]` is the number of hands of s cards that use only the cards from index i on.
        self._hand_counts = [[int(size == 0)] * (len(self._cards) + 1) for size in range(largest + 1)]
        for size in range(1, largest + 1):
            for index in reversed(range(len(self._cards))):
                choices = range(min(self._copies[index], size) + 1)
                self._hand_counts[size][index] = sum(
                    self._hand_counts[size - taken][index + 1] for taken in choices
                )

    def starting_at(self, row: int) -> Iterator[tuple[Row, int]]:
        """Yield, for each row from this one on, the columns that describe its hand, and its target."""
        skipped_hands, skipped_targets = divmod(row, len(self._spec.targets))
        for size in self._spec.sizes:
            for hand in self._hands(size, 0, skipped_hands):
                held, text = Counter(hand), " ".join(map(str, hand))
                hand_columns = {
                    "hand": text,
                    "cards": list(hand),
                    "n_cards": size,
                    "deals": self._deals(held, size),
                }
                for target in self._spec.targets[skipped_targets:]:
                    yield hand_columns, target
                skipped_targets = 0
            skipped_hands = max(skipped_hands - self._hand_counts[size][0], 0)

    def _hands(self, size: int, start: int, skipped: int) -> Iterator[Hand]:
        """Yield the hands of the cards from index `start` on, in lexicographic order, after `skipped`."""
        if size == 0:
            yield ()
            return
        for index in range(start, len(self._cards)):
            for taken in range(min(self._copies[index], size), 0, -1):
                count = self._hand_counts[size - taken][index + 1]
                if skipped < count:
                    lowest = (self._cards[index],) * taken
                    yield from (lowest + rest for rest in self._hands(size - taken, index + 1, skipped))
                skipped = max(skipped - count, 0)

    def _deals(self, held: Counter[int], size: int) -> int:
        if self._deck_copies:
            return prod(comb(self._deck_copies[card], copies) for card, copies in held.items())
        return factorial(size) // prod(map(factorial, held.values()))
