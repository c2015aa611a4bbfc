"""The row filter flags that `export` and `deal` share."""

from pipeline.cli.arguments import CommandParser
from pipeline.rating import LEVELS


def add_filters(parser: CommandParser) -> None:
    parser.add("--difficulty", action="store_true", help="add scores and levels, if the run has none")
    group = parser.group("filters")
    group.add("--sizes", "--size", action="append", help="numbers of cards, such as 4 or 4-6")
    group.add("--targets", "--target", action="append", help="such as 24 or 1-100")
    group.add("--level", action="append", help=f"one or more of {','.join(LEVELS)}")
    verdict = group.one_of()
    verdict.add("--solvable", action="store_const", const=True, help="only solvable hands")
    verdict.add(
        "--unsolvable", action="store_const", const=False, dest="solvable", help="only unsolvable hands"
    )
    group.add_switch("needs-fractions", "only hands that need fractions, or only those that do not")
    group.add("--unique", action="store_true", help="only hands with one distinct solution")
