"""Judges the engine's solutions by the definition, with the reference solver."""

import random
from collections import Counter
from unittest.mock import patch

import numpy as np

from pipeline.engine.runtime.backend import Backend
from pipeline.game import reference
from pipeline.game.expression import parse_expression
from pipeline.game.rules import Rules
from pipeline.solver.columns.rows import RowBuilder
from pipeline.solver.request import Request

OPERATOR_SETS = ["+-*/"] * 6 + ["+-*", "+*/", "+-", "*/", "+*", "+", "*"]
"""The sets that have cores. The classic one is repeated, so that it is drawn more often."""

UNPAIRED_OPERATOR_SETS = ["-*/", "+-/", "-*", "+/", "-/", "-", "/"]
ANY_OPERATOR_SETS = OPERATOR_SETS + UNPAIRED_OPERATOR_SETS


def backend_for(compiled):
    return Backend.NATIVE if compiled else Backend.INTERPRETED


def backward_search_forced():
    """In a `with` block, small hands take the search that is otherwise only for the largest ones."""
    return patch("pipeline.solver.general.costs.is_at_size_limit", lambda size, rules: size >= 2)


def random_rules(rng: random.Random, operator_sets=OPERATOR_SETS):
    return Rules(rng.choice(operator_sets), *(rng.random() < 0.7 for _ in range(3)))


def random_puzzles(seed, count, sizes, cards):
    """Hands, targets and rules. Most targets can be made, as those test more."""
    rng = random.Random(seed)
    for _ in range(count):
        hand, rules = sorted(rng.choices(cards, k=rng.choice(sizes))), random_rules(rng)
        made = sorted(v for v in reference.values(reference.as_hand(hand), rules) if 0 <= v <= 10**6)
        whole = [int(value) for value in made if value.denominator == 1]
        yield hand, rng.choice([0, 1, 24, *rng.choices(whole or [2], k=5)]), rules


def assert_legal(solution, hand, target, rules):
    """Assert that the solution is a complete answer under the rules."""
    assert solution.value == target
    used, held = Counter(solution.cards()), Counter(hand)
    assert used == held if rules.use_all else used <= held
    for step in solution.walk():
        assert step.operator in rules.operators
        assert rules.fractions or step.value.denominator == 1
        assert step.value >= 0 or (rules.negatives and rules.can_need_negatives(min(*hand, target) < 0))


def is_whole(solution):
    return all(step.value.denominator == 1 for step in solution.walk())


def assert_agrees(answers, row, hand, target, rules):
    """Assert that a row from the engine, with all its solutions, is what the reference solver finds."""
    puzzle = f"{hand} -> {target} ({rules})"
    cores = reference.distinct_solutions(hand, target, rules)
    texts = answers[row]["solutions"]
    assert answers[row]["n_distinct"] == len(cores) == len(texts) == len(set(texts)), puzzle
    assert answers[row]["solvable"] == reference.solvable(hand, target, rules), puzzle
    assert answers[row]["needs_fractions"] == reference.needs_fractions(hand, target, rules), puzzle
    solutions = [parse_expression(text) for text in texts]
    for text, solution in zip(texts, solutions, strict=True):
        assert_legal(solution, hand, target, rules)
        assert str(solution) == text, "needless brackets"
    whole = len(
        reference.distinct_solutions(hand, target, Rules(rules.operators, False, True, rules.use_all))
    )
    assert [is_whole(each) for each in solutions] == [True] * whole + [False] * (len(cores) - whole), puzzle
    shown = {core for solution in solutions for core in cores & set(leading_cores(solution))}
    assert shown == cores, puzzle


def leading_cores(expression):
    """Each start of an expression, flattened. A solution is written as its core, and then its leftover."""
    yield flattened(expression)
    if expression.value == 0 and (core := flattened(expression)).kind == "sum":
        yield core._replace(plain=core.inverse, inverse=core.plain)
    if expression.operator:
        yield from leading_cores(expression.operands[0])


def flattened(expression):
    if not expression.operator:
        return reference.Core("card", expression.value)
    kind = "sum" if expression.operator in "+-" else "product"
    left, right = map(flattened, expression.operands)
    plain, inverse = (list(left.plain), list(left.inverse)) if left.kind == kind else ([left], [])
    (inverse if expression.operator in "-/" else plain).append(right)
    return reference.Core(kind, expression.value, tuple(sorted(plain)), tuple(sorted(inverse)))


def rows_from(solver, hands, targets, rules, wanted):
    """What a solver gives for each hand and target. Each row has `solutions`, however many are wanted."""
    rows = RowBuilder(solver, Request(np.array(hands), targets, rules), wanted).to_arrow().to_pylist()
    return [{"solutions": [row["solution"]] if row.get("solution") else []} | row for row in rows]
