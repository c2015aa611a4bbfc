"""The puzzles that a run must hold, from any row on. The audit lists them itself, without the engine."""

from collections import Counter
from collections.abc import Iterator
from math import comb, factorial, prod
from typing import Any

from pipeline.game.spec import Spec

Hand = tuple[int, ...]
Row = dict[str, Any]


class DueRows:
    def __init__(self, spec: Spec) -> None:
        self._spec, self._cards, largest = spec, spec.deck.cards, spec.sizes[-1]
        self._copies = spec.deck.copies or (largest,) * len(self._cards)
        self._held_in_deck = dict(zip(self._cards, spec.deck.copies or (), strict=False))
        # `_ways[s][i]` is the number of hands of s cards, all from the card at place i on.
        self._ways = [[int(size == 0)] * (len(self._cards) + 1) for size in range(largest + 1)]
        for size in range(1, largest + 1):
            for place in reversed(range(len(self._cards))):
                takings = range(min(self._copies[place], size) + 1)
                self._ways[size][place] = sum(self._ways[size - taken][place + 1] for taken in takings)

    def starting_at(self, row: int) -> Iterator[tuple[Row, int]]:
        """In row order: the columns that the hand decides, and the target."""
        skipped_hands, skipped_targets = divmod(row, len(self._spec.targets))
        for size in self._spec.sizes:
            for hand in self._hands(size, 0, skipped_hands):
                held, text = Counter(hand), " ".join(map(str, hand))
                known = {"hand": text, "cards": list(hand), "n_cards": size, "deals": self._deals(held, size)}
                for target in self._spec.targets[skipped_targets:]:
                    yield known, target
                skipped_targets = 0
            skipped_hands = max(skipped_hands - self._ways[size][0], 0)

    def _hands(self, size: int, start: int, skipped: int) -> Iterator[Hand]:
        """The hands from the card at `start` on, in dictionary order, without the first few."""
        if size == 0:
            yield ()
            return
        for place in range(start, len(self._cards)):
            for taken in range(min(self._copies[place], size), 0, -1):
                ways = self._ways[size - taken][place + 1]
                if skipped < ways:
                    lowest = (self._cards[place],) * taken
                    yield from (lowest + rest for rest in self._hands(size - taken, place + 1, skipped))
                skipped = max(skipped - ways, 0)

    def _deals(self, held: Counter[int], size: int) -> int:
        if self._held_in_deck:
            return prod(comb(self._held_in_deck[card], count) for card, count in held.items())
        return factorial(size) // prod(map(factorial, held.values()))
