"""The columns that answer a puzzle, each declared once.

The schema of a shard, the keys of a config, the flags, the limits and the columns of an export all follow
from `COLUMNS`. A new column also needs a function in `game/reference.py`, which the audit and the tests
hold it against. The texts of solutions are shaped by `ColumnSelection.solutions` instead.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any, Literal

from pipeline import limits
from pipeline.game.rules import Rules
from pipeline.rating import K

ALL_SOLUTIONS = 2**62


@dataclass(frozen=True)
class Column:
    """
    Attributes:
        type: Arrow's name for it.
        meaning: What it says of a row, for a run's data card.
        work_out: Given the `RowBuilder`, it returns one item per row, masked where a row has none.
        option: The config key and flag that add it. Without one, it is always there.
        default: Whether that option is on unless it is turned off.
        help: What the option does.
        max_cards, max_job_cards: The largest hand that has it, on its own and in a job.
        why_undefined: Why it is undefined for some rules and signs. Empty if it is defined.
        first_format: The first format of run folders that has it.
    """

    name: str
    type: Literal["bool", "int64", "float64", "string"]
    meaning: str
    work_out: Callable[[Any], Any]
    option: str = ""
    default: bool = False
    help: str = ""
    max_cards: int = limits.MAX_SIZE
    max_job_cards: int = limits.MAX_SIZE
    why_undefined: Callable[[Rules, bool], str] = lambda rules, signed: ""
    first_format: int = 1


def _in_its_module(name: str) -> Callable[[Any], Any]:
    """The function `column` of a module beside this one. It loads kernels, so it is imported late."""
    return lambda rows: import_module(f"{__name__}.{name}").column(rows)


def _why_no_cores(rules: Rules, signed: bool) -> str:
    cause = next(iter(rules.house_operations), "a negative number" if signed else "")
    return cause and f"with {cause}, distinct solutions are not defined"


def _why_no_paths(rules: Rules, signed: bool) -> str:
    """The classic solver uses every card, and knows only the four operators."""
    if not rules.use_all:
        return "with use_all off, paths are not defined"
    cause = next(
        iter(rules.house_operations), "signs and a negative number" if rules.signs and signed else ""
    )
    return cause and f"with {cause}, paths are not defined"


_DIFFICULTY = Column(
    "difficulty",
    "float64",
    "A score, which is higher for a harder puzzle. Null if it is unsolvable",
    lambda rows: rows.rated("score"),
    option="difficulty",
    help="rate each row, with a score and a level",
    max_job_cards=limits.MAX_COUNTED_SIZE,
)

COLUMNS = (
    Column("solvable", "bool", "Whether the hand makes the target", lambda rows: rows.found.solvable),
    Column(
        "needs_fractions",
        "bool",
        "Whether it does so, but never with whole numbers at every step",
        lambda rows: rows.found.needs_fractions,
    ),
    Column(
        "n_distinct",
        "int64",
        "How many really different solutions it has",
        lambda rows: rows.found.counts,
        option="count_distinct",
        default=True,
        help="count distinct solutions",
        max_cards=limits.MAX_COUNTED_SIZE,
        max_job_cards=limits.MAX_JOB_COUNTED_SIZE,
        why_undefined=_why_no_cores,
    ),
    Column(
        "n_paths",
        "int64",
        "How many of the classic recursive solver's sequences of steps end on the target",
        _in_its_module("paths"),
        option="count_paths",
        help="count the classic solver's paths",
        max_cards=limits.MAX_PATHS_SIZE,
        max_job_cards=limits.MAX_PATHS_SIZE,
        why_undefined=_why_no_paths,
    ),
    Column(
        "nearest",
        "int64",
        "The nearest whole number to the target that the hand makes",
        _in_its_module("nearest"),
        option="nearest",
        help="give each row the nearest whole number that its hand makes",
        first_format=2,
    ),
    Column(
        "first_miss",
        "int64",
        "The least whole number above 0 that the hand cannot make",
        _in_its_module("first_miss"),
        option="first_miss",
        help="give each row the least whole number above 0 that its hand cannot make",
        first_format=3,
    ),
    _DIFFICULTY,
    replace(
        _DIFFICULTY,
        name="level",
        type="string",
        meaning="The score as easy, medium, hard or expert",
        work_out=lambda rows: rows.rated("level"),
    ),
)
"""In the order of a shard."""

OPTIONS = {column.option: column for column in COLUMNS if column.option}
"""A column for each option. Columns that share an option share its limits too."""


@dataclass(frozen=True)
class ColumnSelection:
    """The columns to give: some solutions, and those of some options."""

    solutions: int | Literal["all"] = 1
    options: frozenset[str] = frozenset()

    @classmethod
    def of(cls, solutions: int | Literal["all"] = 1, **switches: bool | None) -> "ColumnSelection":
        """From the keys of a config. An option that is left out, or is None, has its default.

        >>> sorted(ColumnSelection.of(nearest=True, difficulty=None).options)
        ['count_distinct', 'nearest']
        """
        chosen = {name: OPTIONS[name].default if on is None else on for name, on in switches.items()}
        return cls(solutions, frozenset(name for name in OPTIONS if chosen.get(name, OPTIONS[name].default)))

    def __contains__(self, option: str) -> bool:
        return option in self.options

    @property
    def declared(self) -> list[Column]:
        return [column for column in COLUMNS if not column.option or column.option in self]

    @property
    def types(self) -> dict[str, Any]:
        """Arrow's type for each column, those of the solutions included."""
        import pyarrow as pa  # here, because it is slow to import

        types = {column.name: column.type for column in self.declared}
        if self.shown:
            types["solution"] = "string"
        return types | {"solutions": pa.list_(pa.string())} if self.shown > 1 else types

    @property
    def shown(self) -> int:
        """The most solutions that a row holds."""
        return ALL_SOLUTIONS if self.solutions == "all" else self.solutions

    @property
    def listed(self) -> int:
        """The most solutions that are listed for a row. A rating looks at more than may be shown."""
        return max(self.shown, K if "difficulty" in self else 0)

    @property
    def counted(self) -> bool:
        """Whether distinct solutions have to be counted, for their own column or for a rating."""
        return "count_distinct" in self or "difficulty" in self
