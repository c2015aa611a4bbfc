"""What an answer library holds. docs/libraries.md describes each format."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from pipeline.game.cards import Value, ranges_text
from pipeline.game.columns import COLUMNS
from pipeline.game.spec import Spec

LIBRARY_FORMAT = 2
"""The newest. A library gets the oldest format that describes it, so that older releases open it too."""

FACTS = tuple(column.name for column in COLUMNS)
"""The columns of a run that a library keeps as they are, if the run has them."""

About = dict[str, Any]
"""The format version, the language, the rules, the coverage and the job's fingerprint."""

Row = dict[str, Any]
"""`key`, `target`, the facts and `solutions`."""


def hand_key(hand: Iterable[int]) -> str:
    """
    >>> hand_key([1, 2, 3, 4])
    '1,2,3,4'
    """
    return ",".join(map(str, hand))


def coverage_of(spec: Spec) -> dict[str, Any]:
    return {
        "cards": str(spec.deck),
        "sizes": ranges_text(spec.sizes),
        "targets": ranges_text(spec.targets),
        "solutions": spec.columns.solutions,
    }


@dataclass(frozen=True, slots=True)
class Entry:
    """What a library knows of one hand and target. A figure that it does not hold is None.

    Attributes:
        cards: Ascending.
        solutions: As many as the library stores, which may be fewer than `n_distinct`.
    """

    cards: tuple[Value, ...]
    target: Value
    solvable: bool
    needs_fractions: bool
    solutions: list[str]
    n_distinct: int | None = None
    n_paths: int | None = None
    difficulty: float | None = None
    level: str | None = None
    nearest: int | None = None
    first_miss: int | None = None

    @property
    def solution(self) -> str | None:
        return self.solutions[0] if self.solutions else None
