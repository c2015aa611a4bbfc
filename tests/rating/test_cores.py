import random

import pytest

from pipeline import Rules, solve
from pipeline.game.expression import parse_expression
from pipeline.game.reference import Core, distinct_solutions
from pipeline.rating.cores import FlatNode, extract_core


def parse_core(text: str) -> FlatNode:
    return extract_core(parse_expression(text))


@pytest.mark.parametrize(
    "spellings",
    [
        ["4*6", "4*6+5-5", "6*5*4/5", "(4+5-5)*6", "4/(5/5)*6", "6*4+0*7", "6*4/(3-2)"],
        ["(5-2)*(9-1)", "(2-5)*(1-9)", "(9-1)*(5-2)"],
        ["13+12-1", "12-(1-13)", "(13-1)*1+12"],
        ["8*9/3", "9/(3/8)", "8/3*9"],
        ["1/5", "1*1/5"],
        ["1+2-3", "3-2-1", "(3-1-2)*7"],
    ],
)
def test_equivalent_expressions_have_the_same_core(spellings):
    assert len(set(map(parse_core, spellings))) == 1


@pytest.mark.parametrize("pair", [("2+2", "2*2"), ("(1+2)*8", "1*8+2*8"), ("1/5", "5")])
def test_no_other_algebra_is_applied(pair):
    assert parse_core(pair[0]) != parse_core(pair[1])


def as_node(reference: Core) -> FlatNode:
    plain, inverse = (tuple(sorted(map(as_node, each))) for each in (reference.plain, reference.inverse))
    return FlatNode(reference.value, reference.kind, plain, inverse)


def test_cores_match_the_reference_solver():
    rng = random.Random(1)
    seen = 0
    for _ in range(60):
        hand = rng.choices(range(1, 14), k=4)
        cores = {extract_core(solution) for solution in solve(hand).solutions}
        assert cores == set(map(as_node, distinct_solutions(hand, 24, Rules()))), hand
        seen += len(cores)
    assert seen > 60
