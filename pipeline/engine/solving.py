"""Solves one hand."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice

from pipeline.engine.nearest import nearest_whole
from pipeline.engine.paths import count_paths
from pipeline.engine.question import ALL, Question
from pipeline.engine.signed import signed_solutions
from pipeline.engine.solver import answer_hand
from pipeline.errors import InputError, quoted
from pipeline.game.cards import Number, card_text, parse_hand, parse_number
from pipeline.game.expression import Expression, parse_expression
from pipeline.game.rules import Rules
from pipeline.limits import MAX_COUNTED_SIZE, MAX_PATHS_SIZE, MAX_SIGNED_SIZE


@dataclass(frozen=True)
class Result:
    """What a hand can do; true if it is solvable. Each attribute is worked out when it is first read."""

    cards: tuple[Fraction, ...]
    target: Fraction
    rules: Rules

    def __bool__(self) -> bool:
        return self.solvable

    @property
    def solvable(self) -> bool:
        return self.solution is not None

    @cached_property
    def solution(self) -> Expression | None:
        """One answer: in whole-number steps if there is one, and then with the smallest core."""
        return next(iter(self.first_solutions(1)), None)

    @property
    def needs_fractions(self) -> bool:
        """Solvable, but not in whole numbers."""
        return self.solution is not None and any(step.value.denominator > 1 for step in self.solution.walk())

    @cached_property
    def solutions(self) -> list[Expression]:
        """One answer for each distinct solution, `solution` first. Above 9 cards, only `solution`."""
        return self.first_solutions(ALL if len(self.cards) <= MAX_COUNTED_SIZE else 1)

    @cached_property
    def n_distinct(self) -> int | None:
        """The number of distinct solutions. None above 9 cards, and if a number is negative."""
        if self.signed or len(self.cards) > MAX_COUNTED_SIZE:
            return None
        return int(answer_hand(self.cards, self.rules, Question([self.target], True, 0)).n_distinct[0])

    @cached_property
    def n_paths(self) -> int | None:
        """The raw count of the classic recursive solver. None above 8 cards, and without `use_all`."""
        if not self.rules.use_all or len(self.cards) > MAX_PATHS_SIZE:
            return None
        return int(count_paths([self.cards], [self.target], self.rules)[0])

    @cached_property
    def nearest(self) -> Expression | None:
        """An answer worth the whole number that is nearest to the target; the lower of two as near.

        None if the hand makes no whole number, or if the search for one would be too long.
        """
        number = nearest_whole(self.cards, self.target, self.rules)
        return None if number is None else Result(self.cards, Fraction(number), self.rules).solution

    def first_solutions(self, count: int) -> list[Expression]:
        """The start of `solutions`, without the cost of listing them all."""
        if type(count) is not int or count < 0:
            raise InputError(f"the count is {quoted(count)}: give a whole number of 0 or more")
        if self.signed:
            return list(islice(signed_solutions(self.cards, self.target, self.rules), min(count, ALL)))
        texts = answer_hand(
            self.cards, self.rules, Question([self.target], False, min(count, ALL))
        ).solutions(0)
        if all(card.denominator == 1 for card in self.cards):
            return [parse_expression(text) for text in texts]
        return [parse_expression(text, sorted(set(self.cards)).__getitem__) for text in texts]

    @property
    def signed(self) -> bool:
        """Whether a card or the target is negative."""
        return min(*self.cards, self.target) < 0


def solve(cards: str | Iterable[Number], target: Number = 24, rules: Rules = Rules()) -> Result:
    """Solve a hand exactly. Numbers may be whole, decimal, fractions or the letters A, J, Q and K.

    >>> result = solve([3, 3, 8, 8])
    >>> result.n_distinct, str(result.solution)
    (1, '8/(3-8/3)')
    """
    if not isinstance(rules, Rules):
        raise InputError(f"the rules are {quoted(rules)}: give a Rules, such as Rules(fractions=False)")
    result = Result(parse_hand(cards), parse_number(target), rules)
    for card in result.cards:
        if (card < 0 and not rules.negatives) or (card.denominator > 1 and not rules.fractions):
            kind = "negatives" if card < 0 and not rules.negatives else "fractions"
            raise InputError(f"the card {card_text(card)} breaks the rule against {kind}: allow {kind}")
    if result.signed and len(result.cards) > MAX_SIGNED_SIZE:
        raise InputError(f"with a negative number, the limit is {MAX_SIGNED_SIZE} cards: give fewer")
    return result
