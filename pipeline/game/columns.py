"""Declares the columns that describe a puzzle's solutions.

A shard's schema, the config keys, the flags, the size limits and the columns of an export are all derived
from `COLUMNS`. A column is computed in `solver/columns/`, and independently in `game/reference.py`, which the
audit and the tests compare it with. `solution` and `solutions` are not listed, as they follow from
`ColumnSelection.solutions`.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

from pipeline import limits
from pipeline.game.rules import Rules

ALL_SOLUTIONS = 2**62
"""A limit on the number of solutions that means no limit."""

RATED_SOLUTIONS = 12
"""A rating examines at most this many solutions. Four cards of 1 to 13 have at most 11 for 24."""


@dataclass(frozen=True)
class Column:
    """
    Attributes:
        type: The name of its Arrow type.
        meaning: Its description in a run's data card.
        option: The config key and flag that add it. A column without one is always present.
        default: Whether that option is on by default.
        help: The help text of that option.
        max_cards, max_job_cards: The largest hand that has this column, outside a job and in one.
        why_undefined: Given the rules and whether a number is negative, returns the reason why the column is
            undefined, or "" if it is defined.
        is_memory_intensive: Whether computing it can exceed the memory limit for one hand.
        first_format: The first format version of run folders that has it.
    """

    name: str
    type: Literal["bool", "int64", "float64", "string"]
    meaning: str
    option: str = ""
    default: bool = False
    help: str = ""
    max_cards: int = limits.MAX_SIZE
    max_job_cards: int = limits.MAX_SIZE
    why_undefined: Callable[[Rules, bool], str] = lambda rules, signed: ""
    is_memory_intensive: bool = False
    first_format: int = 1


def _why_no_cores(rules: Rules, signed: bool) -> str:
    cause = rules.cause_of_no_cores(signed)
    return cause and f"with {cause}, distinct solutions are not defined"


def _why_no_paths(rules: Rules, signed: bool) -> str:
    """The classic solver uses every card, and knows only the four operators."""
    if not rules.use_all:
        return "with use_all off, paths are not defined"
    cause = next(iter(rules.house_operations), "")
    if not cause and rules.signs and rules.can_need_negatives(signed):
        cause = "signs and a negative number" if signed else "signs but no +"
    return cause and f"with {cause}, paths are not defined"


_DIFFICULTY = Column(
    "difficulty",
    "float64",
    "An estimate of how hard the puzzle is for a person. Higher is harder. Null if it is unsolvable",
    option="difficulty",
    help="add a difficulty score, and a level from easy to expert",
    max_job_cards=limits.MAX_COUNTED_SIZE,
)

COLUMNS = (
    Column("solvable", "bool", "Whether the hand can make the target"),
    Column("needs_fractions", "bool", "Whether it is solvable, but only with a fraction at some step"),
    Column(
        "n_distinct",
        "int64",
        "The number of distinct solutions, as defined above",
        option="count_distinct",
        default=True,
        help="add n_distinct, the number of distinct solutions, if the rules define it",
        max_cards=limits.MAX_COUNTED_SIZE,
        max_job_cards=limits.MAX_JOB_COUNTED_SIZE,
        why_undefined=_why_no_cores,
    ),
    Column(
        "n_paths",
        "int64",
        "The number of ways to reach the target in a brute-force search that combines two numbers at a time",
        option="count_paths",
        help="add n_paths, the number of ways in which a brute-force search reaches the target",
        max_cards=limits.MAX_PATHS_SIZE,
        max_job_cards=limits.MAX_PATHS_SIZE,
        why_undefined=_why_no_paths,
    ),
    Column(
        "nearest",
        "int64",
        "The whole number closest to the target that the hand can make",
        option="nearest",
        help="add nearest, the whole number closest to the target that the hand makes",
        is_memory_intensive=True,
        first_format=2,
    ),
    Column(
        "first_miss",
        "int64",
        "The smallest positive whole number that the hand cannot make",
        option="first_miss",
        help="add first_miss, the smallest positive whole number that the hand cannot make",
        is_memory_intensive=True,
        first_format=3,
    ),
    _DIFFICULTY,
    replace(_DIFFICULTY, name="level", type="string", meaning="The difficulty: easy, medium, hard or expert"),
)
"""In the order in which a shard stores them."""

OPTIONS = {column.option: column for column in COLUMNS if column.option}
"""One column for each option. Columns that share an option have the same limits."""


@dataclass(frozen=True)
class ColumnSelection:
    """The columns that a job or a caller asks for: how many solutions, and which options are on."""

    solutions: int | Literal["all"] = 1
    options: frozenset[str] = frozenset()

    @classmethod
    def of(cls, solutions: int | Literal["all"] = 1, **switches: bool | None) -> "ColumnSelection":
        """Build a selection from config keys. An option that is missing or None gets its default.

        >>> sorted(ColumnSelection.of(nearest=True, difficulty=None).options)
        ['count_distinct', 'nearest']
        """
        chosen = {name: OPTIONS[name].default if on is None else on for name, on in switches.items()}
        return cls(solutions, frozenset(name for name in OPTIONS if chosen.get(name, OPTIONS[name].default)))

    def __contains__(self, option: str) -> bool:
        return option in self.options

    @property
    def declared(self) -> list[Column]:
        """The selected items of `COLUMNS`."""
        return [column for column in COLUMNS if not column.option or column.option in self]

    @property
    def types(self) -> dict[str, Any]:
        """The Arrow type of each column, including `solution` and `solutions`."""
        import pyarrow as pa  # here, because it is slow to import

        types = {column.name: column.type for column in self.declared}
        if self.shown:
            types["solution"] = "string"
        return types | {"solutions": pa.list_(pa.string())} if self.shown > 1 else types

    @property
    def shown(self) -> int:
        """The maximum number of solutions that a row stores."""
        return ALL_SOLUTIONS if self.solutions == "all" else self.solutions

    @property
    def listed(self) -> int:
        """The maximum number of solutions to find for a row. Rating it can take more than it stores."""
        return max(self.shown, RATED_SOLUTIONS if "difficulty" in self else 0)

    @property
    def counted(self) -> bool:
        """Whether distinct solutions must be counted, for `n_distinct` or for the rating."""
        return "count_distinct" in self or "difficulty" in self
