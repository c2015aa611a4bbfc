"""What to find out about each hand."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from pipeline.engine.backward import ALL

__all__ = ["ALL", "Question", "Value"]

Value = int | Fraction


@dataclass(frozen=True)
class Question:
    targets: Sequence[Value]  # ascending; whole numbers if there are several
    counted: bool
    wanted: int  # solutions for each target, or ALL
