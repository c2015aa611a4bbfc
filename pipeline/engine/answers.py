"""What the engine says about some rows, as arrays that Arrow can take without copying."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from pipeline.engine.census import NEEDS_FRACTIONS, UNSOLVABLE, Sheet
from pipeline.engine.kernel import Memory
from pipeline.engine.multisets import Array
from pipeline.engine.question import ALL
from pipeline.engine.writing import LONGEST_TEXT


def make_sheet(memory: Memory, rows: int, solutions: int) -> Sheet:
    """Room for some rows, and for about this many solutions among them."""
    return Sheet(
        counts=memory.ints(rows),
        verdicts=memory.ints(rows),
        solution_ends=memory.ints(rows + 1),
        text_ends=memory.ints(solutions + 1),
        text=memory.bytes(32 * solutions + LONGEST_TEXT),
    )


@dataclass(frozen=True)
class Answers:
    """Row r has the solutions from `solution_ends[r]` to `solution_ends[r + 1]`; likewise for their text."""

    n_distinct: Array  # meaningless unless they were counted
    verdicts: Array
    solution_ends: Array
    text_ends: Array
    text: NDArray[np.uint8]

    @classmethod
    def from_sheet(cls, sheet: Sheet, rows: int) -> "Answers":
        solutions = sheet.solution_ends[rows]
        return cls(
            n_distinct=np.array(sheet.counts[:rows], np.int64),
            verdicts=np.array(sheet.verdicts[:rows], np.int64),
            solution_ends=np.array(sheet.solution_ends[: rows + 1], np.int64),
            text_ends=np.array(sheet.text_ends[: solutions + 1], np.int64),
            text=np.array(sheet.text[: sheet.text_ends[solutions]], np.uint8),
        )

    @classmethod
    def joined(cls, pieces: Sequence["Answers"]) -> "Answers":
        if len(pieces) == 1:
            return pieces[0]
        return cls(
            n_distinct=np.concatenate([piece.n_distinct for piece in pieces]),
            verdicts=np.concatenate([piece.verdicts for piece in pieces]),
            solution_ends=_chained([piece.solution_ends for piece in pieces]),
            text_ends=_chained([piece.text_ends for piece in pieces]),
            text=np.concatenate([piece.text for piece in pieces]),
        )

    @property
    def solvable(self) -> NDArray[np.bool_]:
        return np.not_equal(self.verdicts, UNSOLVABLE)

    @property
    def needs_fractions(self) -> NDArray[np.bool_]:
        return np.equal(self.verdicts, NEEDS_FRACTIONS)

    def solutions(self, row: int, most: int = ALL) -> list[str]:
        ends = self.text_ends[self.solution_ends[row] : self.solution_ends[row + 1] + 1][: most + 1].tolist()
        return [self.text[start:end].tobytes().decode() for start, end in pairwise(ends)]


def _chained(ends: Sequence[Array]) -> Array:
    return np.concatenate([[0], *map(np.diff, ends)]).cumsum()
