"""A puzzle, and the limits on which puzzles can be solved."""

from functools import lru_cache
from typing import NamedTuple

from pipeline.errors import InputError
from pipeline.game.cards import Hand, Value, card_text, parse_hand, parse_number
from pipeline.game.rules import RULES, Rules, checked_rules
from pipeline.limits import MAX_LARGE_SIZE, MAX_SIZE, MAX_SIZE_WITH_SEVERAL, MAX_SIZE_WITHOUT_CORES

CLASSIC_TARGET = 24


class Puzzle(NamedTuple):
    """A hand, the number to make from it, and the rules. A number is a `Fraction` only if it is not whole."""

    hand: Hand
    target: Value
    rules: Rules

    @classmethod
    def read(cls, cards: object, target: object = CLASSIC_TARGET, rules: object = Rules()) -> "Puzzle":
        """Parse a user's input. The limit on the number of cards is for the caller to check.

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
        return not self.rules.cause_of_no_cores(self.signed)

    @property
    def is_large(self) -> bool:
        """Whether it has too many cards for an exhaustive search."""
        size = len(self.hand)
        return size > MAX_SIZE_WITH_SEVERAL and size > _size_limit(self.rules, self.signed)[0]

    @property
    def is_whole(self) -> bool:
        return all(type(number) is int for number in (*self.hand, self.target))


def checked_puzzle(puzzle: Puzzle) -> Puzzle:
    """Return the puzzle, or raise if it has too many cards to solve or a card that its rules forbid."""
    hand, _, rules = puzzle
    if len(hand) > MAX_LARGE_SIZE:
        message = f"the hand is past the limit: give at most {MAX_LARGE_SIZE} cards"
        raise InputError(message, "past_limit", "cards")
    for card in hand:
        if not rules.allows(card):
            kind = "negatives" if card < 0 and not rules.negatives else "fractions"
            message = f"the card {card_text(card)} breaks the rule against {kind}: allow {kind}"
            raise InputError(message, "against_rules", "cards")
    return puzzle


def check_hand_size(size: int, rules: Rules, signed: bool, field: str, purpose: str = "") -> None:
    """Raise if a hand is too large for an exhaustive search. `purpose` names what needs one."""
    limit, cause = _size_limit(rules, signed)
    if size > limit:
        problem = f"the limit {f'for {purpose} ' if purpose else ''}is {limit} cards: give fewer"
        raise InputError(f"with {cause}, {problem}" if cause else problem, "past_limit", field)


@lru_cache(maxsize=64)
def _size_limit(rules: Rules, signed: bool) -> tuple[int, str]:
    """Return the size limit for an exhaustive search, and what lowers it, if anything does."""
    limits = {name: RULES[name].max_cards for name in rules.house_operations}
    if len(limits) > 1:
        limits[" and ".join(limits)] = MAX_SIZE_WITH_SEVERAL
    if cause := rules.basic.cause_of_no_cores(signed):
        limits[cause] = MAX_SIZE_WITHOUT_CORES
    return min(((limit, cause) for cause, limit in limits.items()), default=(MAX_SIZE, ""))


def is_at_size_limit(size: int, rules: Rules) -> bool:
    """Return whether a hand without cores is at the size limit for that, or for a house operation.

    Such a hand has too many values to enumerate, so only one of its solutions is found.
    """
    return size >= min([MAX_SIZE_WITHOUT_CORES, *(RULES[name].max_cards for name in rules.house_operations)])
