"""What is to be found out about puzzles. This module imports no kernel, so any layer above may use it."""

from dataclasses import dataclass, replace
from typing import Literal

from pipeline.errors import InputError
from pipeline.game.deck import Deck
from pipeline.game.rules import Rules
from pipeline.limits import MAX_HOUSE_SIZES, MAX_SIGNED_SIZE, MAX_SIZE_WITH_SEVERAL
from pipeline.rating import K

EVERY_SOLUTION = 2**62

NEAREST_TOO_LARGE = "a nearest number is past the limit of 64 bits: give smaller cards, or allow +"


def check_size(size: int, rules: Rules, signed: bool, field: str) -> None:
    """Refuse a hand that is too large for the general solver, if it would take that one."""
    limits = {name: MAX_HOUSE_SIZES[name] for name in rules.house_operations}
    if len(limits) > 1:
        limits[" and ".join(limits)] = MAX_SIZE_WITH_SEVERAL
    if signed:
        limits["a negative number"] = MAX_SIGNED_SIZE
    for cause, most in sorted(limits.items(), key=lambda limit: limit[1]):
        if size > most:
            raise InputError(f"with {cause}, the limit is {most} cards: give fewer", "past_limit", field)


def has_paths(rules: Rules, signed: bool) -> bool:
    """Whether `n_paths` is defined. The classic solver uses every card, and knows only the four operators."""
    return rules.use_all and not rules.house_operations and not (rules.signs and signed)


@dataclass(frozen=True)
class Wanted:
    """The columns to give, under the names that a config has for them."""

    solutions: int | Literal["all"] = 1
    count_distinct: bool = True
    count_paths: bool = False
    difficulty: bool = False
    nearest: bool = False

    @property
    def shown(self) -> int:
        """The most solutions that a row holds."""
        return EVERY_SOLUTION if self.solutions == "all" else self.solutions

    @property
    def listed(self) -> int:
        """The most solutions that are listed for a row. A rating looks at more than may be shown."""
        return max(self.shown, K if self.difficulty else 0)

    @property
    def counted(self) -> bool:
        """Whether distinct solutions have to be counted, for their own column or for a rating."""
        return self.count_distinct or self.difficulty


@dataclass(frozen=True)
class Census:
    """Every hand of some sizes from a deck, with each of some targets."""

    deck: Deck
    sizes: tuple[int, ...]  # ascending
    targets: tuple[int, ...]  # ascending
    rules: Rules
    wanted: Wanted
    counts_given: bool = False  # whether they come from a count by value, and not from its solver

    @property
    def has_cores(self) -> bool:
        """As `Puzzle.has_cores`, for all its puzzles."""
        return min(self.deck.cards[0], self.targets[0]) >= 0 and not self.rules.house_operations

    @property
    def counted(self) -> bool:
        """Whether its solver has to count."""
        return self.wanted.counted and self.has_cores and not self.counts_given

    def given_counts(self, given: bool) -> "Census":
        return replace(self, counts_given=given)
