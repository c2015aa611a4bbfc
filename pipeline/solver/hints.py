"""Tells a player whether an attempt can still succeed, and gives one next step."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby

from pipeline.checker.judge import checked_language, judge
from pipeline.checker.messages import Fault
from pipeline.checker.steps import tables_left_by
from pipeline.checker.tables import Tabletop
from pipeline.clock import checked_timeout, time_limit
from pipeline.errors import InputError, quoted
from pipeline.game.cards import Number, card_text, simplest
from pipeline.game.expression import Expression, step_text
from pipeline.game.operations import OPERATIONS
from pipeline.game.puzzle import Puzzle, checked_puzzle
from pipeline.game.rules import HOUSE_OPERATIONS, Rules
from pipeline.rating import K, rate
from pipeline.solver.methods.staged import solver_for_puzzle
from pipeline.solver.options import SolverOptions
from pipeline.solver.request import Request

LARGEST_COMPARED = 6
LARGEST_SIGNED_COMPARED = 4
"""With more numbers than these on the table, the first solution is followed, as listing others is slow."""


@dataclass(frozen=True)
class Hint:
    """How an attempt stands. It is true if the target can still be made.

    Attributes:
        possible: Whether the target can still be made.
        step: The text of a next step. None if there is no way on, or if the answer is already complete.
        left: The numbers on the table before that step, ascending.
    """

    possible: bool
    step: str | None
    left: tuple[Fraction, ...]

    def __bool__(self) -> bool:
        return self.possible


def hint(
    cards: str | Iterable[Number],
    target: Number = 24,
    rules: Rules = Rules(),
    steps: str | Iterable[str] | None = "",
    lang: str = "en",
    timeout: float | None = None,
) -> Hint:
    """The easiest way on from some steps. A step that is not legal raises InputError, as `check` words it.

    Args:
        cards, target, rules: The puzzle, as for `solve`.
        steps: The steps so far, as text or as a list.
        lang: The language of that error's message.
        timeout: The seconds that it may take before it raises `TimeLimitError`.

    >>> hint([3, 3, 8, 8], steps="8/3 = 8/3").step
    '3 - 8/3 = 1/3'
    """
    puzzle, text = checked_puzzle(Puzzle.read(cards, target, rules)), _as_text(steps)
    is_complete = judge(text, puzzle, checked_language(lang)).ok
    try:
        tables = tables_left_by(text, Tabletop.of(puzzle), rules)
    except Fault as fault:
        if not is_complete:
            raise InputError(fault.message(lang), "against_rules", "steps") from None
        tables = [Tabletop([str(puzzle.target)], [])]  # it is right as one expression
    tables.sort(key=_size)
    if is_complete:
        return Hint(True, None, _left_on(tables[0]))
    # Each step lowers the count of numbers or the house cost. Choosing the lowest makes hints terminate.
    with time_limit(checked_timeout(timeout)):
        for _, alike in groupby(tables, _size):
            ways = [(solution, table) for table in alike if (solution := _easiest_solution(table, puzzle))]
            if ways:
                solution, table = min(ways, key=lambda way: _house_cost(way[0]))
                return Hint(True, _easiest_step(solution, puzzle), _left_on(table))
    return Hint(False, None, _left_on(tables[0]))


def _size(table: Tabletop) -> int:
    return len(table.numbers)


def _left_on(table: Tabletop) -> tuple[Fraction, ...]:
    return tuple(sorted(map(Fraction, table.numbers)))


def _house_cost(solution: Expression) -> tuple[int, int]:
    """The number of house operations, and then the number of lone minus signs, as the solver ranks them."""
    rules = [OPERATIONS[each.operator].house_rule for each in solution.walk() if each.operator]
    return sum(rule in HOUSE_OPERATIONS for rule in rules), rules.count("signs")


def _as_text(steps: object) -> str:
    if steps is None or isinstance(steps, str):
        return steps or ""
    if isinstance(steps, list | tuple) and all(isinstance(step, str) for step in steps):
        return "\n".join(steps)
    raise InputError(f"the steps are {quoted(steps)}: give text, such as '8/3 = 8/3'", field="steps")


def _easiest_solution(table: Tabletop, puzzle: Puzzle) -> Expression | None:
    """By the model of difficulty. The numbers on a table may be past the limit for cards."""
    numbers, target, _ = rest = checked_puzzle(puzzle._replace(hand=tuple(map(simplest, _left_on(table)))))
    results = tuple(map(Fraction, (Counter(table.numbers) - Counter(table.joinable)).elements()))
    solver = solver_for_puzzle(rest, SolverOptions(), results)
    most = K if len(numbers) <= (LARGEST_SIGNED_COMPARED if rest.signed else LARGEST_COMPARED) else 1
    return min(
        solver.solve(Request.from_puzzle(rest), most).expressions(0, numbers),
        key=lambda solution: (not solution.is_whole(), rate([solution], 1, numbers, target).score),
        default=None,
    )


def _easiest_step(solution: Expression, puzzle: Puzzle) -> str:
    """Of the operations that can come first, one with a whole result, a simple operator and small numbers."""

    def effort(step: Expression) -> tuple[bool, int, Fraction]:
        return (
            not step.is_whole(),
            list(OPERATIONS).index(step.operator),
            max(abs(each.value) for each in step.walk()),
        )

    def shown(number: Expression) -> str:
        return card_text(number.value) if number.value in puzzle.hand else str(number.value)

    if not solution.is_step():  # the target is on the table, or is joined from it, and only has to be named
        return f"{shown(solution)} = {solution.value}"
    ready = [
        each for each in solution.walk() if each.is_step() and not any(o.is_step() for o in each.operands)
    ]
    step = min(ready, key=effort)
    return step_text(step.operator, list(map(shown, step.operands)), step.value)
