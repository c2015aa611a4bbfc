"""The `Solver` interface, and its result: the solutions of many rows, stored in a few flat arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from pipeline.clock import check_time
from pipeline.engine.output import NEEDS_FRACTIONS, NOT_COUNTED, UNSOLVABLE, SolutionBuffers
from pipeline.engine.runtime.backend import Backend
from pipeline.engine.tables.multisets import Array
from pipeline.engine.text import expression_of, make_symbol_table, write_solutions
from pipeline.game.cards import Value
from pipeline.game.columns import ALL_SOLUTIONS
from pipeline.game.expression import Expression
from pipeline.solver.backend_choice import choose_backend
from pipeline.solver.options import SolverOptions
from pipeline.solver.request import HandArray, Request

if TYPE_CHECKING:
    import pyarrow as pa

INTERPRETED_TOKEN_SECONDS = 2e-6
"""The time to turn one token into text."""


class Solver(Protocol):
    """Every solver gives the same result for the same request, down to the order and text of the solutions.

    `engine.search.per_hand` gives that order for a puzzle with cores, and docs/game.md for any other. A job
    sends its solver further requests for some columns, such as `nearest`, with other targets.
    """

    @property
    def options(self) -> SolverOptions: ...

    def solve(self, request: Request, max_solutions: int, with_counts: bool = False) -> "Solutions":
        """Return each row's verdict and its first `max_solutions` solutions, which may be 0.

        The result must have counts if `with_counts` is true, which it must be if the request has only some.
        """

    def format_solutions(self, solutions: "Solutions", hands: HandArray) -> "SolutionTexts":
        """Return the text of each solution, by calling `Solutions.to_texts` with a backend."""


@dataclass(frozen=True)
class Solutions:
    """A list of solutions for each row, where a solution is a list of postfix tokens.

    `engine.text` defines the tokens, and `engine.output` the verdicts.

    The nested lists are flattened as in Arrow. Row r has the solutions from `solution_ends[r]` up to
    `solution_ends[r + 1]`, and solution s has the tokens from `token_ends[s]` up to `token_ends[s + 1]`.
    """

    verdicts: Array  # UNSOLVABLE, WHOLE or NEEDS_FRACTIONS
    counts: Array  # of distinct solutions, or NOT_COUNTED
    solution_ends: Array
    token_ends: Array
    tokens: NDArray[np.uint8]

    @classmethod
    def from_buffers(cls, buffers: SolutionBuffers, counts: Sequence[int] | Array, rows: int) -> "Solutions":
        """Wrap the first `rows` rows that a kernel has written."""
        lists = buffers.verdicts, counts, buffers.solution_ends, buffers.token_ends
        verdicts, all_counts, solution_ends, token_ends = (np.asarray(each, np.int64) for each in lists)
        tokens = np.asarray(buffers.tokens, np.uint8)
        return cls(verdicts, all_counts, solution_ends, token_ends, tokens).slice(0, rows)

    @classmethod
    def from_tokens(
        cls, verdicts: Sequence[int], rows: Sequence[Sequence[Sequence[int]]], counts: Sequence[int] = ()
    ) -> "Solutions":
        """Build the result from Python lists. `rows[r][s]` has the tokens of solution s of row r."""
        solutions = [solution for row in rows for solution in row]
        tokens = np.array([token for solution in solutions for token in solution], np.uint8)
        solution_ends, token_ends = _offsets(list(map(len, rows))), _offsets(list(map(len, solutions)))
        all_counts = np.array(counts or [NOT_COUNTED] * len(rows), np.int64)
        return cls(np.array(verdicts), all_counts, solution_ends, token_ends, tokens)

    @classmethod
    def from_verdicts(cls, verdicts: Array) -> "Solutions":
        counts, ends = np.full(len(verdicts), NOT_COUNTED), np.zeros(len(verdicts) + 1, np.int64)
        return cls(verdicts, counts, ends, ends[:1], np.zeros(0, np.uint8))

    @classmethod
    def concatenate(cls, parts: Sequence["Solutions"]) -> "Solutions":
        if len(parts) == 1:
            return parts[0]
        return cls(
            np.concatenate([part.verdicts for part in parts]),
            np.concatenate([part.counts for part in parts]),
            _offsets(np.concatenate([np.diff(part.solution_ends) for part in parts])),
            _offsets(np.concatenate([np.diff(part.token_ends) for part in parts])),
            np.concatenate([part.tokens for part in parts]),
        )

    def slice(self, start: int, stop: int) -> "Solutions":
        solution_ends = self.solution_ends[start : stop + 1]
        token_ends = self.token_ends[solution_ends[0] : solution_ends[-1] + 1]
        tokens = self.tokens[token_ends[0] : token_ends[-1]]
        verdicts, counts = self.verdicts[start:stop], self.counts[start:stop]
        ends = solution_ends - solution_ends[0], token_ends - token_ends[0]
        return Solutions(verdicts, counts, *ends, tokens)

    def take(self, rows: Array) -> "Solutions":
        """Return the rows with these indexes, in that order."""
        solution_ends, solutions = gather_ranges(self.solution_ends[rows], np.diff(self.solution_ends)[rows])
        token_ends, tokens = gather_ranges(self.token_ends[solutions], np.diff(self.token_ends)[solutions])
        verdicts, counts = self.verdicts[rows], self.counts[rows]
        return Solutions(verdicts, counts, solution_ends, token_ends, self.tokens[tokens])

    def with_rows(self, rows: Array, others: "Solutions") -> "Solutions":
        """Return a copy in which the rows with these indexes are replaced by the rows of `others`."""
        order = np.arange(len(self.verdicts))
        order[rows] = len(order) + np.arange(len(rows))
        return Solutions.concatenate([self, others]).take(order)

    def with_hands(self, hands: Array, others: "Solutions") -> "Solutions":
        """Like `with_rows`, for all the rows of some hands. It needs no index per token, so it is faster."""
        width = len(others.verdicts) // len(hands)
        parts, start = [], 0
        for index, hand in enumerate(hands.tolist()):
            parts += [self.slice(start, hand * width), others.slice(index * width, (index + 1) * width)]
            start = (hand + 1) * width
        return Solutions.concatenate([*parts, self.slice(start, len(self.verdicts))])

    @property
    def solvable(self) -> NDArray[np.bool_]:
        return np.not_equal(self.verdicts, UNSOLVABLE)

    @property
    def needs_fractions(self) -> NDArray[np.bool_]:
        return np.equal(self.verdicts, NEEDS_FRACTIONS)

    def expressions(self, row: int, hand: Sequence[Value], limit: int = ALL_SOLUTIONS) -> list[Expression]:
        """Return the first solutions of a row, given its hand."""
        cards = [Expression(Fraction(card)) for card in hand]
        ends = self.token_ends[self.solution_ends[row] : self.solution_ends[row + 1] + 1]
        expressions = []
        for start, end in pairwise(ends[: limit + 1].tolist()):
            check_time()
            expressions.append(expression_of(self.tokens[start:end].tolist(), cards))
        return expressions

    def tokens_of(self, row: int) -> list[tuple[int, ...]]:
        """Return the tokens of each solution of a row."""
        ends = self.token_ends[self.solution_ends[row] : self.solution_ends[row + 1] + 1].tolist()
        return [tuple(self.tokens[start:end].tolist()) for start, end in pairwise(ends)]

    def to_texts(self, backend: Backend, hands: HandArray) -> "SolutionTexts":
        allocator, rows_per_hand = backend.allocator, len(self.verdicts) // len(hands)
        symbols = make_symbol_table(allocator, hands)
        hand_ends = allocator.copy(self.solution_ends[::rows_per_hand])
        token_ends, tokens = allocator.copy(self.token_ends), allocator.copy(self.tokens, np.uint8)
        text_ends = allocator.ints(len(token_ends))
        text = allocator.bytes(symbols.max_token_bytes * len(tokens))
        backend.run(write_solutions, symbols, hand_ends, token_ends, tokens, text_ends, text)
        return SolutionTexts(np.asarray(text_ends, np.int64), np.asarray(text[: text_ends[-1]], np.uint8))


class SolutionTexts(NamedTuple):
    """The text of solution s is the UTF-8 from `ends[s]` up to `ends[s + 1]`."""

    ends: Array
    utf8: NDArray[np.uint8]

    def to_list(self, start: int, stop: int) -> list[str]:
        return [self.utf8[a:b].tobytes().decode() for a, b in pairwise(self.ends[start : stop + 1])]

    def to_arrow(self, indexes: Array, present: NDArray[np.bool_]) -> "pa.Array":
        """Return the texts with some ascending indexes, with a null for each that is not `present`.

        If that includes every text, none is copied. The cast fails above the 2 GB that a column can hold.
        """
        import pyarrow as pa  # here, because it is slow to import

        total = len(self.ends) - 1
        if np.count_nonzero(present) < total:
            every = self.to_arrow(np.arange(total), np.ones(total, bool))
            return every.take(pa.array(indexes, mask=~present))
        buffers = self.ends[np.append(indexes, total)], self.utf8, np.packbits(present, bitorder="little")
        return pa.LargeStringArray.from_buffers(len(indexes), *map(pa.py_buffer, buffers)).cast(pa.string())


def text_backend(options: SolverOptions, solutions: Solutions) -> Backend:
    """Choose the backend for `Solutions.to_texts`."""
    return choose_backend(options, [write_solutions], len(solutions.tokens) * INTERPRETED_TOKEN_SECONDS)


def gather_ranges(starts: Array, lengths: Array) -> tuple[Array, Array]:
    """Concatenate some ranges of indexes. Return the offsets of the ranges, and the indexes.

    >>> [each.tolist() for each in gather_ranges(np.array([7, 2]), np.array([2, 3]))]
    [[0, 2, 5], [7, 8, 2, 3, 4]]
    """
    ends = _offsets(lengths)
    return ends, np.arange(ends[-1]) + (starts - ends[:-1]).repeat(lengths)


def _offsets(lengths: Sequence[int] | Array) -> Array:
    return np.append(0, np.cumsum(lengths, dtype=np.int64))
