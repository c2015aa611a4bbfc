"""The general solver follows the order of solutions that docs/game.md specifies.

`first_solutions` implements that specification directly, with dictionaries and without stopping early.
"""

import random
from dataclasses import replace
from fractions import Fraction
from functools import cache, reduce
from itertools import combinations, product

import numpy as np
import pytest

from pipeline import Rules, solve
from pipeline.engine.runtime.backend import Backend
from pipeline.game import reference
from pipeline.game.expression import Expression
from pipeline.game.operations import JOIN, OPERATIONS, SIGN
from pipeline.game.rules import HOUSE_OPERATIONS
from pipeline.solver import SolverOptions
from pipeline.solver.general.solver import GeneralSolver
from pipeline.solver.request import Request
from tests.solver.test_general_solver import random_games


def rank(solution, ignoring_negative_steps):
    steps = list(solution.walk())
    rules = [OPERATIONS[step.operator].house_rule for step in steps if step.operator]
    has_negative_step = not ignoring_negative_steps and any(step.value < 0 for step in steps)
    house_operations = sum(rule in HOUSE_OPERATIONS for rule in rules)
    return house_operations, rules.count("signs"), not solution.is_whole(), has_negative_step


def subsets_of(hand, size):
    """Those with the lower highest card come first."""
    return sorted(set(combinations(hand, size)), key=lambda part: part[::-1])


def splits_of(hand):
    parts = (part for size in range(1, len(hand)) for part in subsets_of(hand, size))
    splits = [(part, reference.as_hand(without(hand, part))) for part in parts]
    splits = [(first, second) for first, second in splits if first[::-1] <= second[::-1]]
    return sorted(splits, key=lambda split: (max(map(len, split)), split[0][::-1]))


def without(hand, part):
    left = list(hand)
    for card in part:
        left.remove(card)
    return left


def candidates(hand, rules):
    if len(hand) == 1:
        yield Expression(hand[0])
    elif rules.joins:
        for number in sorted(reference.joined_numbers(hand)):
            digits = [Expression(Fraction(digit)) for digit in str(number)]
            yield reduce(lambda left, right: Expression.of(JOIN, left, right), digits)
    names = [name for name in "+-*/^" if OPERATIONS[name].is_allowed(rules)]
    for sides in splits_of(hand):
        for a, b in product(*(first_solutions(side, rules).values() for side in sides)):
            for name in names:
                yield from results(name, a, b)
                yield from results(name, b, a)


def results(name, *operands):
    value = OPERATIONS[name].apply(*(each.value for each in operands))
    return [] if value is None else [Expression(value, name, operands)]


@cache
def first_solutions(hand, rules, is_whole_hand=False):
    """The first solution for each value of the cards."""
    first, signed = {}, is_whole_hand and hand[0] < 0

    def consider(solution):
        known = first.get(solution.value)
        is_better = known is None or rank(solution, signed) < rank(known, signed)
        if is_kept := is_better and reference.is_legal(solution.value, rules):
            first[solution.value] = solution
        return is_kept

    for size in range(1, len(hand) if is_whole_hand and not rules.use_all else 1):
        for part in subsets_of(hand, size):
            for solution in first_solutions(part, rules).values():
                consider(solution)
    for solution in candidates(hand, rules):
        consider(solution)
    names, changed = [name for name in ("!", "√", SIGN) if OPERATIONS[name].is_allowed(rules)], True
    while changed:
        changed, index = False, 0
        while index < len(first):
            operand, index = list(first.values())[index], index + 1
            changed |= any([consider(each) for name in names for each in results(name, operand)])  # noqa: C419
    return first


def shape(solution):
    """The solution without the order and grouping of its sums and products, which the printer changes."""
    if solution.symbols():
        return solution.symbols(), sorted(
            repr((shape(each), inverse)) for each, inverse in solution.flattened()
        )
    return solution.operator or solution.value, [shape(each) for each in solution.operands]


@pytest.mark.parametrize("backend", [Backend.NATIVE, Backend.INTERPRETED])
def test_the_solution_is_the_first_in_the_documented_order(backend):
    rng, solver, compared = random.Random(5), GeneralSolver(SolverOptions(backend=backend)), 0
    for cards, rules in random_games(5, 80):
        hand = reference.as_hand(cards)
        first = first_solutions(hand, rules, is_whole_hand=True)
        values = [int(value) for value in first if value.denominator == 1 and abs(value) <= 100]
        targets = sorted(rng.sample(values, min(len(values), 6)))
        for some in [targets, *([target] for target in targets)] if targets else ():
            found = solver.solve(Request(np.array([cards]), some, rules), 1)
            for row, target in enumerate(some):
                [solution] = found.expressions(row, hand)
                assert shape(solution) == shape(first[target]), (cards, target, rules, str(first[target]))
                compared += 1
    assert compared > 400


def test_a_sign_costs_less_than_a_house_operation_but_is_avoided_if_possible():
    rules = Rules(signs=True, joins=True)
    assert str(solve([1, 2, 3], -9, rules).solution) == "(-3)*(1+2)"
    assert str(solve([1, 2, 3], -9, replace(rules, signs=False)).solution) == "3-12"
    assert str(solve([1, 2, 3], -5, rules).solution) == "1-2*3"
