"""What every solver can do, and what it gives: the solutions of many rows, in a few flat arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from pipeline.clock import check_time
from pipeline.engine.runtime.backend import Backend
from pipeline.engine.search.listing import NEEDS_FRACTIONS, NOT_COUNTED, UNSOLVABLE, Sheet
from pipeline.engine.tables.multisets import Array
from pipeline.engine.text.postfix import expression_of
from pipeline.engine.text.writing import make_script, write_solutions
from pipeline.game.cards import Value
from pipeline.game.expression import Expression
from pipeline.solver.columns import ALL_SOLUTIONS
from pipeline.solver.options import SolverOptions
from pipeline.solver.request import HandArray, Request

if TYPE_CHECKING:
    import pyarrow as pa


class Solver(Protocol):
    @property
    def options(self) -> SolverOptions: ...

    def solve(self, request: Request, most: int, with_counts: bool = False) -> "Solutions":
        """Each row's verdict and up to `most` of its solutions, and its count if asked for or known."""

    def format_solutions(self, solutions: "Solutions", hands: HandArray) -> "SolutionTexts":
        """The text of each solution."""


@dataclass(frozen=True)
class Solutions:
    """Row r has the solutions from `solution_ends[r]` up to `solution_ends[r + 1]`, and so on for tokens."""

    verdicts: Array
    counts: Array  # NOT_COUNTED for a row that has none
    solution_ends: Array
    token_ends: Array
    tokens: NDArray[np.uint8]

    @classmethod
    def from_sheet(cls, sheet: Sheet, counts: Sequence[int] | Array) -> "Solutions":
        return cls(
            np.asarray(sheet.verdicts, np.int64),
            np.asarray(counts, np.int64),
            np.asarray(sheet.solution_ends, np.int64),
            np.asarray(sheet.token_ends, np.int64),
            np.asarray(sheet.tokens, np.uint8),
        )

    @classmethod
    def from_tokens(cls, verdicts: Sequence[int], rows: Sequence[Sequence[Sequence[int]]]) -> "Solutions":
        """From the tokens of each solution of each row."""
        solutions = [solution for row in rows for solution in row]
        tokens = np.array([token for solution in solutions for token in solution], np.uint8)
        solution_ends, token_ends = ends_of(list(map(len, rows))), ends_of(list(map(len, solutions)))
        return cls(np.array(verdicts), np.full(len(rows), NOT_COUNTED), solution_ends, token_ends, tokens)

    @classmethod
    def from_verdicts(cls, verdicts: Array) -> "Solutions":
        counts, ends = np.full(len(verdicts), NOT_COUNTED), np.zeros(len(verdicts) + 1, np.int64)
        return cls(verdicts, counts, ends, ends[:1], np.zeros(0, np.uint8))

    @classmethod
    def concatenate(cls, pieces: Sequence["Solutions"]) -> "Solutions":
        if len(pieces) == 1:
            return pieces[0]
        return cls(
            np.concatenate([piece.verdicts for piece in pieces]),
            np.concatenate([piece.counts for piece in pieces]),
            ends_of(np.concatenate([np.diff(piece.solution_ends) for piece in pieces])),
            ends_of(np.concatenate([np.diff(piece.token_ends) for piece in pieces])),
            np.concatenate([piece.tokens for piece in pieces]),
        )

    def rows(self, start: int, stop: int) -> "Solutions":
        """Just some of the rows."""
        solution_ends = self.solution_ends[start : stop + 1]
        token_ends = self.token_ends[solution_ends[0] : solution_ends[-1] + 1]
        tokens = self.tokens[token_ends[0] : token_ends[-1]]
        verdicts, counts = self.verdicts[start:stop], self.counts[start:stop]
        return Solutions(
            verdicts, counts, solution_ends - solution_ends[0], token_ends - token_ends[0], tokens
        )

    def take(self, rows: Array) -> "Solutions":
        """The rows with these indexes, in that order."""
        solution_ends, solutions = gather_ranges(self.solution_ends[rows], np.diff(self.solution_ends)[rows])
        token_ends, tokens = gather_ranges(self.token_ends[solutions], np.diff(self.token_ends)[solutions])
        return Solutions(
            self.verdicts[rows], self.counts[rows], solution_ends, token_ends, self.tokens[tokens]
        )

    def with_rows(self, rows: Array, others: "Solutions") -> "Solutions":
        """A copy in which the rows with these indexes are replaced by the rows of `others`."""
        order = np.arange(len(self.verdicts))
        order[rows] = len(order) + np.arange(len(rows))
        return Solutions.concatenate([self, others]).take(order)

    def with_hands(self, hands: Array, others: "Solutions") -> "Solutions":
        """These rows, with those of some hands replaced. `others` has the new rows, hand by hand."""
        width = len(others.verdicts) // len(hands)
        pieces, start = [], 0
        for place, hand in enumerate(hands.tolist()):
            pieces += [self.rows(start, hand * width), others.rows(place * width, (place + 1) * width)]
            start = (hand + 1) * width
        return Solutions.concatenate([*pieces, self.rows(start, len(self.verdicts))])

    @property
    def solvable(self) -> NDArray[np.bool_]:
        return np.not_equal(self.verdicts, UNSOLVABLE)

    @property
    def needs_fractions(self) -> NDArray[np.bool_]:
        return np.equal(self.verdicts, NEEDS_FRACTIONS)

    def expressions(self, row: int, hand: Sequence[Value], most: int = ALL_SOLUTIONS) -> list[Expression]:
        """The first solutions of a row, given its hand."""
        cards = [Expression(Fraction(card)) for card in hand]
        ends = self.token_ends[self.solution_ends[row] : self.solution_ends[row + 1] + 1][: most + 1].tolist()
        found = []
        for start, end in pairwise(ends):
            check_time()
            found.append(expression_of(self.tokens[start:end].tolist(), cards))
        return found

    def written(self, backend: Backend, hands: HandArray) -> "SolutionTexts":
        """The text of every solution."""
        allocator = backend.allocator
        script, width = make_script(allocator, hands), len(self.verdicts) // len(hands)
        ends, text = (
            allocator.ints(len(self.token_ends)),
            allocator.bytes(script.longest * len(self.tokens)),
        )
        given = allocator.copy(self.solution_ends[::width]), allocator.copy(self.token_ends)
        backend.run(write_solutions, script, *given, allocator.copy(self.tokens, np.uint8), ends, text)
        return SolutionTexts(np.asarray(ends, np.int64), np.asarray(text[: ends[-1]], np.uint8))

    def tokens_of(self, row: int) -> list[tuple[int, ...]]:
        """Each solution of a row."""
        ends = self.token_ends[self.solution_ends[row] : self.solution_ends[row + 1] + 1].tolist()
        return [tuple(self.tokens[start:end].tolist()) for start, end in pairwise(ends)]


class SolutionTexts(NamedTuple):
    """Solution s is the UTF-8 from `ends[s]` up to `ends[s + 1]`."""

    ends: Array
    utf8: NDArray[np.uint8]

    def between(self, start: int, stop: int) -> list[str]:
        return [self.utf8[a:b].tobytes().decode() for a, b in pairwise(self.ends[start : stop + 1])]

    def as_arrow(self, places: Array, present: NDArray[np.bool_]) -> "pa.Array":
        """The texts in some ascending places, with nulls for those that are not `present`.

        If every text is among them, none is copied. The cast refuses more than the 2 GB that a column holds.
        """
        import pyarrow as pa

        total = len(self.ends) - 1
        if np.count_nonzero(present) < total:
            every = self.as_arrow(np.arange(total), np.ones(total, bool))
            return every.take(pa.array(places, mask=~present))
        buffers = self.ends[np.append(places, total)], self.utf8, np.packbits(present, bitorder="little")
        return pa.LargeStringArray.from_buffers(len(places), *map(pa.py_buffer, buffers)).cast(pa.string())


def gather_ranges(starts: Array, lengths: Array) -> tuple[Array, Array]:
    """Concatenate some ranges of indexes. Return where each one ends, as `ends_of` does, and the indexes.

    >>> [each.tolist() for each in gather_ranges(np.array([7, 2]), np.array([2, 3]))]
    [[0, 2, 5], [7, 8, 2, 3, 4]]
    """
    ends = ends_of(lengths)
    return ends, np.arange(ends[-1]) + (starts - ends[:-1]).repeat(lengths)


def ends_of(lengths: Sequence[int] | Array) -> Array:
    """Where each of some items ends when they are laid one after another, with a 0 in front."""
    return np.append(0, np.cumsum(lengths, dtype=np.int64))
