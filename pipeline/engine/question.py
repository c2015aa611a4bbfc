"""What to find out about each hand."""

from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.engine.backward import ALL
from pipeline.game.cards import Value

__all__ = ["ALL", "Question"]


@dataclass(frozen=True)
class Question:
    targets: Sequence[Value]  # ascending; whole numbers if there are several
    counted: bool
    wanted: int  # solutions for each target, or ALL
