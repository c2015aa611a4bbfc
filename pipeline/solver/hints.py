"""Tells a player whether an attempt can still succeed, and gives one next step."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby

from pipeline.checker.judge import checked_language, judge
from pipeline.checker.messages import AnswerError
from pipeline.checker.steps import replay_steps
from pipeline.checker.table_state import TableState
from pipeline.clock import checked_timeout, time_limit
from pipeline.errors import InputError, quoted
from pipeline.game.cards import Number, card_text, int_if_whole
from pipeline.game.expression import Expression, step_text
from pipeline.game.operations import OPERATIONS
from pipeline.game.puzzle import Puzzle, checked_puzzle
from pipeline.game.rules import HOUSE_OPERATIONS, Rules
from pipeline.rating import compared_solutions, easiest_first
from pipeline.solver.large_hands import find_solution
from pipeline.solver.methods.staged import first_solutions


@dataclass(frozen=True)
class Hint:
    """The result of `hint`. It is true if the target can still be made.

    Attributes:
        possible: Whether the target can still be made.
        step: The text of a next step. None if the attempt cannot succeed, or is already complete.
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
    """Return the easiest next step. An illegal step raises InputError, with the message of `check`.

    A hand that is too large for an exhaustive search may raise PipelineError, as for `solve`.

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
        tables = replay_steps(text, TableState.of(puzzle), rules)
    except AnswerError as error:
        if not is_complete:
            raise InputError(error.message(lang), "against_rules", "steps") from None
        tables = [TableState([str(puzzle.target)], [])]  # it is right as one expression
    tables.sort(key=_size)
    if is_complete:
        return Hint(True, None, _numbers_on(tables[0]))
    # Each step lowers the count of numbers or the house cost. Choosing the lowest makes hints terminate.
    with time_limit(checked_timeout(timeout)):
        for _, same_size in groupby(tables, _size):
            solutions = [(_easiest_solution(table, puzzle), table) for table in same_size]
            candidates = [(solution, table) for solution, table in solutions if solution]
            if candidates:
                solution, table = min(candidates, key=lambda candidate: _house_cost(candidate[0]))
                return Hint(True, _easiest_step(solution, puzzle), _numbers_on(table))
    return Hint(False, None, _numbers_on(tables[0]))


def _size(table: TableState) -> int:
    return len(table.numbers)


def _numbers_on(table: TableState) -> tuple[Fraction, ...]:
    return tuple(sorted(map(Fraction, table.numbers)))


def _house_cost(solution: Expression) -> tuple[int, int]:
    """Count the house operations and the lone minus signs, by which the solver ranks solutions."""
    rules = [OPERATIONS[each.operator].house_rule for each in solution.walk() if each.operator]
    return sum(rule in HOUSE_OPERATIONS for rule in rules), rules.count("signs")


def _as_text(steps: object) -> str:
    if steps is None or isinstance(steps, str):
        return steps or ""
    if isinstance(steps, list | tuple) and all(isinstance(step, str) for step in steps):
        return "\n".join(steps)
    raise InputError(f"the steps are {quoted(steps)}: give text, such as '8/3 = 8/3'", field="steps")


def _easiest_solution(table: TableState, puzzle: Puzzle) -> Expression | None:
    """Solve what is left of the puzzle. A number on the table may exceed the limit for a card."""
    remaining = puzzle._replace(hand=tuple(map(int_if_whole, _numbers_on(table))))
    if remaining.is_large:
        return find_solution(remaining)
    results = tuple(map(Fraction, (Counter(table.numbers) - Counter(table.joinable)).elements()))
    solutions = first_solutions(remaining, compared_solutions(remaining), intermediate_results=results)
    return next(iter(easiest_first(solutions)), None)


def _easiest_step(solution: Expression, puzzle: Puzzle) -> str:
    """Choose a step that can come first. Prefer a whole result, a simple operator and small numbers."""

    def effort(step: Expression) -> tuple[bool, int, Fraction]:
        largest = max(abs(each.value) for each in step.walk())
        return not step.is_whole(), list(OPERATIONS).index(step.operator), largest

    def format_operand(number: Expression) -> str:
        return card_text(number.value) if number.value in puzzle.hand else str(number.value)

    if not solution.is_step():  # the target is on the table, or is joined from it, and only has to be named
        return f"{format_operand(solution)} = {solution.value}"
    steps = filter(Expression.is_step, solution.walk())
    ready = [step for step in steps if not any(map(Expression.is_step, step.operands))]
    step = min(ready, key=effort)
    return step_text(step.operator, list(map(format_operand, step.operands)), step.value)
