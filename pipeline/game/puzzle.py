"""The one type that goes through solving, checking, looking up, rating and annotating."""

from typing import NamedTuple

from pipeline.game.cards import Hand, Value, parse_hand, parse_number
from pipeline.game.rules import Rules, checked_rules

CLASSIC_TARGET = 24


class Puzzle(NamedTuple):
    """A hand, the number to make from it, and the rules. A number is a `Fraction` only if it is not whole."""

    hand: Hand
    target: Value
    rules: Rules

    @classmethod
    def read(cls, cards: object, target: object = CLASSIC_TARGET, rules: object = Rules()) -> "Puzzle":
        """The puzzle that a user means. How many cards are too many is for each caller to say.

        >>> Puzzle.read("k, 3 A", "0.5")[:2]
        ((1, 3, 13), Fraction(1, 2))
        """
        game = checked_rules(rules)
        return cls(parse_hand(cards, game.faces), parse_number(target, "target", game.faces), game)

    @property
    def signed(self) -> bool:
        """Whether a card or the target is negative."""
        return self.hand[0] < 0 or self.target < 0

    @property
    def has_cores(self) -> bool:
        """Whether its distinct solutions are defined."""
        return not self.signed and not self.rules.house_operations

    @property
    def is_whole(self) -> bool:
        return all(type(number) is int for number in (*self.hand, self.target))
