"""Solves one puzzle: `solve`, `difficulty` and `compute_row`."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Generic, TypeVar

from pipeline.clock import checked_timeout, time_limit
from pipeline.errors import InputError, MemoryLimitError, quoted
from pipeline.game.cards import Number, int_if_whole
from pipeline.game.columns import ALL_SOLUTIONS, OPTIONS, ColumnSelection
from pipeline.game.expression import Expression
from pipeline.game.puzzle import Puzzle, check_hand_size, checked_puzzle
from pipeline.game.rules import Rules
from pipeline.limits import MAX_COUNTED_SIZE
from pipeline.rating import Rating, compared_solutions, easiest_first
from pipeline.solver.backend_choice import ALWAYS_COMPILED
from pipeline.solver.columns.base import max_shown
from pipeline.solver.columns.first_miss import first_misses
from pipeline.solver.columns.nearest import nearest_solution
from pipeline.solver.columns.rows import RowBuilder
from pipeline.solver.large_hands import find_solution, large_hand_row, needs_fractions
from pipeline.solver.methods.staged import first_solutions, solver_for_puzzle
from pipeline.solver.options import SolverOptions
from pipeline.solver.request import Request
from pipeline.solver.solutions import Solutions

Attribute = TypeVar("Attribute")


class _timed_cached_property(Generic[Attribute]):
    """A cached property that is computed under the result's time limit. After a timeout, it can be retried.

    `functools.cached_property` would not do: in Python 3.11, all instances of a class share its lock.
    """

    def __init__(self, compute: Callable[[Any], Attribute]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, result: "Result | None", owner: type | None = None) -> Attribute:
        if result is None:
            return self  # type: ignore[return-value]
        with time_limit(result.timeout):
            value = result.__dict__[self._compute.__name__] = self._compute(result)
        return value


@dataclass(frozen=True)
class Result:
    """The result of `solve`. It is true if the puzzle is solvable. Attributes are computed on first use."""

    cards: tuple[Fraction, ...]
    target: Fraction
    rules: Rules
    timeout: float | None = field(default=None, compare=False, repr=False)  # seconds, for each attribute

    def __bool__(self) -> bool:
        return self.solvable

    @property
    def solvable(self) -> bool:
        return self.solution is not None

    @_timed_cached_property
    def solution(self) -> Expression | None:
        """One solution: the first in the order that docs/game.md describes."""
        return next(iter(self._first_result.expressions(0, self.cards)), None)

    @_timed_cached_property
    def easiest(self) -> Expression | None:
        """The solution that the difficulty model rates easiest. Above 6 cards, it is `solution`."""
        basic = self._puzzle._replace(rules=self.rules.basic)  # a house rule is only ever a last resort
        count = compared_solutions(basic)
        candidates = first_solutions(basic, count) if count > 1 and self.solvable else []
        return next(iter(easiest_first(candidates)), self.solution)

    @_timed_cached_property
    def _first_result(self) -> Solutions:
        return _row_builder(self._puzzle, ColumnSelection(1)).solutions

    @property
    def needs_fractions(self) -> bool | None:
        """Whether the puzzle is solvable, but only with a fraction in some step."""
        return bool(self._first_result.needs_fractions[0])

    @_timed_cached_property
    def solutions(self) -> list[Expression]:
        """One expression for each distinct solution, `solution` first. Above 9 cards, only `solution`."""
        return self.first_solutions(ALL_SOLUTIONS if len(self.cards) <= MAX_COUNTED_SIZE else 1)

    @_timed_cached_property
    def n_distinct(self) -> int | None:
        """The number of distinct solutions. None above 9 cards, and if the puzzle has no cores."""
        return self._column_value("count_distinct")

    @_timed_cached_property
    def n_paths(self) -> int | None:
        """The raw count of the classic recursive solver. None above 8 cards, or if it is not defined."""
        return self._column_value("count_paths")

    @_timed_cached_property
    def nearest(self) -> Expression | None:
        """An expression for the whole number nearest to the target, or for the lower of two as near.

        None if the hand makes no whole number, or if the search for one would be too long.
        """
        with suppress(MemoryLimitError):
            return nearest_solution(self._puzzle, SolverOptions())
        return None

    @_timed_cached_property
    def first_miss(self) -> int:
        """The least whole number above 0 that the cards cannot make. It does not depend on the target."""
        check_hand_size(len(self.cards), self.rules, self.cards[0] < 0, "cards", "first_miss")
        return first_misses(Request.from_puzzle(self._puzzle).hands, self.rules)[0]

    def first_solutions(self, count: int) -> list[Expression]:
        """Return the first items of `solutions`, without the cost of listing them all."""
        if type(count) is not int or count < 0:
            raise InputError(f"the count is {quoted(count)}: give a whole number of 0 or more", field="count")
        with time_limit(self.timeout):
            return self._first_solutions(max_shown(min(count, ALL_SOLUTIONS), self.rules))

    def _first_solutions(self, count: int) -> list[Expression]:
        return first_solutions(self._puzzle, count)

    @property
    def signed(self) -> bool:
        """Whether a card or the target is negative."""
        return self._puzzle.signed

    @property
    def _puzzle(self) -> Puzzle:
        return Puzzle(tuple(map(int_if_whole, self.cards)), int_if_whole(self.target), self.rules)

    def _column_value(self, option: str) -> int | None:
        """Return the puzzle's value in the column of an option, or None if it has none."""
        rows = _row_builder(self._puzzle, ColumnSelection(0, frozenset([option])))
        return rows.column(OPTIONS[option]).tolist()[0] if rows.has(OPTIONS[option]) else None


class LargeHandResult(Result):
    """The result for a hand that is too large to search exhaustively. It claims only what one solution shows.

    If the search can neither find a solution nor prove that there is none, reading it raises PipelineError.
    """

    @_timed_cached_property
    def solution(self) -> Expression | None:
        return find_solution(self._puzzle)

    @property
    def needs_fractions(self) -> bool | None:
        return needs_fractions(self.solution)

    @_timed_cached_property
    def easiest(self) -> Expression | None:
        return self.solution

    @_timed_cached_property
    def nearest(self) -> Expression | None:
        return self.solution if self.target.denominator == 1 else None

    def _first_solutions(self, count: int) -> list[Expression]:
        return [self.solution] if count and self.solution else []

    def _column_value(self, option: str) -> int | None:
        return None


def solve(
    cards: str | Iterable[Number], target: Number = 24, rules: Rules = Rules(), timeout: float | None = None
) -> Result:
    """Solve a hand exactly. Above 12 cards, or a lower limit for some rules, it only looks for one solution.

    Args:
        cards: A list, or text such as "A 5 5 5". A card may be a whole number, a decimal, a fraction, or one
            of the letters A, J, Q and K.
        target: The number to make, written in any of those ways.
        rules: The rules of the game.
        timeout: The seconds that each attribute of the result may take. One that takes longer is stopped, and
            raises `TimeLimitError`. Loading and compiling the kernels are not counted.

    >>> result = solve([3, 3, 8, 8])
    >>> result.n_distinct, str(result.solution)
    (1, '8/(3-8/3)')
    """
    puzzle = checked_puzzle(Puzzle.read(cards, target, rules))
    kind = LargeHandResult if puzzle.is_large else Result
    return kind(tuple(map(Fraction, puzzle.hand)), Fraction(puzzle.target), rules, checked_timeout(timeout))


def difficulty(cards: str | Iterable[Number], target: Number = 24, rules: Rules = Rules()) -> Rating:
    """Rate a hand, given as for `solve`. The model is calibrated for four cards of 1 to 13 and 24 only.

    >>> difficulty([1, 1, 4, 6]).level, difficulty([3, 3, 8, 8]).level, difficulty([1, 1, 1, 1]).level
    ('easy', 'expert', None)
    """
    puzzle = Puzzle.read(cards, target, rules)
    check_hand_size(len(puzzle.hand), rules, puzzle.signed, "cards", "a rating")
    row = compute_row(puzzle, ColumnSelection.of(0, difficulty=True))
    return Rating(row["difficulty"], row["level"])


def compute_row(
    puzzle: Puzzle, columns: ColumnSelection, options: SolverOptions = SolverOptions()
) -> dict[str, Any]:
    """Return the row of one puzzle, without importing Arrow."""
    if checked_puzzle(puzzle).is_large:
        return large_hand_row(puzzle, columns)
    return _row_builder(puzzle, columns, options).to_dict()


def _row_builder(
    puzzle: Puzzle, columns: ColumnSelection, options: SolverOptions = SolverOptions()
) -> RowBuilder:
    return RowBuilder(solver_for_puzzle(puzzle, options), Request.from_puzzle(puzzle), columns)


def warm_up() -> None:
    """Load or compile the kernels of `solve`, `hint` and `difficulty`. No time limit interrupts this."""
    for hand in ((1, 2), (-1, 2)):  # the second uses the general solver
        compute_row(Puzzle(hand, 24, Rules()), ColumnSelection(), ALWAYS_COMPILED)
