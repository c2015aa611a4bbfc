"""The definition of a job's rows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from pipeline.game.cards import parse_numbers, ranges_text
from pipeline.game.columns import OPTIONS, ColumnSelection
from pipeline.game.deck import Deck
from pipeline.game.rules import Rules

_targets_text = lru_cache(maxsize=1)(ranges_text)
"""Cached, because the manifest is saved often and a job can have very many targets."""


@dataclass(frozen=True)
class Spec:
    """One row for every hand of some sizes from a deck, with each of some targets."""

    deck: Deck
    sizes: tuple[int, ...]  # ascending
    targets: tuple[int, ...]  # ascending
    rules: Rules
    columns: ColumnSelection

    @property
    def rows(self) -> int:
        return sum(map(self.deck.count_hands, self.sizes)) * len(self.targets)

    @property
    def signed(self) -> bool:
        """Whether any card or target is negative."""
        return min(self.deck.cards[0], self.targets[0]) < 0

    @property
    def cause_of_no_cores(self) -> str:
        return self.rules.cause_of_no_cores(self.signed)

    @property
    def has_cores(self) -> bool:
        """Whether distinct solutions are defined for all its puzzles."""
        return not self.cause_of_no_cores

    @property
    def counted(self) -> bool:
        """Whether its distinct solutions must be counted."""
        return self.columns.counted and self.has_cores

    @property
    def format_version(self) -> int:
        """The oldest run format that can describe it. Format 1 has no house rules or negative numbers."""
        oldest = 2 if self.signed or self.rules.house_rules else 1
        return max(oldest, *(column.first_format for column in self.columns.declared))

    def sum_over_hands(self, per_hand: Callable[[int], float]) -> float:
        """Sum a quantity over all hands, given its value for a hand of each size."""
        return sum(self.deck.count_hands(size) * per_hand(size) for size in self.sizes)

    def to_config(self) -> dict[str, Any]:
        """Return the spec as config keys and values.

        A run's fingerprint is a hash of these, and must never change. Options that are newer than format 1
        therefore come last, and only if they are on.
        """
        oldest = {name: name in self.columns for name, column in OPTIONS.items() if column.first_format == 1}
        newer = {name: True for name in OPTIONS if name in self.columns and name not in oldest}
        return {
            "cards": self.deck.to_config(),
            "sizes": ranges_text(self.sizes),
            "targets": _targets_text(self.targets),
            "rules": self.rules.to_config(),
            "solutions": self.columns.solutions,
            **oldest,
            **newer,
        }

    @classmethod
    def parse(cls, config: dict[str, Any]) -> "Spec":
        """The inverse of `to_config`."""
        options = frozenset(name for name in OPTIONS if config.get(name))
        return cls(
            deck=Deck.parse(config["cards"]),
            sizes=parse_numbers(config["sizes"]),
            targets=parse_numbers(config["targets"]),
            rules=Rules(**config["rules"]),
            columns=ColumnSelection(config["solutions"], options),
        )
