import pytest

from pipeline import PipelineError, Rules
from pipeline.game import reference
from pipeline.game.expression import parse_expression
from tests.oracle import flattened


@pytest.mark.parametrize(
    ("hand", "target", "cores"),
    [
        ([4, 5, 5, 6], 24, ["4*6"]),
        ([1, 2, 3, 4], 24, ["2*3*4", "(1+3)*(2+4)", "(1+2+3)*4"]),
        ([1, 1, 5, 5], 24, ["5*5-1", "(5-1)*(1+5)"]),
        ([2, 2, 3, 3], 24, ["2*2*(3+3)", "(2+2)*(3+3)", "(2*3+2)*3"]),
        ([1, 5, 5, 5], 24, ["(5-1/5)*5"]),
        ([1, 1, 1, 11, 13], 24, ["11+13"]),
        ([4, 4, 4, 4], 1, ["4/4", "(4+4)/(4+4)"]),
    ],
)
def test_the_cores_of_known_hands(hand, target, cores):
    expected = {flattened(parse_expression(text)) for text in cores}
    assert reference.distinct_solutions(hand, target, Rules()) == expected


def test_a_sum_equal_to_zero_is_the_same_core_as_its_negation():
    assert len(reference.distinct_solutions([1, 2, 3, 7], 0, Rules())) == 4


@pytest.mark.parametrize(("hand", "paths"), [([1, 2, 3, 4], 62), ([3, 3, 8, 8], 4), ([6, 6, 6, 6], 42)])
def test_the_paths_of_known_hands(hand, paths):
    assert reference.count_paths(hand, 24, Rules()) == paths


@pytest.mark.parametrize(
    ("text", "printed"), [("((1+2))*(3)", "(1+2)*3"), ("(1*2)+(3/4)", "1*2+3/4"), ("9-(2-1)", "9-(2-1)")]
)
def test_an_expression_prints_without_needless_brackets(text, printed):
    assert str(parse_expression(text)) == printed


@pytest.mark.parametrize("text", ["", "1+", "(1+2", "1+2)", "-(1)", "1 + 2", "2**3", "1/(2-2)", "(" * 5000])
def test_only_stored_solutions_are_read(text):
    with pytest.raises(PipelineError):
        parse_expression(text)
