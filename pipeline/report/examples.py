"""The examples that explain distinct solutions. A game gets those that use only its operators."""

from typing import NamedTuple

from pipeline.game.rules import OPERATORS, Rules


class Example(NamedTuple):
    """Two answers for one hand. `core` is the core that they share, or "" if they are distinct."""

    first: str
    second: str
    core: str = ""


_SAME = (
    Example("4*6+5-5", "6*5*4/5", "4*6"),
    Example("11+13+5-5", "5+13-(5-11)", "11+13"),
    Example("3*8*1", "1*(8*3)", "3*8"),
    Example("7+8+9", "9+(8+7)", "7+8+9"),
)
_DIFFERENT = (Example("2*2*(3+3)", "(2+2)*(3+3)"),)


def distinct_examples(rules: Rules) -> list[Example]:
    """Return an example of equal solutions, then one of different solutions if the operators allow one."""
    banned = set(OPERATORS) - set(rules.operators)
    same, different = (
        [example for example in examples if banned.isdisjoint(example.first + example.second)]
        for examples in (_SAME, _DIFFERENT)
    )
    return same[:1] + different[:1]
