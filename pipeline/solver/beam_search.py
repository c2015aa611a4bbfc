"""Reduces a large hand to one that the exact solver can take. If it finds no solution, that proves nothing.

Each attempt sets a few cards aside, and removes the others one at a time, working backward from the target.
With the target 24, removing a 20 requires the other cards to make 4, 44 or 480. Removing a 19 next turns
those into 15, 23, 25 and more. Only the smallest required values are kept, because they are the easiest to
make. At the end, the exact solver tries the cards that were set aside on each required value.

Later attempts set other cards aside, keep more values, and first merge some cards: sums give thirteen 1s
factors such as 2 and 3, and differences make large cards small. The attempts are seeded and their number is
fixed, so the result depends only on the puzzle.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from heapq import nsmallest
from typing import NamedTuple

from pipeline.clock import check_time
from pipeline.engine.general.inverses import missing_operand
from pipeline.engine.general.store import lowest_terms
from pipeline.engine.tables.values import height_of
from pipeline.game.arithmetic import Pair
from pipeline.game.cards import Value, int_if_whole
from pipeline.game.expression import Expression
from pipeline.game.operations import NAMES, OPERATIONS
from pipeline.game.puzzle import Puzzle
from pipeline.game.rules import Rules
from pipeline.limits import MAX_VALUE
from pipeline.solver.methods.staged import solver_for_puzzle
from pipeline.solver.options import SolverOptions
from pipeline.solver.request import Request

SET_ASIDE = 5
"""The exact solver is quick for this many numbers, under any operators, and even in the interpreter."""

ATTEMPTS = 40

MAX_REQUIRED_VALUES = 10_000
"""The most that one attempt keeps, over all the cards that it removes."""


class _Step(NamedTuple):
    """The step that takes a required value toward the target, and the steps after it."""

    operator: str
    operand: Expression
    operand_is_left: bool
    following: "_Step | None"


def beam_search(puzzle: Puzzle) -> Expression | None:
    """Return a solution that uses no house rule, or None if no attempt finds one."""
    for aside, removed, width in _attempts(puzzle):
        required = _required_values(removed, puzzle, width)
        if found := _make_any(aside, sorted(required), puzzle.rules):
            step = required[found.value.numerator]
            while step:
                left, right = (step.operand, found) if step.operand_is_left else (found, step.operand)
                found, step = Expression.of(step.operator, left, right), step.following
            return _flatten(found, puzzle.rules)
    return None


def _attempts(puzzle: Puzzle) -> Iterator[tuple[list[Expression], list[Expression], int]]:
    """Yield the operands to set aside, those to remove, and the number of required values to keep."""
    rng, rules = random.Random(0), puzzle.rules
    cards = [Expression(Fraction(card)) for card in puzzle.hand]
    for attempt in range(ATTEMPTS):
        merges = rng.randint(1, len(cards) - SET_ASIDE) if attempt % 3 else 0
        operands = _merge_some(cards, merges, rng.choice(rules.operators[:2]), rules, rng)
        if attempt:
            rng.shuffle(operands)
        aside, removed = operands[:SET_ASIDE], operands[SET_ASIDE:]
        if not rules.use_all:  # try short solutions first
            removed = removed[: attempt**2 // 4]
        width = min(4**attempt, MAX_REQUIRED_VALUES // len(cards))
        yield aside, sorted(removed, key=lambda operand: -abs(operand.value)), width


def _merge_some(
    cards: list[Expression], merges: int, operator: str, rules: Rules, rng: random.Random
) -> list[Expression]:
    """Apply an operator to some operands that are neighbours by value, where the rules allow it."""
    operands = cards.copy()
    for _ in range(merges):
        operands.sort(key=lambda operand: -operand.value)
        index = rng.randrange(len(operands) - 1)
        left, right = operands[index : index + 2]
        value = OPERATIONS[operator].apply(left.value, right.value)
        if value is not None and rules.allows(value) and height_of(value) <= MAX_VALUE:
            operands[index : index + 2] = [Expression(value, operator, (left, right))]
    return operands


def _required_values(removed: Sequence[Expression], puzzle: Puzzle, width: int) -> dict[int, _Step | None]:
    """Return up to `width` whole numbers from which the removed operands make the target, with the steps."""
    rules = puzzle.rules
    allows_negatives = rules.negatives and rules.can_need_negatives(puzzle.signed)
    moves = [(operator, False) for operator in rules.operators]
    moves += [(operator, True) for operator in rules.operators if operator in "-/"]
    beam: dict[Pair, _Step | None] = {puzzle.target.as_integer_ratio(): None}
    for operand in removed:
        check_time()
        reached, known = {} if rules.use_all else beam.copy(), operand.value.as_integer_ratio()
        for required, following in beam.items():
            for operator, operand_is_left in moves:
                n, d = missing_operand(NAMES.index(operator), operand_is_left, *required, *known)
                if d and (rules.fractions or n % d == 0) and (allows_negatives or n >= 0):
                    reached.setdefault(
                        lowest_terms(n, d), _Step(operator, operand, operand_is_left, following)
                    )
        beam = {value: reached[value] for value in nsmallest(width, reached, key=_size)}
    return {n: step for (n, d), step in beam.items() if d == 1 and abs(n) <= MAX_VALUE}


def _size(value: Pair) -> tuple[int, bool]:
    """Rank a required value. A denominator counts for more than a numerator, as it must cancel in the end."""
    n, d = value
    return abs(n) * d * d, n < 0


def _make_any(operands: list[Expression], targets: list[int], rules: Rules) -> Expression | None:
    """Return an expression of the operands for the first target that they make, by the exact solver."""
    if not targets:
        return None
    hand = tuple(sorted(int_if_whole(operand.value) for operand in operands))
    lowest = Puzzle(hand, targets[0], rules)
    request = Request.from_puzzle(lowest).for_targets(targets)
    solutions = solver_for_puzzle(lowest, SolverOptions()).solve(request, 1)
    if not solutions.solvable.any():
        return None
    by_value: dict[Value, list[Expression]] = defaultdict(list)
    for operand in operands:
        by_value[operand.value].append(operand)

    def substitute(node: Expression) -> Expression:
        if not node.operator:
            return by_value[node.value].pop()
        return Expression.of(node.operator, *map(substitute, node.operands))

    return substitute(solutions.expressions(int(solutions.solvable.argmax()), hand)[0])


def _flatten(expression: Expression, rules: Rules) -> Expression:
    """Remove needless brackets where the operators allow it: a-(b-c) becomes a+c-b."""
    if not expression.operator:
        return expression
    symbols = expression.symbols()
    if symbols[0] not in rules.operators:
        return Expression.of(
            expression.operator, *(_flatten(operand, rules) for operand in expression.operands)
        )
    (first, _), *others = sorted(expression.flattened(), key=lambda term: term[1])
    result = _flatten(first, rules)
    for operand, is_inverse in others:
        result = Expression.of(symbols[is_inverse], result, _flatten(operand, rules))
    return result
