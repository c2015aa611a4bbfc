"""The contents of an answer library. docs/libraries.md describes each format."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from pipeline.game.cards import Value, ranges_text
from pipeline.game.columns import COLUMNS
from pipeline.game.spec import Spec

LIBRARY_FORMAT = 2
"""The newest format. A library uses the oldest one that can describe it, so older releases can open it."""

RESULT_COLUMNS = tuple(column.name for column in COLUMNS)
"""The columns that a library copies unchanged from a run, if the run has them."""

LibraryMetadata = dict[str, Any]
"""The format version, the language, the rules, the coverage and the job's fingerprint."""

LibraryRow = dict[str, Any]
"""A dict with `key`, `target`, the result columns and `solutions`."""


def hand_key(hand: Iterable[int]) -> str:
    """Return the library key of a sorted hand.

    >>> hand_key([1, 2, 3, 4])
    '1,2,3,4'
    """
    return ",".join(map(str, hand))


def describe_coverage(spec: Spec) -> dict[str, Any]:
    return {
        "cards": str(spec.deck),
        "sizes": ranges_text(spec.sizes),
        "targets": ranges_text(spec.targets),
        "solutions": spec.columns.solutions,
    }


@dataclass(frozen=True, slots=True)
class Entry:
    """A library's results for one hand and target. A field that the library does not store is None.

    Attributes:
        cards: The hand, in ascending order.
        solutions: The stored solutions, which may be fewer than `n_distinct`.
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
