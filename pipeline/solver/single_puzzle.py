"""One puzzle: `solve`, `difficulty`, and a single row."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Generic, TypeVar

from pipeline.clock import checked_timeout, time_limit
from pipeline.errors import InputError, MemoryLimitError, quoted
from pipeline.game.cards import Number, simplest
from pipeline.game.expression import Expression
from pipeline.game.puzzle import Puzzle
from pipeline.game.rules import Rules
from pipeline.limits import MAX_COUNTED_SIZE
from pipeline.rating import Rating
from pipeline.solver.choice import ALWAYS_COMPILED
from pipeline.solver.columns import ALL_SOLUTIONS, OPTIONS, ColumnSelection
from pipeline.solver.columns.nearest import nearest_solution
from pipeline.solver.columns.rows import RowBuilder, max_shown
from pipeline.solver.options import SolverOptions
from pipeline.solver.request import Request, checked_puzzle
from pipeline.solver.solutions import Solutions
from pipeline.solver.solvers import solver_for_puzzle
from pipeline.solver.solvers.general import GeneralSolver

Attribute = TypeVar("Attribute")


class _remembered(Generic[Attribute]):
    """Like `functools.cached_property`, which on Python 3.11 makes all objects of a class share one lock.

    The work has the result's time limit. If that passes, the next read starts it again.
    """

    def __init__(self, work_out: Callable[[Any], Attribute]) -> None:
        self._work_out, self.__doc__ = work_out, work_out.__doc__

    def __get__(self, result: "Result | None", owner: type | None = None) -> Attribute:
        if result is None:
            return self  # type: ignore[return-value]
        with time_limit(result.timeout):
            value = result.__dict__[self._work_out.__name__] = self._work_out(result)
        return value


@dataclass(frozen=True)
class Result:
    """What a hand can do; true if it is solvable. Each attribute is worked out when it is first read."""

    cards: tuple[Fraction, ...]
    target: Fraction
    rules: Rules
    timeout: float | None = field(default=None, compare=False, repr=False)  # seconds, for each attribute

    def __bool__(self) -> bool:
        return self.solvable

    @property
    def solvable(self) -> bool:
        return self.solution is not None

    @_remembered
    def solution(self) -> Expression | None:
        """One answer: the first in the order that docs/game.md describes."""
        return next(iter(self._first.expressions(0, self.cards)), None)

    @_remembered
    def _first(self) -> Solutions:
        return _rows_of(self._puzzle, ColumnSelection(1)).found

    @property
    def needs_fractions(self) -> bool:
        """Solvable, but not in whole numbers."""
        return bool(self._first.needs_fractions[0])

    @_remembered
    def solutions(self) -> list[Expression]:
        """One answer for each distinct solution, `solution` first. Above 9 cards, only `solution`."""
        return self.first_solutions(ALL_SOLUTIONS if len(self.cards) <= MAX_COUNTED_SIZE else 1)

    @_remembered
    def n_distinct(self) -> int | None:
        """The number of distinct solutions. None above 9 cards, and if the puzzle has no cores."""
        return self._figure("count_distinct")

    @_remembered
    def n_paths(self) -> int | None:
        """The raw count of the classic recursive solver. None above 8 cards, or if it is not defined."""
        return self._figure("count_paths")

    @_remembered
    def nearest(self) -> Expression | None:
        """An answer worth the whole number that is nearest to the target; the lower of two as near.

        None if the hand makes no whole number, or if the search for one would be too long.
        """
        with suppress(MemoryLimitError):
            return nearest_solution(self._puzzle, SolverOptions())
        return None

    @_remembered
    def first_miss(self) -> int:
        """The least whole number above 0 that the cards cannot make. The target has no part in it."""
        return GeneralSolver().first_misses(Request.from_puzzle(self._puzzle).hands, self.rules)[0]

    def first_solutions(self, count: int) -> list[Expression]:
        """The start of `solutions`, without the cost of listing them all."""
        if type(count) is not int or count < 0:
            raise InputError(f"the count is {quoted(count)}: give a whole number of 0 or more", field="count")
        most = max_shown(min(count, ALL_SOLUTIONS), self.rules)
        with time_limit(self.timeout):
            found = solver_for_puzzle(self._puzzle, SolverOptions()).solve(
                Request.from_puzzle(self._puzzle), most
            )
            return found.expressions(0, self.cards, most)

    @property
    def signed(self) -> bool:
        """Whether a card or the target is negative."""
        return self._puzzle.signed

    @property
    def _puzzle(self) -> Puzzle:
        return Puzzle(tuple(map(simplest, self.cards)), simplest(self.target), self.rules)

    def _figure(self, option: str) -> int | None:
        """What the puzzle's row has in the column of an option."""
        rows = _rows_of(self._puzzle, ColumnSelection(0, frozenset([option])))
        return rows.column(OPTIONS[option]).tolist()[0] if rows.has(OPTIONS[option]) else None


def solve(
    cards: str | Iterable[Number], target: Number = 24, rules: Rules = Rules(), timeout: float | None = None
) -> Result:
    """Solve a hand exactly.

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
    return Result(tuple(map(Fraction, puzzle.hand)), Fraction(puzzle.target), rules, checked_timeout(timeout))


def difficulty(cards: str | Iterable[Number], target: Number = 24, rules: Rules = Rules()) -> Rating:
    """Rate a hand, given as for `solve`. The model is calibrated for four cards of 1 to 13 and 24 only.

    >>> difficulty([1, 1, 4, 6]).level, difficulty([3, 3, 8, 8]).level, difficulty([1, 1, 1, 1]).level
    ('easy', 'expert', None)
    """
    row = compute_row(Puzzle.read(cards, target, rules), ColumnSelection.of(0, difficulty=True))
    return Rating(row["difficulty"], row["level"])


def compute_row(
    puzzle: Puzzle, wanted: ColumnSelection, options: SolverOptions = SolverOptions()
) -> dict[str, Any]:
    """The row of one puzzle."""
    return _rows_of(checked_puzzle(puzzle), wanted, options).as_dict()


def _rows_of(puzzle: Puzzle, wanted: ColumnSelection, options: SolverOptions = SolverOptions()) -> RowBuilder:
    return RowBuilder(solver_for_puzzle(puzzle, options), Request.from_puzzle(puzzle), wanted)


def warm_up() -> None:
    """Load or compile the kernels of `solve`, `hint` and `difficulty`. No time limit can stop that."""
    for hand in ((1, 2), (-1, 2)):  # the second takes the general solver
        compute_row(Puzzle(hand, 24, Rules()), ColumnSelection(), ALWAYS_COMPILED)
