"""The part of a job that decides its rows."""

from functools import lru_cache
from typing import Any

from pipeline.game.cards import numbers_in, ranges_text
from pipeline.game.deck import Deck
from pipeline.game.rules import Rules
from pipeline.solver import OPTIONS, Census, ColumnSelection

_targets_text = lru_cache(maxsize=1)(ranges_text)
"""A job's targets are written whenever its manifest is, and there may be very many."""


class Spec(Census):
    """A census, as a run stores it."""

    @property
    def format_version(self) -> int:
        """The oldest format that can describe it. Format 1 knows no house rule and no negative number."""
        least = 2 if self.signed or self.rules.house_rules else 1
        return max(least, *(column.first_format for column in self.columns.declared))

    def written(self: Census) -> dict[str, Any]:
        """The keys and values, as a config would give them. A run's fingerprint rests on them.

        So an option that format 1 lacks comes last, and is left out while it is off.
        """
        oldest = {name: name in self.columns for name, column in OPTIONS.items() if column.first_format == 1}
        newer = {name: True for name in OPTIONS if name in self.columns and name not in oldest}
        return {
            "cards": self.deck.written(),
            "sizes": ranges_text(self.sizes),
            "targets": _targets_text(self.targets),
            "rules": self.rules.written(),
            "solutions": self.columns.solutions,
            **oldest,
            **newer,
        }

    @classmethod
    def parse(cls, written: dict[str, Any]) -> "Spec":
        """The reverse of `written`."""
        return cls(
            deck=Deck.parse(written["cards"]),
            sizes=numbers_in(written["sizes"]),
            targets=numbers_in(written["targets"]),
            rules=Rules(**written["rules"]),
            columns=ColumnSelection(
                written["solutions"], frozenset(name for name in OPTIONS if written.get(name))
            ),
        )
